#include "viewer/state/playback.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/state/scales.hpp"

namespace carom {

void Playback::set_span(Timespan span) {
  span_ = {.end = std::max(span.end, 0.0), .growing = span.growing};
  if (!span_.growing) time_ = time();
}

void Playback::advance(double seconds) {
  if (!playing_ || time_ > span_.end) return;
  const double last = reverse_ ? 0 : span_.end;
  const bool waits = span_.growing && !reverse_;
  if (time_ == last && loop_ && !waits) {
    time_ = span_.end - last;
    return;
  }
  time_ = std::clamp(time_ + stride(seconds), 0.0, span_.end);
  if (time_ == last && !loop_ && !waits) playing_ = false;
}

double Playback::goal(double seconds) const {
  return playing_ && time_ <= span_.end ? time_ + stride(seconds) : time_;
}

double Playback::stride(double seconds) const {
  return (reverse_ ? -speed_ : speed_) * std::clamp(seconds, 0.0, kLongestFrame);
}

void Playback::seek(double time) {
  if (!std::isfinite(time)) return;
  time_ = std::max(span_.growing ? time : std::min(time, span_.end), 0.0);
}

void Playback::step(int frames) {
  playing_ = false;
  double target = time() + frames * speed_ * kFrame;
  // Late in a run, a slow frame is less than one rounding of the time.
  if (target == time()) target = std::nextafter(target, target + frames * (1 + target));
  seek(target);
}

void Playback::play(bool reverse) {
  playing_ = true;
  reverse_ = reverse;
  if (reverse) {
    time_ = time_ == 0 ? span_.end : time();
  } else if (time_ == span_.end && !span_.growing) {
    time_ = 0;
  }
}

void Playback::set_speed(double speed) {
  if (!std::isnan(speed)) speed_ = std::clamp(speed, kSlowest, kFastest);
}

void Playback::shift_speed(int direction) {
  // Neighbours in the series differ by a factor of 2 or 2.5.
  const double below = round_number_below(speed_);
  if (direction > 0) {
    set_speed(round_number_below(below * 2.6));
  } else {
    set_speed(below < speed_ ? below : round_number_below(below * 0.9));
  }
}

}  // namespace carom
