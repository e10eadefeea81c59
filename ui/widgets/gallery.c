/* Thumbnails come from real runs, made one after another while the popover is open. Only their
 * pixels are kept, since a story may be large. */
#include "widgets/gallery.h"

#include "picture/thumbnail.h"
#include "runs/job-queue.h"
#include "setup/example.h"
#include "widgets/style.h"

enum { THUMBNAIL_WIDTH = 72, THUMBNAIL_HEIGHT = 44, THUMBNAIL_SCALE = 2 };

struct _Gallery {
  GtkPopover parent_instance;
  GtkBox *list;
  GPtrArray *thumbnails;  /* GtkDrawingArea, by example; each holds its "pixels" */
  unsigned drawn;         /* how many of them have been tried */
  const Palette *palette; /* that they were drawn with */
  JobQueue *queue;
};

G_DEFINE_FINAL_TYPE(Gallery, gallery, GTK_TYPE_POPOVER)

typedef struct {
  const Example *example;
  const Palette *palette;
  cairo_surface_t *pixels;
} ThumbnailJob;

static void thumbnail_job_free(gpointer data)
{
  ThumbnailJob *job = data;
  g_clear_pointer(&job->pixels, cairo_surface_destroy);
  g_free(job);
}

static bool thumbnail_job_work(gpointer data, Worker *worker, GCancellable *cancellable,
                               GError **error)
{
  ThumbnailJob *job = data;
  g_autoptr(Setup) setup = example_open(job->example->name, error);
  if (!setup)
    return false;
  setup->hardware.device = DEVICE_CPU;
  g_autoptr(Trace) trace = worker_run(worker, setup, REQUEST_PICTURE, cancellable, error);
  if (!trace)
    return false;

  g_autoptr(Story) story = story_new(trace);
  job->pixels = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, THUMBNAIL_WIDTH * THUMBNAIL_SCALE,
                                           THUMBNAIL_HEIGHT * THUMBNAIL_SCALE);
  cairo_surface_set_device_scale(job->pixels, THUMBNAIL_SCALE, THUMBNAIL_SCALE);
  cairo_t *cr = cairo_create(job->pixels);
  thumbnail_draw(cr, story, job->palette, (Box){0, 0, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT});
  cairo_destroy(cr);
  return true;
}

static void draw_next(Gallery *self);

/* An example that fails to run keeps a blank thumbnail; opening it says why. */
static void on_thumbnail_done(gpointer data, G_GNUC_UNUSED const GError *error, gpointer user_data)
{
  ThumbnailJob *job = data;
  Gallery *self = user_data;
  GtkWidget *area = g_ptr_array_index(self->thumbnails, self->drawn++);
  g_object_set_data_full(G_OBJECT(area), "pixels", g_steal_pointer(&job->pixels),
                         (GDestroyNotify)cairo_surface_destroy);
  gtk_widget_queue_draw(area);
  draw_next(self);
}

static void stop_drawing(Gallery *self)
{
  g_clear_pointer(&self->queue, job_queue_free);
}

static void draw_next(Gallery *self)
{
  static const JobKind kind = {thumbnail_job_work, on_thumbnail_done, thumbnail_job_free};
  if (!example_at(self->drawn)) {
    stop_drawing(self);
    return;
  }
  ThumbnailJob *job = g_new0(ThumbnailJob, 1);
  *job = (ThumbnailJob){.example = example_at(self->drawn), .palette = self->palette};
  if (!self->queue)
    self->queue = job_queue_new(self);
  job_queue_submit(self->queue, &kind, job);
}

static void paint_thumbnail(GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
                            G_GNUC_UNUSED int height, G_GNUC_UNUSED gpointer data)
{
  cairo_surface_t *pixels = g_object_get_data(G_OBJECT(area), "pixels");
  if (!pixels)
    return;
  cairo_set_source_surface(cr, pixels, 0, 0);
  cairo_paint(cr);
}

static void add_example(Gallery *self, const Example *example)
{
  GtkWidget *thumbnail =
      g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", THUMBNAIL_WIDTH, "content-height",
                   THUMBNAIL_HEIGHT, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(thumbnail), paint_thumbnail, NULL, NULL);
  g_ptr_array_add(self->thumbnails, thumbnail);

  GtkBox *words = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                               GTK_ALIGN_CENTER, "hexpand", TRUE, NULL);
  gtk_box_append(words, style_paragraph_new(example->title, "heading"));
  gtk_box_append(words, style_paragraph_new(example->summary, "footnote"));
  GtkBox *row = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
  gtk_box_append(row, thumbnail);
  gtk_box_append(row, GTK_WIDGET(words));

  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "child", row, "has-frame", FALSE, "action-target",
                   g_variant_new_string(example->name), "action-name", "win.example", NULL);
  style_set_accessible_name(button, example->title);
  style_set_accessible_description(button, example->summary);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(gtk_popover_popdown), self);
  gtk_box_append(self->list, button);
}

static void add_examples(Gallery *self)
{
  for (unsigned i = 0; example_at(i); i++) {
    if (i == 0 || g_strcmp0(example_at(i)->group, example_at(i - 1)->group) != 0)
      gtk_box_append(self->list, style_paragraph_new(example_at(i)->group, "group"));
    add_example(self, example_at(i));
  }
}

static void gallery_show(GtkWidget *widget)
{
  Gallery *self = UPSWEEP_GALLERY(widget);
  if (self->thumbnails->len == 0)
    add_examples(self);
  if (self->palette != style_palette())
    self->drawn = 0;
  self->palette = style_palette();
  draw_next(self);
  GTK_WIDGET_CLASS(gallery_parent_class)->show(widget);
}

static void gallery_finalize(GObject *object)
{
  stop_drawing(UPSWEEP_GALLERY(object));
  g_ptr_array_unref(UPSWEEP_GALLERY(object)->thumbnails);
  G_OBJECT_CLASS(gallery_parent_class)->finalize(object);
}

static void gallery_class_init(GalleryClass *class)
{
  G_OBJECT_CLASS(class)->finalize = gallery_finalize;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->show = gallery_show;
  gtk_widget_class_set_template_from_resource(widget_class, "/org/upsweep/Upsweep/gallery.ui");
  gtk_widget_class_bind_template_child(widget_class, Gallery, list);
  gtk_widget_class_bind_template_callback(widget_class, stop_drawing);
}

static void gallery_init(Gallery *self)
{
  self->thumbnails = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}
