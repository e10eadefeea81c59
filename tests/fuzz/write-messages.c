/* Writes the messages of real runs into a folder, as the fuzzer's seeds. They can't be kept in the
 * repository, because their bytes change whenever a trace gets a field. */
#include "messages.h"

#include "base/error.h"
#include "client/picture/runs.h"

enum { MAX_N = 32 };

static void save(const char *folder, GBytes *bytes)
{
  static int count;
  g_autofree char *path = g_strdup_printf("%s/%d", folder, count++);
  g_autoptr(GError) error = NULL;
  g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), &error);
  g_assert_no_error(error);
  g_bytes_unref(bytes);
}

int main(int argc, char **argv)
{
  g_assert_cmpint(argc, ==, 2);
  for (const RunSpec *spec = every_run; spec->source; spec++) {
    g_autoptr(Story) story = spec->n <= MAX_N ? run_story(*spec) : NULL;
    if (story)
      save(argv[1], messages_reply(story_trace(story)));
  }
  runs_finish();

  g_autoptr(GIOStream) request = messages_writing();
  g_autoptr(Setup) setup = run_setup(every_run[0]);
  protocol_send_request(request, setup,
                        (Request){.record = RECORD_DETAIL, .launch = NONE, .block = 0}, NULL, NULL);
  save(argv[1], messages_written(request));

  g_autoptr(GIOStream) refusal = messages_writing();
  g_autoptr(GError) failure = NULL;
  error_refuse(&failure, "It can't be run.");
  protocol_send_reply(refusal, NULL, failure, NULL);
  save(argv[1], messages_written(refusal));
  return 0;
}
