#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace carom {

/// Calls `task(0)` to `task(count - 1)`, in any order and on any thread. Results repeat as long as
/// each task writes only what is its own.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

/// `parallel_for` of a short task, such as one for each body. It wakes no thread for a few.
template <class Task>
void parallel_for_each(std::uint32_t count, Task task) {
  constexpr std::uint32_t kShare = 1024;
  const auto run = [&](std::size_t share) {
    const auto first = static_cast<std::uint32_t>(share) * kShare;
    for (std::uint32_t k = first; k < std::min(count, first + kShare); ++k) task(k);
  };
  const std::uint32_t shares = (count + kShare - 1) / kShare;
  if (shares > 4) {
    parallel_for(shares, run);
  } else {
    for (std::uint32_t share = 0; share < shares; ++share) run(share);
  }
}

/// The cores that this process may use, which a launcher may have narrowed.
[[nodiscard]] std::size_t usable_cores();

/// How many threads a `parallel_for` from here may use.
[[nodiscard]] std::size_t usable_threads();

/// Caps the threads of `parallel_for` in the whole process; 0 lifts the cap. Not thread-safe.
void limit_threads(std::size_t threads);

}  // namespace carom
