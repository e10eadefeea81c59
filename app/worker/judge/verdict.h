/* Decides whether the result is right, proved or wrong, and whether another fault made it wrong. */
#pragma once

#include "engine/execution.h"
#include "judge/result.h"

/* A list of calls with what it takes to replay and to judge them. */
typedef struct {
  Platform platform;
  const GArray *calls;
  Expect expect;
} Replayable;

typedef struct {
  Judgement judgement; /* `wrong` also when only another input shows it */
  bool is_proved;      /* for every input of this size */
  bool passed_random;  /* not proved, but right on a seeded random input too */
  bool failed_random;  /* right on the user's input only; the judgement is of the random one */
  Fault *cause;        /* the fault that every wrong output follows from; nullable */
} Assessment;

Evidence execution_evidence(const Execution *execution);
Judgement execution_judge(const Execution *execution, Expect expect);

/* `execution` is a finished run of the calls. */
bool verdict_reach(const Replayable *run, Execution *execution, Assessment *verdict,
                   GError **error);

/* Sets Trace.verdict, and with `with_outputs` the outputs. */
void verdict_write(const Assessment *verdict, const Execution *execution, bool with_outputs,
                   Trace *trace);
