// Stands in for core/base/parallel.cpp under ThreadSanitizer, which cannot see the synchronisation
// inside oneTBB's library and would take each of its tasks for a race.

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/parallel.hpp"

namespace carom {
namespace {

constexpr std::size_t kCores = 4;

std::atomic<std::size_t> thread_limit = kCores;

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::mutex mutex;
  std::exception_ptr error;
  const std::size_t threads = std::min(count, usable_threads());
  const auto work = [&](std::size_t first) {
    try {
      for (std::size_t k = first; k < count; k += threads) task(k);
    } catch (...) {
      const std::lock_guard lock(mutex);
      error = std::current_exception();
    }
  };
  std::vector<std::thread> workers;
  workers.reserve(threads);
  for (std::size_t k = 0; k < threads; ++k) workers.emplace_back(work, k);
  for (std::thread& worker : workers) worker.join();
  if (error) std::rethrow_exception(error);
}

std::size_t usable_cores() { return kCores; }

std::size_t usable_threads() { return thread_limit; }

void limit_threads(std::size_t threads) { thread_limit = threads > 0 ? threads : kCores; }

}  // namespace carom
