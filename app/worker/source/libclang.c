/* Loads the libclang of the LLVM that we were built with. */
#include "source/libclang.h"

#include <dlfcn.h>
#include <glib.h>

static void *load(G_GNUC_UNUSED void *unused)
{
  static Libclang functions;
  void *library = dlopen(LIBCLANG_NAME, RTLD_LAZY | RTLD_LOCAL);
  if (!library)
    return NULL;
#define LOAD(name) functions.name = (__typeof__(functions.name))dlsym(library, "clang_" #name);
  LIBCLANG_FUNCTIONS(LOAD)
#undef LOAD
  return &functions;
}

const Libclang *libclang_get(void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, load, NULL);
}

char *libclang_take_string(const Libclang *clang, CXString string)
{
  const char *text = clang->getCString(string);
  char *copy = g_strdup(text ? text : "");
  clang->disposeString(string);
  return copy;
}
