#include "viewer/state/track.hpp"

#include <utility>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {

Track::Track(std::string name, std::unique_ptr<Feed> feed)
    : name_(std::move(name)), feed_(std::move(feed)), cursor_(*feed_) {}

void Track::show(double time) {
  if (replay_ == nullptr || replay_->time() != time) replay_to(time);
  if (replay_ != nullptr && trails_) trails_->update(time);
}

void Track::replay_to(double time) {
  replay_ = nullptr;
  gap_.clear();
  const double end = feed_->end_time();
  if (time <= end) {
    try {
      replay_ = &cursor_.seek(time);
    } catch (const IoError& error) {
      gap_ = error.what();
    }
  } else if (end >= 0) {
    gap_ = name_ + " ends at t = " + number_text(end);
  }
  states_.resize(replay_ != nullptr ? scene().bodies.size() : 0);
  for (BodyId body = 0; body < states_.size(); ++body) {
    states_[body] = replay_->is_present(body) ? replay_->state(body) : kAbsent;
  }
}

void Track::keep_trails(double duration, std::optional<BodyId> favourite) {
  if (duration == 0) {
    trails_.reset();
  } else if (!trails_ || trails_->duration() != duration || trails_->favourite() != favourite) {
    trails_.emplace(*feed_, duration, favourite);
  }
}

}  // namespace carom
