/* Compiles, runs and checks a setup. It lives in the worker, the only process that links LLVM and
 * cudart, and keeps compiled code between runs. */
#pragma once

#include "protocol/request.h"
#include "setup/setup.h"

typedef struct Service Service;

Service *service_new(void);
void service_free(Service *service);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Service, service_free)

/* A faulty kernel gives a trace with findings. NULL means that it could not be run at all. */
Trace *service_run(Service *service, const Setup *setup, Request request, GError **error);
