/* Decides which launches read as one picture. */
#include "record/view.h"

#include "record/calls.h"

/* Two launches in a row are more often unrelated steps than levels of a tree. */
enum { FEWEST_JOINED = 3 };

static bool can_join(const Launch *launch, const Kernel *kernel)
{
  return !launch->refused && launch->passes == 1 && !kernel->static_shared_bytes &&
         !kernel->dynamic_name &&
         dim3_volume(launch->grid) * dim3_volume(launch->block) <= MAX_BLOCK_THREADS;
}

View view_around(const GArray *calls, const GArray *launches, int32_t launch, int64_t block)
{
  View run = {0};
  int32_t index = 0;
  for (unsigned i = 0; i < calls->len && index < (int32_t)launches->len; i++) {
    const Call *call = &g_array_index(calls, Call, i);
    if (call->kind != CALL_LAUNCH)
      continue;
    if (can_join(&g_array_index(launches, Launch, index), call->kernel))
      run.joined++;
    else if (index < launch)
      run = (View){.launch = index + 1};
    else
      break;
    index++;
  }
  bool is_joined = run.joined >= FEWEST_JOINED && view_has(run, launch, block);
  return is_joined ? run : (View){.launch = launch, .block = block};
}
