/* A setup is everything that decides a run: the source, and what the user asked for. Fields hold
 * the user's own text; the worker evaluates it. A setup owns its strings. */
#pragma once

#include "trace/trace.h"

enum { SETUP_DEFAULT_N = 8, SETUP_MAX_N = 1 << 24, SETUP_MAX_SOURCE_BYTES = 4 << 20 };

/* Whether the source's host code may run. An unedited example always may, with or without a
 * sandbox. Only the user can grant this: never take it from a file. */
typedef enum {
  HOST_FORBIDDEN,
  HOST_SANDBOXED,
  HOST_UNSANDBOXED, /* with no sandbox, even where there is one */
} HostPermission;

typedef struct {
  char *file;      /* the name shown in messages: "blelloch.cu", or the path as it was typed */
  char *directory; /* where its local headers are; NULL for an example */
  char *source;    /* UTF-8 */
  char *title;     /* "Blelloch scan"; nullable */
  char *corrected; /* the name of an example that mends this one; nullable */
  char *story;     /* an example's case, in a few sentences; nullable */

  char *entry; /* NULL: main, or else the only kernel */
  int64_t n;
  char *pad; /* an expression: the kernel gets this size, and zeros after the input; nullable */
  char *grid, *block, *shared; /* expressions; NULL is guessed */
  GStrv arguments;             /* "NAME=E"; nullable */
  char *input;                 /* a list, "ones", "iota" or "random[:SEED]"; NULL is the default */
  Expect expect;
  int64_t step; /* where the window opens it, from 1; 0 leaves that to the run */

  /* For host code. There grid, block and shared replace those of every launch, unless NULL. */
  HostPermission host;
  char *program_arguments; /* for main, split as a shell would; {n} stands for n; nullable */
  GStrv overrides;         /* "2:block=E", for one launch: see setup/host-setup.h; nullable */

  DeviceChoice device;
  char *gpu_model;                    /* NULL is the default */
  GStrv include_directories, defines; /* nullable */
} Setup;

Setup *setup_new(void);
Setup *setup_copy(const Setup *setup);
void setup_free(Setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setup, setup_free)

/* Opens a .cu or .upsweep file, or else the example of that name with its own settings. */
Setup *setup_open(const char *file_or_example, GError **error);

/* Replaces one of a setup's strings with a copy of `text`, which may be NULL. */
void setup_set(char **field, const char *text);

/* Drops the launch's shape and arguments, which belong to the entry for which they were given. */
void setup_forget_launch(Setup *setup);

/* Refuses an n out of range, a malformed expression or input, and an unknown GPU model. */
bool setup_validate(const Setup *setup, GError **error);

/* Refuses a size that is not from 1 to SETUP_MAX_N. */
bool setup_check_n(int64_t n, GError **error);

const char *expect_name(Expect expect);              /* "exclusive" */
const char *device_choice_name(DeviceChoice device); /* "cpu" */
