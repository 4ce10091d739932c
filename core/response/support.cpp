#include "core/response/support.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace carom {
namespace {

/// At the joint of two surfaces, rounding decides which of them a body is on. So surfaces are
/// judged from this many slops further along the way.
constexpr double kLeadSlops = 8;

/// Surfaces that meet at less than this angle are one.
constexpr double kLeastAngle = 1e-6;

/// A `Touch`, seen from a little further on.
struct Surface {
  const Touch* touch = nullptr;
  Separation separation{};
};

std::vector<Surface> surfaces_ahead(std::span<const Touch> touches, Vec2 direction) {
  std::vector<Surface> surfaces;
  for (const Touch& touch : touches) {
    Separation separation =
        touch.obstacle.separation(touch.point + direction * (kLeadSlops * touch.slop));
    if (separation.gap > 2 * touch.slop || separation.to_edge <= 2 * touch.slop) continue;
    if (separation.round) {
      const Vec2 outward = touch.point - touch.obstacle.corner(separation.feature);
      if (outward == Vec2{}) continue;
      separation.normal = outward / length(outward);
    }
    surfaces.push_back({&touch, separation});
  }
  // Where a face leaves a corner, the face is the one that holds.
  std::ranges::stable_partition(surfaces, [](const Surface& s) { return !s.separation.round; });
  return surfaces;
}

class Chooser {
 public:
  Chooser(const Situation& situation, Vec2 velocity)
      : situation_(situation), velocity_(velocity), pull_(situation.forces.pull) {}

  [[nodiscard]] Course choose() {
    std::vector<Vec2> directions;
    if (length(velocity_) > situation_.landing_speed)
      directions.push_back(velocity_ / length(velocity_));
    for (const Surface& surface : surfaces_ahead(situation_.touches, {})) {
      if (!bears(surface)) continue;
      const Vec2 along = perpendicular(surface.separation.normal);
      const double speed = dot(velocity_, along);
      const bool stopped = std::abs(speed) <= stopped_speed(surface);
      if (stopped && holds(surface, std::abs(dot(pull_, along)))) {
        gripped_ = surface.touch->friction > 0;
        return rest();
      }
      directions.push_back((stopped ? dot(pull_, along) : speed) > 0 ? along : -along);
    }
    for (const Vec2 direction : directions) {
      const std::vector<Surface> surfaces = surfaces_ahead(situation_.touches, direction);
      for (const Surface& surface : surfaces) {
        if (!bears(surface)) continue;
        if (std::optional<Course> course = try_sliding(surface, direction, surfaces))
          return *course;
      }
    }
    if (wedged_) return rest();
    return hindered_ ? *hindered_ : flight(velocity_, situation_.forces);
  }

  /// Whether `choose` found the body held in place, and not just idle on a level.
  [[nodiscard]] bool is_held() const { return wedged_ || gripped_; }

 private:
  [[nodiscard]] static Course rest() { return {.footing = {.motion = Motion::resting}}; }

  /// A speed that the rounding of a stopping time can leave over.
  [[nodiscard]] double stopped_speed(const Surface& surface) const {
    return 4 * length(pull_) * (1 + surface.touch->friction) * situation_.tick +
           situation_.forces.drag * surface.touch->slop;
  }

  /// The acceleration with which the surface must push for the body to stay on it.
  [[nodiscard]] double bearing(const Surface& surface) const {
    const Vec2 normal = surface.separation.normal;
    const double along = cross(normal, velocity_);
    const double swing =
        surface.separation.round ? along * along / surface.touch->obstacle.radius() : 0;
    return -dot(pull_, normal) - swing;
  }

  /// Whether the body neither hits the surface nor leaves it, and is pressed onto it.
  [[nodiscard]] bool bears(const Surface& surface) const {
    const double radius = surface.touch->obstacle.radius();
    const double angle_noise = 8 * kEpsilon + (radius > 0 ? 16 * surface.touch->slop / radius : 0);
    const double rate = dot(velocity_, surface.separation.normal);
    return rate >= -length(velocity_) * angle_noise && rate <= situation_.landing_speed &&
           bearing(surface) > kLeastBearing * length(pull_);
  }

  /// Whether friction withstands a `push` along the surface.
  [[nodiscard]] bool holds(const Surface& surface, double push) const {
    const double weight = -dot(pull_, surface.separation.normal);
    return push <= surface.touch->friction * weight + 8 * kEpsilon * length(pull_);
  }

  /// The slide along `surface`, unless another of `surfaces` is in the way.
  std::optional<Course> try_sliding(const Surface& surface, Vec2 direction,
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
    const Course course = slide_on(surface, sense, speed, surfaces);
    if (!hindered) return course;
    if (!hindered_) hindered_ = course;
    return std::nullopt;
  }

  [[nodiscard]] Course slide_on(const Surface& surface, double sense, double speed,
                                std::span<const Surface> surfaces) const {
    const auto slide = [&](const Surface& on) {
      return Slide{&on.touch->obstacle, on.separation, on.touch->point, sense, speed,
                   on.touch->friction};
    };
    Forces forces = situation_.forces;
    forces.driven &= speed > 0 && surface.separation.normal.y >= kGroundNormal;
    Course course = slide_along(slide(surface), forces, situation_.horizon);
    Footing& footing = course.footing;
    footing.supports[footing.support_count++] = surface.touch->other;
    if (!surface.separation.round) return course;

    // Segments that share an end share its corner.
    const auto centre = [](const Surface& on) {
      return on.touch->point - on.touch->obstacle.corner(on.separation.feature);
    };
    for (const Surface& other : surfaces) {
      if (&other == &surface || !other.separation.round) continue;
      if (max_norm(centre(other) - centre(surface)) > 2 * other.touch->slop) continue;
      if (footing.support_count == footing.supports.size()) break;
      footing.supports[footing.support_count++] = other.touch->other;
      course.duration = time_on_corner(course, slide(other));
    }
    return course;
  }

  const Situation& situation_;
  Vec2 velocity_;
  Vec2 pull_;
  bool wedged_ = false;
  bool gripped_ = false;
  std::optional<Course> hindered_;  ///< A slide that will soon meet another surface.
};

}  // namespace

Course choose_course(const Situation& situation) {
  if (situation.touches.empty() || situation.forces.pull == Vec2{}) {
    return flight(situation.velocity, situation.forces);
  }
  // In a corner that would hold it, a body as slow as a hop has arrived. It would otherwise rattle
  // from one side to the other for ever.
  if (situation.touches.size() > 1 && length(situation.velocity) <= situation.landing_speed) {
    Chooser stopped(situation, {});
    if (const Course course = stopped.choose(); course.footing.is_still() && stopped.is_held())
      return course;
  }
  return Chooser(situation, situation.velocity).choose();
}

Vec2 running_velocity(const Situation& situation, double target, bool& blocked) {
  const Vec2 level{target, situation.velocity.y};
  const Vec2 heading{target > 0 ? 1.0 : target < 0 ? -1.0 : 0.0, 0};
  const auto along = [target](Vec2 normal) { return Vec2{target, -target * normal.x / normal.y}; };
  const bool falls = situation.forces.pull != Vec2{};
  std::optional<Vec2> on_ground;
  blocked = false;
  for (const Touch& touch : situation.touches) {
    const Vec2 normal = touch.separation.normal;
    const Vec2 ahead = touch.point + heading * (kLeadSlops * touch.slop);
    if (touch.obstacle.separation(ahead).to_edge <= 2 * touch.slop) continue;
    if (normal.y < kGroundNormal) continue;
    const bool stays =
        falls && std::abs(dot(situation.velocity, normal)) <= situation.landing_speed;
    const bool runs_into = dot(situation.velocity, normal) >= 0 && dot(level, normal) < 0;
    if ((stays || runs_into) && (!on_ground || along(normal).y > on_ground->y))
      on_ground = along(normal);
  }
  const Vec2 velocity = on_ground.value_or(level);
  for (const Surface& surface : surfaces_ahead(situation.touches, heading)) {
    const Vec2 normal = surface.separation.normal;
    if (normal.y >= kGroundNormal || normal.x * target >= 0 || dot(velocity, normal) >= 0) continue;
    blocked = true;
    // It keeps against the wall, unless it is still to hit it.
    const double rate = dot(situation.velocity, normal);
    return rate > 0 ? (on_ground ? Vec2{} : situation.velocity - normal * rate)
                    : situation.velocity;
  }
  return velocity;
}

}  // namespace carom
