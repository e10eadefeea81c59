/* Keeps the longest common subsequence of two texts' lines. All other lines have changed. */
#include "document/line-diff.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* If the parts that differ need a larger table, all of their lines count as changed. */
enum { MAX_TABLE_CELLS = 1 << 22 };

typedef struct {
  char **lines;
  size_t count;
} Lines;

/* At i * (after.count + 1) + k: how many lines match, from line i of one and k of the other on. */
static uint16_t *count_common(Lines before, Lines after)
{
  size_t width = after.count + 1;
  uint16_t *common = g_new0(uint16_t, (before.count + 1) * width);
  for (size_t i = before.count; i-- > 0;) {
    for (size_t k = after.count; k-- > 0;) {
      uint16_t *cell = &common[(i * width) + k];
      *cell = g_str_equal(before.lines[i], after.lines[k]) ? cell[width + 1] + 1
                                                           : MAX(cell[width], cell[1]);
    }
  }
  return common;
}

typedef enum { LINE_KEPT, LINE_ADDED, LINE_AFTER_REMOVAL } Change;

/* `changes` has one more element than `after` has lines. */
static void find_changes(Lines before, Lines after, Change *changes)
{
  size_t width = after.count + 1;
  g_autofree uint16_t *common =
      (before.count + 1) * width <= MAX_TABLE_CELLS ? count_common(before, after) : NULL;
  for (size_t i = 0, k = 0; i < before.count || k < after.count;) {
    bool has_both = common && i < before.count && k < after.count;
    if (has_both && g_str_equal(before.lines[i], after.lines[k])) {
      i++;
      k++;
    } else if (has_both ? common[((i + 1) * width) + k] >= common[(i * width) + k + 1]
                        : i < before.count) {
      changes[k] = LINE_AFTER_REMOVAL;
      i++;
    } else {
      changes[k++] = LINE_ADDED;
    }
  }
}

static bool is_blank(const char *line)
{
  return !line || !line[strspn(line, " \t\r")];
}

GArray *line_diff(const char *before, const char *after)
{
  g_auto(GStrv) old_lines = g_strsplit(before, "\n", -1);
  g_auto(GStrv) new_lines = g_strsplit(after, "\n", -1);
  size_t old_end = g_strv_length(old_lines);
  size_t count = g_strv_length(new_lines);
  size_t new_end = count;
  size_t start = 0;
  while (start < MIN(old_end, new_end) && g_str_equal(old_lines[start], new_lines[start]))
    start++;
  while (start < MIN(old_end, new_end) &&
         g_str_equal(old_lines[old_end - 1], new_lines[new_end - 1])) {
    old_end--;
    new_end--;
  }
  g_autofree Change *changes = g_new0(Change, count + 1);
  find_changes((Lines){old_lines + start, old_end - start},
               (Lines){new_lines + start, new_end - start}, changes + start);

  GArray *changed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (uint32_t i = 0; i < count; i++) {
    bool stands_in = changes[i] == LINE_AFTER_REMOVAL ||
                     (changes[i + 1] == LINE_AFTER_REMOVAL && is_blank(new_lines[i + 1]));
    bool is_past_end = i + 1 == count && !*new_lines[i]; /* after the last line end */
    if ((changes[i] == LINE_ADDED && !is_past_end) || (stands_in && !is_blank(new_lines[i])))
      g_array_append_vals(changed, &(uint32_t){i + 1}, 1);
  }
  return changed;
}
