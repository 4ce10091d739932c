#include "core/engine/pace.hpp"

#include <algorithm>
#include <string>

#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// A batch is this many events a body. An epoch ends soon after it, so that a keyframe can follow.
constexpr std::uint64_t kBatchPerBody = 16;
constexpr std::uint64_t kLeastBatch = 4096;

/// How soon, over the time that the batch took.
constexpr double kNotice = 0.25;

/// A batch has stalled if the clock has moved fewer ticks than this for each event.
constexpr double kStalledTicks = 64;

/// The run is wedged after so many stalled events. Lawful bursts are long: touching discs with a
/// mass ratio of 10^10 collide 314,159 times in one instant.
constexpr std::uint64_t kWedgedEvents = 1U << 21;
constexpr std::uint64_t kWedgedBatches = 16;

std::uint64_t batch_size_for(std::uint32_t bodies) {
  return std::max(kLeastBatch, kBatchPerBody * bodies);
}

}  // namespace

Pace::Pace(std::uint32_t bodies) : full_at_(batch_size_for(bodies)) {}

std::optional<double> Pace::close_batch(const Bodies& bodies, double offset, std::uint64_t events) {
  const std::uint64_t batch_size = batch_size_for(bodies.size());
  const EpochFrame& frame = bodies.frame();
  const DoubleDouble time = frame.start + offset;
  const double duration = (time - since_).high;
  const bool stalled =
      duration < kStalledTicks * static_cast<double>(batch_size) * frame.grid.tick();
  since_ = time;
  full_at_ = events + batch_size;
  stalled_events_ = stalled ? stalled_events_ + batch_size : 0;
  if (stalled) return std::nullopt;
  return frame.grid.round(offset + kNotice * duration);
}

void Pace::require_progress(const Bodies& bodies, const Prediction& latest) const {
  if (stalled_events_ <= kWedgedEvents + kWedgedBatches * batch_size_for(bodies.size())) return;

  const std::string other = latest.target.is_partner()
                                ? party_text(bodies.id_of(latest.target.partner()))
                                : "what it stands on";
  throw WedgedError("the clock cannot advance past t=" + number_text(round_up(since_)) + ": " +
                    party_text(bodies.id_of(latest.body)) + " is wedged against " + other +
                    ", with " + std::to_string(stalled_events_) +
                    " collisions in no time; leave it some room");
}

void Pace::transfer(Archive& archive) {
  constexpr std::uint64_t kMostEvents = std::uint64_t{1} << 53;
  archive.transfer(since_);
  archive.transfer(full_at_, 0, kMostEvents);
  archive.transfer(stalled_events_, 0, kMostEvents);
}

}  // namespace carom
