/* Tries the launches of guess/launches.h on the CPU, and keeps the one that runs best. */
#pragma once

#include "engine/execution.h"
#include "engine/invocation.h"
#include "guess/arguments.h"

/* The latest answer, which holds for all sizes with the same trial. It starts as zeros. */
typedef struct {
  char *key;
  LaunchOptions launch;
} LaunchCache;

void launch_cache_clear(LaunchCache *cache);

typedef struct {
  const Platform *cpu;
  const Candidate *entry;       /* a kernel */
  const Invocation *invocation; /* with the parts of the launch that the user or the file gives */
  ArgumentOptions arguments;
} LaunchQuestion;

/* A whole launch, which the cache owns. */
const LaunchOptions *launch_search(const LaunchQuestion *question, LaunchCache *cache,
                                   GError **error);

/* How much a run suggests that its launch is the wrong one; 0 if nothing does. */
int64_t launch_penalty(const Execution *execution, Expect expect);
