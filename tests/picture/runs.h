/* Real runs for the picture's tests, through one worker that they all share. */
#pragma once

#include "story/story.h"

typedef struct {
  const char *source; /* an example's name, or a file in tests/picture/kernels */
  int64_t n;
  const char *grid, *block, *shared, *entry, *input, *define; /* NULL leaves them as they are */
  int64_t view_block;
  int32_t view_launch; /* used only with a view_block */
  const char *gpu_model;
} RunSpec;

Setup *run_setup(RunSpec spec);
Story *run_story(RunSpec spec); /* aborts if it can't run */

/* A run of every shape that the picture knows of; ends with a NULL source. */
extern const RunSpec every_run[];

void runs_finish(void);
