package desktop

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestOnlyTheVaultsImagesAreServed(t *testing.T) {
	parentDirectory := harness.CreateDir(t, map[string]string{
		"secret.png": "secret", "vault/.git/logo.png": "secret", "vault/page.html": "secret",
		"vault/note.png.md":  "secret",
		"vault/art/Logo.PNG": "logo", "vault/art/a.svg": "art", "vault/a.svg": "top",
	})
	if err := os.Symlink("../secret.png", filepath.Join(parentDirectory, "vault", "link.png")); err != nil {
		t.Fatal(err)
	}
	handler := openApp(t, filepath.Join(parentDirectory, "vault")).WrapAssetHandler(http.NotFoundHandler())
	for target, expected := range map[string]string{
		"logo.png": "logo", "./a.svg": "art", "a.svg": "top", "../a.svg": "top",
		"../../secret.png": "", "../secret.png": "", filepath.Join(parentDirectory, "secret.png"): "",
		"logo.png#icon": "logo", "./a.svg#a#b.c": "art", "page.html#a.png": "", "page.html#": "",
		"link.png": "", ".git/logo.png": "", "page.html": "", "note.png": "",
	} {
		response := httptest.NewRecorder()
		query := url.Values{"target": {target}, "from": {"art/Note.md"}}
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/vault/image?"+query.Encode(), nil))
		served := response.Code == http.StatusOK
		if served != (expected != "") || served && response.Body.String() != expected {
			t.Errorf("%s: actual %d %q, expected %q", target, response.Code, response.Body, expected)
		}
		if policy := response.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "sandbox") {
			t.Errorf("%s: the policy is %q", target, policy)
		}
	}
}
