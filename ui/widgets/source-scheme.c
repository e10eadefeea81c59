/* GtkSourceView 5.6 reads schemes only from files, so ours pass through a temporary folder. */
#include "widgets/source-scheme.h"

#include <glib/gstdio.h>

static GtkSourceStyleScheme *load_scheme(const char *id)
{
  g_autofree char *folder = g_dir_make_tmp("upsweep-XXXXXX", NULL);
  if (!folder)
    return NULL;
  g_autofree char *resource = g_strdup_printf("/org/upsweep/Upsweep/styles/%s.xml", id);
  g_autofree char *path = g_build_filename(folder, "scheme.xml", NULL);
  g_autoptr(GBytes) text = g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_file_set_contents_full(path, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text),
                           G_FILE_SET_CONTENTS_NONE, 0600, NULL);

  g_autoptr(GtkSourceStyleSchemeManager) manager = gtk_source_style_scheme_manager_new();
  gtk_source_style_scheme_manager_set_search_path(manager, (const char *[]){folder, NULL});
  GtkSourceStyleScheme *scheme = gtk_source_style_scheme_manager_get_scheme(manager, id);
  g_remove(path);
  g_rmdir(folder);
  return scheme ? g_object_ref(scheme) : NULL;
}

GtkSourceStyleScheme *source_scheme_get(bool dark)
{
  static GtkSourceStyleScheme *schemes[2];
  if (!schemes[dark])
    schemes[dark] = load_scheme(dark ? "upsweep-dark" : "upsweep");
  if (schemes[dark])
    return schemes[dark];
  return gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                    dark ? "Adwaita-dark" : "Adwaita");
}
