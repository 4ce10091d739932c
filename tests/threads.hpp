#pragma once

#include <cstddef>

#include <tbb/task_arena.h>

#include "core/base/parallel.hpp"

namespace carom::test {

/// Returns `work()`, which has so many threads even on a machine with fewer cores.
template <class Work>
auto on_threads(int threads, Work work) {
  struct Limit {
    ~Limit() { limit_threads(0); }
  } const limit;
  limit_threads(static_cast<std::size_t>(threads));
  return tbb::task_arena(threads).execute(work);
}

}  // namespace carom::test
