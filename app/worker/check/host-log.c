/* Makes a host log, and looks things up in it. */
#include "check/host-log.h"

#include "check/faults.h"

static void launch_free(void *launch)
{
  g_array_unref(((HostLaunch *)launch)->pointers);
  g_free(launch);
}

static void buffer_free(void *buffer)
{
  if (buffer)
    g_free(((Buffer *)buffer)->mirror);
  g_free(buffer);
}

HostLog *host_log_new(uint32_t first_buffer)
{
  HostLog *log = g_new(HostLog, 1);
  *log = (HostLog){.timeline = g_array_new(FALSE, TRUE, sizeof(HostCall)),
                   .launches = g_ptr_array_new_with_free_func(launch_free),
                   .buffers = g_ptr_array_new_with_free_func(buffer_free),
                   .faults = g_ptr_array_new_with_free_func((GDestroyNotify)fault_free),
                   .paths = g_ptr_array_new_with_free_func(g_free)};
  g_ptr_array_set_size(log->buffers, (int)first_buffer);
  return log;
}

void host_log_free(HostLog *log)
{
  g_array_unref(log->timeline);
  g_ptr_array_unref(log->launches);
  g_ptr_array_unref(log->buffers);
  g_ptr_array_unref(log->faults);
  g_ptr_array_unref(log->paths);
  g_free(log);
}

HostLaunch *host_log_add_launch(HostLog *log)
{
  HostLaunch *launch = g_new(HostLaunch, 1);
  *launch = (HostLaunch){.path = {host_log_last_row(log), NONE, NONE, false},
                         .pointers = g_array_new(FALSE, FALSE, sizeof(PointerArgument))};
  g_ptr_array_add(log->launches, launch);
  return launch;
}

Buffer *host_log_find_buffer(const HostLog *log, uint64_t address)
{
  uint32_t id = address_array(address);
  return id < log->buffers->len ? g_ptr_array_index(log->buffers, id) : NULL;
}

const PointerArgument *host_log_find_argument(const HostLog *log, int32_t launch, const char *name)
{
  const GArray *pointers = host_log_launch(log, launch)->pointers;
  for (unsigned i = 0; i < pointers->len; i++) {
    const PointerArgument *pointer = &g_array_index(pointers, PointerArgument, i);
    if (g_strcmp0(pointer->parameter->name, name) == 0)
      return pointer;
  }
  return NULL;
}
