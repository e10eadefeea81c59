/* Appends to a thread's log. Private to the runtime. */
#pragma once

#include "runtime/runtime.h"

static inline void log_entry(Thread *thread, LogEntry entry)
{
  thread->log[thread->logged++] = entry;
}

static inline Origin next_origin(Thread *thread)
{
  return thread->detailed ? (Origin)thread->label << ORIGIN_SERIAL_BITS | ++thread->serial : 0;
}

/* The summary of a value that was made from two others in a way that ranges can't follow. */
static inline Summary summary_mix(Summary a, Summary b)
{
  if (summary_kind(a) == SUMMARY_TAINTED || summary_kind(b) == SUMMARY_TAINTED) {
    uint32_t uninitialized = summary_uninitialized_site(a);
    uint32_t fault = summary_fault_site(a);
    return summary_make(SUMMARY_TAINTED,
                        uninitialized ? uninitialized : summary_uninitialized_site(b),
                        fault ? fault : summary_fault_site(b));
  }
  bool depends = summary_depends_on_input(a) || summary_depends_on_input(b);
  return summary_make(depends ? SUMMARY_UNKNOWN : SUMMARY_CONSTANT, 0, 0);
}
