/* Runs a scan that came out right on other inputs, unless its summaries prove it. */
#pragma once

#include "engine/execution.h"
#include "judge/result.h"
#include "judge/test-inputs.h"

/* A run with more accesses than this gets only the flags and the small input, unless a proof rests
 * on the others. */
enum { TESTING_MAX_ACCESSES = 1 << 20 };

/* Runs a host function afresh on that input. NULL if it could not. */
typedef Execution *Rerun(const void *data, const char *input);

/* A list of calls with what it takes to replay and to judge them. */
typedef struct {
  Platform platform;
  const GArray *calls;
  Expect expect;

  Rerun *rerun; /* NULL for a kernel or a main, whose calls are replayed */
  const void *rerun_data;
  int64_t given_length;   /* of the input that a host function is given; else 0 */
  bool host_holds_values; /* host code, which summaries don't follow, has the input or the output */
} Replayable;

typedef struct {
  TestInput kind;
  char input[TEST_INPUT_BYTES];
  Judgement judgement;
  Cell got; /* the first wrong output */
  uint64_t expected;
} Counterexample;

typedef enum {
  TESTS_PASSED, /* all that were run, which may be none */
  TESTS_LIMITED,
  TESTS_FAILED,
} TestOutcome;

typedef struct {
  TestOutcome outcome;
  int passed;
  bool host_interferes; /* a host function changed or refused an input, so nothing is proved */
  Counterexample counterexample; /* unless all passed */
} TestResults;

Evidence execution_evidence(const Execution *execution);
Judgement execution_judge(const Execution *execution, Expect expect);

/* Whether a kernel has an error of one of these kinds, which are bits. */
bool execution_has_error(const Execution *execution, uint32_t kinds);

/* `execution` is a finished run of the calls, and `judgement` is its own. A quick test tries only
 * the flags and the small input. */
bool testing_run(const Replayable *run, const Execution *execution, const Judgement *judgement,
                 bool is_quick, TestResults *results, GError **error);
