/* Decides whether the result is right, proved or wrong, and whether another fault made it wrong. */
#pragma once

#include "explain/report.h"

typedef struct {
  Judgement judgement; /* `wrong` also when only another input shows it */
  bool is_proved;      /* for every input of this size */
  bool passed_random;  /* not proved, but right on a seeded random input too */
  bool failed_random;  /* right on the user's input only; the judgement is of the random one */
  Fault *cause;        /* the fault that every wrong output follows from; nullable */
} Assessment;

bool verdict_reach(const Inquiry *inquiry, Execution *execution, Assessment *verdict,
                   GError **error);

/* Sets the run's result and verdict, and with `with_outputs` the outputs. */
void verdict_write(const Assessment *verdict, const Execution *execution, bool with_outputs,
                   Trace *trace);
