/* How much of a run the caller wants recorded. */
#pragma once

#include "trace/finding.h"

typedef enum {
  RECORD_OUTCOME, /* launches, result and the findings' facts; for searches and sweeps */
  RECORD_WORDS,   /* also the output, and each finding's cause in words */
  RECORD_DETAIL,  /* also the detail of one block */
} Record;

typedef struct {
  Record record;
  int32_t launch; /* the block to view; NONE: the one with the first finding, or else the first */
  int64_t block;
} Request;
