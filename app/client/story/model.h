/* The inside of a story, for its own files and for the layout. It is built in this order:
 *
 *   flow.c    what each step wrote, and from what
 *   lanes.c   which cells of each array are shown, and in which columns
 *   reach.c   how many of those columns the data needs
 *   threads.c which threads worked in each step
 *   naming.c  what each step is called, by its shape.c
 *   banks.c   each step's worst bank conflict
 *   rows.c    the rows of each step, with their edges and faults
 *   panels.c  which rows share a ruler, and where the result is judged
 *   plot.c    a local array's bad indices, which no row can show */
#pragma once

#include "story/story.h"

typedef struct {
  uint32_t first, count;
} Slice;

/* Lanes. */

typedef enum { LANE_REGISTERS, LANE_RESULT, LANE_ARRAY } LaneKind;

/* A run of cells that stand in columns 0 to count - 1. The first two lanes of a story are the
 * threads' registers and the run's final output, so their kinds are their numbers too. */
typedef struct {
  LaneKind kind;
  int32_t array; /* NONE unless it is LANE_ARRAY */
  int64_t first; /* the index in column 0 */
  int32_t count;
} Lane;

typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT } Side;

/* The bad indices on one side of an array. */
typedef struct {
  bool exists;
  bool folded; /* into one wide column; otherwise each index has the column that it would have */
  int64_t low, high;
} Zone;

typedef struct {
  int32_t lane;
  int64_t half; /* for a double buffer, where its second half starts; that is lane + 1 */
  Zone zones[SIDE_COUNT];
  GArray *readbacks; /* Readback, by step */
  GArray *gaps;      /* int64_t, ascending: the cells of padding, which nothing touches */
} ArrayView;

/* Flow. */

typedef enum { OP_CONSTANT, OP_COPY, OP_COMBINE, OP_SUM } Operation;

/* A value in a cell; or, if `array` is NONE, in a register of the thread numbered `index`. */
typedef struct {
  int32_t event;
  int32_t array;
  int64_t index;
} Place;

typedef struct {
  Place place;
  bool same_step; /* it was put there during the step that uses it */
  bool stale;     /* the place has been overwritten since */
} Operand;

enum { WRITE_MAX_SOURCES = 8 };

typedef struct {
  Place place;
  Operation operation;
  Slice sources;
  bool has_more_sources;
} Write;

/* Rows. */

enum {
  TOUCH_WRITTEN = 1 << 0,
  TOUCH_READ = 1 << 1,     /* by the row's own step */
  TOUCH_SOURCE = 1 << 2,   /* of an edge into the next step */
  TOUCH_WRONG = 1 << 3,    /* a wrong output */
  TOUCH_CONFLICT = 1 << 4, /* in its step's worst bank conflict */
};

/* What happened to one cell of a row. */
typedef struct {
  int32_t column;
  uint32_t flags;
  uint32_t bad_reads, bad_writes;
  int32_t finding; /* the first that marks it, or NONE */
} Touch;

static inline bool touch_is_bad(const Touch *touch)
{
  return touch->bad_reads || touch->bad_writes || (touch->flags & TOUCH_WRONG);
}

/* Columns of an edge that starts in a folded zone. */
enum { COLUMN_LEFT_ZONE = -1, COLUMN_RIGHT_ZONE = -2, COLUMN_HIDDEN = -3 };

typedef struct {
  int32_t from_row, from_column, to_column;
  int32_t event; /* the value that it carries */
  uint16_t thread;
  uint8_t operation; /* Operation */
} Edge;

/* A step's bad accesses on one side of an array. */
typedef struct {
  uint32_t reads, writes;
  int64_t low, high;
  const char *threads; /* "threads 0–2" */
} Spill;

typedef struct {
  int32_t step;
  int32_t lane;
  bool is_before;    /* it shows what the step started from */
  bool is_written;   /* by the step, or else it is the one lane that the step's name tells of */
  bool has_title;    /* the step's name and threads stand beside it */
  bool has_ruler;    /* its array's name and indices stand above it */
  bool is_quiet;     /* it changes nothing but cells past the data */
  const char *tag;   /* which lane it shows, where nothing else says so; nullable */
  int32_t ruler_row; /* the row whose ruler it goes by */
  Slice panel;       /* the run of rows around it that show the same array */
  bool panel_spills[SIDE_COUNT];
  Spill spills[SIDE_COUNT];
  GArray *touches; /* Touch, by column */
  GArray *edges;   /* Edge, into this row, by to_column */
} Row;

/* Threads that did alike in a step. Those with no work and no mark are in no span. */
typedef struct {
  int32_t first, last;
  bool works;
  bool out_of_bounds;
  int32_t finding; /* the first that marks them, or NONE */
} ThreadSpan;

/* The accesses of one instruction to different words of one bank. */
typedef struct {
  int ways, bank;
  bool is_store;
  int32_t events[32];
} Conflict;

typedef struct {
  StepName name;
  Conflict conflict;
  int32_t main_lane; /* the lane that the name tells of */
  Slice writes, rows, spans, marks;
} Chapter;

enum { PLOT_COLUMNS = 128, PLOT_LINES = 48 };

/* Which threads reached which bad indices of a local array. Each has its own, so no row can show
 * it. Its good accesses are not recorded, just as those of a variable are not. */
typedef struct {
  int32_t array;
  int32_t step;       /* of its first bad access */
  int64_t low, high;  /* the indices on its axis */
  int columns, lines; /* in use; several threads or indices may share one */
  const char *bad_threads;
  bool points[PLOT_COLUMNS][PLOT_LINES];
} IndexPlot;

struct Story {
  Trace *trace;
  int thread_count;
  int busy_threads; /* none from this number on ever works */
  int32_t column_count;
  int32_t data_columns; /* no input comes in, and no result goes out, from this column on */
  int32_t judged_row;   /* the last row, if the expected values belong under it; or NONE */
  int widest_label[2];  /* in characters: of values, and of sums */
  IndexPlot *plot;      /* of the first local array with a bad index; nullable */
  bool is_astray;       /* it followed a bad pointer, and reached no array */
  bool has_unknowns;    /* some cell is no sum of inputs */
  bool has_combines;    /* some write is neither a copy nor a sum */

  GArray *lanes;     /* Lane */
  GArray *views;     /* ArrayView, one for each of the trace's arrays */
  GArray *stores;    /* Place: the good stores, by array, index and event */
  GArray *sightings; /* Place: loads that found another block's value, in the same order */
  GArray *held;      /* Place: the writes to registers, by thread and event */
  GArray *writes;    /* Write, by step */
  GArray *sources;   /* Operand */
  GArray *chapters;  /* Chapter, one for each step */
  GArray *rows;      /* Row */
  GArray *spans;     /* ThreadSpan, by step and thread */
  GArray *marks;     /* Mark, by step */
  GStringChunk *strings;
};

#define STORY_ACCESSOR(Type, name, table)                                                          \
  static inline Type *story_##name(const Story *story, int64_t index)                              \
  {                                                                                                \
    return &g_array_index(story->table, Type, index);                                              \
  }
/* NOLINTBEGIN(bugprone-macro-parentheses) */
STORY_ACCESSOR(Lane, lane, lanes)
STORY_ACCESSOR(ArrayView, view, views)
STORY_ACCESSOR(Write, write, writes)
STORY_ACCESSOR(Operand, source, sources)
STORY_ACCESSOR(Chapter, chapter, chapters)
STORY_ACCESSOR(Row, row, rows)
STORY_ACCESSOR(ThreadSpan, span, spans)
STORY_ACCESSOR(Mark, mark, marks)
/* NOLINTEND(bugprone-macro-parentheses) */
#undef STORY_ACCESSOR

static inline uint32_t slice_end(Slice slice)
{
  return slice.first + slice.count;
}

static inline Slice story_events(const Story *story, int step)
{
  const Step *recorded = trace_step(story->trace, step);
  return (Slice){recorded->first_event, recorded->event_count};
}

static inline bool event_is_access(const Event *event)
{
  return (event->kind == EVENT_LOAD || event->kind == EVENT_STORE) && event->array != NONE;
}

static inline bool event_is_bad(const Event *event)
{
  return event_is_access(event) && (event->flags & (EVENT_OUT_OF_BOUNDS | EVENT_OUTSIDE_ROW));
}

/* An access to shared or global memory. Values pass through local arrays as through variables. */
static inline bool event_is_memory(const Trace *trace, const Event *event)
{
  return event_is_access(event) && trace_array(trace, event->array)->space != SPACE_LOCAL;
}

static inline bool array_is_global(const Story *story, int32_t array)
{
  return array != NONE && trace_array(story->trace, array)->space == SPACE_GLOBAL;
}

static inline const Place *write_source(const Story *story, const Write *write, uint32_t i)
{
  return &story_source(story, write->sources.first + i)->place;
}

#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

const char *story_printf(Story *story, const char *format, ...) G_GNUC_PRINTF(2, 3);

void lanes_build(Story *story);
int32_t lane_of(const Story *story, int32_t array, int64_t index);
int32_t column_of(const Story *story, int32_t array, int64_t index); /* or a COLUMN_ constant */
int64_t lane_offset(const Story *story, const Place *place); /* the column, were there no bounds */

bool lane_is_half(const Story *story, const Lane *lane); /* of a double buffer */
const char *lane_name(Story *story, int32_t index);      /* "tree[]", "both[8…15]", "registers" */

/* The number over column 0. Both halves of a double buffer count from 0. */
int64_t lane_ruler_start(const Story *story, const Lane *lane);

bool story_is_gap(const Story *story, int32_t array, int64_t index);

/* From one cell to another, leaving out padding, and which half of a double buffer each is in. */
int64_t lanes_distance(const Story *story, const Place *from, const Place *to);

static inline int32_t place_lane(const Story *story, const Place *place)
{
  return lane_of(story, place->array, place->index);
}

static inline bool lane_is_output(const Story *story, const Lane *lane)
{
  return lane->kind == LANE_ARRAY && trace_array(story->trace, lane->array)->is_output;
}

void cells_index_stores(Story *story);
bool cells_is_sighting(const Story *story, const Event *event);

/* How many elements of a sorted table come before the key. */
guint count_before(GArray *table, const void *key, GCompareFunc compare);
int place_compare(const void *one, const void *other);

void reach_build(Story *story);
void reach_find_quiet_rows(Story *story); /* after panels_build() */
bool story_has_data_at(const Story *story, const Place *place);

/* The columns that are worth a cell each: all of them, unless most lie past the data. */
int32_t story_head_columns(const Story *story);

void flow_build(Story *story);

/* Whether two writes of one thread are a down-sweep's swap: `copy` takes what `sum` overwrites. */
bool flow_is_swap(const Story *story, const Write *copy, const Write *sum);

void threads_build(Story *story);
const ThreadSpan *story_find_span(const Story *story, int step, int thread); /* nullable */

void banks_build(Story *story);
void plot_build(Story *story);
void naming_build(Story *story);
void rows_build(Story *story);
Row *rows_append(Story *story, int step, int32_t lane);
void row_touch(Row *row, int32_t column, uint32_t flags);
void row_merge_touches(Row *row); /* sorts them, and leaves one for each column */
void panels_build(Story *story);

/* The first of a row's touches that is in this column or after it; or how many there are. */
guint row_first_touch(const Row *row, int32_t column);
const Touch *row_find_touch(const Row *row, int32_t column); /* nullable */

/* What a row shows in a column; false if that is not known. */
bool row_cell(const Story *story, const Row *row, int32_t column, Cell *cell, ScalarType *type);

/* The output that a column of the judged row stands for, or NULL. */
const Output *story_judged_output(const Story *story, int32_t column);

/* What that column should hold; false if it stands for no output. */
bool story_expected(const Story *story, int32_t column, Cell *cell);
