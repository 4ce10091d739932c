#include "core/contact/island_gravity.hpp"

#include <algorithm>
#include <cmath>

#include "core/numbers/rough.hpp"

namespace carom {
namespace {

double inverse_cube(double squared) { return squared > 0 ? 1 / (squared * std::sqrt(squared)) : 0; }

double strength_of(const Bodies& bodies, Slot body) {
  return bodies.is_present(body) ? bodies.world().gravity_constant * bodies.body(body).mass : 0;
}

}  // namespace

Vec2 attraction_now(const Bodies& bodies, Slot body) {
  const Vec2 position = bodies.state(body).position;
  const double softening = bodies.world().softening;
  Vec2 total{};
  for (BodyId id = 0; id < bodies.size(); ++id) {
    const Slot other = bodies.slot_of(id);
    const Vec2 apart = bodies.state(other).position - position;
    total += apart * (strength_of(bodies, other) *
                      inverse_cube(length_squared(apart) + softening * softening));
  }
  return total;
}

void IslandGravity::start(const Bodies& bodies, std::span<const Slot> members) {
  softening_squared_ = bodies.world().softening * bodies.world().softening;
  order_ = 0;
  members_ = members.size();
  outside_gradient_ = 0;
  strengths_.clear();
  outside_.clear();
  tails_ = {};
  std::vector<Vec2> positions;
  for (const Slot member : members) {
    strengths_.push_back(strength_of(bodies, member));
    positions.push_back(bodies.state(member).position);
  }
  std::vector<double> gradients(members_);
  for (BodyId id = 0; id < bodies.size(); ++id) {
    const Slot other = bodies.slot_of(id);
    if (!bodies.is_present(other) || std::ranges::find(members, other) != members.end()) continue;
    const BodyState state = bodies.state(other);
    const Terms terms = bodies.arcs().terms_at(other, bodies.now());
    Series<Vec2>& path = outside_.emplace_back(Series<Vec2>{state.position, state.velocity});
    std::copy_n(terms.values.begin(), std::min(terms.count, kMaxSourceTerms), &path[2]);
    strengths_.push_back(strength_of(bodies, other));
    if (bodies.is_fixed(other)) continue;
    std::size_t last = kIslandDegree;
    while (last > 2 && path[last] == Vec2{}) --last;
    for (std::size_t k = 0; k < members_; ++k) {
      const double cube =
          inverse_cube(length_squared(state.position - positions[k]) + softening_squared_);
      // An error goes there and back, so both masses count.
      gradients[k] += std::sqrt(std::abs(strengths_.back() * strengths_[k])) * cube;
      outside_gradient_ = std::max(outside_gradient_, gradients[k]);
      tails_[last] =
          std::max(tails_[last], std::abs(strengths_.back()) * cube * max_norm(path[last]));
    }
  }
  pairs_.resize(members_ * (members_ - 1) / 2 + members_ * outside_.size());
  auto pair = pairs_.begin();
  for (std::uint32_t member = 0; member < members_; ++member) {
    for (std::uint32_t source = member + 1; source < strengths_.size(); ++source, ++pair) {
      pair->member = member;
      pair->source = source;
    }
  }
}

double IslandGravity::reach(double error) const {
  double time = kInfinity;
  for (std::size_t power = 3; power < tails_.size(); ++power) {
    if (tails_[power] > 0)
      time = std::min(time, rough_root(error / tails_[power], static_cast<int>(power)));
  }
  return time;
}

void IslandGravity::next_terms(std::span<const Series<Vec2>> paths, std::span<Vec2> terms) {
  const std::size_t k = order_++;
  std::ranges::fill(terms, Vec2{});
  for (auto& [member, source, apart, squared, cube] : pairs_) {
    const bool is_member = source < members_;
    apart[k] = (is_member ? paths[source] : outside_[source - members_])[k] - paths[member][k];
    double total = k == 0 ? softening_squared_ : 0;
    for (std::size_t j = 0; j <= k; ++j) total += dot(apart[j], apart[k - j]);
    squared[k] = total;
    if (k == 0 || squared[0] == 0) {
      cube[k] = inverse_cube(squared[0]);
    } else {  // From squared * cube' = -3/2 * squared' * cube.
      total = 0;
      for (std::size_t j = 0; j < k; ++j) {
        total -=
            (1.5 * static_cast<double>(k - j) + static_cast<double>(j)) * squared[k - j] * cube[j];
      }
      cube[k] = total / (static_cast<double>(k) * squared[0]);
    }
    Vec2 pull{};
    for (std::size_t j = 0; j <= k; ++j) pull += apart[j] * cube[k - j];
    terms[member] += pull * strengths_[source];
    if (is_member) terms[source] -= pull * strengths_[member];
  }
}

}  // namespace carom
