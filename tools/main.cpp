#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/huge_pages.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/commands/commands.hpp"

namespace {

/// A lookup would spend half of its time on page faults. So chunks come from the heap, which keeps
/// what is freed and starts on huge pages.
void prepare_heap() {
#ifdef __GLIBC__
  constexpr int kStart = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, 2 * kStart);
  mallopt(M_TRIM_THRESHOLD, 2 * kStart);
  void* const start = std::malloc(kStart);
  if (start != nullptr) carom::prefer_huge_pages(start, kStart);
  std::free(start);
#endif
}

}  // namespace

int main(int count, char** words) {
  prepare_heap();
  return carom::run_command_line(carom::all_commands(), {words + 1, words + count});
}
