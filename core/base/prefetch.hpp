#pragma once

namespace carom {

/// Asks for the cache line at `address`, which need not be valid, ahead of its use.
inline void prefetch_at(const void* address) {
  __builtin_prefetch(address);
  // g++ takes a function that only prefetches for one without effect, and drops its calls.
  asm volatile("");
}

template <class T>
inline void prefetch(const T& object) {
  prefetch_at(&object);
}

}  // namespace carom
