/* Respells what nvcc accepts and clang doesn't. The meaning, and every line's number, stay. */
#pragma once

/* Before the name of an array that stands for an extern __shared__ scalar. */
#define DIALECT_ALIAS_PREFIX "__upsweep_alias_"

/* nvcc includes these unasked. The slow ones are only added for a source that seems to use them. */
const char *dialect_implied_includes(const char *source);

/* Free the result. */
char *dialect_respell(const char *source);

/* clang's -std option: C++17 as for nvcc, unless the text shows that it was built as C++20. */
const char *dialect_standard(const char *source);

/* A build command in a comment is one such sign, so this can be put at a source's end. */
#define DIALECT_ASK_FOR_CXX20 "\n// -std=c++20\n"
