#include "core/audit/series_audit.hpp"

#include <algorithm>
#include <cmath>

#include "core/history/wording.hpp"

namespace carom {
namespace {

/// A sample costs about as much as the other audits spend on one arc of every body. So one arc is
/// taken from this many of each body, unless `kFreePairs` pairs in all would cover more.
constexpr double kArcsPerSample = 6;
constexpr double kFreePairs = 2e5;

/// An arc may err a velocity by this many times the tolerance, as a share of the body's speed. The
/// simulator aims at 4, from estimates of the terms that it leaves out.
constexpr double kSpeedErrors = 16;

/// The error of a series lies in the terms that it leaves out, so at its end it is many times its
/// mean. If two other bodies pass closely meanwhile, those terms hardly fall off, and add up to
/// hundreds of times the last that it has.
constexpr double kEndToMean = 256 * (kMaxTerms + 1);

/// Of the sum of the pulls' sizes.
constexpr double kRoundings = 64 * kEpsilon;

}  // namespace

SeriesAudit::SeriesAudit(const Scene& scene, const Progress& all, const SteppingTracker& tracker,
                         Findings& findings)
    : scene_(scene), tracker_(tracker), findings_(findings), sum_(scene) {
  const auto count = static_cast<double>(scene.bodies.size());
  const double arcs = count * static_cast<double>(all.epochs) + static_cast<double>(all.events);
  spacing_ = count * std::min(kArcsPerSample, arcs / kFreePairs);
}

void SeriesAudit::on_epoch(const Epoch& epoch, const Arcs& arcs) {
  epoch_start_ = epoch.start;
  placed_at_ = -1;
  disturbed_at_ = -kInfinity;
  is_recast_ = false;
  starts_.clear();
  if (tracker_.stepping() != Stepping::series) return;
  for (BodyId body = 0; body < arcs.size(); ++body) {
    begin_arc(body, 0, arcs);
  }
}

void SeriesAudit::on_event(const ReplayedEvent& replayed, const Arcs& arcs) {
  const Event& event = replayed.event;
  if (adds_or_removes(event.kind())) {  // The arcs are those of other forces, and end here.
    starts_.clear();
    is_recast_ = true;
  }
  if (event.kind() != EventKind::renew) {
    disturbed_at_ = event.offset;
    const bool has_new_terms = event.as<NewArc>() != nullptr && !tracker_.promise().has_hops();
    if (!has_new_terms && tracker_.is_free(event.first)) return;
  }
  starts_.erase(event.first);
  if (event.kind() == EventKind::renew || tracker_.stepping() == Stepping::series) {
    begin_arc(event.first, event.offset, arcs);
  }
}

void SeriesAudit::on_arc_end(BodyId body, double offset, const Arcs& arcs) {
  if (starts_.empty() || tracker_.stepping() == Stepping::none) return;
  const auto sampled = starts_.find(body);
  // Just after a collision, the terms of drag are those of the velocity before it.
  if (sampled == starts_.end() || offset == arcs.line(body).since) return;
  const Reading& start = sampled->second;
  const Reading end = read(body, offset, arcs);

  // A slow body is measured against the speed that its forces give it over a typical length.
  const double length = tracker_.promise().length();
  const double stirred =
      std::sqrt((start.expected.gradient * length + max_norm(scene_.world.gravity)) * length);
  const double speed = std::max({start.speed, end.speed, tracker_.typical_speed(), stirred});
  const double duration = offset - start.offset;
  const double speed_error = kSpeedErrors * tracker_.promise().speed_error(speed, duration);
  // A series knows nothing of later collisions, and the error from one grows evenly.
  const double disturbance =
      disturbed_at_ >= start.offset ? 2 * speed_error / (offset - disturbed_at_) : 0;
  if (!holds(body, start, speed_error / duration) ||
      !holds(body, end, kEndToMean * speed_error / duration + disturbance)) {
    starts_.erase(sampled);
  }
}

void SeriesAudit::begin_arc(BodyId body, double offset, const Arcs& arcs) {
  if (arcs.mass(body) == kInfinity || !tracker_.is_free(body) || is_recast_ || --until_ > 0) return;
  // At uneven intervals, which cannot fall in step with the order of the bodies.
  until_ = random_.uniform(0, 2 * spacing_);
  ++samples_;
  starts_[body] = read(body, offset, arcs);
}

SeriesAudit::Reading SeriesAudit::read(BodyId body, double offset, const Arcs& arcs) {
  if (offset != placed_at_) sum_.place(arcs, placed_at_ = offset);
  return {.offset = offset,
          .speed = max_norm(arcs.state_at(body, offset).velocity),
          .found = implied_attraction(scene_, arcs, body, offset),
          .expected = sum_.on(body)};
}

bool SeriesAudit::holds(BodyId body, const Reading& reading, double allowed) {
  const auto& [offset, speed, found, expected] = reading;
  allowed += kRoundings * (found.magnitudes + expected.magnitudes);
  const double error = max_norm(found.acceleration - expected.acceleration);
  if (error <= allowed) return true;
  findings_.add(time_at(epoch_start_, offset),
                party_text(body) + ": its arc has a mutual gravity of " +
                    vector_text(found.acceleration) + " m/s^2, expected " +
                    vector_text(expected.acceleration) + " to within " + rough_text(allowed));
  return false;
}

}  // namespace carom
