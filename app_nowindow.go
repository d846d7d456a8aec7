//go:build !(production || dev || bindings)

package main

import (
	"fmt"

	"sidenote/backend/cli"
)

func openWindow(cli.Window) error {
	return fmt.Errorf("%w: this program has only the commands (see --help); the window is the Sidenote app",
		cli.ErrNoDisplay)
}
