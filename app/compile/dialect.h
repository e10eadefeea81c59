/* Respells what nvcc accepts and clang doesn't. The meaning, and every line's number, stay. */
#pragma once

/* Free the result. */
char *dialect_respell(const char *source);
