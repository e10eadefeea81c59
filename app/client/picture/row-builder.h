/* What the files that build one step's rows share. */
#pragma once

#include "picture/diagram.h"

#define NOT_SHOWN ((Shown){.row = NONE})

typedef struct {
  Diagram *diagram;
  int step;
  StepFacts *facts;
  Slice previous; /* the rows of the step before */
  bool has_edges;
  int source_rows;
  Shown *shown; /* by event, with a row of NONE if it has none; NULL unless this is the whole run */
  bool has_lone_registers; /* the step sets one a block at most */
} RowBuilder;

typedef enum { BEFORE = 1, AFTER = 2, EITHER = BEFORE | AFTER } RowTime;

int32_t rows_find(const Diagram *diagram, Slice rows, int32_t track, RowTime time);

/* row-edges.c */
bool rows_find_link(const RowBuilder *builder, const Write *write, const Operand *source,
                    Shown *from);
void rows_add_write(RowBuilder *builder, const Write *write);

/* row-touches.c */
void rows_add_accesses(RowBuilder *builder);
void rows_add_marks(RowBuilder *builder);
void rows_add_conflict(RowBuilder *builder);
