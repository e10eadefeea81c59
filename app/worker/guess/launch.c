/* Lists candidate launches, likeliest first, and keeps the one that runs best. */
#include "guess/launch.h"

#include "explain/report.h"
#include "source/written-launch.h"

enum { SMALLEST_TRIAL = 8, LARGEST_TRIAL = 4096, ONE_BLOCK_UP_TO = 2048, BLOCK_SIZE = 256 };

typedef struct {
  const Platform *platform;
  BareKernel bare;
  bool uses_block_index;
  LaunchShape *best;
  int64_t best_penalty;
  bool is_done;
  GError *error;
} Search;

/* Only the signs of a wrong shape count. Counting races, say, would favour a shape that hides them.
 */
static int64_t penalty_of(const Execution *execution, Expect expect)
{
  int64_t penalty = inquiry_judge(execution, expect).result != RESULT_RIGHT;
  int64_t unwritten = 0;
  for (int64_t i = 0; i < execution->output.length; i++)
    unwritten += execution->output.cells[i].summary == 0;
  /* One missed output is more likely the kernel's own slip. */
  penalty += unwritten > 1 && !execution->is_incomplete ? 12 : 0;
  for (unsigned i = 0; i < execution->faults->all->len; i++) {
    const Fault *fault = g_ptr_array_index(execution->faults->all, i);
    if (fault->kind == FINDING_INVALID_LAUNCH)
      return INT32_MAX;
    if (fault->kind == FINDING_OUT_OF_BOUNDS)
      penalty += 8;
    else if (fault->use != USE_NONE && !fault->cause)
      penalty += 2;
  }
  return penalty;
}

static void try_shape(Search *search, const char *grid, const char *block, const char *shared)
{
  if (search->is_done)
    return;
  LaunchShape shape = {g_strdup(grid), g_strdup(block), g_strdup(shared)};
  g_autoptr(GArray) calls = bare_kernel_calls(&search->bare, &shape, NULL, &search->error);
  g_autoptr(Execution) execution =
      calls ? execution_run(search->platform, &(Plan){.view = VIEW_NOTHING}, calls, &search->error)
            : NULL;
  int64_t penalty = execution ? penalty_of(execution, search->bare.setup->data.expect) : INT64_MAX;
  const Fault *fatal = execution ? execution->faults->fatal : NULL;
  search->is_done = !execution || penalty == 0 || (fatal && fatal->kind == FINDING_NO_PROGRESS);
  if (penalty >= search->best_penalty) {
    launch_shape_clear(&shape);
    return;
  }
  launch_shape_clear(search->best);
  *search->best = shape;
  search->best_penalty = penalty;
}

/* `cells` is how many elements a block takes. */
static void try_shared_sizes(Search *search, const char *grid, const char *block, const char *cells)
{
  const Setup *setup = search->bare.setup;
  const Kernel *kernel = search->bare.kernel;
  grid = setup->launch.grid ? setup->launch.grid : grid;
  if (setup->launch.shared || !kernel->dynamic_name) {
    try_shape(search, grid, block, setup->launch.shared ? setup->launch.shared : "0");
    return;
  }
  for (int buffers = 1; buffers <= 2; buffers++) {
    g_autofree char *shared = g_strdup_printf("%s%s * sizeof(%s)", buffers == 2 ? "2 * " : "",
                                              cells, type_name(kernel->dynamic_type));
    try_shape(search, grid, block, shared);
  }
}

static void try_tiles(Search *search, const char *block)
{
  if (strchr(block, ',')) {
    try_shared_sizes(search, "1", block, "n");
    return;
  }
  bool is_plain = block[strspn(block, "0123456789n")] == '\0';
  for (int each = 1; each <= 8; each *= 2) {
    g_autofree char *threads = g_strdup_printf(is_plain ? "%s" : "(%s)", block);
    g_autofree char *cells =
        each == 1 ? g_strdup(threads) : g_strdup_printf("(%d * %s)", each, threads);
    g_autofree char *grid = g_strdup_printf("(n + %s - 1) / max(%s, 1)", cells, cells);
    if (g_ascii_isdigit(*block) && is_plain && *block != '0') {
      g_free(grid);
      grid = g_strdup_printf("(n + %s - 1) / %s", cells, cells);
    }
    try_shared_sizes(search, search->uses_block_index ? grid : "1", block, cells);
  }
}

static void try_fixed_block(Search *search, int64_t threads)
{
  g_autofree char *block = g_strdup_printf("%" G_GINT64_FORMAT, threads);
  if (threads > 0 && threads <= MAX_BLOCK_THREADS)
    try_tiles(search, block);
}

static void try_fixed_blocks(Search *search)
{
  const Kernel *kernel = search->bare.kernel;
  for (unsigned i = 0; i < kernel->arrays->len; i++) {
    const Declared *array =
        program_declared(search->bare.program, g_array_index(kernel->arrays, uint32_t, i));
    int64_t cells =
        array->space == SPACE_SHARED ? (int64_t)(array->size / type_size(array->type)) : 0;
    int64_t power = cells > 1 ? (int64_t)1 << (g_bit_storage(cells) - 1) : 0;
    try_fixed_block(search, power);
    try_fixed_block(search, power / 2);
  }
  try_fixed_block(search, BLOCK_SIZE);
  try_fixed_block(search, WARP_SIZE);
}

static bool reads_special(const BareKernel *bare, Special special)
{
  for (Site site = bare->kernel->first_op; site < bare->kernel->end_op; site++) {
    const Op *op = program_op(bare->program, site);
    if (op->code == OP_SPECIAL && op->which == special)
      return true;
  }
  return false;
}

/* A block may also take its number from an atomic counter. */
static bool tells_blocks_apart(const BareKernel *bare)
{
  for (Site site = bare->kernel->first_op; site < bare->kernel->end_op; site++)
    if (program_op(bare->program, site)->code == OP_ATOMIC)
      return true;
  return reads_special(bare, SPECIAL_BLOCK_INDEX);
}

bool shape_guess(const Platform *platform, const BareKernel *bare, LaunchShape *shape,
                 GError **error)
{
  const Setup *setup = bare->setup;
  if (setup->launch.block && (setup->launch.grid || !tells_blocks_apart(bare)) &&
      (setup->launch.shared || !bare->kernel->dynamic_name)) {
    *shape = (LaunchShape){g_strdup(setup->launch.grid ? setup->launch.grid : "1"),
                           g_strdup(setup->launch.block),
                           g_strdup(setup->launch.shared ? setup->launch.shared : "0")};
    return true;
  }
  Search search = {.platform = platform,
                   .bare = *bare,
                   .best = shape,
                   .best_penalty = INT64_MAX,
                   .uses_block_index = tells_blocks_apart(bare)};
  int64_t trial = CLAMP((int64_t)1 << g_bit_storage(bare->padded_n - 1), SMALLEST_TRIAL,
                        search.uses_block_index ? LARGEST_TRIAL : MAX_BLOCK_THREADS);
  /* A fixed block size goes with the user's own n, and with no other. */
  bool is_fixed = setup->launch.block && !strchr(setup->launch.block, 'n');
  search.bare.n = search.bare.padded_n =
      is_fixed && bare->padded_n <= LARGEST_TRIAL ? bare->padded_n : trial;

  g_auto(LaunchShape) written = {0};
  if (!setup->launch.block && written_launch_find(setup->source.text, bare->kernel->name, &written))
    try_shape(&search, setup->launch.grid ? setup->launch.grid : written.grid, written.block,
              setup->launch.shared ? setup->launch.shared : written.shared);
  if (setup->launch.block) {
    if (!search.uses_block_index || !is_fixed)
      try_shared_sizes(&search, "1", setup->launch.block, "n");
    try_tiles(&search, setup->launch.block);
  } else if (!reads_special(bare, SPECIAL_THREAD_INDEX)) {
    try_tiles(&search, "1");
  } else {
    if (!search.uses_block_index || bare->padded_n <= ONE_BLOCK_UP_TO) {
      try_shared_sizes(&search, "1", "n", "n");
      try_shared_sizes(&search, "1", "n / 2", "n");
      try_shared_sizes(&search, "1", "n / 4", "n");
    }
    try_fixed_blocks(&search);
  }
  if (search.error)
    g_propagate_error(error, search.error);
  return !search.error;
}
