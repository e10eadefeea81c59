/* Walks a source as the preprocessor would, just far enough to tell code from what is not. */
#include "setup/typography.h"

#include "base/error.h"

#include <string.h>

enum { MAX_REPORTED_LINES = 5 };

typedef struct {
  const char *characters;
  const char *plain;
  const char *name;
} Kind;

static const Kind kinds[] = {
    {"“”„″＂", "\"", "a curly quote, where C needs \""},
    {"‘’′", "'", "a curly quote, where C needs '"},
    {"–−‐‑", "-", "a dash, where C needs -"},
    {"\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " ", "a non-breaking or wide space"},
    {"\u00ad\u200b\u2060\ufeff", "", "an invisible character"},
};

typedef struct {
  const char *at;
  const Kind *kind;
} Damage;

static const Kind *kind_at(const char *at)
{
  for (size_t i = 0; (unsigned char)*at >= 0x80 && i < G_N_ELEMENTS(kinds); i++)
    if (g_utf8_strchr(kinds[i].characters, -1, g_utf8_get_char(at)))
      return &kinds[i];
  return NULL;
}

static bool is_curly(const char *at, char quote)
{
  return kind_at(at) && *kind_at(at)->plain == quote;
}

static const char *after(const char *at, const char *end)
{
  const char *found = strstr(at, end);
  return found ? found + strlen(end) : at + strlen(at);
}

static const char *end_of_line(const char *at)
{
  for (; *at && *at != '\n'; at++)
    at += at[0] == '\\' && at[1] == '\n';
  return at;
}

/* The quote that closes a literal, or the end of its line. */
static const char *find_close(const char *at, char quote, bool may_be_curly)
{
  for (; *at && *at != '\n' && *at != quote; at = g_utf8_next_char(at)) {
    if (may_be_curly && is_curly(at, quote))
      break;
    at += at[0] == '\\' && at[1];
  }
  return at;
}

static const char *skip_literal(const char *open, char quote, GArray *damage)
{
  const char *inside = g_utf8_next_char(open);
  const char *close = find_close(inside, quote, *open != quote);
  if (*close != quote)
    close = find_close(inside, quote, true);
  if (kind_at(close))
    g_array_append_val(damage, ((Damage){close, kind_at(close)}));
  return *close ? g_utf8_next_char(close) : close;
}

/* A name, a number with its 1'000 separators, or a raw string. */
static const char *skip_word(const char *start)
{
  const char *at = start;
  while (g_ascii_isalnum(*at) || *at == '_' || (*at == '\'' && g_ascii_isdigit(*start)))
    at++;
  if (*at != '"' || at[-1] != 'R' || at - start > 3)
    return at;
  g_autofree char *close = g_strdup_printf(")%.*s\"", (int)strcspn(at + 1, "(\n"), at + 1);
  return after(at, close);
}

static const char *directive_of(const char *line)
{
  line += strspn(line, " \t");
  return *line == '#' ? line + 1 + strspn(line + 1, " \t") : "";
}

static const char *skip_disabled(const char *at)
{
  for (int depth = 1; depth > 0 && *at;) {
    at = after(at, "\n");
    const char *word = directive_of(at);
    depth += g_str_has_prefix(word, "if");
    depth -= g_str_has_prefix(word, "endif") || (depth == 1 && g_str_has_prefix(word, "el"));
  }
  return at;
}

static const char *skip_directive(const char *hash)
{
  const char *word = directive_of(hash);
  if (g_str_has_prefix(word, "if 0"))
    return skip_disabled(word);
  bool is_prose = g_str_has_prefix(word, "error") || g_str_has_prefix(word, "warning") ||
                  g_str_has_prefix(word, "pragma region") || g_str_has_prefix(word, "pragma mark");
  return is_prose ? end_of_line(word) : hash + 1;
}

static GArray *find_damage(const char *at)
{
  GArray *damage = g_array_new(FALSE, FALSE, sizeof(Damage));
  if (!g_utf8_validate(at, -1, NULL))
    return damage;
  while (*at) {
    const Kind *kind = kind_at(at);
    const char *plain = kind ? kind->plain : at;
    if (kind)
      g_array_append_val(damage, ((Damage){at, kind}));
    if (*plain == '"' || *plain == '\'')
      at = skip_literal(at, *plain, damage);
    else if (at[0] == '/' && at[1] == '/')
      at = end_of_line(at);
    else if (at[0] == '/' && at[1] == '*')
      at = after(at + 2, "*/");
    else if (*at == '#')
      at = skip_directive(at);
    else
      at = g_ascii_isalnum(*at) || *at == '_' ? skip_word(at) : g_utf8_next_char(at);
  }
  return damage;
}

bool typography_check(const Source *source, GError **error)
{
  g_autoptr(GArray) damage = find_damage(source->text);
  if (damage->len == 0)
    return true;
  GError *failure = g_error_new_literal(UPSWEEP_ERROR, UPSWEEP_ERROR_COMPILE, "");
  GString *message = g_string_new(NULL);
  const char *start = source->text;
  const char *next = start;
  unsigned line = 0;
  unsigned lines = 0;
  for (unsigned i = 0; i < damage->len; i++) {
    Damage found = g_array_index(damage, Damage, i);
    if (found.at < next)
      continue;
    for (; next <= found.at; line++)
      next = after(start = next, "\n");
    if (++lines > MAX_REPORTED_LINES)
      continue;
    uint32_t column = g_utf8_pointer_to_offset(start, found.at) + 1;
    g_autofree char *text =
        g_strdup_printf("U+%04X is %s", g_utf8_get_char(found.at), found.kind->name);
    error_add_diagnostic(failure, (Diagnostic){DIAGNOSTIC_ERROR, source->file, line, column, text});
    g_string_append_printf(message, "%s:%u:%u: error: %s\n", source->file, line, column, text);
  }
  g_string_append_printf(message,
                         "%u %s such characters, as code pasted from a web page often does. The "
                         "window repairs them in one click.",
                         lines, lines == 1 ? "line has" : "lines have");
  g_free(failure->message);
  failure->message = g_string_free(message, FALSE);
  g_propagate_error(error, failure);
  return false;
}

static char *repair_once(const char *source)
{
  g_autoptr(GArray) damage = find_damage(source);
  if (damage->len == 0)
    return NULL;
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < damage->len; i++) {
    Damage found = g_array_index(damage, Damage, i);
    g_string_append_len(text, source, found.at - source);
    g_string_append(text, found.kind->plain);
    source = g_utf8_next_char(found.at);
  }
  return g_string_free(g_string_append(text, source), FALSE);
}

/* Taking out an invisible character joins its neighbours, which may then read as other tokens. */
char *typography_repair(const char *source)
{
  char *repaired = repair_once(source);
  for (char *again = NULL; repaired && (again = repair_once(repaired)); repaired = again)
    g_free(repaired);
  return repaired;
}
