/* A menu that closes on a submenu turns back to its first page, and GTK then moves the focus into
 * that hidden page. No key reaches the window from there. */
#include "focus-keeper.h"

typedef struct {
  GtkWindow *window;
  GtkWidget *fallback;
  GtkWidget *before; /* the last focus outside a popover; a weak pointer */
  guint idle;
} FocusKeeper;

static void restore_if_lost(gpointer data)
{
  FocusKeeper *self = data;
  self->idle = 0;
  GtkWidget *focus = gtk_window_get_focus(self->window);
  GtkWidget *popover = focus ? gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER) : NULL;
  if (!popover || gtk_widget_get_mapped(popover))
    return;
  if (!self->before || !gtk_widget_get_mapped(self->before) || !gtk_widget_grab_focus(self->before))
    gtk_window_set_focus(self->window,
                         gtk_widget_get_mapped(self->fallback) ? self->fallback : NULL);
}

/* After GTK has made its own moves, but before the next key. */
static void check_soon(GtkWindow *window)
{
  FocusKeeper *self = g_object_get_data(G_OBJECT(window), "focus-keeper");
  if (self && !self->idle) {
    self->idle = g_idle_add_once(restore_if_lost, self);
    g_source_set_priority(g_main_context_find_source_by_id(NULL, self->idle), G_PRIORITY_HIGH);
  }
}

static void on_focus_changed(GtkWindow *window)
{
  FocusKeeper *self = g_object_get_data(G_OBJECT(window), "focus-keeper");
  GtkWidget *focus = gtk_window_get_focus(window);
  if (!self || !focus)
    return;
  GtkWidget *popover = gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER);
  if (!popover) {
    g_set_weak_pointer(&self->before, focus);
    return;
  }
  g_signal_handlers_disconnect_by_func(popover, check_soon, window);
  g_signal_connect_object(popover, "unmap", G_CALLBACK(check_soon), window, G_CONNECT_SWAPPED);
  check_soon(window);
}

static void focus_keeper_free(gpointer data)
{
  FocusKeeper *self = data;
  g_clear_handle_id(&self->idle, g_source_remove);
  g_clear_weak_pointer(&self->before);
  g_free(self);
}

static void on_unrealize(GObject *window)
{
  g_object_set_data(window, "focus-keeper", NULL);
}

void focus_keeper_install(GtkWindow *window, GtkWidget *fallback)
{
  FocusKeeper *self = g_new(FocusKeeper, 1);
  *self = (FocusKeeper){.window = window, .fallback = fallback};
  g_object_set_data_full(G_OBJECT(window), "focus-keeper", self, focus_keeper_free);
  g_signal_connect(window, "notify::focus-widget", G_CALLBACK(on_focus_changed), NULL);
  g_signal_connect(window, "unrealize", G_CALLBACK(on_unrealize), NULL);
}
