#include "core/state/census.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"

namespace carom {
namespace {

/// The tiles are cut by about this many bodies for each.
constexpr std::uint32_t kSamplesPerTile = 512;
constexpr std::uint32_t kMostSamples = 1U << 14;

}  // namespace

/// One that is not solid is where `belongs_to` takes it to be.
inline Region Census::region_of(Slot body) const {
  if (!bodies_->is_solid(body)) return {};
  return region_around(bodies_->rough_position(body), bodies_->half_extent(body));
}

Census::Census(const Bodies& bodies) : bodies_(&bodies), blocks_(bodies.size() / kBlock + 1) {
  constexpr std::uint32_t kBlocksPerTask = 128;
  parallel_for((blocks_.size() - 1) / kBlocksPerTask + 1, [&](std::size_t task) {
    const auto first = static_cast<std::uint32_t>(task) * kBlocksPerTask * kBlock;
    const Slot end{std::min(first + kBlocksPerTask * kBlock, bodies.size())};
    for (Slot body{first}; body < end; ++body) {
      if (!bodies.is_present(body)) continue;
      Block& block = blocks_[number_of(body) / kBlock];
      block.region = joined(block.region, region_of(body));
      block.has_kinematic |= bodies.is_kinematic(body);
      if (!bodies.is_fixed(body)) block.largest = std::max(block.largest, bodies.radius(body));
    }
  });
}

bool Census::has_kinematic() const { return std::ranges::any_of(blocks_, &Block::has_kinematic); }

std::vector<Tile> Census::tiles(std::uint32_t count) const {
  // An odd stride does not fall in step with a lattice along the Z curve.
  const std::uint32_t stride =
      bodies_->size() / std::min(kSamplesPerTile * count, kMostSamples) | 1;
  std::vector<Vec2> sample;
  for (std::uint32_t number = 0; number < bodies_->size(); number += stride) {
    const Slot body{number};
    if (!bodies_->is_fixed(body) && bodies_->is_solid(body))
      sample.push_back(bodies_->rough_position(body));
  }
  if (sample.empty()) return {};
  return cut_into_tiles(bodies_->world(), sample, stride,
                        std::min(count, static_cast<std::uint32_t>(sample.size())));
}

template <class Wanted, class Visit>
void Census::for_bodies(Wanted is_wanted, Visit visit) const {
  for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
    if (!is_wanted(blocks_[block])) continue;
    const Slot end{std::min((block + 1) * kBlock, bodies_->size())};
    for (Slot body{block * kBlock}; body < end; ++body) {
      if (bodies_->is_present(body)) visit(body);
    }
  }
}

// A large body carries an error from one side to the other at once, so the halo goes around it.
std::vector<Region> Census::zone(const Tile& tile, double halo) const {
  const World& world = bodies_->world();
  const double large = halo / 4;
  const Region near = widened(tile.area, halo / 2);
  std::vector<Region> zone{widened(tile.area, halo)};
  for_bodies(
      [&](const Block& block) { return block.largest > large && touch(world, near, block.region); },
      [&](Slot body) {
        const Region region = region_of(body);
        if (!bodies_->is_fixed(body) && bodies_->radius(body) > large &&
            touch(world, near, region) && !tile.encloses(region)) {
          zone.push_back(widened(region, halo));
        }
      });
  return zone;
}

std::vector<Slot> Census::members(const Tile& tile, double halo) const {
  const std::vector<Region> regions = zone(tile, halo);
  const auto is_in_zone = [&](const Region& region) {
    return std::ranges::any_of(
        regions, [&](const Region& each) { return touch(bodies_->world(), each, region); });
  };
  std::vector<Slot> members;
  for_bodies([&](const Block& block) { return is_in_zone(block.region); },
             [&](Slot body) {
               if (belongs_to(tile, *bodies_, body) ||
                   (bodies_->is_solid(body) && is_in_zone(region_of(body)))) {
                 members.push_back(body);
               }
             });
  members.shrink_to_fit();
  return members;
}

}  // namespace carom
