/* Finds launches that the GPU model would refuse. */
#include "check/checks.h"

static bool admit(const LaunchState *launch)
{
  const Call *call = launch->call;
  int64_t shared = call->shared_bytes;
  if (shared >= 0 && shared < INT64_MAX / 2)
    shared += (int64_t)call->kernel->static_shared_bytes;
  GpuModel model = *launch->model;
  model.max_shared_bytes = MAX(model.max_shared_bytes, call->shared_limit);
  g_autofree char *reason = NULL;
  LaunchField field = gpu_model_refuses(&model, call->grid, call->block, shared, &reason);
  if (field == FIELD_NONE)
    return true;

  Occurrence occurrence = {.launch = launch->number,
                           .block = NONE,
                           .thread = NONE,
                           .value = call->line ? call->line : call->kernel->line,
                           .position = launch->seen->entry_count};
  Fault *fault =
      faults_add(launch->faults, FINDING_INVALID_LAUNCH, VARIANT_PLAIN, &occurrence, NULL);
  if (!fault->reason) {
    fault->field = field;
    fault->reason = g_steal_pointer(&reason);
  }
  return false;
}

const Listener launch_check = {.admit = admit};
