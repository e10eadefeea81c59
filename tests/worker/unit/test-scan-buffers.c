/* Which of a program's buffers are taken for the scan's input and output. */
#include "judge/scan-buffers.h"

#include <string.h>

enum { LENGTH = 3, BYTES = LENGTH * sizeof(int32_t), MAX_BUFFERS = 4 };

/* The input is 1, 1, 1. */
typedef struct {
  Program program;
  Execution execution;
  Cell input[LENGTH];
  Buffer buffers[MAX_BUFFERS];
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  fixture->program.declared = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Declared)), 1);
  fixture->program.shift = 2;
  for (int i = 0; i < LENGTH; i++)
    fixture->input[i] = (Cell){1, summary_make(SUMMARY_RANGE, i, i)};
  fixture->execution = (Execution){.memory = memory_new(device_open_cpu(), &fixture->program),
                                   .launches = g_array_new(FALSE, FALSE, sizeof(Launch)),
                                   .input = {TYPE_I32, LENGTH, 0, fixture->input}};
  for (uint32_t id = 1; id < MAX_BUFFERS; id++) {
    memory_allocate(fixture->execution.memory, id, BYTES);
    fixture->buffers[id] =
        (Buffer){.address = address_of(id, 0), .size = BYTES, .is_typed = true, .type = TYPE_I32};
  }
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  Device *device = fixture->execution.memory->device;
  memory_free(fixture->execution.memory);
  device_free(device);
  g_array_unref(fixture->execution.launches);
  g_array_unref(fixture->program.declared);
}

/* The first buffer and the second, with a space between. A letter says that one is passed to the
 * launch and read (r), written (w), both (b), neither (p) or inside a struct (s); that it is long
 * (l), all zeros (0), never filled (e), freed (f) or managed (m); or that it is a symbol that the
 * kernel uses (y) or doesn't (u). Returns the input's number, or 0. */
static int find_input(Fixture *fixture, const char *forms)
{
  g_auto(GStrv) form = g_strsplit(forms, " ", 2);
  g_autoptr(GPtrArray) buffers = g_ptr_array_new();
  g_autoptr(GArray) pointers = g_array_new(FALSE, FALSE, sizeof(PointerArgument));
  Parameter parameters[2];
  g_ptr_array_add(buffers, NULL);
  for (int i = 0; i < 2; i++) {
    Buffer *buffer = &fixture->buffers[i + 1];
    const int32_t values[LENGTH] = {!strchr(form[i], '0')};
    memory_write(fixture->execution.memory, buffer->address, values, BYTES, 0);
    buffer->filled = (Range){buffer->address, strchr(form[i], 'l') ? BYTES : sizeof(int32_t)};
    buffer->filled.size *= !strchr(form[i], 'e');
    buffer->is_freed = strchr(form[i], 'f');
    buffer->is_typed = !strchr(form[i], 'u');
    buffer->kind = strpbrk(form[i], "yu") ? BUFFER_SYMBOL : BUFFER_DEVICE;
    buffer->kind = strchr(form[i], 'm') ? BUFFER_MANAGED : buffer->kind;
    g_ptr_array_add(buffers, buffer);
    parameters[i] = (Parameter){.is_pointer = !strchr(form[i], 's'),
                                .is_read = strpbrk(form[i], "rb"),
                                .is_written = strpbrk(form[i], "wb")};
    if (strpbrk(form[i], "rwbps"))
      g_array_append_vals(pointers, &(PointerArgument){&parameters[i], buffer->address, buffer}, 1);
  }
  const Buffer *input =
      scan_buffers_find_input(&fixture->execution, &(HostLog){.buffers = buffers}, pointers);
  return input ? (int)(input - fixture->buffers) : 0;
}

static void test_input(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  static const struct {
    const char *forms;
    int input;
  } cases[] = {{"r r", 1},  {"r rl", 2}, {"r0 r", 2},  {"r r0", 1}, {"r0l r", 1}, {"wl r", 2},
               {"bl r", 1}, {"pl r", 1}, {"rlf r", 2}, {"re w", 0}, {"l r", 0},   {"- r", 2},
               {"r -", 1},  {"- -", 0},  {"ml r", 2},  {"yl r", 1}, {"ul r", 0},  {"sl r", 0}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    if (find_input(fixture, cases[i].forms) != cases[i].input)
      g_test_fail_printf("the input of \"%s\" is not %d", cases[i].forms, cases[i].input);
}

static void test_output(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  Execution *execution = &fixture->execution;
  const Buffer *input = &fixture->buffers[1];
  const Buffer *output = &fixture->buffers[2];
  ScanBuffers scan = {.input = {input->address, BYTES}};
  execution->output.length = LENGTH;
  g_assert_true(scan_buffers_is_output(&scan, execution, output, 4));
  g_assert_false(scan_buffers_is_output(&scan, execution, output, 3));
  g_assert_false(scan_buffers_is_output(&scan, execution, &(Buffer){0}, BYTES));
  g_assert_false(scan_buffers_is_output(&scan, execution,
                                        &(Buffer){.is_typed = true, .is_reference = true}, BYTES));
  scan_buffers_note_reuse(&scan, execution, input);

  /* A whole output gives way only to another, unless the program has not read it. */
  scan.output = output;
  g_assert_false(scan_buffers_is_output(&scan, execution, output, 4));
  scan.output_is_unread = true;
  g_assert_true(scan_buffers_is_output(&scan, execution, output, 4));
  scan.output_is_unread = false;
  execution->output.length = 2;
  g_assert_true(scan_buffers_is_output(&scan, execution, output, 4));
  execution->output.length = LENGTH;

  scan_buffers_note_reuse(&scan, execution, output);
  g_assert_true(scan_buffers_is_output(&scan, execution, output, BYTES));
  scan_buffers_note_reuse(&scan, execution, input);
  g_assert_false(scan_buffers_is_output(&scan, execution, output, BYTES));
}

static void test_a_result_left_on_the_device(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  Execution *execution = &fixture->execution;
  const Buffer *result = &fixture->buffers[1];
  for (int32_t i = 0; i < LENGTH; i++)
    memory_write(execution->memory, address_of(1, i * 4L), &(int32_t){i + 1}, 4,
                 summary_make(SUMMARY_RANGE, 0, i));
  g_assert_true(buffer_holds_scan(execution, result, EXPECT_INCLUSIVE));
  g_assert_false(buffer_holds_scan(execution, result, EXPECT_EXCLUSIVE));
  g_assert_false(buffer_holds_scan(execution, NULL, EXPECT_INCLUSIVE));

  Buffer unfit[] = {*result, *result, *result, *result, *result};
  unfit[0].is_freed = true;
  unfit[1].kind = BUFFER_SYMBOL;
  unfit[2].is_typed = false;
  unfit[3].is_reference = true;
  unfit[4].size = BYTES - 1;
  for (size_t i = 0; i < G_N_ELEMENTS(unfit); i++)
    g_assert_false(buffer_holds_scan(execution, &unfit[i], EXPECT_INCLUSIVE));
  execution->is_incomplete = true;
  g_assert_false(buffer_holds_scan(execution, result, EXPECT_INCLUSIVE));
  execution->is_incomplete = false;
  execution->input.length = 1;
  g_assert_false(buffer_holds_scan(execution, result, EXPECT_INCLUSIVE));
}

static void test_generated_input(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
  const Buffer *buffer = &fixture->buffers[1];
  const int32_t values[LENGTH] = {0};
  for (uint64_t bytes = 4; bytes <= BYTES; bytes += 4) {
    memory_write(fixture->execution.memory, buffer->address, values, bytes,
                 summary_make(SUMMARY_CONSTANT, 0, 0));
    g_assert_cmpuint(buffer_generated_bytes(&fixture->execution, buffer), ==, bytes);
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add("/scan-buffers/input", Fixture, NULL, set_up, test_input, tear_down);
  g_test_add("/scan-buffers/output", Fixture, NULL, set_up, test_output, tear_down);
  g_test_add("/scan-buffers/a-result-left-on-the-device", Fixture, NULL, set_up,
             test_a_result_left_on_the_device, tear_down);
  g_test_add("/scan-buffers/generated-input", Fixture, NULL, set_up, test_generated_input,
             tear_down);
  return g_test_run();
}
