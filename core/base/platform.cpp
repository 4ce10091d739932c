#include "core/base/platform.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <memory>

#ifdef __GLIBC__
#include <malloc.h>
#else
extern "C" char** environ;  // POSIX has it, but in no header.
#endif

#include "core/base/errors.hpp"

namespace carom {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return;
  madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);  // A refusal only costs time.
#endif
}

void prepare_heap() {
#ifdef __GLIBC__
  constexpr int kStart = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, 2 * kStart);
  mallopt(M_TRIM_THRESHOLD, 2 * kStart);
  void* const start = std::malloc(kStart);
  if (start != nullptr) prefer_huge_pages(start, kStart);
  std::free(start);
#endif
}

std::optional<std::string> program_file() {
  std::array<char, PATH_MAX> path{};
  if (realpath("/proc/self/exe", path.data()) == nullptr) return std::nullopt;
  return path.data();
}

std::array<int, 2> private_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    throw IoError(std::string("cannot make a pipe: ") + std::strerror(errno));
  }
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

char** environment() { return environ; }

}  // namespace carom
