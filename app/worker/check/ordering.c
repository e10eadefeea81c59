/* Keeps the clocks and the graph that put accesses in order.
 *
 * A fence makes a Release: what its thread had done and seen by then. Setting a flag publishes it,
 * and reading the flag acquires it. Releases form a graph that is searched only when two accesses
 * conflict, so a long chain of blocks costs no vector clocks. */
#include "check/ordering.h"

#include <string.h>

struct Release {
  Release *older, *newer;
  bool is_fence; /* otherwise it only joins the two above */
  bool reaches_other_blocks;
  Stamp stamp;
  uint32_t barrier_clock;
  uint32_t lane_clocks[WARP_SIZE];
  uint64_t visited;
};

struct Ordering {
  GPtrArray *releases;
  GHashTable *flags;         /* flag -> Release */
  GHashTable *fenced_blocks; /* the set of those that have released anything */
  GPtrArray *queue;
  uint64_t search;
};

Ordering *ordering_new(void)
{
  Ordering *ordering = g_new(Ordering, 1);
  *ordering = (Ordering){.releases = g_ptr_array_new_with_free_func(g_free),
                         .flags = g_hash_table_new(NULL, NULL),
                         .fenced_blocks = g_hash_table_new(NULL, NULL),
                         .queue = g_ptr_array_new()};
  return ordering;
}

void ordering_free(Ordering *ordering)
{
  g_ptr_array_unref(ordering->releases);
  g_hash_table_unref(ordering->flags);
  g_hash_table_unref(ordering->fenced_blocks);
  g_ptr_array_unref(ordering->queue);
  g_free(ordering);
}

void block_order_start(BlockOrder *order, uint32_t block, uint32_t thread_count)
{
  *order = (BlockOrder){.block = block, .thread_count = thread_count};
}

void block_order_clear(BlockOrder *order)
{
  g_free(order->lane_clocks);
  g_free((void *)order->acquired);
  g_free((void *)order->released);
  *order = (BlockOrder){0};
}

static Release *keep(Ordering *ordering, Release release)
{
  Release *kept = g_memdup2(&release, sizeof release);
  g_ptr_array_add(ordering->releases, kept);
  return kept;
}

static Release *join(Ordering *ordering, Release *older, Release *newer)
{
  if (!newer || older == newer || (older && older->newer == newer))
    return older;
  if (!older || newer->older == older || newer->newer == older)
    return newer;
  return keep(ordering, (Release){.older = older, .newer = newer});
}

void ordering_barrier(Ordering *ordering, BlockOrder *order)
{
  order->barrier_clock = ++order->clock;
  for (unsigned thread = 0; order->acquired && thread < order->thread_count; thread++)
    order->acquired_by_all = join(ordering, order->acquired_by_all, order->acquired[thread]);
  g_clear_pointer(&order->acquired, g_free);
}

void ordering_sync_warp(Ordering *ordering, BlockOrder *order, unsigned warp, uint32_t lanes)
{
  if (!order->lane_clocks)
    order->lane_clocks = g_malloc0_n(order->thread_count, sizeof *order->lane_clocks);
  order->clock++;
  uint32_t clocks[WARP_SIZE] = {0};
  Release *acquired = NULL;
  for (uint32_t left = lanes; left; left &= left - 1) {
    unsigned thread = (warp * WARP_SIZE) + __builtin_ctz(left);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
      clocks[lane] = MAX(clocks[lane], order->lane_clocks[thread][lane]);
    clocks[thread % WARP_SIZE] = order->clock;
    acquired = order->acquired ? join(ordering, acquired, order->acquired[thread]) : NULL;
  }
  for (uint32_t left = lanes; left; left &= left - 1) {
    unsigned thread = (warp * WARP_SIZE) + __builtin_ctz(left);
    memcpy(order->lane_clocks[thread], clocks, sizeof clocks);
    if (order->acquired)
      order->acquired[thread] = acquired;
  }
}

void ordering_fence(Ordering *ordering, BlockOrder *order, unsigned thread,
                    bool reaches_other_blocks)
{
  Release *previous = order->released && !reaches_other_blocks ? order->released[thread] : NULL;
  Release release = {.older = join(ordering, order->acquired_by_all, previous),
                     .newer = order->acquired ? order->acquired[thread] : NULL,
                     .is_fence = true,
                     .reaches_other_blocks = reaches_other_blocks,
                     .stamp = {order->block, ++order->clock, thread},
                     .barrier_clock = order->barrier_clock};
  if (order->lane_clocks)
    memcpy(release.lane_clocks, order->lane_clocks[thread], sizeof release.lane_clocks);
  if (!order->released)
    order->released = g_new0(Release *, order->thread_count);
  order->released[thread] = keep(ordering, release);
  g_hash_table_add(ordering->fenced_blocks, GUINT_TO_POINTER(order->block));
}

void ordering_read_flag(Ordering *ordering, BlockOrder *order, unsigned thread, uint64_t flag)
{
  Release *published = g_hash_table_lookup(ordering->flags, (void *)flag);
  if (!published)
    return;
  if (!order->acquired)
    order->acquired = g_new0(Release *, order->thread_count);
  order->acquired[thread] = join(ordering, order->acquired[thread], published);
}

/* Writers often all fence, meet at a barrier, and leave the flag to one of them. */
static Release *released_by(Ordering *ordering, const BlockOrder *order, unsigned thread)
{
  if (!order->released)
    return NULL;
  Release *all = order->released[thread];
  for (unsigned other = 0; other < order->thread_count; other++) {
    Release *release = order->released[other];
    bool is_covered = all && release && all->barrier_clock >= release->stamp.clock;
    if (release && !is_covered &&
        ordering_within_block(order, thread, (Stamp){order->block, release->stamp.clock, other}))
      all = join(ordering, all, release);
  }
  return all;
}

void ordering_write_flag(Ordering *ordering, BlockOrder *order, unsigned thread, uint64_t flag,
                         bool is_update)
{
  Release *earlier = is_update ? g_hash_table_lookup(ordering->flags, (void *)flag) : NULL;
  Release *published = join(ordering, earlier, released_by(ordering, order, thread));
  if (published)
    g_hash_table_insert(ordering->flags, (void *)flag, published);
  else
    g_hash_table_remove(ordering->flags, (void *)flag);
}

static bool covers(const Release *release, Stamp access)
{
  if (!release->is_fence || release->stamp.block != access.block)
    return false;
  if (access.thread == release->stamp.thread)
    return access.clock < release->stamp.clock;
  return access.clock < release->barrier_clock ||
         (access.thread / WARP_SIZE == release->stamp.thread / WARP_SIZE &&
          access.clock < release->lane_clocks[access.thread % WARP_SIZE]);
}

bool ordering_through_flags(Ordering *ordering, const BlockOrder *order, unsigned thread,
                            Stamp earlier)
{
  if (!g_hash_table_contains(ordering->fenced_blocks, GUINT_TO_POINTER(earlier.block)))
    return false;
  GPtrArray *queue = ordering->queue;
  ordering->search++;
  g_ptr_array_set_size(queue, 0);
  g_ptr_array_add(queue, order->acquired_by_all);
  g_ptr_array_add(queue, order->acquired ? order->acquired[thread] : NULL);
  /* Breadth first, since the release that is wanted is nearly always a recent one. */
  for (unsigned i = 0; i < queue->len; i++) {
    Release *release = g_ptr_array_index(queue, i);
    if (!release || release->visited == ordering->search)
      continue;
    if (covers(release, earlier) &&
        (release->reaches_other_blocks || earlier.block == order->block))
      return true;
    release->visited = ordering->search;
    g_ptr_array_add(queue, release->newer);
    g_ptr_array_add(queue, release->older);
  }
  return false;
}
