package desktop

import (
	"runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
)

// menuItem runs the page's command whose ID is command. The zero item is a separator.
type menuItem struct {
	label, command string
	shortcut       *keys.Accelerator
}

// menus is static, not read from the page, because GTK cannot replace a menu bar once it is shown.
var menus = []struct {
	title string
	items []menuItem
}{
	{"File", []menuItem{
		{"New Note", "new-note", keys.CmdOrCtrl("n")},
		{"New Folder", "new-folder", nil},
		{"Open Note…", "open-note", keys.CmdOrCtrl("p")},
		{"Open Vault…", "open-vault", keys.CmdOrCtrl("o")},
		{},
		{"Rename…", "rename", nil},
		{"Move to Trash", "trash", nil},
		{"Show Trash", "show-trash", nil},
		{},
		{"Settings…", "settings", keys.CmdOrCtrl(",")},
		{"Close Tab", "close-tab", keys.CmdOrCtrl("w")},
	}},
	{"View", []menuItem{
		{"All Commands…", "palette", keys.CmdOrCtrl("k")},
		{"Search", "search", keys.Combo("f", keys.CmdOrCtrlKey, keys.ShiftKey)},
		{"Outline…", "outline", keys.Combo("o", keys.CmdOrCtrlKey, keys.ShiftKey)},
		{},
		{"Navigator", "toggle-navigator", keys.CmdOrCtrl(`\`)},
		{"Agent Panel", "toggle-panel", keys.CmdOrCtrl("j")},
		{},
		{"Larger Text", "larger-text", keys.CmdOrCtrl("=")},
		{"Smaller Text", "smaller-text", keys.CmdOrCtrl("-")},
	}},
	{"Go", []menuItem{
		{"Back", "back", keys.Combo("left", keys.CmdOrCtrlKey, keys.OptionOrAltKey)},
		{"Forward", "forward", keys.Combo("right", keys.CmdOrCtrlKey, keys.OptionOrAltKey)},
		{},
		{"Next Tab", "next-tab", nil},
		{"Previous Tab", "previous-tab", nil},
	}},
}

// BuildMenu returns the native menu bar. Its Quit item calls requestClose.
func (a *App) BuildMenu(requestClose func()) *menu.Menu {
	isMac := runtime.GOOS == "darwin"
	onQuit := func(*menu.CallbackData) { requestClose() }
	bar := menu.NewMenu()
	if isMac {
		bar.Append(menu.AppMenu())
	}
	for i, definition := range menus {
		submenu := bar.AddSubmenu(definition.title)
		for _, item := range definition.items {
			if item.command == "" {
				submenu.AddSeparator()
				continue
			}
			label, shortcut := bindShortcut(runtime.GOOS, item.label, item.shortcut)
			submenu.AddText(label, shortcut, func(*menu.CallbackData) { a.window.EmitSignal("command", item.command) })
		}
		switch {
		case i == 0 && isMac:
			bar.Append(menu.EditMenu()) // on macOS, Copy and Paste do nothing without it
		case i == 0 && runtime.GOOS == "windows":
			submenu.AddText("Quit\tAlt+F4", nil, onQuit)
		case i == 0:
			submenu.AddText("Quit", keys.CmdOrCtrl("q"), onQuit)
		}
	}
	if isMac {
		bar.Append(menu.WindowMenu())
	}
	return bar
}

// bindShortcut returns the label and accelerator of a menu item whose shortcut the page also handles.
// On Windows, Wails dispatches each key to both the menu and the page, so there the menu only displays it.
func bindShortcut(goos, label string, shortcut *keys.Accelerator) (string, *keys.Accelerator) {
	if goos == "windows" && shortcut != nil {
		return label + "\t" + keys.Stringify(shortcut, goos), nil
	}
	return label, shortcut
}
