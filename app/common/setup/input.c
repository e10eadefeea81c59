/* Makes an input's values from a preset or a list, in the kernel's element type. */
#include "setup/input.h"

#include "base/error.h"
#include "setup/number-list.h"
#include "setup/setup.h"

#include <errno.h>
#include <math.h>
#include <string.h>

typedef enum { PRESET_NONE, PRESET_ONES, PRESET_IOTA, PRESET_RANDOM } PresetKind;

typedef struct {
  PresetKind kind;
  uint32_t seed;
} Preset;

typedef struct {
  ScalarType type;
  int64_t wanted, count;
  GArray *values; /* the first `wanted` of them */
} Collector;

static bool parse_preset(const char *text, Preset *preset, GError **error)
{
  g_autofree char *word = g_strstrip(g_ascii_strdown(text, (gssize)strnlen(text, 64)));
  *preset = (Preset){.kind = PRESET_NONE, .seed = 1};
  if (strlen(text) > 64)
    return true;
  if (g_str_equal(word, "ones"))
    preset->kind = PRESET_ONES;
  else if (g_str_equal(word, "iota"))
    preset->kind = PRESET_IOTA;
  else if (g_str_equal(word, "random") || g_str_has_prefix(word, "random:"))
    preset->kind = PRESET_RANDOM;

  const char *colon = preset->kind == PRESET_RANDOM ? strchr(word, ':') : NULL;
  guint64 seed = preset->seed;
  if (colon && !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT32_MAX, &seed, NULL))
    return error_refuse(error, "The seed after \"random:\" must be a whole number from 0 to %u.",
                        UINT32_MAX);
  preset->seed = (uint32_t)seed;
  return true;
}

static void fill_preset(GArray *values, Preset preset, ScalarType type, int64_t n)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(preset.seed);
  g_array_set_size(values, n);
  for (int64_t i = 0; i < n; i++) {
    int64_t number = preset.kind == PRESET_IOTA ? i : 1;
    if (preset.kind == PRESET_RANDOM)
      number = g_rand_int_range(random, 0, 10);
    g_array_index(values, uint64_t, i) = value_from_integer(type, number);
  }
}

static char *does_not_fit(ScalarType type)
{
  return g_strdup_printf("does not fit the kernel's element type, %s", type_name(type));
}

static char *convert_integer(const char *number, ScalarType type, uint64_t *bits)
{
  bool negative = *number == '-';
  const char *digits = number + strspn(number, "+-");
  char *end = NULL;
  errno = 0;
  uint64_t magnitude = g_ascii_strtoull(digits, &end, strpbrk(digits, "xX") ? 16 : 10);
  bool too_large = errno == ERANGE;
  if (*end) {
    double real = g_ascii_strtod(digits, NULL);
    if (real != floor(real))
      return g_strdup_printf("is not whole, and the kernel's element type is %s", type_name(type));
    too_large = real > 0x1p53; /* past this, a double may not be the number that was written */
    magnitude = too_large ? 0 : (uint64_t)real;
  }
  uint64_t most = UINT64_MAX >> (64 - (8 * type_size(type)) + type_is_signed(type));
  if (negative)
    most = type_is_signed(type) ? most + 1 : 0;
  if (too_large || magnitude > most)
    return does_not_fit(type);
  *bits = value_from_integer(type, (int64_t)(negative ? -magnitude : magnitude));
  return NULL;
}

static char *convert_float(const char *number, ScalarType type, uint64_t *bits)
{
  *bits = value_from_double(type, g_ascii_strtod(number, NULL));
  return isfinite(value_to_double(type, *bits)) ? NULL : does_not_fit(type);
}

static char *collect(const char *number, void *data)
{
  Collector *collector = data;
  if (++collector->count > SETUP_MAX_N)
    return g_strdup_printf("is past the limit of %d values", SETUP_MAX_N);
  if (collector->count > collector->wanted)
    return NULL;
  uint64_t bits = 0;
  char *problem = type_is_float(collector->type) ? convert_float(number, collector->type, &bits)
                                                 : convert_integer(number, collector->type, &bits);
  g_array_append_val(collector->values, bits);
  return problem;
}

GArray *input_values(const char *text, ScalarType type, int64_t n, GError **error)
{
  text = text ? text : INPUT_DEFAULT;
  Preset preset;
  if (!setup_check_n(n, error) || !parse_preset(text, &preset, error))
    return NULL;
  g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(uint64_t), n);
  if (preset.kind != PRESET_NONE) {
    fill_preset(values, preset, type, n);
    return g_steal_pointer(&values);
  }

  Collector collector = {.type = type, .wanted = n, .values = values};
  if (!number_list_read(text, collect, &collector, error))
    return NULL;
  g_array_set_size(values, n);
  for (int64_t i = collector.count; i < n; i++)
    g_array_index(values, uint64_t, i) = g_array_index(values, uint64_t, i - collector.count);
  return g_steal_pointer(&values);
}

bool input_count(const char *text, int64_t *count, GError **error)
{
  text = text ? text : INPUT_DEFAULT;
  Preset preset;
  Collector collector = {0};
  bool ok = parse_preset(text, &preset, error) &&
            (preset.kind != PRESET_NONE || number_list_read(text, collect, &collector, error));
  *count = collector.count;
  return ok;
}
