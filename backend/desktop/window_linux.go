//go:build production || dev || bindings

package desktop

/*
#cgo pkg-config: gtk+-3.0
#cgo !webkit2_41 pkg-config: webkit2gtk-4.0
#cgo webkit2_41 pkg-config: webkit2gtk-4.1
#include <gtk/gtk.h>
#include <webkit2/webkit2.h>

static const char *prefer_dark = "gtk-application-prefer-dark-theme";
static char *theme;
static GSettings *desktop;

// GTK 3 does not follow the desktop's dark style by itself, and the page follows GTK.
static void apply_theme(void) {
	GtkSettings *gtk = gtk_settings_get_default();
	g_autofree char *scheme = desktop ? g_settings_get_string(desktop, "color-scheme") : NULL;
	if (!g_str_equal(theme, "system"))
		g_object_set(gtk, prefer_dark, g_str_equal(theme, "dark"), NULL);
	else if (g_strcmp0(scheme, "prefer-dark") == 0)
		g_object_set(gtk, prefer_dark, TRUE, NULL);
	else
		gtk_settings_reset_property(gtk, prefer_dark);
}

static void watch_desktop_settings(void) {
	GSettingsSchemaSource *source = g_settings_schema_source_get_default();
	g_autoptr(GSettingsSchema) schema =
		source ? g_settings_schema_source_lookup(source, "org.gnome.desktop.interface", TRUE) : NULL;
	if (!schema || !g_settings_schema_has_key(schema, "color-scheme"))
		return;
	desktop = g_settings_new_full(schema, NULL, NULL);
	g_signal_connect(desktop, "changed::color-scheme", apply_theme, NULL);
}

static gboolean store_and_apply_theme(gpointer name) {
	if (!theme)
		watch_desktop_settings();
	free(theme);
	theme = name;
	apply_theme();
	return G_SOURCE_REMOVE;
}

// GTK dispatches a key to the menus first, so Ctrl+P would be handled before characters that are still queued
// for the page. Dispatch it to the page; WebKit re-dispatches it if the page does not handle it.
static gboolean dispatch_key_to_page_first(GtkWindow *window, GdkEventKey *key) {
	if (!gtk_window_propagate_key_event(window, key) && !gtk_window_activate_key(window, key))
		gtk_bindings_activate_event(G_OBJECT(window), key);
	return GDK_EVENT_STOP;
}

G_LOCK_DEFINE_STATIC(dragged);
static char **dragged;

static char **swap_dragged_uris(char **uris) {
	G_LOCK(dragged);
	char **previous = dragged;
	dragged = uris;
	G_UNLOCK(dragged);
	return previous;
}

// WebKit reports a drop to the page, but without its files.
static gboolean record_dragged_uris(GSignalInvocationHint *hint, guint count, const GValue *arguments, gpointer data) {
	char **uris = gtk_selection_data_get_uris(g_value_get_boxed(&arguments[4]));
	if (uris)
		g_strfreev(swap_dragged_uris(uris));
	return TRUE;
}

static gboolean enable_spell_checking(gpointer unused) {
	WebKitWebContext *web = webkit_web_context_get_default();
	webkit_web_context_set_spell_checking_languages(web, g_get_language_names());
	webkit_web_context_set_spell_checking_enabled(web, TRUE);
	return G_SOURCE_REMOVE;
}

static gboolean install_hooks(gpointer unused) {
	g_autoptr(GList) windows = gtk_window_list_toplevels();
	for (GList *w = windows; w; w = w->next)
		if (gtk_window_get_window_type(w->data) == GTK_WINDOW_TOPLEVEL)
			g_signal_connect(w->data, "key-press-event", G_CALLBACK(dispatch_key_to_page_first), NULL);

	guint drag_signal = g_signal_lookup("drag-data-received", GTK_TYPE_WIDGET);
	g_signal_add_emission_hook(drag_signal, 0, record_dragged_uris, NULL, NULL);
	g_timeout_add(1000, enable_spell_checking, NULL); // loading the dictionaries would delay the launch
	return G_SOURCE_REMOVE;
}

static void schedule_install_hooks(void) { g_idle_add(install_hooks, NULL); }
static void set_theme(char *name) { g_idle_add(store_and_apply_theme, name); }
static gboolean has_display(void) { return gtk_init_check(NULL, NULL); }
*/
import "C"

import (
	"context"
	"net/url"
	"unsafe"
)

// HasDisplay reports whether GTK can open a display; without one, Wails would panic.
// It must run on the thread that will run GTK.
func HasDisplay() bool { return C.has_display() != 0 }

// setPlatformTheme gives the menu bar and the dialogs the page's theme.
func setPlatformTheme(_ context.Context, theme string) { C.set_theme(C.CString(theme)) }

// installPlatformHooks adds what Wails omits on Linux: key ordering, dropped files, and spell checking.
func installPlatformHooks() { C.schedule_install_hooks() }

func takeDroppedPaths() (paths []string) {
	uris := C.swap_dragged_uris(nil)
	if uris == nil {
		return nil
	}
	defer C.g_strfreev(uris)
	for _, uri := range unsafe.Slice(uris, C.g_strv_length(uris)) {
		if file, err := url.Parse(C.GoString(uri)); err == nil && file.Scheme == "file" {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
