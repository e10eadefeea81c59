/* Keeps the last few compiled sources, so that a change of n compiles nothing. */
#pragma once

#include "engine/kernel-calls.h"
#include "engine/execution.h"
#include "host/build/host-code.h"

typedef struct {
  char *key;
  char *header_stamps;
  int64_t started; /* when its compile did, as real time */
  Program *program;
  char *notes;    /* what was left out; nullable */
  GError *loss;   /* see Salvage; nullable */
  HostCode *host; /* NULL if the file has none */
  GHashTable *codes[DEVICE_CUDA + 1];
  char *shape_key;
  LaunchShape shape;
  struct Detour *detour; /* around a main that leads to no scan; nullable */
} Compiled;

typedef struct {
  Device *const *devices; /* by DeviceChoice, to unload code from */
  GQueue compiled;        /* the latest first */
} Shelf;

/* Compiles the setup's source, unless it and its headers are as they were. The shelf owns it. */
Compiled *shelf_find(Shelf *shelf, const Setup *setup, GError **error);
void shelf_clear(Shelf *shelf);

/* Notes the state of its headers; call again when there are more of them. */
void compiled_watch_headers(Compiled *compiled);

/* The setup's launch, with guesses for what it leaves out. */
const LaunchShape *compiled_shape(Compiled *compiled, Device *cpu, const GpuModel *model,
                                  const BareKernel *bare, GError **error);
