/* The inside of an overview. Each launch has a band; from the top:
 *
 *   strips, each a part of the one above | sums read | arcs | blocks | sums written | faults */
#pragma once

#include "picture/geometry.h"
#include "picture/overview.h"

#define STRIP_HEIGHT 16.0
#define STRIP_PITCH 34.0
#define BLOCK_HEIGHT 42.0
#define SUM_HEIGHT 24.0
#define SUM_PITCH 38.0

enum { MAX_STRIPS = 8, MAX_BAND_FAULTS = 3 };

/* Blocks side by side. */
typedef struct {
  int64_t first, count;
  Box box;
} BlockRun;

typedef struct {
  int count;
  SumArray arrays[MAX_SUM_ARRAYS];
  double y; /* the top of the first row */
} SumRows;

typedef struct {
  double top, bottom;
  int strip_count;
  BlockRun strips[MAX_STRIPS];
  BlockRun close_up; /* of no blocks if the launch was refused */
  SumRows read, written;
  double arc_height; /* 0 unless its blocks read from one another */
  bool counts_flags;
  double faults_y;
  int fault_count;
  int32_t faults[MAX_BAND_FAULTS];
} Band;

struct Overview {
  Trace *trace;
  double width, height, gutter;
  Band *bands; /* one for each launch */
};

static inline bool run_has(const BlockRun *run, int64_t block)
{
  return block >= run->first && block - run->first < run->count;
}

/* The part of a run's box that some of its blocks take; at least two pixels wide. */
Box run_part(const BlockRun *run, int64_t first, int64_t count);

/* The box of a block's sum; of no width unless the row is one. */
Box overview_sum_box(const Overview *overview, const Handoff *row);
