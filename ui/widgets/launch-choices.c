/* Fills the kernel and block choosers from each run. */
#include "widgets/launch-choices.h"

#include "widgets/style.h"

#include <inttypes.h>

struct _LaunchChoices {
  GtkBox parent_instance;
  Model *model;
  GtkWidget *kernel_box, *block_box;
  GtkMenuButton *kernel;
  GtkSpinButton *block;
  GtkLabel *block_count;
  bool refreshing;
};

G_DEFINE_FINAL_TYPE(LaunchChoices, launch_choices, GTK_TYPE_BOX)

static bool refresh_kernels(LaunchChoices *self)
{
  g_auto(GStrv) entries = model_entries(self->model);
  if (g_strv_length(entries) < 2)
    return false;
  g_autoptr(GMenu) menu = g_menu_new();
  for (char **entry = entries; *entry; entry++)
    style_append_menu_item(menu, *entry, "win.entry", *entry);
  const Trace *trace = model_trace(self->model);
  const char *chosen = trace ? trace->run.entry : model_setup(self->model)->entry;
  gtk_menu_button_set_menu_model(self->kernel, G_MENU_MODEL(menu));
  gtk_menu_button_set_label(self->kernel, chosen ? chosen : "Choose…");
  return true;
}

static bool refresh_blocks(LaunchChoices *self)
{
  const Trace *trace = model_trace(self->model);
  if (!trace || trace->run.view_launch == NONE || trace->run.view_launches > 1)
    return false;
  const Launch *launch = trace_launch(trace, trace->run.view_launch);
  int64_t count = dim3_volume(launch->grid);
  g_autofree char *text =
      launch->blocks_run < count
          ? g_strdup_printf("of %" PRId64 "; %" PRId64 " ran", count, launch->blocks_run)
          : g_strdup_printf("of %" PRId64 " blocks", count);
  gtk_label_set_text(self->block_count, text);

  self->refreshing = true;
  gtk_spin_button_set_range(self->block, 0, (double)MAX(launch->blocks_run - 1, 0));
  gtk_spin_button_set_value(self->block, (double)trace->run.view_block);
  self->refreshing = false;
  return count > 1;
}

static void refresh(LaunchChoices *self)
{
  bool kernels = refresh_kernels(self);
  bool blocks = refresh_blocks(self);
  gtk_widget_set_visible(self->kernel_box, kernels);
  gtk_widget_set_visible(self->block_box, blocks);
  gtk_widget_set_visible(GTK_WIDGET(self), kernels || blocks);
}

static void choose_block(LaunchChoices *self)
{
  if (!self->refreshing)
    model_show_block(self->model, (int64_t)gtk_spin_button_get_value(self->block));
}

static void launch_choices_class_init(LaunchChoicesClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/upsweep/Upsweep/launch-choices.ui");
  gtk_widget_class_bind_template_child(widget_class, LaunchChoices, kernel_box);
  gtk_widget_class_bind_template_child(widget_class, LaunchChoices, block_box);
  gtk_widget_class_bind_template_child(widget_class, LaunchChoices, kernel);
  gtk_widget_class_bind_template_child(widget_class, LaunchChoices, block);
  gtk_widget_class_bind_template_child(widget_class, LaunchChoices, block_count);
  gtk_widget_class_bind_template_callback(widget_class, choose_block);
}

static void launch_choices_init(LaunchChoices *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void launch_choices_observe(LaunchChoices *self, Model *model)
{
  self->model = model;
  model_observe(model, "run-changed", G_CALLBACK(refresh), self);
  refresh(self);
}
