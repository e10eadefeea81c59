/* Stands in for the course library libwb. There are no data files: the input is made up here, of as
 * many elements as the program's first argument says, or 8. Upsweep itself judges the output. */
#pragma once

#include <iostream>

struct wbArg_t {
  int count;
};

enum wbLogLevel { OFF, FATAL, ERROR, WARN, INFO, DEBUG, TRACE };

inline int __upsweep_wb_length = 8;

inline wbArg_t wbArg_read(int count, char **words)
{
  if (count > 1 && atoi(words[1]) > 0)
    __upsweep_wb_length = atoi(words[1]);
  return {count};
}

inline char *wbArg_getInputFile(wbArg_t, int)
{
  return (char *)"input";
}

inline void *wbImport(const char *, int *length, const char *type = "Real")
{
  static const int pattern[] = {3, 1, 7, 0, 4, 1, 6, 3};
  void *cells = malloc((*length = __upsweep_wb_length) * sizeof(float));
  for (int i = 0; i < *length; i++) {
    if (strcmp(type, "Integer") == 0)
      ((int *)cells)[i] = pattern[i % 8];
    else
      ((float *)cells)[i] = pattern[i % 8];
  }
  return cells;
}

template <class... Parts> void wbLog(wbLogLevel, const Parts &...parts)
{
  (std::cout << ... << parts) << '\n';
}
template <class T> bool wbSolution(wbArg_t, const T *, int)
{
  return true;
}

#define wbTime_start(...) ((void)0)
#define wbTime_stop(...) ((void)0)
