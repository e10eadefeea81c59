/* Supplies a header that clang can't find: from where a build would have looked, or our stand-in of
 * that name, or else as an empty file. */
#pragma once

#include "setup/setup.h"

typedef enum { SUPPLIED_NOT, SUPPLIED_NEARBY, SUPPLIED_OURS, SUPPLIED_EMPTY } Supplied;

/* Adds a folder to the setup's include directories. `note` gets what was done, as a clause. */
Supplied stand_in_supply(Setup *setup, const char *header, GString *note);

/* Whether clang's complaint is about a part of the toolkit that our headers lack, or about
 * something that only another compiler allows: so, no fault of the user's. */
bool stand_in_is_to_blame(const char *complaint);
