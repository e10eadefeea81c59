/* Compiles, runs and checks a setup. It lives in the worker, the only process that links LLVM and
 * cudart, and keeps compiled code between runs. */
#pragma once

#include "protocol/request.h"
#include "setup/setup.h"

typedef struct Engine Engine;

Engine *engine_new(void);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* A faulty kernel gives a trace with findings. NULL means that it could not be run at all. */
Trace *engine_run(Engine *engine, const Setup *setup, Request request, GError **error);
