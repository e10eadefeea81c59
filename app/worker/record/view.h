/* The part of a run that is recorded in detail: one block, or all blocks of several launches. */
#pragma once

#include "compile/program.h"

enum { MAX_BLOCK_THREADS = 1024 };

typedef struct {
  int32_t launch; /* NONE for nothing */
  int64_t block;
  int32_t joined; /* how many launches, if it is several; else 0 */
} View;

#define VIEW_NOTHING ((View){.launch = NONE})

/* The joined launches around that one, or else just its block. `launches` are of a finished run. */
View view_around(const GArray *calls, const GArray *launches, int32_t launch, int64_t block);

static inline bool view_has(View view, int32_t launch, int64_t block)
{
  if (view.joined)
    return launch >= view.launch && launch < view.launch + view.joined;
  return launch == view.launch && block == view.block;
}

static inline bool view_equal(View a, View b)
{
  return a.launch == b.launch && a.block == b.block && a.joined == b.joined;
}
