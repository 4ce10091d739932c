#include "core/measure/simulated_run.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace carom {
namespace {

constexpr std::size_t kMostWaiting = 4;
constexpr std::chrono::milliseconds kPatience{50};

}  // namespace

SimulatedRun::SimulatedRun(std::shared_ptr<const Scene> scene, double until, MaxWork max_work)
    : scene_(std::move(scene)),
      until_(until),
      simulator_(&SimulatedRun::simulate, this, max_work) {}

SimulatedRun::~SimulatedRun() {
  {
    const std::scoped_lock lock(mutex_);
    is_abandoned_ = true;
  }
  changed_.notify_all();
  simulator_.join();
}

void SimulatedRun::simulate(MaxWork max_work) {
  std::exception_ptr error;
  try {
    const Goal goal{.until = until_};
    Simulator simulator(scene_, this);
    WorkLimit limit(*scene_, goal, max_work);
    while (limit.advance(simulator, goal) == Stop::work) {
      const std::scoped_lock lock(mutex_);
      if (is_abandoned_) return;
      simulated_ = std::max(simulator.time(), 0.0);
    }
    simulator.finish();
  } catch (...) {
    error = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  error_ = error;
  has_ended_ = true;
  changed_.notify_all();
}

void SimulatedRun::write(Stretch stretch) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return waiting_.size() < kMostWaiting || is_abandoned_; });
  waiting_.push_back(std::move(stretch));
  changed_.notify_all();
}

std::shared_ptr<const Stretch> SimulatedRun::next_stretch(
    const std::function<void(double)>& on_wait) {
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, kPatience, [this] { return !waiting_.empty() || has_ended_; })) {
    const double simulated = simulated_;
    lock.unlock();
    on_wait(simulated);
    lock.lock();
  }
  if (error_) std::rethrow_exception(error_);
  if (waiting_.empty()) return nullptr;
  auto stretch = std::make_shared<const Stretch>(std::move(waiting_.front()));
  waiting_.pop_front();
  changed_.notify_all();
  return stretch;
}

}  // namespace carom
