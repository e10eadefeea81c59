/* Runs one setup at every size of a range, side by side in several workers, and puts the pattern
 * of passes and failures into words. */
#pragma once

#include "runs/worker.h"

/* The window's map goes on with the sizes next to each power of two, up to this one. */
enum { SWEEP_LARGEST_POWER = 1 << 20 };

enum { SWEEP_DEFAULT_FROM = 1, SWEEP_DEFAULT_TO = 2048, SWEEP_MAX_SIZES = 1 << 16 };

typedef enum {
  OUTCOME_PASSED,    /* the right result, and no error */
  OUTCOME_UNCHECKED, /* no error, but the result could not be judged */
  OUTCOME_WRONG,     /* a wrong result, and no other error */
  OUTCOME_FAULT,     /* an error in the kernel, such as a bad index or a race */
  OUTCOME_REFUSED,   /* an invalid launch */
  OUTCOME_NOT_RUN,   /* this size could not be run: see SweepSize.error */
  OUTCOME_COUNT
} Outcome;

typedef struct {
  int64_t n;
  Outcome outcome;
  Result result;
  uint32_t kinds;    /* bit 1 << kind for each finding, warnings included */
  const char *error; /* for OUTCOME_NOT_RUN; interned, so it is never freed */
} SweepSize;

/* Called as each size finishes, in no fixed order, on the sweep's threads but one at a time. */
typedef void (*SweepFunc)(const SweepSize *size, void *data);

/* Blocks until it is done, and returns a SweepSize for each n from `from` to `to`. DEVICE_AUTO
 * means the CPU. `report` is nullable. NULL means that it was cancelled, or that no size can run,
 * as with a compile error. */
GArray *sweep_run(const Setup *setup, int64_t from, int64_t to, SweepFunc report, void *data,
                  GCancellable *cancellable, GError **error);

/* The same for the sizes of the map: the default range, and then the samples. A sample that is far
 * slower than a tree would be is not run to its end, and nor are larger ones. */
GArray *sweep_run_map(const Setup *setup, SweepFunc report, void *data, GCancellable *cancellable,
                      GError **error);

GArray *sweep_map_sizes(void); /* int64_t, ascending */

/* One sentence about consecutive sizes: "Only the powers of two from 2 to 2048 pass." Samples
 * after them get a second. Free it. */
char *sweep_pattern(const GArray *sizes);

const char *outcome_label(Outcome outcome); /* for a legend: "wrong result" */

/* Names ascending int64_t sizes: "the powers of two from 2 to 2048", "sizes 1 and 5–9". A long
 * list with no pattern is cut short, and says so. Free the result. */
char *sweep_name_sizes(const GArray *numbers);
