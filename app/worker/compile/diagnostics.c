/* Flattens libclang's tree of diagnostics into the order in which clang prints them. */
#include "compile/diagnostics.h"

#include "compile/clang.h"
#include "source/libclang.h"

typedef struct {
  const Libclang *clang;
  const char *main_file;
  GError *error;
} DiagnosticReader;

static void add_set(const DiagnosticReader *reader, CXDiagnosticSet set, bool includes);

static DiagnosticKind kind_of(const Libclang *clang, CXDiagnostic diagnostic, const char *text)
{
  switch (clang->getDiagnosticSeverity(diagnostic)) {
  case CXDiagnostic_Fatal:
    return DIAGNOSTIC_FATAL;
  case CXDiagnostic_Error:
    return DIAGNOSTIC_ERROR;
  case CXDiagnostic_Warning:
    return DIAGNOSTIC_WARNING;
  default: /* the format has no kind for the include stack, so clang writes it as notes */
    return g_str_has_prefix(text, "in file included from ") ? DIAGNOSTIC_INCLUDE : DIAGNOSTIC_NOTE;
  }
}

/* With `includes`, adds only a line of an include stack; without, only anything else. */
static void add_diagnostic(const DiagnosticReader *reader, CXDiagnostic diagnostic, bool includes)
{
  const Libclang *clang = reader->clang;
  g_autofree char *text = libclang_take_string(clang, clang->getDiagnosticSpelling(diagnostic));
  Diagnostic row = {.kind = kind_of(clang, diagnostic, text), .text = text};
  if ((row.kind == DIAGNOSTIC_INCLUDE) != includes)
    return;
  CXFile file = NULL;
  clang->getFileLocation(clang->getDiagnosticLocation(diagnostic), &file, &row.line, &row.column,
                         NULL);
  g_autofree char *name = libclang_take_string(clang, clang->getFileName(file));
  row.file = g_str_equal(name, CLANG_MAIN_FILE) ? reader->main_file : name;

  CXDiagnosticSet children = clang->getChildDiagnostics(diagnostic);
  add_set(reader, children, true);
  error_add_diagnostic(reader->error, row);
  add_set(reader, children, false);
}

static void add_set(const DiagnosticReader *reader, CXDiagnosticSet set, bool includes)
{
  for (unsigned i = 0; set && i < reader->clang->getNumDiagnosticsInSet(set); i++) {
    CXDiagnostic diagnostic = reader->clang->getDiagnosticInSet(set, i);
    add_diagnostic(reader, diagnostic, includes);
    reader->clang->disposeDiagnostic(diagnostic);
  }
}

void diagnostics_read(int fd, const char *main_file, GError *error)
{
  const Libclang *clang = libclang_get();
  if (!clang) {
    error_append_line(error,
                      "Upsweep cannot load " LIBCLANG_NAME ", so it cannot leave out what fails.");
    return;
  }
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
  CXDiagnosticSet set = clang->loadDiagnostics(path, NULL, NULL);
  add_set(&(DiagnosticReader){clang, main_file, error}, set, false);
  if (set)
    clang->disposeDiagnosticSet(set);
}
