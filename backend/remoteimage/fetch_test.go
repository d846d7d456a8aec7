package remoteimage

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestFetchHasLimitsAndSendsNoCredentials(t *testing.T) {
	bodies := map[string]string{
		"/gif": "GIF89a", "/svg": "<svg/>", "/page": "<html>", "/large": "GIF89a" + strings.Repeat("x", maxImageBytes),
	}
	redirects := map[string]string{"/moved": "/gif", "/loop": "/loop"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, name := range []string{"Authorization", "Cookie", "Referer"} {
			if value := r.Header.Get(name); value != "" {
				t.Errorf("%s was requested with %s: %s", r.URL, name, value)
			}
		}
		w.Header().Set("Set-Cookie", "id=1")
		if r.URL.Path == "/svg" {
			w.Header().Set("Content-Type", "image/svg+xml; charset=utf-8")
		}
		if location, ok := redirects[r.URL.Path]; ok {
			http.Redirect(w, r, "http://user:password@"+r.Host+location, http.StatusFound)
		} else if body, ok := bodies[r.URL.Path]; ok {
			_, _ = io.WriteString(w, body) // the client closes the connection at its limit
		} else {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	for path, expected := range map[string]string{
		"/gif": "data:image/gif;base64,R0lGODlh", "/moved": "data:image/gif;", "/svg": "data:image/svg+xml;base64,",
		"/page": "not an image", "/large": "larger than 16 MiB", "/loop": "redirected", "/missing": "status 404",
	} {
		dataURL, err := FetchDataURL(t.Context(), "http://user:password@"+server.Listener.Addr().String()+path)
		if actual := fmt.Sprint(dataURL, err); !strings.Contains(actual, expected) {
			t.Errorf("%s: actual %.80q, expected %q", path, actual, expected)
		}
	}
}
