/* One thing that one thread did, and where in the run. */
#pragma once

#include "compile/program.h"

typedef struct {
  int32_t launch;
  int64_t block;
  uint32_t pass;
  int32_t thread; /* or NONE */
  Site site;
  uint64_t address; /* 0 if it is no access */
  uint64_t value;   /* as logged; a collective's mask; a refused launch's line; idle loops */
  Summary summary;  /* of the value of an access */
  bool is_write;
  uint64_t position; /* how many entries the run had logged before it */
} Occurrence;
