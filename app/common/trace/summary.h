/* A summary says, in 8 bytes, what a value is made of. Every value and memory cell carries one.
 * This header is also compiled for the GPU, so it includes nothing but freestanding headers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Summary;

typedef enum {
  SUMMARY_UNWRITTEN, /* memory that nothing has stored to; zero, so fresh memory has it */
  SUMMARY_CONSTANT,  /* owes nothing to the input; the empty sum when its value is 0 */
  SUMMARY_RANGE,     /* exactly input[first] + ... + input[last] */
  SUMMARY_SUM,       /* a sum of summary_terms() inputs, with gaps or repeats */
  SUMMARY_UNKNOWN,   /* depends on the input in some other way */
  SUMMARY_TAINTED,   /* came from a bad read: see the two site accessors */
} SummaryKind;

enum { SUMMARY_FIELD_BITS = 28, SUMMARY_FIELD_MAX = (1 << SUMMARY_FIELD_BITS) - 1 };

/* Came from a load of shared or global memory, which makes an add count as an addition. */
#define SUMMARY_LOADED ((Summary)1 << 63)

/* A range also knows how its value is held: its size, and whether it is a float. An integer range
 * is its sum modulo that size. */
enum { SUMMARY_FORMAT_SHIFT = (2 * SUMMARY_FIELD_BITS) + 3 };
#define SUMMARY_SIZE ((Summary)3 << SUMMARY_FORMAT_SHIFT)
#define SUMMARY_FLOAT ((Summary)4 << SUMMARY_FORMAT_SHIFT)
#define SUMMARY_FORMAT (SUMMARY_SIZE | SUMMARY_FLOAT)

/* A part of the range was widened from a type that some inputs overflow, or against its sign. */
#define SUMMARY_NARROWED ((Summary)8 << SUMMARY_FORMAT_SHIFT)

static inline Summary summary_format(unsigned size, bool is_float)
{
  return (Summary)__builtin_ctz(size) << SUMMARY_FORMAT_SHIFT | (is_float ? SUMMARY_FLOAT : 0);
}

static inline Summary summary_make(SummaryKind kind, uint32_t low, uint32_t high)
{
  return (Summary)kind << (2 * SUMMARY_FIELD_BITS) | (Summary)high << SUMMARY_FIELD_BITS | low;
}

static inline SummaryKind summary_kind(Summary summary)
{
  return (SummaryKind)(summary >> (2 * SUMMARY_FIELD_BITS) & 7);
}

/* Drops a range whose format differs from `format` in the bits of `mask`. */
static inline Summary summary_as(Summary summary, Summary format, Summary mask)
{
  if ((summary & mask) == format || summary_kind(summary) != SUMMARY_RANGE)
    return summary;
  return summary_make(SUMMARY_UNKNOWN, 0, 0) | (summary & SUMMARY_LOADED);
}

static inline uint32_t summary_first(Summary summary)
{
  return summary & SUMMARY_FIELD_MAX;
}

static inline uint32_t summary_last(Summary summary)
{
  return summary >> SUMMARY_FIELD_BITS & SUMMARY_FIELD_MAX;
}

/* How many inputs a RANGE or a SUM adds up; 0 for other kinds. */
static inline uint32_t summary_terms(Summary summary)
{
  if (summary_kind(summary) == SUMMARY_RANGE)
    return summary_last(summary) - summary_first(summary) + 1;
  return summary_kind(summary) == SUMMARY_SUM ? summary_first(summary) : 0;
}

/* The site that read uninitialised memory on the way to this value, or 0. */
static inline uint32_t summary_uninitialized_site(Summary summary)
{
  return summary_kind(summary) == SUMMARY_TAINTED ? summary_first(summary) : 0;
}

/* The site of another fault (a bad index, a race) on the way to this value, or 0. */
static inline uint32_t summary_fault_site(Summary summary)
{
  return summary_kind(summary) == SUMMARY_TAINTED ? summary_last(summary) : 0;
}

static inline bool summary_depends_on_input(Summary summary)
{
  return summary_kind(summary) >= SUMMARY_RANGE && summary_kind(summary) <= SUMMARY_UNKNOWN;
}
