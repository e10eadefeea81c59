/* Stands in for the CUDA samples' timers and command-line helpers. */
#pragma once

#include <assert.h>
#include <math.h>
#include <time.h>

#define EXIT_WAIVED 2
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

struct StopWatchInterface {
  double started, total;
  int laps;
  bool is_running;

  static double now()
  {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
  }
  void start()
  {
    started = now(), is_running = true;
  }
  void stop()
  {
    total = getTime(), is_running = false, laps++;
  }
  void reset()
  {
    total = laps = 0, started = now();
  }
  float getTime()
  {
    return total + (is_running ? now() - started : 0);
  }
  float getAverageTime()
  {
    return laps ? total / laps : 0;
  }
};

inline bool sdkCreateTimer(StopWatchInterface **timer)
{
  return (*timer = new StopWatchInterface());
}
inline bool sdkDeleteTimer(StopWatchInterface **timer)
{
  return delete *timer, *timer = NULL, true;
}
inline bool sdkStartTimer(StopWatchInterface **timer)
{
  return (*timer)->start(), true;
}
inline bool sdkStopTimer(StopWatchInterface **timer)
{
  return (*timer)->stop(), true;
}
inline bool sdkResetTimer(StopWatchInterface **timer)
{
  return (*timer)->reset(), true;
}
inline float sdkGetTimerValue(StopWatchInterface **timer)
{
  return (*timer)->getTime();
}
inline float sdkGetAverageTimerValue(StopWatchInterface **timer)
{
  return (*timer)->getAverageTime();
}

/* What follows the name in "--name=value", or NULL. */
inline const char *__upsweep_option(int count, const char **words, const char *name)
{
  for (int i = 1; i < count; i++) {
    const char *word = words[i] + strspn(words[i], "-");
    if (strncmp(word, name, strlen(name)) == 0 && strchr("=", word[strlen(name)]))
      return word + strlen(name) + (word[strlen(name)] == '=');
  }
  return NULL;
}

inline bool checkCmdLineFlag(int count, const char **words, const char *name)
{
  return __upsweep_option(count, words, name);
}

inline int getCmdLineArgumentInt(int count, const char **words, const char *name)
{
  const char *value = __upsweep_option(count, words, name);
  return value ? atoi(value) : 0;
}
