#include "tools/quick_start.hpp"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/base/huge_pages.hpp"

// As it loads, Highway 1.0 spends 5 ms on timing the clock for its benchmarks, which carom does not
// use. The dynamic linker takes this function in place of the library's own.
namespace hwy::platform {
// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::visibility("default")]] std::uint64_t TimerResolution() { return 1; }
}  // namespace hwy::platform

namespace carom {

// Chunks come from the heap, which keeps what is freed and starts on huge pages.
void start_quickly() {
#ifdef __GLIBC__
  constexpr int kStart = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, 2 * kStart);
  mallopt(M_TRIM_THRESHOLD, 2 * kStart);
  void* const start = std::malloc(kStart);
  if (start != nullptr) prefer_huge_pages(start, kStart);
  std::free(start);
#endif
}

}  // namespace carom
