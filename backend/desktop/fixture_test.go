package desktop

import (
	"testing"

	"sidenote/backend/cli"
	"sidenote/test/harness"
)

// fakeWindow ignores every call for which it has no hook.
type fakeWindow struct {
	onSignal func()
	onClose  func()
}

func (*fakeWindow) SetTitle(string)                  {}
func (*fakeWindow) SetTheme(string)                  {}
func (*fakeWindow) ChooseDirectory() (string, error) { return "", nil }
func (*fakeWindow) TakeDroppedPaths() []string       { return nil }

func (w *fakeWindow) EmitSignal(string, any) {
	if w.onSignal != nil {
		w.onSignal()
	}
}

func (w *fakeWindow) Close() {
	if w.onClose != nil {
		w.onClose()
	}
}

// openApp returns an App on the vault at directory, with an empty data directory and a fake window.
func openApp(t *testing.T, directory string) *App {
	t.Helper()
	t.Setenv("SIDENOTE_HOME", t.TempDir())
	app := NewApp(cli.Window{Dir: directory, Env: harness.NewHome(t, "").Env}, &fakeWindow{})
	t.Cleanup(app.Close)
	if message := (&SystemService{app}).LoadStartupState().ErrorMessage; message != "" {
		t.Fatal(message)
	}
	return app
}
