package chat

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"sidenote/backend/process"
	"sidenote/test/harness"
)

func TestHTTPClientUsesTheProxyOfTheGivenEnvironment(t *testing.T) {
	client, err := newHTTPClient(process.Env{"https_proxy=http://127.0.0.1:3128", "NO_PROXY=direct.test"}.Get)
	if err != nil {
		t.Fatal(err)
	}
	for address, expected := range map[string]bool{"https://api.test": true, "https://direct.test": false} {
		proxy, err := client.Transport.(*http.Transport).Proxy(httptest.NewRequest("GET", address, nil))
		if err != nil || (proxy != nil) != expected {
			t.Errorf("the proxy for %s is %v, %v", address, proxy, err)
		}
	}
}

func TestHTTPClientTrustsTheCertificatesOfTheGivenEnvironment(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	directory := harness.CreateDir(t, map[string]string{"ca.pem": string(certificate)})
	file := filepath.Join(directory, "ca.pem")
	for variable, expected := range map[string]bool{
		"SSL_CERT_FILE=" + file: true, "NODE_EXTRA_CA_CERTS=" + file: true,
		"SSL_CERT_DIR=" + directory: true, "A=1": false,
	} {
		client, err := newHTTPClient(process.Env{variable}.Get)
		if err != nil {
			t.Fatal(err)
		}
		response, err := client.Get(server.URL)
		if err == nil {
			response.Body.Close()
		}
		if (err == nil) != expected {
			t.Errorf("with %s, Get returned %v", variable, err)
		}
	}
}
