/* Decides which launches read as one tree, and which blocks stand for a whole run. */
#include "record/view.h"

#include "record/calls.h"

/* Two launches in a row are more often unrelated steps than levels of a tree. */
enum { FEWEST_JOINED = 3 };
enum { MOST_LEVEL_ACCESSES = 6 }; /* of a thread; a down-sweep's swap makes 5 */

/* A grid within these limits is shown whole. */
enum { MOST_WHOLE_BLOCKS = 8, MOST_WHOLE_ACCESSES = 50000 };
enum { MAX_WANTED_BLOCKS = 5 };

/* In the whole run, a launch whose threads each do a tile's work is better drawn block by block. */
static bool can_join(const Launch *launch, const Kernel *kernel, bool in_whole_run)
{
  int64_t threads = dim3_volume(launch->grid) * dim3_volume(launch->block);
  return !launch->refused && launch->passes == 1 && !kernel->static_shared_bytes &&
         !kernel->dynamic_name &&
         (in_whole_run
              ? threads <= MAX_JOINED_THREADS && launch->accesses <= MOST_LEVEL_ACCESSES * threads
              : threads <= MAX_BLOCK_THREADS);
}

/* A recursive scan ends by adding its offsets, each launch into a longer array than the last. */
static bool unwinds_recursion(const GArray *launches, View run)
{
  const Launch *first = &g_array_index(launches, Launch, run.launch);
  for (int32_t i = 1; i < run.joined; i++)
    if (first[i].accesses < first[i - 1].accesses)
      return false;
  return run.launch > 0 && first[run.joined - 1].accesses > 2 * first->accesses;
}

View view_around(const GArray *calls, const GArray *launches, int32_t launch, int64_t block,
                 bool in_whole_run)
{
  View run = {0};
  int32_t index = 0;
  for (unsigned i = 0; i < calls->len && index < (int32_t)launches->len; i++) {
    const Call *call = &g_array_index(calls, Call, i);
    if (call->kind != CALL_LAUNCH)
      continue;
    if (can_join(&g_array_index(launches, Launch, index), call->kernel, in_whole_run))
      run.joined++;
    else if (index < launch)
      run = (View){.launch = index + 1};
    else
      break;
    index++;
  }
  bool is_joined = run.joined >= FEWEST_JOINED && view_has(run, launch, block) &&
                   !(in_whole_run && unwinds_recursion(launches, run));
  return is_joined ? run : (View){.launch = launch, .block = block};
}

View view_part(View view, int32_t launch, int64_t block)
{
  for (unsigned i = 0; i < (view.parts ? view.parts->len : 1); i++) {
    View part = view.parts ? g_array_index(view.parts, View, i) : view;
    if (part.joined ? launch >= part.launch && launch < part.launch + part.joined
                    : launch == part.launch && block == part.block)
      return part;
  }
  return VIEW_NOTHING;
}

static int compare_blocks(const void *a, const void *b)
{
  int64_t difference = ((const View *)a)->block - ((const View *)b)->block;
  return (difference > 0) - (difference < 0);
}

/* Then the others are cut too, so as not to be wider than it. */
static bool has_large_grid(const GArray *launches)
{
  for (unsigned i = 0; i < launches->len; i++)
    if (g_array_index(launches, Launch, i).blocks_run > MOST_WHOLE_BLOCKS)
      return true;
  return false;
}

/* A block that is wanted in one launch is shown in each launch of that grid, so that its values can
 * be followed. */
static GArray *choose_blocks(const GArray *launches, int32_t number, const GArray *wanted)
{
  const Launch *launch = &g_array_index(launches, Launch, number);
  int64_t count = launch->blocks_run;
  bool is_whole = count <= (has_large_grid(launches) ? MOST_WHOLE_BLOCKS / 2 : MOST_WHOLE_BLOCKS) &&
                  launch->accesses <= MOST_WHOLE_ACCESSES;
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(View));
  for (int64_t block = 0; block < count;
       block = is_whole || !block ? block + 1 : MAX(block + 1, count - 1))
    g_array_append_val(parts, ((View){.launch = number, .block = block}));
  for (unsigned i = 0; i < MIN(wanted->len, MAX_WANTED_BLOCKS); i++) {
    View view = g_array_index(wanted, View, i);
    if (view.launch < (int32_t)launches->len && view.block < count &&
        dim3_volume(g_array_index(launches, Launch, view.launch).grid) ==
            dim3_volume(launch->grid) &&
        !view_has((View){.parts = parts}, number, view.block))
      g_array_append_val(parts, ((View){.launch = number, .block = view.block}));
  }
  g_array_sort(parts, compare_blocks);
  return parts;
}

GArray *view_list_parts(const GArray *calls, const GArray *launches, int32_t first, int32_t last,
                        const GArray *wanted)
{
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(View));
  int64_t threads = 0;
  for (int32_t launch = first, sections = 0; launch <= last && sections < TRACE_MAX_SECTIONS;
       sections++) {
    View around = view_around(calls, launches, launch, 0, true);
    g_autoptr(GArray) blocks = choose_blocks(launches, launch, wanted);
    threads += around.joined
                   ? MAX_JOINED_THREADS
                   : blocks->len * dim3_volume(g_array_index(launches, Launch, launch).block);
    if (threads > UINT16_MAX)
      break;
    g_array_append_vals(parts, around.joined ? (void *)&around : blocks->data,
                        around.joined ? 1 : blocks->len);
    launch = around.launch + MAX(around.joined, 1);
  }
  return parts;
}
