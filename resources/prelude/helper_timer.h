/* Stands in for the CUDA samples' header of this name. */
#include "helper_functions.h"
