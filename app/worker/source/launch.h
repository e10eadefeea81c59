/* Finds a kernel's <<< >>> among tokens: it may not compile, or the kernel may be in another file.
 */
#pragma once

#include "source/tokens.h"

typedef struct {
  const Token *kernel;
  TokenRange configuration; /* between <<< and >>> */
  TokenRange arguments;
} SourceLaunch;

/* The first launch from the token `from` on: of `kernel`, whatever its template arguments, or of
 * any kernel if that is NULL. */
bool source_launch_find(const GArray *tokens, const Token *from, const char *kernel,
                        SourceLaunch *launch);

/* The line of the first such launch in all the tokens, or 0. */
unsigned source_launch_line(const GArray *tokens, const char *kernel);

/* Whether the token is the name of the function, which may have template arguments. */
bool token_names_function(const Token *token, const char *function);
