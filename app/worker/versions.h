/* The worker's part of `upsweep --version`. */
#pragma once

/* Prints a line for LLVM and its clang, and one for CUDA. It does not start the GPU. */
void versions_print(void);
