/* Notes whether the input decided any branch or index, which rules out a proof. */
#include "record/recorders.h"

static void note_steering(const Scope *scope, G_GNUC_UNUSED const Batch *batch)
{
  scope->launch->seen->steered = true;
}

const Listener steering_recorder = {.wants = HOLDS_STEERING, .batch = note_steering};
