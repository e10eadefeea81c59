/* Stands in for the later spelling of cutil.h, whose checks always act. */
#pragma once

#include "cutil.h"

#define cutilSafeCall(call) checkCudaErrors(call)
#define cutilCheckMsg(what) getLastCudaError(what)
#define cutilCheckError(call) call
#define cutilExit(...) exit(EXIT_SUCCESS)
