#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/gravity/moving_sources.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// The highest power of time in the arc of a body in an island.
inline constexpr std::size_t kIslandDegree = kMaxSourceTerms + 1;

/// The coefficients of a power series in time.
template <class T>
using Series = std::array<T, kIslandDegree + 1>;

/// The acceleration that all other bodies give one, now.
[[nodiscard]] Vec2 attraction_now(const Bodies& bodies, Slot body);

/// The series of the mutual gravity on the members of an island, an order at a time: among
/// themselves from the paths that are being made, and from the arcs that all others are on.
class IslandGravity {
 public:
  void start(const Bodies& bodies, std::span<const Slot> members);

  /// Sets the next term of each member's acceleration, from order 0 up. `paths` are theirs, and
  /// hold as many orders.
  void next_terms(std::span<const Series<Vec2>> paths, std::span<Vec2> terms);

  /// How fast the pull between a member and the moving bodies outside changes with position.
  [[nodiscard]] double outside_gradient() const { return outside_gradient_; }

  [[nodiscard]] std::size_t pairs() const { return pairs_.size(); }

  /// The arcs outside are followed past their ends. This is how long it takes their last terms to
  /// change a member's acceleration by `error`.
  [[nodiscard]] double reach(double error) const;

 private:
  struct Pair {
    std::uint32_t member = 0;
    std::uint32_t source = 0;  ///< Another member, or from their count on one of `outside_`.
    Series<Vec2> apart;
    Series<double> squared;
    Series<double> inverse_cube;
  };

  double softening_squared_ = 0;
  std::size_t order_ = 0;
  std::size_t members_ = 0;
  double outside_gradient_ = 0;
  Series<double> tails_{};  ///< What those last terms add to an acceleration, by their powers.
  std::vector<double> strengths_;  ///< Of the members, then of the others.
  std::vector<Series<Vec2>> outside_;
  std::vector<Pair> pairs_;
};

}  // namespace carom
