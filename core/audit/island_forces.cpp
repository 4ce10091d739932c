#include "core/audit/island_forces.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history/wording.hpp"

namespace carom {
namespace {

/// A disc is stood for by the sum of this many segments, each turned by pi / 16 from the last.
constexpr int kSegments = 16;
constexpr Vec2 kSegmentTurn{0.9807852804032304, 0.19509032201612825};

/// Half the length of each for a disc of radius 1: tan(pi / 32).
constexpr double kHalfSegment = 0.09849140335716425;

}  // namespace

std::string IslandForces::Lack::text(const std::string& unit) const {
  std::string result = "(" + rough_text(force.x) + ", " + rough_text(force.y) + ") " + unit;
  if (torque != 0) result += " and a moment of " + rough_text(torque) + " " + unit + " m";
  return result;
}

IslandForces::IslandForces(const Scene& scene, std::vector<BodyId> members)
    : scene_(&scene),
      members_(std::move(members)),
      rows_each_(scene.world.rotation ? 3 : 2),
      balance_(rows_each_ * members_.size()) {}

std::optional<std::uint32_t> IslandForces::row_of(Partner body) const {
  if (body.is_wall()) return std::nullopt;
  const auto found = std::lower_bound(members_.begin(), members_.end(), body.body());
  if (found == members_.end() || *found != body.body()) return std::nullopt;
  return rows_each_ * static_cast<std::uint32_t>(found - members_.begin());
}

void IslandForces::require(BodyId body, Vec2 force, double torque) {
  const std::uint32_t row = *row_of(body);
  balance_.add_load(row, force.x);
  balance_.add_load(row + 1, force.y);
  const Body& member = scene_->bodies[body];
  if (turns(scene_->world, member)) balance_.add_load(row + 2, torque / member.radius);
}

void IslandForces::allow(BodyId body, Vec2 force, double most) {
  const std::uint32_t row = *row_of(body);
  ForceBalance::Force column{.most = most};
  column.add(row, force.x);
  column.add(row + 1, force.y);
  balance_.add_force(column);
}

void IslandForces::allow_any_direction(BodyId body, double most) {
  Vec2 half{kHalfSegment * most, 0};
  for (int k = 0; k < kSegments && most > 0; ++k) {
    allow(body, half, 1);
    allow(body, -half, 1);
    half = half * kSegmentTurn.x + perpendicular(half) * kSegmentTurn.y;
  }
}

void IslandForces::allow_motor(BodyId body) {
  allow(body, {1, 0}, kInfinity);
  allow(body, {-1, 0}, kInfinity);
}

// The lawful forces of a contact are the sums of those on the edges of its cone.
void IslandForces::allow_contact(const PushDirection& touch, const Pairing& pairing, int slip_sign,
                                 int spin_sign) {
  const std::array rows{row_of(touch.body), row_of(touch.other)};
  const auto is_edge = [](int edge, int sign, double bound) {
    return bound == 0 ? edge > 0 : edge != sign;
  };
  for (const int rub : {-1, 1}) {
    for (const int roll : {-1, 1}) {
      if (!is_edge(rub, slip_sign, pairing.friction) || !is_edge(roll, spin_sign, pairing.rolling))
        continue;
      const double friction = rub * pairing.friction;
      const Vec2 force = touch.normal + perpendicular(touch.normal) * friction;
      ForceBalance::Force column;
      for (const std::size_t k : {0U, 1U}) {
        if (!rows[k]) continue;
        const double side = k == 0 ? 1 : -1;
        column.add(*rows[k], side * force.x);
        column.add(*rows[k] + 1, side * force.y);
        const double lever = pairing.levers[k];
        if (lever > 0) column.add(*rows[k] + 2, side * roll * pairing.rolling / lever - friction);
      }
      balance_.add_force(column);
    }
  }
}

std::optional<IslandForces::Lack> IslandForces::solve(double& work) const {
  const ForceBalance::Verdict verdict = balance_.solve(std::sqrt(squared_error_));
  work += verdict.work;
  if (!verdict.fails) return std::nullopt;
  const std::vector<double>& residual = verdict.residual;
  const auto worst =
      std::ranges::max_element(residual, {}, [](double value) { return std::abs(value); });
  const std::size_t member = static_cast<std::size_t>(worst - residual.begin()) / rows_each_;
  const std::size_t row = member * rows_each_;
  const BodyId body = members_[member];
  return Lack{body,
              {residual[row], residual[row + 1]},
              rows_each_ > 2 ? residual[row + 2] * scene_->bodies[body].radius : 0};
}

}  // namespace carom
