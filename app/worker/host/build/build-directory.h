/* A temporary folder in which a build tool turns files into an executable. The folder goes when the
 * workshop is freed, or when the worker is killed; the executable is kept in memory. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

#define WORKSHOP_PRODUCT "program"

typedef struct {
  char *folder;
  GSubprocess *janitor; /* removes the folder */
  int lease;            /* keeps the janitor waiting */
} Workshop;

Workshop *workshop_new(GError **error);
void workshop_free(Workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_free)

bool workshop_put(Workshop *workshop, const char *name, const void *bytes, size_t size,
                  GError **error);

/* Puts in one of the files of host.gresource.xml. */
bool workshop_put_resource(Workshop *workshop, const char *name, GError **error);

/* Runs the command in the folder, and returns a memfd of the WORKSHOP_PRODUCT that it made, or -1.
 * A command that fails gives UPSWEEP_ERROR_COMPILE, with what it said. */
int workshop_build(Workshop *workshop, const char *const *command, GError **error);

/* A memfd of a product that was built earlier, or -1. */
int workshop_hold(GBytes *product, GError **error);
