// Package desktop is the Go side of the window: the services that the page calls, the menus, the asset
// middleware and the per-OS window code. Only the files behind the Wails build tags need cgo.
//
// Every exported method of a type named *Service is bound to the page. The calls run concurrently and in no
// fixed order. Method names are unique across services, because build/tsgen merges them into one api object.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"

	"sidenote/backend/cli"
	"sidenote/backend/errcode"
	"sidenote/backend/settings"
	"sidenote/backend/vault"
	"sidenote/backend/workspace"
)

// CodeNoVault is the code of a call that needs a vault before one is open.
const CodeNoVault errcode.Code = "no_vault"

var errNoVault = errcode.Errorf(CodeNoVault, "no vault is open")

// Window is what App needs from the window system. Its methods may be called from any goroutine.
type Window interface {
	EmitSignal(name string, payload any) // to the page
	SetTitle(title string)
	SetTheme(theme string)
	ChooseDirectory() (string, error) // "" if the user cancels
	TakeDroppedPaths() []string       // the files of the last drop; a second call returns nil
	Close()                           // consults App.PreventClose
}

// App is the state that the services share. It is not bound to the page.
type App struct {
	window   Window
	launch   cli.Window
	quitGate quitGate

	mu        sync.Mutex
	workspace *activeWorkspace // nil until a vault is open
	launchErr error            // why no vault was opened at launch
}

// activeWorkspace is a workspace with the context of the page's calls on it.
type activeWorkspace struct {
	*workspace.Workspace
	ctx    context.Context // cancelled before the workspace closes, which ends the long polls
	cancel context.CancelFunc

	viewCache viewCache
}

func (w *activeWorkspace) layoutPath() string { return settings.LayoutPath(w.Vault.DataDir()) }

// NewApp starts to open the vault of launch, or else the most recent one, and returns at once.
func NewApp(launch cli.Window, window Window) *App {
	app := &App{window: window, launch: launch}
	// The vault opens while the web view starts. Calls from the page wait for it on mu.
	app.mu.Lock()
	go func() {
		defer app.mu.Unlock()
		if directory := selectLaunchDirectory(launch); directory != "" {
			app.workspace, app.launchErr = app.openWorkspace(directory)
		}
	}()
	return app
}

func selectLaunchDirectory(launch cli.Window) string {
	if launch.Dir != "" {
		return launch.Dir
	}
	stored, _ := settings.Load() // LoadStartupState reports a damaged file
	if len(stored.Recent) == 0 {
		return ""
	}
	return settings.FindRenamedVault(stored.Recent[0])
}

// Services returns the objects to bind to the page.
func (a *App) Services() []any {
	return []any{
		&VaultService{a}, &EditorService{a}, &ReviewService{a}, &ConversationService{a}, &SystemService{a},
		&ViewService{a},
	}
}

// Close closes the open workspace, if there is one.
func (a *App) Close() { a.replaceWorkspace(nil) }

func (a *App) openWorkspace(directory string) (*activeWorkspace, error) {
	if _, err := os.Stat(directory); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no folder at %s; if it is on another drive, connect that and try again",
			directory)
	}
	opened, err := workspace.Open(directory, workspace.Options{
		Env:         a.launch.Env,
		Launched:    !a.launch.Demo,
		KeepWarm:    true,
		Interactive: true,
		ShowNote: func(path, heading string) {
			a.window.EmitSignal("show", map[string]string{"path": path, "heading": heading})
		},
	})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	return &activeWorkspace{Workspace: opened, ctx: ctx, cancel: cancel}, nil
}

// replaceWorkspace makes next, which may be nil, the open workspace, and closes the previous one.
func (a *App) replaceWorkspace(next *activeWorkspace) {
	a.mu.Lock()
	previous := a.workspace
	a.workspace = next
	a.launchErr = nil
	a.mu.Unlock()
	if previous == nil {
		return
	}
	previous.cancel()
	if err := previous.Close(); err != nil {
		slog.Error("close workspace", "err", err)
	}
}

func (a *App) getWorkspace() (*activeWorkspace, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.workspace == nil {
		return nil, errNoVault
	}
	return a.workspace, nil
}

func (a *App) applyOperation(operation vault.Operation) (vault.Outcome, error) {
	w, err := a.getWorkspace()
	if err != nil {
		return vault.Outcome{}, err
	}
	return w.Vault.ApplyOperation(w.ctx, operation)
}
