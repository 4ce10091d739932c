// Stands in for core/base/parallel.cpp in a cross build, which then needs no library of its target.

#include "core/base/parallel.hpp"

namespace carom {

// Backwards, as any order must do.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  while (count-- > 0) task(count);
}

std::size_t usable_threads() { return 1; }

void limit_threads(std::size_t /*threads*/) {}

}  // namespace carom
