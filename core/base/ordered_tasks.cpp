#include "core/base/ordered_tasks.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <tbb/task_group.h>

#include "core/base/parallel.hpp"

namespace carom {

struct OrderedTasks::Task {
  std::function<void()> finish;
  std::exception_ptr error;
  tbb::task_group group;
};

OrderedTasks::OrderedTasks(std::size_t most_waiting)
    : most_waiting_(std::min(most_waiting, 4 * usable_cores())) {}

OrderedTasks::~OrderedTasks() {
  for (const std::unique_ptr<Task>& task : tasks_) task->group.cancel();
  for (const std::unique_ptr<Task>& task : tasks_) task->group.wait();
}

void OrderedTasks::add(std::function<void()> work, std::function<void()> finish) {
  Task& task = *tasks_.emplace_back(std::make_unique<Task>());
  task.finish = std::move(finish);
  task.group.run([&task, own = std::move(work)] {
    try {
      own();
    } catch (...) {
      task.error = std::current_exception();
    }
  });
  while (tasks_.size() > most_waiting_) finish_oldest();
}

void OrderedTasks::finish_all() {
  while (!tasks_.empty()) finish_oldest();
}

void OrderedTasks::finish_oldest() {
  const std::unique_ptr<Task> task = std::move(tasks_.front());
  tasks_.pop_front();
  task->group.wait();  // Meanwhile this thread works on the others.
  if (task->error) std::rethrow_exception(task->error);
  task->finish();
}

}  // namespace carom
