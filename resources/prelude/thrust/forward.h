/* Each of thrust's headers is a copy of this one. */
#include "../upsweep-thrust.h"
