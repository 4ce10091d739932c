#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/ordered_tasks.hpp"
#include "core/history/replay.hpp"

namespace carom {

/// Prints the table of `carom events`. Other threads turn the events into text, a batch at a time.
class EventPrinter {
 public:
  /// Prints the heading. `scene` must outlive this.
  explicit EventPrinter(const Scene& scene);

  // These throw as `print` does.
  void add(const ReplayedEvent& event);
  void finish();

 private:
  struct Batch {
    std::vector<ReplayedEvent> events;
    std::string text;
  };

  void send_batch();

  const Scene& scene_;
  std::shared_ptr<Batch> batch_ = std::make_shared<Batch>();
  std::vector<std::shared_ptr<Batch>> spares_;  ///< They keep their memory.
  OrderedTasks tasks_;
};

}  // namespace carom
