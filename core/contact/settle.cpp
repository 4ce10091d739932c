#include "core/contact/settle.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace carom {
namespace {

ArcKind arc_kind(Motion motion) {
  return motion == Motion::flying    ? ArcKind::fly
         : motion == Motion::sliding ? ArcKind::slide
                                     : ArcKind::rest;
}

/// Whether two lists of terms differ in trailing zeros at most.
bool same_terms(std::span<const Vec2> a, std::span<const Vec2> b) {
  if (a.size() > b.size()) std::swap(a, b);
  return std::ranges::equal(a, b.first(a.size())) &&
         std::ranges::all_of(b.subspan(a.size()), [](Vec2 term) { return term == Vec2{}; });
}

NextArc next_arc(const Bodies& bodies, Slot body, const Situation& situation) {
  if (bodies.has_mutual_gravity()) {  // The epoch's own terms hold.
    return {.velocity = situation.velocity, .terms = bodies.arcs().terms_at(body, bodies.now())};
  }
  const Forces& forces = situation.forces;
  if (forces.pull == Vec2{} && !forces.driven &&
      max_norm(situation.velocity) < forces.drag * bodies.slop(body, {}) / 16) {
    return {.support = {.motion = Motion::resting}};  // Drag lets it go less than a rounding more.
  }
  return choose_arc(situation);
}

}  // namespace

bool is_in_free_fall(const Bodies& bodies, Slot body) {
  return bodies.world().drag == 0 && bodies.support(body).is_free_flight() &&
         same_terms(std::array{bodies.pull(body) / 2}, bodies.arcs().terms(body));
}

Settlement settle(const Bodies& bodies, Slot body, const Situation& situation, double longest,
                  bool always) {
  const NextArc arc = next_arc(bodies, body, situation);
  Settlement result{.support = arc.support};
  const double duration = arc.support.is_still() ? kInfinity : std::min(arc.duration, longest);
  if (duration < situation.horizon) {
    const TimeGrid grid = bodies.frame().grid;
    result.support.arc_end =
        std::max(grid.round(bodies.now() + duration), bodies.now() + grid.tick());
  }
  const bool keeps_terms =
      bodies.has_mutual_gravity() || same_terms(arc.terms.view(), bodies.arcs().terms(body));
  if (always || arc.velocity != situation.velocity || !keeps_terms) {
    result.change = new_arc(body, arc_kind(arc.support.motion), arc.velocity, arc.terms);
  }
  return result;
}

}  // namespace carom
