#include "core/contact/arc_choice.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace carom {
namespace {

/// Surfaces that meet at less than this angle are one.
constexpr double kLeastAngle = 1e-6;

class Chooser {
 public:
  Chooser(const Situation& situation, Vec2 velocity)
      : situation_(situation), velocity_(velocity), pull_(situation.forces.pull) {}

  [[nodiscard]] NextArc choose() {
    std::vector<Vec2> directions;
    if (length(velocity_) > situation_.landing_speed)
      directions.push_back(velocity_ / length(velocity_));
    for (const Surface& surface : surfaces_ahead(situation_.contacts, {})) {
      if (!bears(surface)) continue;
      const Vec2 along = perpendicular(surface.separation.normal);
      const double speed = dot(velocity_, along);
      const bool stopped = std::abs(speed) <= stopped_speed(surface);
      if (stopped && holds(surface, std::abs(dot(pull_, along)))) {
        gripped_ = surface.contact->material.friction > 0;
        return rest();
      }
      directions.push_back((stopped ? dot(pull_, along) : speed) > 0 ? along : -along);
    }
    for (const Vec2 direction : directions) {
      const std::vector<Surface> surfaces = surfaces_ahead(situation_.contacts, direction);
      for (const Surface& surface : surfaces) {
        if (!bears(surface)) continue;
        if (std::optional<NextArc> arc = try_sliding(surface, direction, surfaces)) return *arc;
      }
    }
    if (wedged_) return rest();
    return hindered_ ? *hindered_ : flight(velocity_, situation_.forces);
  }

  /// Whether `choose` found the body held in place, and not just idle on a level.
  [[nodiscard]] bool is_held() const { return wedged_ || gripped_; }

 private:
  [[nodiscard]] static NextArc rest() { return {.support = {.motion = Motion::resting}}; }

  /// A speed that the rounding of a stopping time can leave over.
  [[nodiscard]] double stopped_speed(const Surface& surface) const {
    return 4 * length(pull_) * (1 + surface.contact->material.friction) * situation_.tick +
           situation_.forces.drag * surface.contact->slop;
  }

  /// The acceleration with which the surface must push for the body to stay on it.
  [[nodiscard]] double bearing(const Surface& surface) const {
    const Vec2 normal = surface.separation.normal;
    const double along = cross(normal, velocity_);
    const double swing =
        surface.separation.round ? along * along / surface.contact->obstacle.radius() : 0;
    return -dot(pull_, normal) - swing;
  }

  /// Whether the body neither hits the surface nor leaves it, and is pressed onto it.
  [[nodiscard]] bool bears(const Surface& surface) const {
    const double radius = surface.contact->obstacle.radius();
    const double angle_noise =
        8 * kEpsilon + (radius > 0 ? 16 * surface.contact->slop / radius : 0);
    const double rate = dot(velocity_, surface.separation.normal);
    return rate >= -length(velocity_) * angle_noise && rate <= situation_.landing_speed &&
           bearing(surface) > kLeastBearing * length(pull_);
  }

  /// Whether friction withstands a `push` along the surface.
  [[nodiscard]] bool holds(const Surface& surface, double push) const {
    const double weight = -dot(pull_, surface.separation.normal);
    return push <= surface.contact->material.friction * weight + 8 * kEpsilon * length(pull_);
  }

  /// The slide along `surface`, unless another of `surfaces` is in the way.
  std::optional<NextArc> try_sliding(const Surface& surface, Vec2 direction,
                                     std::span<const Surface> surfaces) {
    const Vec2 normal = surface.separation.normal;
    const double sense = cross(normal, direction) > 0 ? 1 : -1;
    const Vec2 ahead = perpendicular(normal) * sense;
    double speed = dot(velocity_, ahead);
    if (speed < -stopped_speed(surface)) return std::nullopt;
    if (speed <= stopped_speed(surface)) speed = 0;
    if (speed == 0 && holds(surface, dot(pull_, ahead))) {
      wedged_ = true;
      return std::nullopt;
    }

    bool hindered = false;
    for (const Surface& other : surfaces) {
      const Vec2 against = other.separation.normal;
      if (dot(ahead, against) > -kLeastAngle) continue;
      if (std::abs(dot(velocity_, against)) > situation_.landing_speed) continue;  // A collision.
      const Vec2 deflected = perpendicular(against) * sense;
      if (speed <= situation_.landing_speed &&
          (dot(normal, against) <= kLeastAngle || holds(other, dot(pull_, deflected)))) {
        wedged_ = true;
        return std::nullopt;
      }
      hindered = true;
    }
    const NextArc arc = slide_on(surface, sense, speed, surfaces);
    if (!hindered) return arc;
    if (!hindered_) hindered_ = arc;
    return std::nullopt;
  }

  [[nodiscard]] NextArc slide_on(const Surface& surface, double sense, double speed,
                                 std::span<const Surface> surfaces) const {
    const auto slide = [&](const Surface& on) {
      return Slide{&on.contact->obstacle,        on.separation, on.contact->point, sense, speed,
                   on.contact->material.friction};
    };
    Forces forces = situation_.forces;
    forces.driven &= speed > 0 && surface.separation.normal.y >= kGroundNormal;
    NextArc arc = slide_along(slide(surface), forces, situation_.horizon);
    Support& support = arc.support;
    support.surfaces[support.surface_count++] = surface.contact->other;
    if (!surface.separation.round) return arc;

    // Segments that share an end share its corner.
    const auto centre = [](const Surface& on) {
      return on.contact->point - on.contact->obstacle.corner(on.separation.feature);
    };
    for (const Surface& other : surfaces) {
      if (&other == &surface || !other.separation.round) continue;
      if (max_norm(centre(other) - centre(surface)) > 2 * other.contact->slop) continue;
      if (support.surface_count == support.surfaces.size()) break;
      support.surfaces[support.surface_count++] = other.contact->other;
      arc.duration = time_on_corner(arc, slide(other));
    }
    return arc;
  }

  const Situation& situation_;
  Vec2 velocity_;
  Vec2 pull_;
  bool wedged_ = false;
  bool gripped_ = false;
  std::optional<NextArc> hindered_;  ///< A slide that will soon meet another surface.
};

}  // namespace

NextArc choose_arc(const Situation& situation) {
  if (situation.contacts.empty() || situation.forces.pull == Vec2{}) {
    return flight(situation.velocity, situation.forces);
  }
  // In a corner that would hold it, a body as slow as a hop has arrived. It would otherwise rattle
  // from one side to the other for ever.
  if (situation.contacts.size() > 1 && length(situation.velocity) <= situation.landing_speed) {
    Chooser stopped(situation, {});
    if (const NextArc arc = stopped.choose(); arc.support.is_still() && stopped.is_held())
      return arc;
  }
  return Chooser(situation, situation.velocity).choose();
}

}  // namespace carom
