#include "core/audit/stepping.hpp"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

bool is_zero(Vec2 vector) { return vector == Vec2{}; }

/// Whether every arc is the series of a constant force against drag, which is what drag makes of a
/// parabola. Each term then follows from the one before.
bool are_dragged_parabolas(const Arcs& arcs, double drag) {
  bool is_dragged = false;
  for (BodyId body = 0; body < arcs.size(); ++body) {
    const std::span<const Vec2> terms = arcs.terms(body);
    for (std::size_t k = 1; k < terms.size(); ++k) {
      const Vec2 expected = terms[k - 1] * (-drag / static_cast<double>(k + 2));
      if (max_norm(terms[k] - expected) > 4 * kEpsilon * max_norm(expected)) return false;
      is_dragged |= !is_zero(terms[k]);
    }
  }
  return is_dragged;
}

}  // namespace

void SteppingTracker::on_epoch(const Epoch& epoch, const Arcs& arcs) {
  double squares = 0;
  for (const Line& line : arcs.lines()) squares += length_squared(line.velocity);
  typical_speed_ = std::sqrt(squares / arcs.size());

  asleep_ = asleep_ && squares == 0 && std::ranges::all_of(epoch.terms, is_zero);
  if (asleep_) {
    stepping_ = Stepping::none;
  } else if (epoch.terms.empty()) {
    stepping_ = Stepping::lines;
  } else if (epoch.terms_each == 1 || are_dragged_parabolas(arcs, scene_.world.drag)) {
    stepping_ = Stepping::parabolas;
  } else {
    stepping_ = Stepping::series;
  }
}

void SteppingTracker::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  if (adds_or_removes(replayed.event.kind())) asleep_ = false;
  const auto* arc = replayed.event.as<NewArc>();
  if (arc == nullptr) return;
  if (arc->kind != ArcKind::fly || holds_.runners() > 0) promise_ = promise_.after_contact();
  const auto moving =
      holds_.count(ArcKind::fly) + holds_.count(ArcKind::slide) + holds_.count(ArcKind::step);
  if (promise_.has_hops() ? arc->kind != ArcKind::sleep : moving > 0) return;
  asleep_ = true;
  stepping_ = Stepping::none;
}

}  // namespace carom
