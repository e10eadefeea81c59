/* The one GError domain, whose errors each carry a Refusal. */
#include "base/error.h"

#include <string.h>

typedef Refusal UpsweepErrorPrivate;

static void choice_clear(void *choice)
{
  g_free(((EntryChoice *)choice)->name);
}

static void diagnostic_clear(void *data)
{
  const Diagnostic *diagnostic = data;
  g_free((char *)diagnostic->file);
  g_free((char *)diagnostic->text);
}

static void add_choice(Refusal *refusal, const char *name, bool is_kernel)
{
  EntryChoice choice = {g_utf8_make_valid(name, -1), is_kernel};
  g_array_append_val(refusal->choices, choice);
}

static void add_diagnostic(Refusal *refusal, Diagnostic diagnostic)
{
  diagnostic.file = g_utf8_make_valid(diagnostic.file, -1);
  diagnostic.text = g_utf8_make_valid(diagnostic.text, -1);
  g_array_append_val(refusal->diagnostics, diagnostic);
}

static void upsweep_error_private_init(Refusal *refusal)
{
  *refusal = (Refusal){.choices = g_array_new(FALSE, FALSE, sizeof(EntryChoice)),
                       .diagnostics = g_array_new(FALSE, FALSE, sizeof(Diagnostic))};
  g_array_set_clear_func(refusal->choices, choice_clear);
  g_array_set_clear_func(refusal->diagnostics, diagnostic_clear);
}

static void upsweep_error_private_copy(const Refusal *from, Refusal *to)
{
  to->reason = from->reason;
  to->subject = g_strdup(from->subject);
  for (unsigned i = 0; i < from->choices->len; i++)
    add_choice(to, refusal_choice(from, i)->name, refusal_choice(from, i)->is_kernel);
  for (unsigned i = 0; i < from->diagnostics->len; i++)
    add_diagnostic(to, *refusal_diagnostic(from, i));
}

static void upsweep_error_private_clear(Refusal *refusal)
{
  g_free(refusal->subject);
  g_array_unref(refusal->choices);
  g_array_unref(refusal->diagnostics);
}

G_DEFINE_EXTENDED_ERROR(UpsweepError, upsweep_error)

static Refusal *own_refusal(const GError *error)
{
  return error && error->domain == UPSWEEP_ERROR ? upsweep_error_get_private(error) : NULL;
}

const Refusal *error_refusal(const GError *error)
{
  static GArray no_rows;
  static const Refusal empty = {.choices = &no_rows, .diagnostics = &no_rows};
  const Refusal *refusal = own_refusal(error);
  return refusal ? refusal : &empty;
}

void error_set_reason(GError *error, RefusalReason reason, const char *subject)
{
  Refusal *refusal = own_refusal(error);
  if (!refusal)
    return;
  refusal->reason = reason;
  g_free(refusal->subject);
  refusal->subject = subject ? g_utf8_make_valid(subject, -1) : NULL;
}

void error_add_choice(GError *error, const char *name, bool is_kernel)
{
  if (own_refusal(error))
    add_choice(own_refusal(error), name, is_kernel);
}

void error_add_diagnostic(GError *error, Diagnostic diagnostic)
{
  if (own_refusal(error))
    add_diagnostic(own_refusal(error), diagnostic);
}

void error_append_line(GError *error, const char *line)
{
  g_autofree char *before = error->message;
  error->message = g_strconcat(before, "\n", line, NULL);
}

const Diagnostic *error_first_diagnostic(const GError *error)
{
  const Refusal *refusal = error_refusal(error);
  for (unsigned i = 0; i < refusal->diagnostics->len; i++)
    if (diagnostic_is_error(refusal_diagnostic(refusal, i)))
      return refusal_diagnostic(refusal, i);
  return NULL;
}

char *error_cause(const GError *error)
{
  const Diagnostic *diagnostic = error_first_diagnostic(error);
  const char *text = diagnostic ? diagnostic->text : error->message;
  size_t length = strcspn(text, "\n");
  return g_utf8_make_valid(text, (gssize)length - (length && text[length - 1] == '.'));
}

void error_set_at_line(GError **error, UpsweepError code, const char *file, uint32_t line,
                       const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  GError *failure = g_error_new(UPSWEEP_ERROR, code, "%s:%u: error: %s", file, line, text);
  error_add_diagnostic(failure, (Diagnostic){DIAGNOSTIC_ERROR, file, line, 0, text});
  g_propagate_error(error, failure);
}

bool error_refuse_for(GError **error, RefusalReason reason, const char *subject, const char *format,
                      ...)
{
  va_list arguments;
  va_start(arguments, format);
  GError *failure = g_error_new_valist(UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, format, arguments);
  va_end(arguments);
  error_set_reason(failure, reason, subject);
  g_propagate_error(error, failure);
  return false;
}

int error_quote_length(const char *text, size_t most)
{
  size_t length = strnlen(text, most);
  while (length > 0 && (text[length] & 0xc0) == 0x80)
    length--;
  return (int)length;
}

bool error_refuse(GError **error, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_set_error_literal(error, UPSWEEP_ERROR, UPSWEEP_ERROR_SETUP, valid);
  return false;
}
