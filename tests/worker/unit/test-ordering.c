/* Which accesses barriers, __syncwarp, fences and flags put in order. */
#include "check/ordering.h"

enum { FLAG = 1, OTHER_FLAG = 2 };

typedef struct {
  Ordering *ordering;
  BlockOrder a, b, c;
} Grid;

static Grid grid_new(void)
{
  Grid grid = {.ordering = ordering_new()};
  block_order_start(&grid.a, 1, 64);
  block_order_start(&grid.b, 2, 64);
  block_order_start(&grid.c, 3, 64);
  return grid;
}

static void grid_clear(Grid *grid)
{
  block_order_clear(&grid->a);
  block_order_clear(&grid->b);
  block_order_clear(&grid->c);
  ordering_free(grid->ordering);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_clear)

static Stamp access_by(const BlockOrder *block, unsigned thread)
{
  return (Stamp){block->block, block->clock, thread};
}

static bool sees(Grid *grid, const BlockOrder *block, unsigned thread, Stamp earlier)
{
  return ordering_within_block(block, thread, earlier) ||
         ordering_through_flags(grid->ordering, block, thread, earlier);
}

static void publish(Grid *grid, BlockOrder *block, unsigned thread, uint64_t flag)
{
  ordering_fence(grid->ordering, block, thread, true);
  ordering_write_flag(grid->ordering, block, thread, flag, false);
}

static void test_a_barrier_orders_its_own_block(void)
{
  g_auto(Grid) grid = grid_new();
  Stamp before = access_by(&grid.a, 0);
  g_assert_true(sees(&grid, &grid.a, 0, before));
  g_assert_false(sees(&grid, &grid.a, 1, before));
  ordering_barrier(grid.ordering, &grid.a);
  ordering_barrier(grid.ordering, &grid.b);
  g_assert_true(sees(&grid, &grid.a, 63, before));
  g_assert_false(sees(&grid, &grid.b, 0, before));
  g_assert_false(sees(&grid, &grid.a, 1, access_by(&grid.a, 0)));
}

static void test_syncwarp_orders_its_lanes_and_passes_that_on(void)
{
  g_auto(Grid) grid = grid_new();
  Stamp before = access_by(&grid.a, 0);
  ordering_sync_warp(grid.ordering, &grid.a, 0, 0x3);
  ordering_sync_warp(grid.ordering, &grid.a, 1, UINT32_MAX);
  g_assert_true(sees(&grid, &grid.a, 1, before));
  g_assert_false(sees(&grid, &grid.a, 2, before));
  g_assert_false(sees(&grid, &grid.a, 33, before));
  ordering_sync_warp(grid.ordering, &grid.a, 0, 0x6);
  g_assert_true(sees(&grid, &grid.a, 2, before));
}

static void test_a_fence_and_a_flag_order_blocks(void)
{
  g_auto(Grid) grid = grid_new();
  Stamp before = access_by(&grid.a, 0);
  Stamp by_another = access_by(&grid.a, 1);
  publish(&grid, &grid.a, 0, FLAG);
  ordering_read_flag(grid.ordering, &grid.b, 5, OTHER_FLAG);
  g_assert_false(sees(&grid, &grid.b, 5, before));
  ordering_read_flag(grid.ordering, &grid.b, 5, FLAG);
  g_assert_true(sees(&grid, &grid.b, 5, before));
  g_assert_false(sees(&grid, &grid.b, 5, by_another));
  g_assert_false(sees(&grid, &grid.b, 5, access_by(&grid.a, 0)));
  g_assert_false(sees(&grid, &grid.b, 6, before));
  ordering_barrier(grid.ordering, &grid.b);
  g_assert_true(sees(&grid, &grid.b, 6, before));
}

static void test_a_flag_needs_a_fence_that_reaches_the_reader(void)
{
  g_auto(Grid) grid = grid_new();
  Stamp before = access_by(&grid.a, 0);
  ordering_write_flag(grid.ordering, &grid.a, 0, FLAG, false);
  ordering_read_flag(grid.ordering, &grid.a, 40, FLAG);
  g_assert_false(sees(&grid, &grid.a, 40, before));

  ordering_fence(grid.ordering, &grid.a, 0, false);
  ordering_write_flag(grid.ordering, &grid.a, 0, FLAG, false);
  ordering_read_flag(grid.ordering, &grid.a, 40, FLAG);
  ordering_read_flag(grid.ordering, &grid.b, 0, FLAG);
  g_assert_true(sees(&grid, &grid.a, 40, before));
  g_assert_false(sees(&grid, &grid.b, 0, before));
}

static void test_order_passes_along_a_chain(void)
{
  g_auto(Grid) grid = grid_new();
  Stamp before = access_by(&grid.a, 0);
  publish(&grid, &grid.a, 0, FLAG);
  ordering_read_flag(grid.ordering, &grid.b, 0, FLAG);
  publish(&grid, &grid.b, 0, OTHER_FLAG);
  ordering_read_flag(grid.ordering, &grid.c, 0, OTHER_FLAG);
  g_assert_true(sees(&grid, &grid.c, 0, before));
}

static void test_an_update_keeps_earlier_releases_and_a_store_does_not(void)
{
  for (int is_update = 0; is_update <= 1; is_update++) {
    g_auto(Grid) grid = grid_new();
    Stamp before = access_by(&grid.a, 0);
    publish(&grid, &grid.a, 0, FLAG);
    ordering_write_flag(grid.ordering, &grid.b, 0, FLAG, is_update);
    ordering_read_flag(grid.ordering, &grid.c, 0, FLAG);
    g_assert_cmpint(sees(&grid, &grid.c, 0, before), ==, is_update);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/ordering/a-barrier-orders-its-own-block", test_a_barrier_orders_its_own_block);
  g_test_add_func("/ordering/syncwarp-orders-its-lanes-and-passes-that-on",
                  test_syncwarp_orders_its_lanes_and_passes_that_on);
  g_test_add_func("/ordering/a-fence-and-a-flag-order-blocks",
                  test_a_fence_and_a_flag_order_blocks);
  g_test_add_func("/ordering/a-flag-needs-a-fence-that-reaches-the-reader",
                  test_a_flag_needs_a_fence_that_reaches_the_reader);
  g_test_add_func("/ordering/order-passes-along-a-chain", test_order_passes_along_a_chain);
  g_test_add_func("/ordering/an-update-keeps-earlier-releases-and-a-store-does-not",
                  test_an_update_keeps_earlier_releases_and_a_store_does_not);
  return g_test_run();
}
