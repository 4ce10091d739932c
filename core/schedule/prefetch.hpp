#pragma once

namespace carom {

/// Asks for the cache line of `object` ahead of its use.
template <class T>
inline void prefetch(const T& object) {
  __builtin_prefetch(&object);
  // g++ takes a function that only prefetches for one without effect, and drops its calls.
  asm volatile("");
}

}  // namespace carom
