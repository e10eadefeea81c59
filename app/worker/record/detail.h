/* Fills a trace's detail tables from a recording, and remembers what the trace leaves out. */
#pragma once

#include "record/occurrence.h"
#include "record/recording.h"

typedef struct {
  Trace *trace;
  const Recording *recording;
  GArray *array_ids;   /* uint32_t, by Trace.arrays */
  GArray *event_sites; /* Site, by Trace.events */
  GArray *event_times; /* uint32_t, likewise: see RecordedEntry */

  /* If it is a part of a whole run: what its steps, arrays and threads have become there. */
  int32_t *run_steps, *run_arrays;
  uint32_t first_thread;
} Detail;

Detail *detail_new(Trace *trace, const Recording *recording); /* keeps a reference to the trace */
void detail_free(Detail *detail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Detail, detail_free)

/* The index into Trace.arrays of the array that the address is in, or NONE. */
int32_t detail_array(const Detail *detail, uint64_t address);
uint64_t detail_address(const Detail *detail, const Event *access);

/* The occurrence with its pass and thread as the detail numbers them. */
Occurrence detail_locate(const Detail *detail, Occurrence occurrence);

/* The step in which it happened; for something that is no access, the last up to its pass. */
int32_t detail_step(const Detail *detail, const Occurrence *occurrence);

/* The number that the user sees for a step, and a mark as the picture has it. */
int detail_step_number(const Detail *detail, int32_t step);
Mark detail_shown_mark(const Detail *detail, Mark mark);
