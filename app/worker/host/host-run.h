/* Runs main or a host function, with the engine behind its CUDA calls. */
#pragma once

#include "host/build/host-code.h"
#include "host/cudart/session.h"
#include "protocol/request.h"

typedef struct {
  const Platform *platform;
  const Source *source;
  HostCode *code;
  HostEntry *entry;
  const HostFunction *called_first; /* nullable */
  bool is_sandboxed;
  const Invocation *invocation;
  Request request;
} HostJob;

/* Links the entry if need be, and runs it to its end. The trace only lends its strings so far, so
 * the session may be dropped for a better one. */
Session *host_run(const HostJob *job, Trace *trace, GError **error);

/* Judges the session, and fills in its trace but for the file, entries, arguments and guesses. */
bool host_report(const HostJob *job, Session *session, GError **error);
