//go:build production || dev || bindings

package desktop

import (
	"context"
	"log/slog"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"sidenote/backend/settings"
)

// WailsWindow is the Window of a Wails application. Wails provides its context while the page is already loading,
// so the methods that need it block until Attach is called.
type WailsWindow struct {
	attached chan struct{} // closed once ctx is set
	ctx      context.Context
}

// NewWailsWindow returns a window that awaits Attach.
func NewWailsWindow() *WailsWindow { return &WailsWindow{attached: make(chan struct{})} }

// Attach must be called once, with the context of Wails's OnStartup.
func (w *WailsWindow) Attach(ctx context.Context) {
	w.ctx = ctx
	close(w.attached)
	installPlatformHooks()
}

func (w *WailsWindow) waitForContext() context.Context {
	<-w.attached
	return w.ctx
}

func (w *WailsWindow) EmitSignal(name string, payload any) {
	runtime.EventsEmit(w.waitForContext(), name, payload)
}

func (w *WailsWindow) SetTitle(title string) { runtime.WindowSetTitle(w.waitForContext(), title) }

func (w *WailsWindow) SetTheme(theme string) { setPlatformTheme(w.waitForContext(), theme) }

func (w *WailsWindow) TakeDroppedPaths() []string { return takeDroppedPaths() }

func (w *WailsWindow) ChooseDirectory() (string, error) {
	options := runtime.OpenDialogOptions{Title: "Choose a folder of notes", CanCreateDirectories: true}
	return runtime.OpenDirectoryDialog(w.waitForContext(), options)
}

// RequestClose does what the window's close button does.
func (w *WailsWindow) RequestClose() { runtime.Quit(w.waitForContext()) }

// Close stores the window's size, and then requests that it close.
func (w *WailsWindow) Close() {
	if err := saveWindowSize(w.waitForContext()); err != nil {
		slog.Warn("save window size", "err", err)
	}
	w.RequestClose()
}

func saveWindowSize(ctx context.Context) error {
	isMaximised := runtime.WindowIsMaximised(ctx)
	isNormal := runtime.WindowIsNormal(ctx)
	width, height := runtime.WindowGetSize(ctx)
	_, err := settings.Update(func(stored *settings.Settings) {
		stored.Window.Maximised = isMaximised
		if isNormal {
			stored.Window.Width = width
			stored.Window.Height = height
		}
	})
	return err
}
