// Sidenote is a folder of Markdown notes beside an agent panel that drives Claude Code.
package main

import (
	"os"

	"sidenote/backend/cli"
)

// version is set by the linker in release builds.
var version = "dev"

func main() {
	os.Exit(cli.Main(version, openWindow))
}
