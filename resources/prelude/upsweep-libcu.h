/* Stands in for the atomics and helpers of libcu++. An order is a fence before or after the access,
 * which is how Upsweep judges flags. */
#pragma once

#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

namespace cuda
{

namespace std
{
using namespace ::std;
enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst,
};
} // namespace std

using std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block };

template <class A, class B> __host__ __device__ constexpr auto ceil_div(A a, B b)
{
  return (a + b - 1) / b;
}

__device__ inline void atomic_thread_fence(memory_order order = memory_order_seq_cst,
                                           thread_scope scope = thread_scope_system)
{
  if (order != memory_order_relaxed)
    __upsweep_fence(scope != thread_scope_block);
}

/* `Holder` is a T or a reference to one. */
template <class T, class Holder, thread_scope Scope> struct __atomic {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "Upsweep's atomics have 32 or 64 bits");
  using Bits = ::std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  using Number = ::std::conditional_t<::std::is_floating_point_v<T>, T, Bits>;
  mutable ::std::conditional_t<::std::is_reference_v<Holder>, T *, T> held;

  template <class Word> __device__ Word *address() const
  {
    if constexpr (::std::is_reference_v<Holder>)
      return (Word *)held;
    else
      return (Word *)&held;
  }
  __device__ static void release(memory_order order)
  {
    if (order >= memory_order_release)
      atomic_thread_fence(order, Scope);
  }
  __device__ static T acquire(T value, memory_order order)
  {
    if (order != memory_order_release)
      atomic_thread_fence(order, Scope);
    return value;
  }
  __device__ T load(memory_order order = memory_order_seq_cst) const
  {
    if constexpr (::std::is_scalar_v<T>)
      return acquire(*address<volatile T>(), order);
    else
      return acquire(__builtin_bit_cast(T, +*address<volatile Bits>()), order);
  }
  __device__ void store(T value, memory_order order = memory_order_seq_cst) const
  {
    release(order);
    atomicExch(address<Bits>(), __builtin_bit_cast(Bits, value));
  }
  __device__ T exchange(T value, memory_order order = memory_order_seq_cst) const
  {
    release(order);
    Bits old = atomicExch(address<Bits>(), __builtin_bit_cast(Bits, value));
    return acquire(__builtin_bit_cast(T, old), order);
  }
  __device__ T fetch_add(T value, memory_order order = memory_order_seq_cst) const
  {
    release(order);
    return acquire(atomicAdd(address<Number>(), (Number)value), order);
  }
  __device__ T fetch_sub(T value, memory_order order = memory_order_seq_cst) const
  {
    return fetch_add(-value, order);
  }
  __device__ bool compare_exchange_strong(T &expected, T value,
                                          memory_order order = memory_order_seq_cst,
                                          memory_order = memory_order_seq_cst) const
  {
    release(order);
    Bits wanted = __builtin_bit_cast(Bits, expected);
    Bits old = atomicCAS(address<Bits>(), wanted, __builtin_bit_cast(Bits, value));
    expected = acquire(__builtin_bit_cast(T, old), order);
    return old == wanted;
  }
  __device__ void wait(T old, memory_order order = memory_order_seq_cst) const
  {
    while (load(order) == old) {
    }
  }
  __device__ void notify_one() const
  {
  }
  __device__ void notify_all() const
  {
  }
  __device__ operator T() const
  {
    return load();
  }
  __device__ T operator+=(T value) const
  {
    return fetch_add(value) + value;
  }
  __device__ T operator++(int) const
  {
    return fetch_add(1);
  }
};

template <class T, thread_scope Scope = thread_scope_system>
struct atomic_ref : __atomic<T, T &, Scope> {
  __device__ explicit atomic_ref(T &value) : __atomic<T, T &, Scope>{&value}
  {
  }
  __device__ T operator=(T value) const
  {
    return this->store(value), value;
  }
};

template <class T, thread_scope Scope = thread_scope_system> struct atomic : __atomic<T, T, Scope> {
  atomic() = default;
  __host__ __device__ constexpr atomic(T value) : __atomic<T, T, Scope>{value}
  {
  }
  __device__ T operator=(T value)
  {
    return this->store(value), value;
  }
};

} // namespace cuda
