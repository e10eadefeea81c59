/* Stands in for the CUDA samples' arithmetic on vector types. */
#pragma once

#include <math.h>

// clang-format off
#define __UPSWEEP_EACH2(op, a, b) a.x op b(x), a.y op b(y)
#define __UPSWEEP_EACH3(op, a, b) __UPSWEEP_EACH2(op, a, b), a.z op b(z)
#define __UPSWEEP_EACH4(op, a, b) __UPSWEEP_EACH3(op, a, b), a.w op b(w)
#define __UPSWEEP_OF_VECTOR(part) b.part
#define __UPSWEEP_OF_SCALAR(part) b

#define __UPSWEEP_OPERATOR(op, V, T, each)                                                         \
  __UPSWEEP_BOTH void operator op##=(V &a, V b) { each(op##=, a, __UPSWEEP_OF_VECTOR); }           \
  __UPSWEEP_BOTH void operator op##=(V &a, T b) { each(op##=, a, __UPSWEEP_OF_SCALAR); }           \
  __UPSWEEP_BOTH V operator op(V a, V b) { return {each(op, a, __UPSWEEP_OF_VECTOR)}; }            \
  __UPSWEEP_BOTH V operator op(V a, T b) { return {each(op, a, __UPSWEEP_OF_SCALAR)}; }            \
  __UPSWEEP_BOTH V operator op(T a, V b) { return make_##V(a) op b; }
#define __UPSWEEP_ARITHMETIC(V, T, each, ...)                                                      \
  __UPSWEEP_BOTH V make_##V(T s) { return {__VA_ARGS__}; }                                         \
  __UPSWEEP_OPERATOR(+, V, T, each) __UPSWEEP_OPERATOR(-, V, T, each)                              \
  __UPSWEEP_OPERATOR(*, V, T, each) __UPSWEEP_OPERATOR(/, V, T, each)
#define __UPSWEEP_ALL_ARITHMETIC(name, T)                                                          \
  __UPSWEEP_ARITHMETIC(name##2, T, __UPSWEEP_EACH2, s, s)                                          \
  __UPSWEEP_ARITHMETIC(name##3, T, __UPSWEEP_EACH3, s, s, s)                                       \
  __UPSWEEP_ARITHMETIC(name##4, T, __UPSWEEP_EACH4, s, s, s, s)
// clang-format on

__UPSWEEP_ALL_ARITHMETIC(int, int)
__UPSWEEP_ALL_ARITHMETIC(uint, unsigned)
__UPSWEEP_ALL_ARITHMETIC(float, float)
