package window

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/demo"
	"sidenote/test/harness"
)

const terminalScreen = ".drawer-run:not([hidden]) .xterm-rows"

func TestTheTerminalDrawer(t *testing.T) {
	vault := createSampleVault(t)
	home := harness.NewHome(t, "")
	w := Start(t, home, vault)
	w.openNoteByName("Pricing", "Return")
	openTerminal := func() {
		w.PressKeys("ctrl+grave")
		w.WaitFor(`document.activeElement.matches(".xterm-helper-textarea")`)
		w.WaitFor(`/[$#]\s/.test(document.querySelector("` + terminalScreen + `").innerText)`)
	}
	openTerminal()
	w.Type("ls; printf '\\xe4\\xbd'; sleep .2; printf '\\xa0\\xe5\\xa5\\xbd\\n'\n")
	w.WaitForText(terminalScreen, "Meetings")
	w.WaitForText(terminalScreen, "你好")
	w.SaveScreenshot("terminal")

	t.Log("a word is copied and pasted")
	w.Type("clear; echo word$((6*7))\n")
	w.Hover(terminalScreen+" span", "word42")
	w.SendMouse("click", "--repeat", "2", "--delay", "20", "1")
	w.PressKeys("ctrl+c")
	w.Type("echo x")
	w.PressKeys("ctrl+v", "ctrl+shift+v", "Return")
	w.WaitForText(terminalScreen, "xword42word42 xword42word42")

	t.Log("a resize reaches the program")
	readSize := func() string {
		w.Type("stty size > ~/size; mv ~/size ~/reported\n")
		harness.WaitForPIDs(t, home.Dir, "reported", 1)
		defer w.Type("rm ~/reported\n")
		return harness.ReadFile(t, home.Dir, "reported")
	}
	initialSize := readSize()
	w.Resize(1000, 800)
	if newSize := readSize(); newSize == initialSize {
		t.Errorf("the size is still %q", newSize)
	}

	t.Log("during continuous output the editor accepts keys, and Ctrl+C reaches the program")
	w.Type("yes flood\n")
	w.WaitForText(terminalScreen, "flood flood flood")
	w.PressKeys("F6")
	w.waitForEditorFocus()
	w.Type("Typed meanwhile")
	harness.WaitUntil(t, "the note is saved", func() bool {
		return strings.Contains(harness.ReadFile(t, vault, "Projects/Pricing.md"), "Typed meanwhile")
	})
	w.Click(".drawer-screen")
	w.PressKeys("ctrl+c")
	w.Type("echo calm$((1+1))\n")
	w.WaitForText(terminalScreen, "calm2")

	t.Log("hiding keeps the processes, and closing or quitting ends them, detached ones too")
	startDetached := func(name string) []int {
		const format = "setsid nohup sh -c 'echo $$ >> ~/%s; exec sleep 600' >/dev/null 2>&1 & echo $$ >> ~/%[1]s\n"
		w.Type(fmt.Sprintf(format, name))
		return harness.WaitForPIDs(t, home.Dir, name, 2)
	}
	pids := startDetached("closed")
	w.PressKeys("ctrl+grave")
	w.WaitForTexts(".drawer")
	w.waitForEditorFocus()
	openTerminal()
	if !harness.IsAlive(pids[0]) || !harness.IsAlive(pids[1]) {
		t.Error("hiding ended a process")
	}
	w.Click(`.drawer [aria-label^="Close"]`)
	harness.WaitUntil(t, "the processes end", func() bool {
		return !harness.IsAlive(pids[0]) && !harness.IsAlive(pids[1])
	})
	openTerminal()
	pids = startDetached("quit")
	result := w.Eval(`window.go.desktop.SystemService.StartTerminal("/bin/sh", 80, 24).catch(String)`)
	if !strings.Contains(fmt.Sprint(result), "no program") {
		t.Errorf("the page named a command, and the result was %v", result)
	}
	w.Quit()
	if harness.IsAlive(pids[0]) || harness.IsAlive(pids[1]) {
		t.Error("a process outlived the window")
	}
}

func TestFirstRunAcceptsACLIPathAndSignsIn(t *testing.T) {
	model := harness.NewModel(t)
	// The real sign-in runs until it prints its URL. A test cannot complete it, so the second attempt simulates
	// success.
	cli := harness.WriteScript(t, fmt.Sprintf(`if [ "$2" = login ] && [ -e ~/tried ]; then touch ~/signed-in; exit; fi
[ "$2" = login ] && touch ~/tried
[ -e ~/signed-in ] && export ANTHROPIC_BASE_URL=%[1]q CLAUDE_CODE_OAUTH_TOKEN=scripted
BROWSER=true HTTPS_PROXY=%[1]q NO_PROXY=127.0.0.1 exec %[2]q "$@"`, model.URL, harness.ClaudePath()))
	home := harness.NewHome(t, "").WithEnv("SIDENOTE_CLAUDE_BIN=")
	harness.WriteFile(t, home.Dir, "sidenote/settings.json",
		fmt.Sprintf(`{"claude_path": %q}`, filepath.Join(home.Dir, "missing")))
	w := Start(t, home, createSampleVault(t))

	w.ClickText(".failure button", "Set up Claude Code")
	w.WaitForText(".checks [data-status=failed]", "npm install -g @anthropic-ai/claude-code")
	w.SaveScreenshot("setup-missing")
	for _, testCase := range [][2]string{
		{"/bin/true", "is not Claude Code"}, {"~/nothing", "no program at " + home.Dir},
	} {
		w.PressKeys("ctrl+a")
		w.Type(testCase[0] + "\n")
		w.WaitForText(".dialog .error-message", testCase[1])
	}
	w.PressKeys("ctrl+a")
	w.Type(cli + "\n")
	w.WaitForText(".checks [data-status=failed]", "signed out")
	w.WaitForText(".status-bar", "signed out")

	w.ClickText(".checks button", "Sign in")
	w.WaitForText(terminalScreen, "https://")
	w.SaveScreenshot("setup-sign-in")
	w.PressKeys("ctrl+c")
	w.ClickText(".drawer footer button", "Start again")
	w.WaitForText(".toast", "Signed in")
	w.WaitForTexts(".drawer")
	w.sendMessage("Hello")
	w.waitForTurn(1, "completed")
}

func TestChatUsageDoctorAndAPIKeyDialogs(t *testing.T) {
	api, err := demo.Serve(demo.GenerateReply)
	harness.Must(t, err)
	defer api.Close()
	w := Start(t, harness.NewChatHome(t, api.URL, "").WithEnv("ANTHROPIC_API_KEY="), createSampleVault(t))
	w.runCommand("Usage and nominal")
	w.WaitForText(".dialog", "Nothing yet")
	w.PressKeys("Escape")

	w.openNoteByName("Pricing", "Return")
	w.ClickText(".column-panel button, .column-panel label", "Chat")
	w.ClickText(".composer button", "Pricing")
	w.sendMessage("What does a seat cost?")
	w.waitForTurn(1, "completed")
	w.WaitForText(".reply blockquote", "$12 a seat")
	w.SaveScreenshot("chat")

	w.runCommand("Usage and nominal")
	w.WaitForText(".usage tbody tr:last-child", "claude-sonnet-5-6 1")
	w.WaitForText(".usage tbody tr:first-child", "200 80 0 0 <$0.01")
	w.SaveScreenshot("usage")
	w.PressKeys("Escape")

	w.runCommand("Use the dark")
	w.runCommand("Check the set-up")
	w.WaitForText(".checks li:last-child[data-status=ok]", "paid by CLAUDE_CODE_OAUTH_TOKEN")
	w.WaitForTexts(".checks li:not([data-status=ok])")
	w.SaveScreenshot("doctor")
	w.PressKeys("Escape")

	w.PressKeys("ctrl+comma")
	w.SaveScreenshot("settings")
	w.ClickText(".dialog button", "API key")
	w.WaitForText(".dialog", "No key is stored")
	w.Type("sk-ant-secret\n")
	w.WaitForText(".dialog .error-message", "keychain cannot be used")
	w.SaveScreenshot("api-key")
	if w.Eval(`document.querySelector(".dialog input").value`) != "" {
		t.Error("the key stayed in the page")
	}
}
