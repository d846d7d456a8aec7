package desktop

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wailsapp/wails/v2/pkg/menu/keys"
)

// newQuitFixture returns an App whose page reacts to the "quit" signal with onQuit,
// and a flag that is set when its window closes.
func newQuitFixture(onQuit func(*SystemService)) (*App, *atomic.Bool) {
	closed := new(atomic.Bool)
	app := new(App)
	app.window = &fakeWindow{
		onSignal: func() { onQuit(&SystemService{app}) },
		onClose:  func() { closed.Store(!app.PreventClose()) },
	}
	return app, closed
}

func TestPreventCloseDoesNotBlockTheUIThread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		uiThreadIsFree := make(chan struct{})
		app, closed := newQuitFixture(func(system *SystemService) {
			<-uiThreadIsFree
			system.ConfirmQuit()
		})
		start := time.Now()
		preventedFirst := app.PreventClose()
		prevented := preventedFirst && app.PreventClose()
		close(uiThreadIsFree)
		synctest.Wait()
		if !prevented || !closed.Load() || time.Since(start) > 0 {
			t.Errorf("prevented = %t, closed = %t after %s", prevented, closed.Load(), time.Since(start))
		}
	})
}

func TestOnlyAnUnresponsivePageIsClosedByTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		responsive := true
		app, closed := newQuitFixture(func(system *SystemService) {
			if responsive {
				system.PostponeQuit()
			}
		})
		for _, responsive = range []bool{true, true, false} {
			app.PreventClose()
			time.Sleep(time.Minute)
			synctest.Wait()
			if closed.Load() == responsive {
				t.Fatalf("responsive = %t, closed = %t", responsive, closed.Load())
			}
		}
	})
}

func TestOnWindowsTheMenuOnlyDisplaysAShortcut(t *testing.T) {
	shortcut := keys.CmdOrCtrl("w")
	if label, bound := bindShortcut("windows", "Close Tab", shortcut); label != "Close Tab\tCtrl+W" || bound != nil {
		t.Errorf("on Windows: %q, %v", label, bound)
	}
	if label, bound := bindShortcut("darwin", "Close Tab", shortcut); label != "Close Tab" || bound != shortcut {
		t.Errorf("on macOS: %q, %v", label, bound)
	}
}
