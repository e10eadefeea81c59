/* Tells whoever hosts the engine how far a long run has come. */
#pragma once

#include "protocol/request.h"

/* Called at most ten times a second. A process has one listener, as it has one engine. */
void progress_listen(ProgressListener *listener, void *data);
void progress_report(Progress progress);
