#include "core/contact/next_arc.hpp"

#include <algorithm>

#include "core/geometry/curve.hpp"
#include "core/motion/flight.hpp"
#include "core/numbers/rough.hpp"

namespace carom {
namespace {

/// The degree of the series of a slide around a corner.
constexpr std::size_t kCornerDegree = 15;

using Series = std::array<double, kMaxTerms + 2>;

NextArc slide_along_face(const Slide& slide, const Forces& forces, double horizon) {
  const Vec2 normal = slide.separation.normal;
  const Vec2 ahead = perpendicular(normal) * slide.sense;
  const double push = dot(forces.pull, ahead) + slide.friction * dot(forces.pull, normal);
  NextArc arc{.support = {.motion = Motion::sliding}, .velocity = ahead * slide.speed};
  if (!forces.driven) arc.terms.count = forces.drag > 0 ? kDragTerms : push != 0 ? 1 : 0;

  Series distance{0, slide.speed};
  fill_flight_terms(std::span(distance).subspan(2, arc.terms.count), slide.speed, push,
                    forces.drag);
  const std::size_t size = arc.terms.count + 2;
  Series speed{};
  for (std::size_t k = 1; k < size; ++k) speed[k - 1] = static_cast<double>(k) * distance[k];
  for (std::size_t k = 2; k < size; ++k) arc.terms.values[k - 2] = ahead * distance[k];
  arc.duration = first_fall(std::span(speed).first(size - 1), horizon);

  if (!slide.obstacle->is_half_plane()) {
    const Vec2 end = slide.obstacle->corner(slide.separation.feature + (slide.sense > 0 ? 1 : 0));
    Series remaining{dot(ahead, end - slide.point)};
    for (std::size_t k = 1; k < size; ++k) remaining[k] = -distance[k];
    arc.duration = std::min(arc.duration, first_fall(std::span(remaining).first(size), horizon));
  }
  return arc;
}

// With e the unit vector from the corner and w its rate of turning, the surface bears
// N = -g.e - w^2 R, and e' = w perp(e), w' = (g.perp(e) - sense friction N) / R - drag w.
NextArc slide_around_corner(const Slide& slide, const Forces& forces, double horizon) {
  const Vec2 outward = slide.point - slide.obstacle->corner(slide.separation.feature);
  const double radius = length(outward);
  const double friction = forces.driven ? 0 : slide.sense * slide.friction;
  std::array<Vec2, kCornerDegree + 1> unit{outward / radius};
  Series turning{slide.sense * slide.speed / radius};
  Series bearing{};
  for (std::size_t k = 0; k < kCornerDegree; ++k) {
    Vec2 swept{};
    double turning_squared = 0;
    for (std::size_t j = 0; j <= k; ++j) {
      swept += unit[k - j] * turning[j];
      turning_squared += turning[k - j] * turning[j];
    }
    const auto order = static_cast<double>(k + 1);
    bearing[k] = -dot(forces.pull, unit[k]) - turning_squared * radius;
    unit[k + 1] = perpendicular(swept) / order;
    const double along = dot(forces.pull, perpendicular(unit[k])) - friction * bearing[k];
    turning[k + 1] = (along / radius - forces.drag * turning[k]) / order;
  }

  NextArc arc{.support = {.motion = Motion::sliding},
              .velocity = unit[1] * radius,
              .terms = {.count = kCornerDegree - 1}};
  for (std::size_t k = 2; k <= kCornerDegree; ++k) arc.terms.values[k - 2] = unit[k] * radius;
  double holds = horizon;
  for (const std::size_t k : {kCornerDegree - 1, kCornerDegree}) {
    holds = std::min(holds, rough_root(kEpsilon / max_norm(unit[k]), static_cast<int>(k)));
  }
  bearing[0] -= kLeastBearing / 2 * length(forces.pull);
  for (double& term : turning) term *= slide.sense;
  arc.duration = std::min({holds, first_fall(std::span(bearing).first(kCornerDegree), holds),
                           first_fall(std::span(turning).first(kCornerDegree + 1), holds)});
  arc.duration = time_on_corner(arc, slide);
  return arc;
}

}  // namespace

NextArc flight(Vec2 velocity, const Forces& forces) {
  NextArc arc{.velocity = velocity};
  arc.terms.count = forces.drag > 0 ? kDragTerms : forces.pull != Vec2{} ? 1 : 0;
  const std::span<Vec2> terms = arc.terms.view();
  fill_flight_terms(terms, velocity, forces.pull, forces.drag);
  if (forces.driven) {
    for (Vec2& term : terms) term.x = 0;
  }
  return arc;
}

NextArc slide_along(const Slide& slide, const Forces& forces, double horizon) {
  return slide.separation.round ? slide_around_corner(slide, forces, horizon)
                                : slide_along_face(slide, forces, horizon);
}

double time_on_corner(const NextArc& arc, const Slide& slide) {
  if (slide.obstacle->is_disc()) return arc.duration;
  const int corner = slide.separation.feature;
  const Vec2 outward = slide.point - slide.obstacle->corner(corner);
  const Vec2 next_face = slide.obstacle->normal(slide.sense > 0 ? corner : corner - 1);
  // No one series turns as far as this.
  if (dot(outward, next_face) < -length(outward) / 2) return arc.duration;
  const Vec2 short_of_face = perpendicular(next_face) * -slide.sense;
  Series remaining{dot(short_of_face, outward), dot(short_of_face, arc.velocity)};
  for (std::size_t k = 0; k < arc.terms.count; ++k) {
    remaining[k + 2] = dot(short_of_face, arc.terms.values[k]);
  }
  return std::min(arc.duration,
                  first_fall(std::span(remaining).first(arc.terms.count + 2), arc.duration));
}

}  // namespace carom
