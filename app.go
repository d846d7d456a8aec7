//go:build production || dev || bindings

package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"runtime"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"

	"sidenote/backend/cli"
	"sidenote/backend/desktop"
	"sidenote/backend/settings"
)

//go:embed all:frontend/dist
var embeddedFiles embed.FS

//go:embed build/windowicon.png
var icon []byte

// openWindow shows the window and returns when it has closed.
func openWindow(launch cli.Window) error {
	runtime.LockOSThread() // the window system is bound to the thread that first calls it
	if !desktop.HasDisplay() {
		return fmt.Errorf("%w: the window needs a desktop session; `sidenote --help` lists the commands that do not",
			cli.ErrNoDisplay)
	}
	assets, err := fs.Sub(embeddedFiles, "frontend/dist")
	if err != nil {
		return err
	}
	window := desktop.NewWailsWindow()
	app := desktop.NewApp(launch, window)
	defer app.Close()
	go app.QuitOnSecondSignal()

	stored, _ := settings.Load() // the page reports a damaged file
	startState := options.Normal
	if stored.Window.Maximised {
		startState = options.Maximised
	}
	background := options.NewRGB(0xff, 0xff, 0xff)
	if stored.Theme == "dark" {
		background = options.NewRGB(0x1f, 0x1e, 0x1c)
	}
	return wails.Run(&options.App{
		Title:            "Sidenote",
		Width:            stored.Window.Width,
		Height:           stored.Window.Height,
		MinWidth:         720,
		MinHeight:        480,
		WindowStartState: startState,
		BackgroundColour: background,
		Menu:             app.BuildMenu(window.RequestClose),
		AssetServer:      &assetserver.Options{Assets: assets, Middleware: app.WrapAssetHandler},
		Bind:             app.Services(),
		ErrorFormatter:   desktop.FormatError,
		Logger:           desktop.WailsLogger{},
		OnStartup: func(ctx context.Context) {
			window.Attach(ctx)
			window.SetTheme(stored.Theme)
		},
		OnBeforeClose: func(context.Context) bool { return app.PreventClose() },
		// It has the spelling suggestions and Paste. The page suppresses it outside text.
		EnableDefaultContextMenu: true,
		// With GPU acceleration, some drivers render a blank window.
		Linux: &linux.Options{ProgramName: "sidenote", Icon: icon, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{About: &mac.AboutInfo{Title: "Sidenote", Message: launch.Version, Icon: icon}},
	})
}
