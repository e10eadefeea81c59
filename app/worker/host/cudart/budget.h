/* Cuts short a main that is mostly a benchmark. Checked kernels are slow, and a timing loop or a
 * billion elements would show nothing that the first scan doesn't. The budgets count accesses, not
 * seconds, so a run ends at the same place on every machine. */
#pragma once

#include "host/cudart/session.h"

/* The second is enough for a work-efficient scan of the largest input. */
enum { HURRY_REPEAT_ACCESSES = 20000000, HURRY_MAX_ACCESSES = 300000000 };

/* Each is false if the run must end before the call; then Session.setback says why. A launch that
 * may go ahead is given what is left of the budget. */
bool hurry_admits_launch(Session *session, Call *call);
bool hurry_admits_copy(Session *session, uint64_t size);
bool hurry_admits_input(Session *session, uint64_t length);

/* After a launch, and after the program's end: notes whether a budget or a cap was what ended it.
 */
void hurry_note_launch(Session *session);
void hurry_note_ending(Session *session);
