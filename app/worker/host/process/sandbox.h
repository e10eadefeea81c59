/* Starts a user's program under bubblewrap. It sees the system's libraries and its source's folder,
 * both read-only, and works in a scratch folder that vanishes with it. It has no network, and can't
 * open sockets or start processes. The caps on time and memory hold with no sandbox too. */
#pragma once

#include "setup/setup.h"

#include <gio/gio.h>

enum { SANDBOX_MEMORY_GIB = 4, SANDBOX_SCRATCH_MIB = 64 };

typedef struct {
  int executable; /* a memfd */
  GStrv arguments;
  const char *directory; /* the source's folder; nullable */
  const char *input;     /* for standard input; nullable */
  bool is_sandboxed;
  bool uses_gpu; /* it also gets NVIDIA's devices and all that their driver needs */
} Spawn;

/* Sets `is_sandboxed` from the setup's permission. Fails with UPSWEEP_ERROR_PERMISSION or
 * UPSWEEP_ERROR_NO_SANDBOX. */
bool sandbox_decide(const Setup *setup, Spawn *spawn, GError **error);

/* The CPU time that host code may use: 10, unless UPSWEEP_HOST_SECONDS says otherwise. */
unsigned sandbox_seconds(void);

/* The launcher has the program's streams and its descriptors 3 and 4. */
GSubprocess *sandbox_spawn(GSubprocessLauncher *launcher, const Spawn *spawn, GError **error);
