package desktop

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// quitTimeout is how long the page has to answer the "quit" signal before it counts as hung.
const quitTimeout = 10 * time.Second

// quitGate keeps the window open until the page has saved its text, or the user has chosen to discard it.
type quitGate struct {
	mu        sync.Mutex
	confirmed bool
	timer     *time.Timer // not nil while the page's answer is pending
}

// PreventClose is Wails's OnBeforeClose. It must not block: on Windows it runs on the UI thread,
// which the page needs in order to save. So it refuses, and ConfirmQuit closes the window later.
func (a *App) PreventClose() bool {
	gate := &a.quitGate
	gate.mu.Lock()
	defer gate.mu.Unlock()
	if !gate.confirmed && gate.timer == nil {
		gate.timer = time.AfterFunc(quitTimeout, a.ConfirmQuit)
		go a.window.EmitSignal("quit", nil)
	}
	return !gate.confirmed
}

func (a *App) postponeQuit() {
	gate := &a.quitGate
	gate.mu.Lock()
	defer gate.mu.Unlock()
	if gate.timer != nil {
		gate.timer.Stop()
		gate.timer = nil
	}
}

// ConfirmQuit closes the window without consulting the page. Later calls do nothing.
func (a *App) ConfirmQuit() {
	gate := &a.quitGate
	gate.mu.Lock()
	alreadyConfirmed := gate.confirmed
	gate.confirmed = true
	gate.mu.Unlock()
	if !alreadyConfirmed {
		a.window.Close()
	}
}

// QuitOnSecondSignal blocks until the second SIGINT or SIGTERM, and then closes the window even if the page is
// prompting about unsaved text. Wails handles only the first signal.
func (a *App) QuitOnSecondSignal() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	<-signals
	<-signals
	a.ConfirmQuit()
}
