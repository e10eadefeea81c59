/* Fills the chooser from each run. */
#include "widgets/block-chooser.h"

#include <inttypes.h>

struct _BlockChooser {
  GtkBox parent_instance;
  Model *model;
  GtkWidget *one_block;
  GtkSpinButton *block;
  GtkLabel *block_count;
  bool refreshing;
};

G_DEFINE_FINAL_TYPE(BlockChooser, block_chooser, GTK_TYPE_BOX)

static bool refresh_blocks(BlockChooser *self)
{
  const Trace *trace = model_trace(self->model);
  if (!trace || !trace_shows_one_block(trace))
    return false;
  const Launch *launch = trace_launch(trace, trace->view.launch);
  int64_t count = dim3_volume(launch->grid);
  g_autofree char *text =
      launch->blocks_run < count
          ? g_strdup_printf("of %" PRId64 "; %" PRId64 " ran", count, launch->blocks_run)
          : g_strdup_printf("of %" PRId64 " blocks", count);
  gtk_label_set_text(self->block_count, text);

  self->refreshing = true;
  gtk_spin_button_set_range(self->block, 0, (double)MAX(launch->blocks_run - 1, 0));
  gtk_spin_button_set_value(self->block, (double)trace->view.block);
  self->refreshing = false;
  return count > 1;
}

static void refresh(BlockChooser *self)
{
  gtk_widget_set_visible(self->one_block, refresh_blocks(self));
  gtk_widget_set_visible(GTK_WIDGET(self), model_is_zoomed(self->model));
}

static void choose_block(BlockChooser *self)
{
  if (!self->refreshing && model_trace(self->model))
    model_show_block(self->model, model_launch(self->model),
                     (int64_t)gtk_spin_button_get_value(self->block));
}

static void block_chooser_class_init(BlockChooserClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/upsweep/Upsweep/block-chooser.ui");
  gtk_widget_class_bind_template_child(widget_class, BlockChooser, one_block);
  gtk_widget_class_bind_template_child(widget_class, BlockChooser, block);
  gtk_widget_class_bind_template_child(widget_class, BlockChooser, block_count);
  gtk_widget_class_bind_template_callback(widget_class, choose_block);
}

static void block_chooser_init(BlockChooser *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void block_chooser_observe(BlockChooser *self, Model *model)
{
  self->model = model;
  model_observe(model, "run-changed", G_CALLBACK(refresh), self);
  refresh(self);
}
