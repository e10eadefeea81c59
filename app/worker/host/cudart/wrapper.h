/* Calls a host function as a main would: with the setup's input, room for the output, and n.
 *
 * Its types don't tell whether it wants host or device pointers, nor whether it scans its output in
 * place. So it first gets device pointers, and is run again whenever it shows that it wanted else.
 */
#pragma once

#include "host/build/host-code.h"
#include "host/cudart/session.h"

Wrapper *wrapper_new(const HostEntry *entry, const Setup *setup, GError **error);
void wrapper_free(Wrapper *wrapper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wrapper, wrapper_free)

/* The parameter that points past the one before it, as in (begin, end, out); or NONE. */
int wrapper_find_end(const Kernel *signature);

/* The host code has taken this buffer (nullable) for host memory. */
void wrapper_note_host_use(Session *session, const Buffer *buffer);

/* After a run: whether it has learnt something, so that the run must be made again. */
bool wrapper_adapt(Wrapper *wrapper);
