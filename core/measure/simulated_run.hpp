#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "core/engine/work_limit.hpp"
#include "core/history/chunk.hpp"

namespace carom {

/// A run that is simulated a few stretches ahead of its reader, on a thread of its own.
class SimulatedRun final : private ChunkSink {
 public:
  SimulatedRun(std::shared_ptr<const Scene> scene, double until, MaxWork max_work);
  SimulatedRun(const SimulatedRun&) = delete;
  SimulatedRun& operator=(const SimulatedRun&) = delete;
  ~SimulatedRun() override;

  /// Null after the last. While it waits, it calls `on_wait` many times a
  /// second with the time that has been simulated. Throws what the simulator has thrown.
  [[nodiscard]] std::shared_ptr<const Stretch> next_stretch(
      const std::function<void(double)>& on_wait);

  [[nodiscard]] double until() const { return until_; }

  [[nodiscard]] const Scene& scene() const { return *scene_; }

 private:
  void simulate(MaxWork max_work);
  void write(Keyframe /*keyframe*/) override {}
  void write(Stretch stretch) override;

  std::shared_ptr<const Scene> scene_;
  double until_;

  std::mutex mutex_;  ///< Guards what follows.
  std::condition_variable changed_;
  std::deque<Stretch> waiting_;
  double simulated_ = 0;
  bool has_ended_ = false;
  bool is_abandoned_ = false;
  std::exception_ptr error_;

  std::thread simulator_;
};

}  // namespace carom
