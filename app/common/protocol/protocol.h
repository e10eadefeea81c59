/* What passes between a client and its worker: requests one way, replies the other, each a length
 * and then its bytes. They use a socket of their own, so nothing that is printed gets mixed in. */
#pragma once

#include "protocol/request.h"
#include "setup/setup.h"

#include <gio/gio.h>

/* The worker's end of the socket. */
enum { PROTOCOL_FD = 3 };

/* A closed socket gives an error in G_IO_ERROR; nonsense gives UPSWEEP_ERROR_WORKER. */

bool protocol_send_request(GIOStream *stream, const Setup *setup, Request request,
                           GCancellable *cancellable, GError **error);
Setup *protocol_receive_request(GIOStream *stream, Request *request, GError **error);

/* Sends the trace, or `failure` if there is none. */
bool protocol_send_reply(GIOStream *stream, const Trace *trace, const GError *failure,
                         GError **error);

/* Any number of these may come before the reply. */
void protocol_send_progress(Progress progress, void *stream);

/* A failure that was sent comes back in `error`, always in UPSWEEP_ERROR. */
Trace *protocol_receive_reply(GIOStream *stream, ProgressListener *listener, void *data,
                              GCancellable *cancellable, GError **error);
