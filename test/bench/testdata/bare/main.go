// Bare is a Wails window with one line of text: the baseline for launch cost. Given a directory, it serves the page in
// that directory instead.
package main

import (
	"io/fs"
	"log"
	"os"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

const page = `<!doctype html><p>Bare</p><script>requestAnimationFrame(() => performance.mark("usable"))</script>`

func main() {
	var assets fs.FS = fstest.MapFS{"index.html": {Data: []byte(page)}}
	if len(os.Args) > 1 {
		assets = os.DirFS(os.Args[1])
	}
	err := wails.Run(&options.App{
		Title: "Bare", Width: 1440, Height: 900, AssetServer: &assetserver.Options{Assets: assets},
	})
	if err != nil {
		log.Fatal(err)
	}
}
