/* An error travels as a GVariant: code, message, reason, subject, choices and diagnostics. */
#include "protocol/error-codec.h"

#define CHOICE_TYPE "(sb)"
#define DIAGNOSTIC_TYPE "(usuus)"
#define ERROR_TYPE "(ususa" CHOICE_TYPE "a" DIAGNOSTIC_TYPE ")"

GBytes *error_encode(const GError *error)
{
  const Refusal *refusal = error_refusal(error);
  GVariantBuilder choices = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" CHOICE_TYPE));
  for (unsigned i = 0; i < refusal->choices->len; i++)
    g_variant_builder_add(&choices, CHOICE_TYPE, refusal_choice(refusal, i)->name,
                          refusal_choice(refusal, i)->is_kernel);

  GVariantBuilder diagnostics = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" DIAGNOSTIC_TYPE));
  for (unsigned i = 0; i < refusal->diagnostics->len; i++) {
    const Diagnostic *row = refusal_diagnostic(refusal, i);
    g_variant_builder_add(&diagnostics, DIAGNOSTIC_TYPE, row->kind, row->file, row->line,
                          row->column, row->text);
  }

  g_autofree char *message = g_utf8_make_valid(error->message, -1);
  g_autoptr(GVariant) wire = g_variant_ref_sink(g_variant_new(
      ERROR_TYPE, error->domain == UPSWEEP_ERROR ? error->code : UPSWEEP_ERROR_TOOL, message,
      refusal->reason, refusal->subject ? refusal->subject : "", &choices, &diagnostics));
  return g_variant_get_data_as_bytes(wire);
}

GError *error_decode(GBytes *bytes)
{
  g_autoptr(GVariant) wire =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ERROR_TYPE), bytes, FALSE));
  uint32_t code = 0;
  uint32_t reason = 0;
  g_autofree char *message = NULL;
  g_autofree char *subject = NULL;
  g_autoptr(GVariantIter) choices = NULL;
  g_autoptr(GVariantIter) diagnostics = NULL;
  g_variant_get(wire, ERROR_TYPE, &code, &message, &reason, &subject, &choices, &diagnostics);
  if (code > UPSWEEP_ERROR_WORKER || reason >= REFUSAL_REASON_COUNT || !*message)
    return g_error_new(UPSWEEP_ERROR, UPSWEEP_ERROR_WORKER, "The worker sent a damaged error.");

  GError *error = g_error_new_literal(UPSWEEP_ERROR, (int)code, message);
  error_set_reason(error, reason, reason == REFUSAL_OTHER ? NULL : subject);
  const char *name = NULL;
  gboolean is_kernel = FALSE;
  while (g_variant_iter_next(choices, "(&sb)", &name, &is_kernel))
    error_add_choice(error, name, is_kernel);
  Diagnostic row;
  while (g_variant_iter_next(diagnostics, "(u&suu&s)", &row.kind, &row.file, &row.line, &row.column,
                             &row.text))
    if (row.kind < DIAGNOSTIC_KIND_COUNT)
      error_add_diagnostic(error, row);
  return error;
}
