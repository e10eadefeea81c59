/* Hooks into the signals of all surfaces and widgets, since most menus are GTK's own. */
#include "broken-grab.h"

#include <gtk/gtk.h>
#include <stdbool.h>

typedef struct {
  bool press_has_ended;
  GdkSurface *muted; /* until the next event; a weak pointer */
  gulong handler;    /* GTK's, on that surface */
} Watch;

static bool is_repeated_end(Watch *watch, GdkEvent *event)
{
  switch (gdk_event_get_event_type(event)) {
  case GDK_BUTTON_PRESS:
    watch->press_has_ended = false;
    return false;
  case GDK_LEAVE_NOTIFY:
    watch->press_has_ended |= gdk_crossing_event_get_mode(event) == GDK_CROSSING_GRAB;
    return false;
  case GDK_GRAB_BROKEN:
    return watch->press_has_ended && gdk_grab_broken_event_get_implicit(event);
  default:
    return false;
  }
}

/* Stops GTK from ending the same grab twice. Only a hook runs before GTK's own handler, and a hook
 * may not stop the signal. */
static gboolean before_event(GSignalInvocationHint *hint, G_GNUC_UNUSED guint count,
                             const GValue *values, gpointer data)
{
  Watch *watch = data;
  if (watch->muted && g_signal_handler_is_connected(watch->muted, watch->handler))
    g_signal_handler_unblock(watch->muted, watch->handler);
  g_clear_weak_pointer(&watch->muted);

  GdkSurface *surface = g_value_get_object(&values[0]);
  if (!is_repeated_end(watch, g_value_peek_pointer(&values[1])))
    return TRUE;
  watch->handler =
      g_signal_handler_find(surface, G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DATA, hint->signal_id, 0,
                            NULL, NULL, gtk_native_get_for_surface(surface));
  if (watch->handler) {
    g_set_weak_pointer(&watch->muted, surface);
    g_signal_handler_block(surface, watch->handler);
  }
  return TRUE;
}

/* A menu gives up its grab when it is hidden, but not when it only leaves the screen. */
static gboolean after_unmap(G_GNUC_UNUSED GSignalInvocationHint *hint, G_GNUC_UNUSED guint count,
                            const GValue *values, G_GNUC_UNUSED gpointer data)
{
  GtkWidget *widget = g_value_get_object(&values[0]);
  if (GTK_IS_POPOVER(widget) && gtk_popover_get_autohide(GTK_POPOVER(widget)))
    gtk_widget_set_visible(widget, FALSE);
  return TRUE;
}

void broken_grab_install(void)
{
  g_type_class_ref(GTK_TYPE_WIDGET);
  g_signal_add_emission_hook(g_signal_lookup("unmap", GTK_TYPE_WIDGET), 0, after_unmap, NULL, NULL);
  g_type_class_ref(GDK_TYPE_SURFACE);
  g_signal_add_emission_hook(g_signal_lookup("event", GDK_TYPE_SURFACE), 0, before_event,
                             g_new0(Watch, 1), g_free);
}
