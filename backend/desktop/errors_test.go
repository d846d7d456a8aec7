package desktop

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"sidenote/backend/cli"
)

// captureLog directs the default logger to the returned buffer until the test ends.
func captureLog(t *testing.T) *strings.Builder {
	previous := slog.Default()
	t.Cleanup(func() { slog.SetDefault(previous) })
	output := new(strings.Builder)
	slog.SetDefault(slog.New(slog.NewTextHandler(output, nil)))
	return output
}

func TestBoundCallErrorCarriesItsCodeAndIsLoggedWithoutItsMessage(t *testing.T) {
	t.Setenv("SIDENOTE_HOME", t.TempDir())
	output := captureLog(t)
	_, err := (&VaultService{NewApp(cli.Window{}, &fakeWindow{})}).ListTags()
	actual := FormatError(fmt.Errorf(`"secret": %w`, err))
	if expected := `{"code":"no_vault","message":"\"secret\": no vault is open"}`; actual != expected {
		t.Errorf("FormatError = %v, expected %s", actual, expected)
	}
	if logged := output.String(); !strings.Contains(logged, "err.code=no_vault") || strings.Contains(logged, "secret") {
		t.Errorf("log = %q", logged)
	}
}

func TestWailsLoggerOmitsCallArguments(t *testing.T) {
	output := captureLog(t)
	const call = `C{"name":"desktop.SystemService.StoreKey","args":["secret",1],"callbackID":"1"}`
	var logger WailsLogger
	for _, logMessage := range []func(string){
		logger.Print, logger.Trace, logger.Debug, logger.Info, logger.Warning, logger.Error, logger.Fatal,
	} {
		logMessage("process message error: " + call + " -> error parsing arguments: secret")
		logMessage("Unknown message from front end: secret")
		logMessage("secret")
	}
	const expected = `method=desktop.SystemService.StoreKey cause="error parsing arguments"`
	if logged := output.String(); !strings.Contains(logged, expected) || strings.Contains(logged, "secret") {
		t.Errorf("log = %q", logged)
	}
}
