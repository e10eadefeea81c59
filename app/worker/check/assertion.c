/* Finds failed asserts. */
#include "check/checks.h"

static void check_batch(const Scope *scope, const Batch *batch)
{
  FOR_EACH_ENTRY (at, batch)
    if (at.entry->kind == LOG_ASSERT)
      faults_set_fatal(scope->launch->faults,
                       check_report(scope, &at, FINDING_ASSERT, VARIANT_PLAIN), at.position);
}

const Listener assertion_check = {.wants = HOLDS_ENTRY(LOG_ASSERT), .batch = check_batch};
