//go:build (production || dev || bindings) && !linux

package desktop

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// HasDisplay returns true: only Linux can lack a display.
func HasDisplay() bool { return true }

func installPlatformHooks() {}

// takeDroppedPaths is needed only where the web view hides dropped files from the page.
func takeDroppedPaths() []string { return nil }

// setPlatformTheme gives the window's frame the page's theme.
func setPlatformTheme(ctx context.Context, theme string) {
	switch theme {
	case "dark":
		runtime.WindowSetDarkTheme(ctx)
	case "light":
		runtime.WindowSetLightTheme(ctx)
	default:
		runtime.WindowSetSystemDefaultTheme(ctx)
	}
}
