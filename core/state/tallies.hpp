#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/scene/scene.hpp"
#include "core/state/archive.hpp"

namespace carom {

/// What the events so far have added up to: which bodies are inside which sensors, how many `hits`
/// each has left, and which are to vanish as this instant ends.
class Tallies {
 public:
  /// Takes in the bodies of `roster` that it does not know yet.
  void grow(std::span<const Body> roster);

  [[nodiscard]] bool is_inside(BodyId body, BodyId sensor) const {
    return inside_.contains({body, sensor});
  }
  void set_inside(BodyId body, BodyId sensor, bool is_inside);

  [[nodiscard]] bool counts_hits() const { return !hits_left_.empty(); }
  void count_hit(BodyId body) {
    if (hits_left_.empty() || hits_left_[body] == 0) return;
    --hits_left_[body];
    if (hits_left_[body] == 0) spend(body);
  }

  void spend(BodyId body) { spent_.insert(body); }
  [[nodiscard]] const std::set<BodyId>& spent() const { return spent_; }

  /// For a body that has left the world.
  void forget(BodyId body);

  /// Between two epochs, when none is spent.
  void transfer(Archive& archive);

 private:
  std::uint32_t known_ = 0;
  std::set<std::pair<BodyId, BodyId>> inside_;  ///< Each pair in both orders.
  std::vector<std::uint32_t> hits_left_;        ///< Empty until some body has `hits`.
  std::set<BodyId> spent_;
};

}  // namespace carom
