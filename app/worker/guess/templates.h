/* Names a template kernel with arguments, so that it has code. Templates that nothing names leave
 * no trace in clang's output, so this has to look at the text. */
#pragma once

#include "compile/program.h"

/* Such as "scan<int, 256>", likeliest scan first: the setup's entry, or all templates if `program`
 * has no scan. If there are none, `error` is set when one is needed and its arguments are unclear.
 */
GPtrArray *instances_choose(const Setup *setup, const Program *program, GError **error);
