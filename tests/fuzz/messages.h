/* The worker's messages as bytes in memory. */
#pragma once

#include "protocol/protocol.h"

GIOStream *messages_reading(const uint8_t *data, size_t size);

GIOStream *messages_writing(void);
GBytes *messages_written(GIOStream *stream); /* closes it */

/* A report of progress, and then the trace. */
GBytes *messages_reply(const Trace *trace);
