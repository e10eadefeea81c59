/* The functions of libclang that we use. It is loaded on first use, since most runs never need it
 * and loading it costs several milliseconds. */
#pragma once

#include <clang-c/Index.h>

#define LIBCLANG_FUNCTIONS(X)                                                                      \
  X(disposeDiagnostic)                                                                             \
  X(disposeDiagnosticSet)                                                                          \
  X(disposeString)                                                                                 \
  X(getChildDiagnostics)                                                                           \
  X(getCString)                                                                                    \
  X(getDiagnosticInSet)                                                                            \
  X(getDiagnosticLocation)                                                                         \
  X(getDiagnosticSeverity)                                                                         \
  X(getDiagnosticSpelling)                                                                         \
  X(getFileLocation)                                                                               \
  X(getFileName)                                                                                   \
  X(getNumDiagnosticsInSet)                                                                        \
  X(loadDiagnostics)

typedef struct {
#define LIBCLANG_MEMBER(name) __typeof__(clang_##name) *(name);
  LIBCLANG_FUNCTIONS(LIBCLANG_MEMBER)
#undef LIBCLANG_MEMBER
} Libclang;

/* NULL if the library is not installed. */
const Libclang *libclang_get(void);

/* Takes the string, and returns a copy to free with g_free(). */
char *libclang_take_string(const Libclang *clang, CXString string);
