/* Puts faults into words. The findings' text is kept by the trace, but they are not added to it. */
#pragma once

#include "check/faults.h"
#include "explain/blame.h"
#include "judge/result.h"

/* `recording` is of the block where it first happened. Without one the words say less. */
Finding describe_fault(Trace *trace, const Fault *fault, const Program *program,
                       const Recording *recording, uint32_t launch_line);
bool describe_needs_recording(const Fault *fault);

/* A few words to stand in the picture beside its first mark. */
const char *describe_mark(Trace *trace, const Fault *fault, const Program *program);

/* Adds to the first error which of Trace.guesses it may be due to. */
void describe_guesses(Trace *trace);

/* With `on_other_input`, the judgement is of another input than the evidence. */
Finding describe_wrong_result(Trace *trace, const Evidence *evidence, const Judgement *judgement,
                              bool on_other_input, const char *output_name, const Blame *blame);
