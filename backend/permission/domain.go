package permission

import (
	"net"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// parseDomain returns the host of address in lower-case ASCII, with its port unless that is the default.
// It returns "" unless address is an HTTP or HTTPS URL whose host every URL parser reads alike.
func parseDomain(address string) string {
	isAmbiguous := strings.ContainsFunc(address, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
	parsed, err := url.Parse(address)
	if isAmbiguous || err != nil || parsed.User != nil || defaultPorts[parsed.Scheme] == "" {
		return ""
	}
	host := strings.TrimSuffix(parsed.Hostname(), ".")
	if ip := net.ParseIP(host); ip != nil {
		host = ip.String()
	} else if host, err = idna.Lookup.ToASCII(host); err != nil || host == "" {
		return ""
	}
	if port := parsed.Port(); port != "" && port != defaultPorts[parsed.Scheme] {
		return net.JoinHostPort(host, port)
	}
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	return host
}
