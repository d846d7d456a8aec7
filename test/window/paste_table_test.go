package window

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"sidenote/test/harness"
)

// copyHTML puts html, and text as its plain form, on the system's clipboard.
func (w *Window) copyHTML(html, text string) {
	w.Eval(fmt.Sprintf(`addEventListener("copy", (event) => {
		event.clipboardData.setData("text/html", %q);
		event.clipboardData.setData("text/plain", %q);
		event.preventDefault();
		event.stopPropagation();
		window.hasCopied = true;
	}, { once: true, capture: true }) ?? (window.hasCopied = false)`, html, text))
	w.PressKeys("ctrl+c")
	w.WaitFor("window.hasCopied")
}

func TestPastedHTMLBecomesMarkdownAndItsTableIsEditedByCell(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("the paste fetched %s", request.URL)
	}))
	defer server.Close()
	vault := harness.CreateDir(t, map[string]string{"A.md": "Start\r\n"})
	w := Start(t, harness.NewHome(t, ""), vault)
	w.openNoteByName("A", "Return")
	w.PressKeys("ctrl+End")
	w.copyHTML(`<b>Bold</b> <img alt="x" src="`+server.URL+`/a.png">`, "Bold")
	w.PressKeys("ctrl+v")
	waitForFile(t, vault, "A.md", "Start\r\n**Bold** ![x]("+server.URL+"/a.png)")
	w.PressKeys("ctrl+z", "ctrl+shift+v")
	waitForFile(t, vault, "A.md", "Start\r\nBoldBold")

	w.copyHTML("<table><tr><td>Day<td>Km<tr><td>Mon<td>5</table>", "Day\tKm\nMon\t5")
	w.PressKeys("ctrl+v")
	w.ClickText(".md-table td", "5")
	w.WaitFor(`document.activeElement.matches(".cell-editor textarea")`)
	w.Type(".5\tTue\t7|8")
	w.PressKeys("alt+Up", "alt+shift+Left")
	w.Click(`[aria-label="Add a column after"]`)
	w.Type("new")
	w.WaitForTexts(".md-table td", "7|8", "new", "Tue", "5.5", "", "Mon")
	w.SaveScreenshot("table-cell")
	w.PressKeys("ctrl+z")
	waitForFile(t, vault, "A.md", "Start\r\nBoldBold\r\n\r\n| Km |  | Day |\r\n| - | --- | - |\r\n"+
		"| 7\\|8 |  | Tue |\r\n| 5.5 |  | Mon |\r\n")
}
