/* The host's side of a source file: which entries it offers, and an executable for one of them. */
#pragma once

#include "compile/program.h"

#include <llvm-c/Core.h>

/* `main`, or a function that launches kernels. */
typedef struct {
  char *name;
  LLVMValueRef function;
  GArray *parameters; /* Parameter; NULL if we can't make up its arguments */
  bool is_outermost;  /* no other entry calls it, main apart */
} HostEntry;

typedef struct {
  LLVMContextRef context;
  LLVMModuleRef module;
  GPtrArray *entries; /* HostEntry: main first, if there is one */
  GPtrArray *headers; /* the paths of the user's headers, and of sources that were linked in */
  GError *error;      /* why it could not be compiled or linked */
  int executable;     /* a memfd; NONE until it is linked */
} HostCode;

/* Whether the text is worth compiling for the host at all. */
bool host_code_may_exist(const Setup *setup);

/* Never NULL: a failure is kept in `error`, since the file's kernels may still run alone. */
HostCode *host_code_compile(const Setup *setup);
void host_code_free(HostCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostCode, host_code_free)

/* The setup's entry if that is host code. With no entry: main, or else the function that launches
 * kernels and is likeliest to be the whole scan. NULL means a kernel. */
const HostEntry *host_code_choose(const HostCode *code, const Setup *setup, const Program *program);

/* Links on first use; every call must name the same entry. */
bool host_code_link(HostCode *code, const HostEntry *entry, const Setup *setup, GError **error);

static inline bool host_entry_is_main(const HostEntry *entry)
{
  return g_str_equal(entry->name, "main");
}
