#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>

namespace carom {

/// Work that runs on any thread while the caller goes on, and whose results the caller takes in the
/// order in which it was added. So nothing that follows depends on the threads.
class OrderedTasks {
 public:
  /// At most `most_waiting` tasks are unfinished after an `add`, and at most four for each core.
  explicit OrderedTasks(std::size_t most_waiting);
  OrderedTasks(const OrderedTasks&) = delete;
  OrderedTasks& operator=(const OrderedTasks&) = delete;

  /// Waits for the work that has begun, and finishes none.
  ~OrderedTasks();

  /// `finish` is called after `work`, by this or a later call. What either throws passes through
  /// that call.
  void add(std::function<void()> work, std::function<void()> finish);

  void finish_all();

 private:
  struct Task;

  void finish_oldest();

  std::size_t most_waiting_;
  std::deque<std::unique_ptr<Task>> tasks_;
};

}  // namespace carom
