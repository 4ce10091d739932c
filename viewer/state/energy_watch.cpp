#include "viewer/state/energy_watch.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <utility>

namespace carom {
namespace {

using namespace std::chrono_literals;

/// The thread rests this many times as long as it has worked.
constexpr int kRestFactor = 12;
constexpr auto kIdleRest = 50ms;

/// What this thread has used. Time spent waiting for a busy machine earns no rest.
std::chrono::nanoseconds processor_time() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

bool is_cheap(const Scene& scene) {
  return scene.bodies.size() <= (scene.world.gravity_constant > 0 ? 300 : 20'000);
}

}  // namespace

double energy_change(const Totals& start, const Totals& now) {
  const double scale = std::max(start.scale, now.scale);
  return scale > 0 ? (now.energy - start.energy) / scale : 0;
}

EnergyWatch::EnergyWatch(std::unique_ptr<Feed> feed)
    : feed_(std::move(feed)),
      cheap_(is_cheap(feed_->scene())),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

std::optional<EnergySample> EnergyWatch::now(const Track& track, double time) {
  if (track.replay() == nullptr) return std::nullopt;
  if (cheap_)
    return EnergySample{time, totals_of(track.scene(), track.states(), spins_of(*track.replay()))};
  const std::scoped_lock lock(mutex_);
  ordered_ = time;
  return latest_;
}

std::vector<EnergySample> EnergyWatch::history() const {
  const std::scoped_lock lock(mutex_);
  std::vector<EnergySample> samples;
  for (const auto& [time, sample] : grid_) {
    if (sample) samples.push_back(*sample);
  }
  return samples;
}

void EnergyWatch::work(const std::stop_token& stop) {
  Replay replay(*feed_);
  std::optional<double> served;
  while (!stop.stop_requested()) {
    const auto began = processor_time();
    feed_->refresh();
    std::unique_lock lock(mutex_);
    const bool is_new = ordered_ != served && *ordered_ <= feed_->end_time();
    if (is_new) served = ordered_;
    const std::optional<double> grid_time = next_grid_time();
    lock.unlock();

    const auto asked = is_new ? measure(replay, *served) : std::nullopt;
    const auto sample = grid_time ? measure(replay, *grid_time) : std::nullopt;

    lock.lock();
    if (asked) latest_ = asked;
    if (grid_time) grid_[*grid_time] = sample;
    const auto worked = processor_time() - began;
    sleep_.wait_for(lock, stop, is_new || grid_time ? worked * kRestFactor : kIdleRest,
                    [] { return false; });
  }
}

/// The grid's step is a power of two, so that half of the samples stay good as the run doubles.
std::optional<double> EnergyWatch::next_grid_time() {
  const double end = feed_->end_time();
  if (end < 0) return std::nullopt;
  if (!grid_.contains(0)) return 0;
  int exponent = 0;
  std::frexp(end, &exponent);
  const double step = std::ldexp(1.0 / kSamples, exponent);
  std::erase_if(grid_, [step](const auto& entry) { return std::fmod(entry.first, step) != 0; });
  const int finest = cheap_ ? 1 : 4;
  for (int stride = kSamples / 2; stride >= finest; stride /= 2) {
    for (int index = stride; index < kSamples && index * step <= end; index += 2 * stride) {
      if (!grid_.contains(index * step)) return index * step;
    }
  }
  return std::nullopt;
}

std::optional<EnergySample> EnergyWatch::measure(Replay& replay, double time) const {
  try {
    replay.seek(time);
    return EnergySample{time, totals_of(feed_->scene(), states_of(replay), spins_of(replay))};
  } catch (const std::runtime_error&) {  // The window tells of damage when it gets there.
    return std::nullopt;
  }
}

}  // namespace carom
