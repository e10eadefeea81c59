/* A thousand runs through one worker, as in a long sitting at the editor: its memory, and the
 * caller's, must stay flat. Every round does the same work on sources that are new. */
#include "runs/worker.h"
#include "setup/example.h"
#include "story/story.h"
#include "support/child.h"

#include <stdlib.h>
#include <unistd.h>

/* The worker keeps its last few programs, so it is full only after the first rounds. */
enum { ROUNDS = 10, RUNS_A_ROUND = 100, WARM_ROUNDS = 2, MOST_GROWTH_KB = 2048 };

typedef struct {
  long kilobytes, descriptors;
} Usage;

static Usage measure(pid_t pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
  g_autofree char *status = NULL;
  g_assert_true(g_file_get_contents(path, &status, NULL, NULL));
  Usage usage = {.kilobytes = atol(strstr(status, "RssAnon:") + strlen("RssAnon:"))};
  g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
  g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
  while (g_dir_read_name(descriptors))
    usage.descriptors++;
  return usage;
}

/* Every tenth run is of a new text. A round has a whole program, a typing error, and kernels at
 * sizes that work and sizes that fault. */
static void rerun(Worker *worker, int run)
{
  static const char *const examples[] = {"multi-block", "blelloch", "warp-shuffle", "blelloch",
                                         "look-back"};
  int edit = run / 10;
  bool has_typo = run % RUNS_A_ROUND == RUNS_A_ROUND / 2 + 5;
  g_autoptr(Setup) setup = example_open(examples[edit % G_N_ELEMENTS(examples)], NULL);
  g_autofree char *source =
      g_strdup_printf("%s__device__ int edit_%d;\n", setup->source.text, edit);
  setup_set(&setup->source.text, has_typo ? "__global__ void k(int *a) { a[0] = ; }" : source);
  setup->data.n = run % 2 ? 2 << run % 10 : 5 + run % RUNS_A_ROUND;
  setup->hardware.device = DEVICE_CPU;
  setup->permission = HOST_UNSANDBOXED;

  g_autoptr(GError) error = NULL;
  g_autoptr(Trace) trace = worker_run(
      worker, setup, (Request){.record = RECORD_DETAIL, .launch = NONE, .block = 0}, NULL, &error);
  if (has_typo) {
    g_assert_nonnull(error);
    return;
  }
  g_assert_no_error(error);
  g_assert_cmpint(trace->run.n, ==, setup->data.n);
  story_unref(story_new(trace));
}

static void assert_flat(const char *name, const Usage *rounds)
{
  g_autoptr(GString) sizes = g_string_new(NULL);
  for (int i = 0; i < ROUNDS; i++)
    g_string_append_printf(sizes, " %.1f", (double)rounds[i].kilobytes / 1024);
  g_printerr("%s's heap in MB, every %d runs:%s\n", name, RUNS_A_ROUND, sizes->str);
  /* The allocator hands memory back now and then, so each end is the lower of two rounds. */
  long early = MIN(rounds[WARM_ROUNDS - 1].kilobytes, rounds[WARM_ROUNDS].kilobytes);
  long late = MIN(rounds[ROUNDS - 2].kilobytes, rounds[ROUNDS - 1].kilobytes);
  /* It may also take a few MB at once and keep them. A leak grows in every round. */
  long jump = 0;
  for (int i = WARM_ROUNDS; i < ROUNDS; i++)
    jump = MAX(jump, rounds[i].kilobytes - rounds[i - 1].kilobytes);
  g_assert_cmpint(late - early - jump, <=, MOST_GROWTH_KB);
  g_assert_cmpint(rounds[ROUNDS - 1].descriptors, <=, rounds[WARM_ROUNDS].descriptors);
}

static void test_memory_stays_flat(void)
{
  g_setenv("XDG_CACHE_HOME", g_get_user_cache_dir(), TRUE); /* a new one, so each edit compiles */
  g_autoptr(Worker) worker = worker_new();
  Usage workers[ROUNDS];
  Usage callers[ROUNDS];
  pid_t pid = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int run = 0; run < RUNS_A_ROUND; run++)
      rerun(worker, round * RUNS_A_ROUND + run);
    pid = pid ? pid : find_child();
    g_assert_cmpint(find_child(), ==, pid);
    workers[round] = measure(pid);
    callers[round] = measure(getpid());
  }
  assert_flat("The worker", workers);
  assert_flat("The caller", callers);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func("/reruns/memory-stays-flat", test_memory_stays_flat);
  return g_test_run();
}
