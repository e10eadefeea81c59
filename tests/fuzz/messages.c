/* Puts memory streams in the place of the worker's socket. */
#include "messages.h"

static GIOStream *stream_of(const uint8_t *data, size_t size)
{
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_data(data, (gssize)size, NULL);
  g_autoptr(GOutputStream) output = g_memory_output_stream_new_resizable();
  return g_simple_io_stream_new(input, output);
}

GIOStream *messages_reading(const uint8_t *data, size_t size)
{
  return stream_of(data, size);
}

GIOStream *messages_writing(void)
{
  return stream_of(NULL, 0);
}

GBytes *messages_written(GIOStream *stream)
{
  g_io_stream_close(stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes(
      G_MEMORY_OUTPUT_STREAM(g_io_stream_get_output_stream(stream)));
}

GBytes *messages_reply(const Trace *trace)
{
  g_autoptr(GIOStream) stream = messages_writing();
  protocol_send_progress((Progress){.blocks_done = 1, .blocks = 2}, stream);
  protocol_send_reply(stream, trace, NULL, NULL);
  return messages_written(stream);
}
