package chat

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"golang.org/x/net/http/httpproxy"
)

// newHTTPClient returns a client with the proxy and certificate authorities that getenv names.
// http.DefaultClient reads only the process's environment, which lacks them after a start from a launcher.
func newHTTPClient(getenv func(name string) string) (*http.Client, error) {
	proxyForURL := (&httpproxy.Config{
		HTTPProxy:  cmp.Or(getenv("HTTP_PROXY"), getenv("http_proxy")),
		HTTPSProxy: cmp.Or(getenv("HTTPS_PROXY"), getenv("https_proxy")),
		NoProxy:    cmp.Or(getenv("NO_PROXY"), getenv("no_proxy")),
	}).ProxyFunc()
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = func(request *http.Request) (*url.URL, error) { return proxyForURL(request.URL) }

	if paths := listCertificateFiles(getenv); len(paths) > 0 {
		pool, err := x509.SystemCertPool()
		if err != nil {
			return nil, fmt.Errorf("cannot load the system's certificates: %w", err)
		}
		for _, path := range paths {
			data, _ := os.ReadFile(path) // as in crypto/x509, an unreadable file adds no authority
			pool.AppendCertsFromPEM(data)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: pool}
	}
	return &http.Client{Transport: transport}, nil
}

func listCertificateFiles(getenv func(name string) string) (paths []string) {
	for _, name := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"} {
		if path := getenv(name); path != "" {
			paths = append(paths, path)
		}
	}
	for _, directory := range filepath.SplitList(getenv("SSL_CERT_DIR")) {
		entries, _ := os.ReadDir(directory) // as in crypto/x509, an unreadable directory adds no authority
		for _, entry := range entries {
			paths = append(paths, filepath.Join(directory, entry.Name()))
		}
	}
	return paths
}
