#include "core/gravity/far_field.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr std::size_t kLeafSize = 48;
constexpr int kLeastOrder = 3;

}  // namespace

FarField::FarField(const Sources& sources)
    : scaled_(sources), root_(build_tree(scaled_.particles(), kLeafSize, kLeastOrder)) {
  list_leaves(root_);
}

Field FarField::sum(std::span<const Vec2> positions, std::span<const double> strengths,
                    const MultipolePlan& plan) {
  const double per_length = scaled_.unscaled(1, 0, 1);
  const double per_strength = scaled_.unscaled(1, -1, 0);
  for (Particle& particle : scaled_.particles()) {
    particle.position = positions[particle.index()] * per_length;
    particle.strength = strengths[particle.index()] * per_strength;
  }
  renew_moments(root_, plan.order);

  Field field{std::vector<Vec2>(positions.size()), std::vector<double>(positions.size())};
  const auto keep = [&](const Cell& leaf, const Block& block,
                        std::span<const Cell* const> neighbours) {
    scaled_.copy_forces(block, field);
    std::vector<std::uint32_t>& numbers = leaves_[number_of(leaf)].neighbours;
    numbers.clear();
    for (const Cell* neighbour : neighbours) numbers.push_back(number_of(*neighbour));
  };
  sum_distant_forces(root_, scaled_.softening(), plan, keep);
  return field;
}

void FarField::list_leaves(const Cell& cell) {
  if (cell.is_leaf()) {
    leaves_.push_back({cell.particles, scaled_.unscaled(cell.as_target.radius, 0, -1)});
  } else {
    for (const Cell& half : *cell.halves) list_leaves(half);
  }
}

std::uint32_t FarField::number_of(const Cell& leaf) const {
  const auto found = std::ranges::lower_bound(
      leaves_, leaf.particles.data(), {}, [](const Leaf& each) { return each.particles.data(); });
  return static_cast<std::uint32_t>(found - leaves_.begin());
}

}  // namespace carom
