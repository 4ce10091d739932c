#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/gravity/far_field.hpp"
#include "core/gravity/moving_sources.hpp"

namespace carom {

/// The pulls that are about to be asked for at one instant.
struct SplitRequest {
  std::size_t targets = 0;
  double step = 0;        ///< A typical one.
  double negligible = 0;  ///< A typical error of velocity that a pull may have.
  /// The series will only serve to make better ones, so their errors need not be negligible.
  bool is_tentative = false;
};

/// `MovingSources` at one instant, split for each target into near ones, whose series are summed
/// pair by pair, and far ones. The pull of those is a polynomial in time through a few evaluations
/// of the multipole method. A source too heavy or too sharply turning for that is near to all.
class SplitSources {
 public:
  /// Nothing where summing all pairs would be quicker.
  [[nodiscard]] static std::optional<SplitSources> of(const MovingSources& sources,
                                                      const SplitRequest& request);

  /// Whether so many targets might make it worth the while to call `of`.
  [[nodiscard]] static bool may_pay(std::size_t sources, std::size_t targets);

  /// About how many pairs would cost as much as one pull, if most sources are targets.
  [[nodiscard]] static double typical_pairs(double sources, double relative_error);

  /// About how long a span a source allows, if it has `kTypicalLeaf` others within `radius`
  /// and moves so against their mean.
  [[nodiscard]] static double typical_span(double radius, double speed, double acceleration);
  static constexpr std::size_t kTypicalLeaf = 32;

  /// No step may be longer.
  [[nodiscard]] double span() const { return span_; }

  /// About how many pairs would cost as much as one pull.
  [[nodiscard]] std::size_t pairs() const { return pairs_; }

  /// Pulls are quickest in this order of their targets.
  [[nodiscard]] std::uint32_t rank(std::uint32_t target) const { return members_[target].place; }

  /// As `MovingSources::pull`, or nothing if the error of the far field would not be negligible.
  [[nodiscard]] std::optional<Pull> pull(PullRequest request) const;

 private:
  /// The times of the evaluations, as shares of the span: nearly Chebyshev's.
  static constexpr std::array kNodes{0.0, 0.1, 0.35, 0.65, 0.9, 1.0};

  struct Member {
    std::uint32_t place = 0;  ///< In `arranged_`.
    std::uint32_t leaf = 0;
    bool is_rough = false;                  ///< It is near to all, and all are near to it.
    double gradient = 0;                    ///< Of the far sources.
    std::array<Vec2, kNodes.size()> far{};  ///< Their pull at each node.
  };

  class Paths;

  [[nodiscard]] std::size_t mark_rough(const Paths& paths, const FarField& tree,
                                       const SplitRequest& request);
  void sample(const Paths& paths, FarField& tree, std::span<const double> strengths,
              const MultipolePlan& plan);
  void arrange(const MovingSources& sources, const FarField& tree);

  double span_ = 0;
  std::size_t pairs_ = 0;
  double field_error_ = 0;  ///< Of the multipole method, in m/s^2.
  bool is_tentative_ = false;
  std::vector<Member> members_;                          ///< By their places among the sources.
  MovingSources arranged_;                               ///< The rough ones, then leaf by leaf.
  std::vector<std::vector<std::uint32_t>> near_blocks_;  ///< For each leaf.
};

}  // namespace carom
