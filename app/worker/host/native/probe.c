/* Linked beside the real cudart when a program runs as written. The linker's --wrap sends the
 * program's calls through here, so that the first error can be told to the worker. */
#include "host/native/probe.h"
#include "host/process/wire.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PROPERTIES_BYTES = 8192 }; /* room for any cudaDeviceProp, which starts with the name */

typedef struct {
  unsigned x, y, z;
} Size;

int count_devices(int *count) __asm__("cudaGetDeviceCount");
int get_properties(char *properties, int device) __asm__("cudaGetDeviceProperties");
int driver_version(int *version) __asm__("cudaDriverGetVersion");
int runtime_version(int *version) __asm__("cudaRuntimeGetVersion");
const char *error_words(int code) __asm__("cudaGetErrorString");

static bool has_failed;

/* Returns the worker's answer. */
static uint64_t tell(WireMessage message, const char *name, const char *text)
{
  memcpy(message.name, name, strnlen(name, WIRE_TEXT_BYTES - 1));
  memcpy(message.site, text, strnlen(text, WIRE_TEXT_BYTES - 1));
  if (write(WIRE_SOCKET_FD, &message, sizeof message) != sizeof message ||
      read(WIRE_SOCKET_FD, &message, sizeof message) != sizeof message)
    _exit(EXIT_FAILURE);
  return message.values[0];
}

static int watch(const char *function, int code)
{
  if (code && !has_failed)
    tell((WireMessage){.values = {code}}, function, error_words(code));
  has_failed |= code != 0;
  return code;
}

/* None of them has more than six arguments, or any that is not passed as an integer. */
#define WORDS uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f
#define WRAP(name)                                                                                 \
  int real_##name(WORDS) __asm__("__real_" #name);                                                 \
  int wrap_##name(WORDS) __asm__("__wrap_" #name);                                                 \
  int wrap_##name(WORDS)                                                                           \
  {                                                                                                \
    return watch(#name, real_##name(a, b, c, d, e, f));                                            \
  }
PROBE_WATCHED(WRAP)

unsigned real_push(Size grid, Size block, size_t shared,
                   void *stream) __asm__("__real___cudaPushCallConfiguration");
unsigned wrap_push(Size grid, Size block, size_t shared,
                   void *stream) __asm__("__wrap___cudaPushCallConfiguration");

static bool has_overrides;

unsigned wrap_push(Size grid, Size block, size_t shared, void *stream)
{
  static uint64_t launches;
  uint64_t numbers[PROBE_LAUNCH_NUMBERS] = {grid.x,  grid.y,  grid.z, block.x,
                                            block.y, block.z, shared};
  for (unsigned i = 0; has_overrides && i < PROBE_LAUNCH_NUMBERS; i++)
    numbers[i] = tell((WireMessage){.values = {launches, i, numbers[i]}}, PROBE_LAUNCH, "");
  launches++;
  return real_push((Size){numbers[0], numbers[1], numbers[2]},
                   (Size){numbers[3], numbers[4], numbers[5]}, numbers[6], stream);
}

/* For the main that is made for a bare kernel. */
void tell_output(uint64_t bits) __asm__("__upsweep_output");
void tell_output(uint64_t bits)
{
  tell((WireMessage){.values = {bits}}, PROBE_OUTPUT, "");
}

static void ask_at_exit(void)
{
  if (!has_failed && !watch(PROBE_AT_EXIT, real_cudaGetLastError(0, 0, 0, 0, 0, 0)))
    watch(PROBE_AT_EXIT, real_cudaDeviceSynchronize(0, 0, 0, 0, 0, 0));
}

static void report_crash(int number)
{
  WireMessage message = {.kind = WIRE_CRASH, .values = {number}};
  _exit(write(WIRE_SOCKET_FD, &message, sizeof message) > 0 ? 128 + number : EXIT_FAILURE);
}

int real_main(int argc, char **argv, char **environment) __asm__("__real_main");
int wrap_main(int argc, char **argv, char **environment) __asm__("__wrap_main");

int wrap_main(int argc, char **argv, char **environment)
{
  static _Alignas(uint64_t) char properties[PROPERTIES_BYTES];
  static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
  int code = count_devices(&(int){0});
  if (!code)
    code = get_properties(properties, 0);
  /* This makes the context, and puts CUDA's own exit handler in place to run after ours. */
  if (!code)
    code = real_cudaFree(0, 0, 0, 0, 0, 0);
  int driver = 0;
  int runtime = 0;
  driver_version(&driver);
  runtime_version(&runtime);
  has_overrides = tell((WireMessage){.values = {code, driver, runtime}}, PROBE_DEVICE,
                       code ? error_words(code) : properties);
  if (code)
    return EXIT_FAILURE;
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
    signal(fatal[i], report_crash);
  setvbuf(stdout, NULL, _IOLBF, 0);
  atexit(ask_at_exit);
  return real_main(argc, argv, environment);
}
