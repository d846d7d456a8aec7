package window

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"sidenote/test/harness"
)

// installFakeOpener returns home with an xdg-open first on PATH that only appends its argument to ~/opened.
func installFakeOpener(t *testing.T, home harness.Home) harness.Home {
	bin := t.TempDir()
	err := os.WriteFile(filepath.Join(bin, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" >> \"$HOME/opened\"\n"), 0o755)
	if err != nil {
		t.Fatal(err)
	}
	home.Env = append(home.Env, "PATH="+bin+":/usr/bin:/bin")
	return home
}

func TestVaultContentCannotExecuteOrNavigate(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the page fetched %s", r.URL)
	}))
	defer remote.Close()
	vault := harness.CreateDir(t, map[string]string{
		"chart #1.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="top.ran = true"/>`,
		"install.sh":   "#!/bin/sh\n",
		"paper.pdf":    "%PDF-1.7\n",
	})
	if err := os.Symlink("install.sh", filepath.Join(vault, "invoice.pdf")); err != nil {
		t.Fatal(err)
	}
	home := installFakeOpener(t, harness.NewHome(t, ""))
	w := Start(t, home, vault)

	w.ClickText(treeNames, "chart")
	w.WaitForText(".image-view", "40 × 30")
	w.ClickText(treeNames, "install.sh")
	w.WaitForText(".cm-content", "#!/bin/sh")
	w.runCommand("Open this file in the system")
	w.WaitForText(".toast", "install.sh was not opened")
	w.Click(`.toast [aria-label=Dismiss]`)
	w.WaitFor(`go.desktop.SystemService.OpenAttachment("invoice.pdf")
		.then(() => false, (error) => String(error).includes("install.sh was not opened"))`)
	w.ClickText(treeNames, "paper.pdf")
	waitForFile(t, home.Dir, "opened", vault+"/paper.pdf\n")

	const format = `<img src="%[1]s/leak" onerror="top.ran = true">` +
		`<a id="file" href="file://%[2]s/install.sh">file</a><a id="web" href="%[1]s/a_(b)">web</a>`
	html := fmt.Sprintf(format, remote.URL, vault)
	w.Eval(fmt.Sprintf(`document.querySelector(".status-bar").insertAdjacentHTML("afterbegin", %q)`, html))
	w.Click("#file")
	w.WaitForText(".toast", "Only web and mail links")
	w.Click("#web")
	waitForFile(t, home.Dir, "opened", vault+"/paper.pdf\n"+remote.URL+"/a_(b)\n")
	if state := w.Eval(`location.protocol + Boolean(window.ran)`); state != "wails:false" {
		t.Errorf("the page's protocol, and whether a script ran: %v", state)
	}
}
