#pragma once

#include <cstddef>
#include <functional>

namespace carom {

/// Calls `task(0)` to `task(count - 1)`, in any order and on any thread. Results repeat as long as
/// each task writes only what is its own.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

/// Caps the threads of `parallel_for` in the whole process; 0 lifts the cap. Not thread-safe.
void limit_threads(std::size_t threads);

}  // namespace carom
