/* Saves the picture, with a caption, as SVG, PNG or PDF. */
#include "base/error.h"
#include "draw/frame.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { FORMAT_SVG, FORMAT_PNG, FORMAT_PDF, FORMAT_UNKNOWN } Format;

enum {
  MAX_PNG_SIDE = 32767, /* Cairo's limit */
  MAX_SHARP_PNG_PIXELS = 16 << 20,
  MAX_STEPS = 2000,
  MAX_CAPTION_FINDINGS = 6,
};

static Format find_format(const char *path)
{
  static const char *const endings[] = {".svg", ".png", ".pdf"};
  g_autofree char *lower = g_ascii_strdown(path, -1);
  Format format = FORMAT_SVG;
  while (format < FORMAT_UNKNOWN && !g_str_has_suffix(lower, endings[format]))
    format++;
  return format;
}

bool picture_check_path(const char *path, GError **error)
{
  if (find_format(path) != FORMAT_UNKNOWN)
    return true;
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
              "Can't tell what kind of picture %s is: end its name with .svg, .png or .pdf.", name);
  return false;
}

static void append_launch(GString *text, const Trace *trace)
{
  const Run *run = &trace->run;
  if (run->view_launch != NONE) {
    const Launch *launch = trace_launch(trace, run->view_launch);
    g_string_append_printf(
        text, "%s<<<%s, %s, %s>>>", launch->kernel, phrase_index(dim3_volume(launch->grid)).text,
        phrase_index(dim3_volume(launch->block)).text, phrase_index(launch->shared_bytes).text);
    if (dim3_volume(launch->grid) > 1)
      g_string_append_printf(text, ", block %s", phrase_index(run->view_block).text);
    g_string_append(text, " · ");
  }
  g_string_append_printf(text, "n = %s", phrase_index(run->n).text);
  if (run->device_name)
    g_string_append_printf(text, " · %s", run->device_name);
  if (run->detail_truncated)
    g_string_append(text, " · only the first steps were recorded");
}

static char *make_caption(const Story *story, int step)
{
  const Trace *trace = story->trace;
  GString *text = g_string_new(NULL);
  if (step != NONE) {
    g_autofree char *sentence = story_sentence(story, step, NONE);
    g_string_append_printf(text, "Step %d of %d. %s. %s\n", step + 1, story_step_count(story),
                           story_step_name(story, step)->heading, sentence);
  } else {
    for (guint i = 0; i < MIN(trace->findings->len, MAX_CAPTION_FINDINGS); i++)
      if (trace_finding(trace, i)->title)
        g_string_append_printf(text, "%s.\n", trace_finding(trace, i)->title);
    if (trace->findings->len > MAX_CAPTION_FINDINGS)
      g_string_append_printf(text, "And %u more.\n", trace->findings->len - MAX_CAPTION_FINDINGS);
    if (trace->run.verdict && trace->run.result != RESULT_WRONG)
      g_string_append_printf(text, "%s\n", trace->run.verdict);
  }
  append_launch(text, trace);
  return g_string_free(text, FALSE);
}

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned length)
{
  g_byte_array_append(bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(Format format, Box page, GByteArray *bytes)
{
  if (format == FORMAT_PDF)
    return cairo_pdf_surface_create_for_stream(collect, bytes, page.width, page.height);
  if (format == FORMAT_SVG) {
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(collect, bytes, page.width, page.height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    return surface;
  }
  bool is_small =
      2 * page.height <= MAX_PNG_SIDE && 4 * page.width * page.height <= MAX_SHARP_PNG_PIXELS;
  int scale = is_small ? 2 : 1;
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)page.width * scale,
                                                        (int)page.height * scale);
  cairo_surface_set_device_scale(surface, scale, scale);
  return surface;
}

static bool render(Story *story, ExportOptions options, Format format, GByteArray *bytes,
                   GError **error)
{
  g_autoptr(Layout) layout = layout_new(story, (LayoutOptions){.labels = options.labels});
  g_autoptr(Painter) painter = painter_new();
  g_autofree char *caption = make_caption(story, options.step);
  Scene scene = {
      .palette = palette_get(options.dark), .step = options.step, .progress = 1, .thread = NONE};
  Box page = layout_content(layout);
  Point caption_at = {MARGIN, page.height + 10};
  TextStyle style = {13.5, scene.palette->text, ALIGN_LEFT, false, page.width - (2 * MARGIN)};
  page.height =
      ceil(caption_at.y + paint_paragraph(painter, NULL, caption, caption_at, style) + MARGIN);
  if (format == FORMAT_PNG && page.height > MAX_PNG_SIDE) {
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
                "The picture is %.0f pixels high, and a PNG can have at most %d. Save it as SVG.",
                page.height, MAX_PNG_SIDE);
    return false;
  }

  cairo_surface_t *surface = new_surface(format, page, bytes);
  cairo_t *cr = cairo_create(surface);
  paint_fill(cr, page, scene.palette->ground);
  picture_draw(painter, cr, layout, &scene);
  paint_fill(cr, (Box){0, caption_at.y - 8, page.width, 1}, scene.palette->outline);
  paint_paragraph(painter, cr, caption, caption_at, style);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  if (!status && format == FORMAT_PNG)
    status = cairo_surface_write_to_png_stream(surface, collect, bytes);
  cairo_surface_finish(surface);
  status = status ? status : cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  if (status)
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT, "Can't draw the picture: %s.",
                cairo_status_to_string(status));
  return !status;
}

static bool check_steps(const Story *story, int step, GError **error)
{
  int count = story_step_count(story);
  if (step != NONE && count == 0)
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                "There is no step %d: this run has no steps.", step + 1);
  else if (step != NONE && (step < 0 || step >= count))
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP,
                "There is no step %d: the steps run from 1 to %d.", step + 1, count);
  else if (count > MAX_STEPS)
    g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_LIMIT,
                "This run has %d steps, and a saved picture can have at most %d. Try a smaller n.",
                count, MAX_STEPS);
  else
    return true;
  return false;
}

/* Writes beside the file and then renames, so that a failure leaves no half of a picture. */
static bool save(const char *path, const GByteArray *bytes, GError **error)
{
  g_autoptr(GError) failure = NULL;
  g_autofree char *target = realpath(path, NULL);
  if (g_file_set_contents_full(target ? target : path, (const char *)bytes->data, bytes->len,
                               G_FILE_SET_CONTENTS_CONSISTENT, 0666, &failure))
    return true;
  g_autofree char *name = g_filename_display_name(path);
  const char *reason = strrchr(failure->message, ':');
  g_set_error(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, "Can't write %s: %s.", name,
              reason ? reason + 2 : failure->message);
  return false;
}

bool picture_export(Story *story, ExportOptions options, const char *path, GError **error)
{
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  return picture_check_path(path, error) && check_steps(story, options.step, error) &&
         render(story, options, find_format(path), bytes, error) && save(path, bytes, error);
}
