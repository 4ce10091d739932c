#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/gravity/cell.hpp"
#include "core/gravity/field.hpp"
#include "core/gravity/multipole.hpp"
#include "core/gravity/scaled_sources.hpp"

namespace carom {

/// The part of the field that the multipole method takes from distant cells. The tree stays as the
/// bodies move, so the same pairs count as distant and the field changes smoothly with time.
class FarField {
 public:
  struct Leaf {
    std::span<const Particle> particles;  ///< Only their indices mean anything to the caller.
    double radius = 0;
    /// The other leaves whose pulls the latest sum left out. They depend on the plan alone.
    std::vector<std::uint32_t> neighbours{};
  };

  /// Takes one or more finite sources.
  explicit FarField(const Sources& sources);

  [[nodiscard]] std::span<const Leaf> leaves() const { return leaves_; }

  /// Each body must be within a small share of its leaf's radius from where it was at first, and
  /// have the strength that it had, or none.
  [[nodiscard]] Field sum(std::span<const Vec2> positions, std::span<const double> strengths,
                          const MultipolePlan& plan);

 private:
  void list_leaves(const Cell& cell);
  [[nodiscard]] std::uint32_t number_of(const Cell& leaf) const;

  ScaledSources scaled_;
  Cell root_;
  std::vector<Leaf> leaves_;
};

}  // namespace carom
