// Puts the image argv[1] on the clipboard, and offers it as a drag source below the window under test.
#include <gtk/gtk.h>

static void send_drag_data(GtkWidget *widget, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time, char *path) {
	char *uris[] = {g_filename_to_uri(path, NULL, NULL), NULL};
	gtk_selection_data_set_uris(data, uris);
}

static gboolean print_ready(void) {
	g_print("ready\n");
	return FALSE;
}

int main(int argc, char **argv) {
	gtk_init(&argc, &argv);
	gtk_clipboard_set_image(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), gdk_pixbuf_new_from_file(argv[1], NULL));

	GtkWidget *handle = gtk_window_new(GTK_WINDOW_POPUP);
	gtk_window_move(GTK_WINDOW(handle), 0, 910);
	gtk_drag_source_set(handle, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
	gtk_drag_source_add_uri_targets(handle);
	g_signal_connect(handle, "drag-data-get", G_CALLBACK(send_drag_data), argv[1]);
	g_signal_connect(handle, "map-event", G_CALLBACK(print_ready), NULL);
	gtk_widget_show(handle);
	gtk_main();
}
