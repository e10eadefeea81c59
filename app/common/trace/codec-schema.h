/* Describes every field of a trace, so that encoding, validating and printing one need not name
 * any. A new field or table is one line in codec-schema.c. */
#pragma once

#include "trace/trace.h"

/* Of cells, indices and counts of work. Past any real run's, and small enough to add and scale. */
#define TRACE_MAX_AMOUNT (INT64_C(1) << 44)

typedef enum {
  COLUMN_NUMBER, /* any integer from `least` to `most` */
  COLUMN_BITS,   /* a value's bits, or a summary */
  COLUMN_INDEX,  /* a row of the table at offset `most`; `least` may allow NONE */
  COLUMN_TEXT,   /* never NULL once decoded */
  COLUMN_NULLABLE_TEXT,
} ColumnKind;

typedef struct {
  const char *name;
  size_t offset, size;
  bool is_signed;
  ColumnKind kind;
  int64_t least, most;
} Column;

typedef struct {
  const char *name;
  size_t offset; /* in Trace: of its GArray, or of its only row */
  size_t row_size;
  const Column *columns; /* ends with a NULL name */
  bool is_single;        /* a struct inside Trace, such as Trace.run */
} Table;

/* Ends with a NULL name. */
extern const Table trace_tables[];

/* Returns the first row. */
char *table_rows(const Table *table, const Trace *trace, size_t *count);

static inline GArray *trace_table_at(const Trace *trace, size_t offset)
{
  return G_STRUCT_MEMBER(GArray *, trace, offset);
}

static inline bool column_is_text(const Column *column)
{
  return column->kind == COLUMN_TEXT || column->kind == COLUMN_NULLABLE_TEXT;
}

static inline const char **column_text(const Column *column, char *row)
{
  return (const char **)(row + column->offset);
}

static inline int64_t column_number(const Column *column, const char *row)
{
  const void *at = row + column->offset;
  switch (column->size) {
  case 1:
    return *(const uint8_t *)at;
  case 2:
    return *(const uint16_t *)at;
  case 4:
    return column->is_signed ? *(const int32_t *)at : (int64_t)*(const uint32_t *)at;
  default:
    return *(const int64_t *)at;
  }
}
