#include "core/scene/overlaps.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/scene/fixed_tree.hpp"
#include "core/scene/penetration.hpp"

namespace carom {
namespace {

/// The penetration of `a` into `b`; 0 if that is mere rounding. `shift` is added to `a`'s centre.
double true_depth(const Body& a, Vec2 centre_a, Vec2 shift, const Body& b, Vec2 centre_b,
                  double roundings) {
  const Vec2 reach = half_extent(a) + half_extent(b);
  const Vec2 apart = absolute(centre_a + shift - centre_b);
  if (apart.x >= reach.x || apart.y >= reach.y) return 0;
  const double depth = penetration(a, centre_a + shift, b, centre_b);
  const double scale = std::max(max_norm(centre_a), max_norm(centre_b)) + max_norm(reach);
  return depth > roundings * scale ? depth : 0;
}

bool is_in_the_way(const Body& body) { return is_solid(body) && !body.late && !body.one_way; }

/// Appends the overlaps of dynamic bodies with the others, until `found` is full.
void search_fixed(const World& world, const std::vector<Body>& bodies,
                  std::span<const Vec2> centres, const OverlapSearch& search,
                  std::vector<Overlap>& found) {
  std::vector<BodyId> fixed;
  for (BodyId id = 0; id < bodies.size(); ++id) {
    if (!is_dynamic(bodies[id]) && is_in_the_way(bodies[id])) fixed.push_back(id);
  }
  FixedTree tree(world, bodies, std::move(fixed));
  const std::vector<Vec2> images = world_images(world);
  for (BodyId id = 0; id < bodies.size() && !tree.empty() && found.size() < search.limit; ++id) {
    const Body& body = bodies[id];
    if (!is_dynamic(body) || !is_in_the_way(body)) continue;
    const Vec2 centre = centres.empty() ? body.position : centres[id];
    for (const BodyId other : tree.near(centre, bounding_radius(body))) {
      for (const Vec2 image : images) {
        const double depth = true_depth(body, centre, image, bodies[other], bodies[other].position,
                                        search.roundings);
        if (depth > search.allowance) {
          found.push_back({std::min(id, other), std::max(id, other), depth});
        }
      }
    }
  }
}

/// The moving bodies in one hashed grid for each class of size, so that neither empty space nor a
/// giant among dust costs anything. A pair is found from its smaller body.
class SizeGrids {
 public:
  SizeGrids(const World& world, std::span<const Body> bodies, std::span<const Vec2> centres)
      : images_(world_images(world)),
        bodies_(bodies),
        centres_(centres),
        class_of_(bodies.size(), kLeftOut) {
    classify();
    fill_buckets();
  }

  /// Appends the overlaps that belong to `id`, until `found` is full.
  void search_from(BodyId id, const OverlapSearch& search, std::vector<Overlap>& found) const {
    if (class_of_[id] == kLeftOut) return;
    for (const Vec2 shift : images_) {
      for (const std::uint8_t size_class : classes_) {
        if (size_class >= class_of_[id]) search_class(id, shift, size_class, search, found);
      }
    }
  }

 private:
  static constexpr std::uint8_t kLeftOut = 255;

  struct Grid {
    double reach = 0;  ///< The largest half extent in it.
    double cells_per_metre = 0;
  };

  [[nodiscard]] Vec2 centre(BodyId id) const {
    return centres_.empty() ? bodies_[id].position : centres_[id];
  }

  /// A class spans a factor of 4.
  void classify() {
    grids_.resize(kLeftOut);
    for (BodyId id = 0; id < bodies_.size(); ++id) {
      if (!is_dynamic(bodies_[id]) || !is_in_the_way(bodies_[id])) continue;
      const double reach = max_norm(half_extent(bodies_[id]));
      const auto exponent = static_cast<int>(std::bit_cast<std::uint64_t>(reach) >> 52) - 1023;
      class_of_[id] = static_cast<std::uint8_t>(std::clamp((exponent + 256) / 2, 0, kLeftOut - 1));
      Grid& grid = grids_[class_of_[id]];
      grid.reach = std::max(grid.reach, reach);
    }
    for (std::uint8_t size_class = 0; size_class < kLeftOut; ++size_class) {
      Grid& grid = grids_[size_class];
      if (grid.reach == 0) continue;
      grid.cells_per_metre = 0.5 / grid.reach;
      classes_.push_back(size_class);
    }
  }

  /// A counting sort.
  void fill_buckets() {
    const std::size_t buckets = std::bit_ceil(2 * bodies_.size() + 8);
    mask_ = buckets - 1;
    starts_.assign(buckets + 1, 0);
    std::vector<std::uint32_t> bucket_of(bodies_.size());
    for (BodyId id = 0; id < bodies_.size(); ++id) {
      if (class_of_[id] == kLeftOut) continue;
      const Grid& grid = grids_[class_of_[id]];
      bucket_of[id] = bucket(class_of_[id], cell(centre(id).x, grid), cell(centre(id).y, grid));
      ++starts_[bucket_of[id]];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    for (BodyId id = 0; id < bodies_.size(); ++id) {
      if (class_of_[id] != kLeftOut) members_[--starts_[bucket_of[id]]] = id;
    }
  }

  /// Never falls as the coordinate grows. Beyond the clamp, a body is smaller than a rounding.
  static std::int64_t cell(double coordinate, const Grid& grid) {
    const double cells = std::clamp(coordinate * grid.cells_per_metre, -0x1p52, 0x1p52);
    return static_cast<std::int64_t>(cells);
  }

  /// Cells of one row are neighbours in memory too.
  [[nodiscard]] std::uint32_t bucket(std::uint8_t size_class, std::int64_t x,
                                     std::int64_t y) const {
    const auto row = (static_cast<std::uint64_t>(y) * 256 + size_class) * 0x9E3779B97F4A7C15ULL;
    return static_cast<std::uint32_t>(((row >> 32) + static_cast<std::uint64_t>(x)) & mask_);
  }

  void search_class(BodyId id, Vec2 shift, std::uint8_t size_class, const OverlapSearch& search,
                    std::vector<Overlap>& found) const {
    const Body& body = bodies_[id];
    const Grid& grid = grids_[size_class];
    const Vec2 here = centre(id) + shift;
    const Vec2 reach = half_extent(body) + Vec2{grid.reach, grid.reach};
    const std::uint32_t lowest = size_class == class_of_[id] ? id + 1 : 0;
    const std::int64_t left = cell(here.x - reach.x, grid);
    const std::int64_t right = cell(here.x + reach.x, grid);
    const std::int64_t top = cell(here.y + reach.y, grid);
    for (std::int64_t y = cell(here.y - reach.y, grid); y <= top; ++y) {
      for (std::int64_t x = left; x <= right; ++x) {
        const std::uint32_t index = bucket(size_class, x, y);
        for (std::uint32_t k = starts_[index]; k < starts_[index + 1]; ++k) {
          const BodyId other = members_[k];
          if (other < lowest || class_of_[other] != size_class) continue;
          const double depth =
              true_depth(body, centre(id), shift, bodies_[other], centre(other), search.roundings);
          // Two cells may share a bucket.
          if (depth <= search.allowance || cell(centre(other).y, grid) != y) continue;
          if (found.size() >= search.limit) return;
          found.push_back({std::min(id, other), std::max(id, other), depth});
        }
      }
    }
  }

  std::vector<Vec2> images_;
  std::span<const Body> bodies_;
  std::span<const Vec2> centres_;
  std::vector<std::uint8_t> class_of_;
  std::vector<Grid> grids_;
  std::vector<std::uint8_t> classes_;  ///< Those that have a body.
  std::uint64_t mask_ = 0;
  std::vector<std::uint32_t> starts_;  ///< Of each bucket in `members_`.
  std::vector<BodyId> members_;
};

}  // namespace

std::vector<Overlap> find_overlaps(const World& world, const std::vector<Body>& bodies,
                                   std::span<const Vec2> centres, OverlapSearch search) {
  constexpr std::size_t kBlock = 1 << 14;
  const SizeGrids grids(world, bodies, centres);
  std::vector<std::vector<Overlap>> blocks((bodies.size() + kBlock - 1) / kBlock);
  parallel_for(blocks.size(), [&](std::size_t block) {
    const std::size_t end = std::min(bodies.size(), (block + 1) * kBlock);
    for (std::size_t id = block * kBlock; id < end && blocks[block].size() < search.limit; ++id) {
      grids.search_from(static_cast<BodyId>(id), search, blocks[block]);
    }
  });

  std::vector<Overlap> overlaps;
  search_fixed(world, bodies, centres, search, overlaps);
  for (const auto& block : blocks) overlaps.insert(overlaps.end(), block.begin(), block.end());
  // Large bodies on a torus can meet on two sides; the deeper overlap stands for both.
  const auto pair = [](const Overlap& overlap) { return std::pair(overlap.first, overlap.second); };
  std::ranges::sort(overlaps, [&](const Overlap& a, const Overlap& b) {
    return pair(a) != pair(b) ? pair(a) < pair(b) : a.depth > b.depth;
  });
  const auto same = [&](const Overlap& a, const Overlap& b) { return pair(a) == pair(b); };
  overlaps.erase(std::unique(overlaps.begin(), overlaps.end(), same), overlaps.end());
  overlaps.resize(std::min(overlaps.size(), search.limit));
  return overlaps;
}

double depth_in_wall(const World& world, const Body& body, Wall wall) {
  if (world.boundary != Boundary::walls || !is_dynamic(body) || !is_solid(body)) return 0;
  const int axis = axis_of(wall);
  const double side = world.size[axis];
  const double half = half_extent(body)[axis];
  const double depth =
      is_far(wall) ? body.position[axis] + half - side : half - body.position[axis];
  return depth > kStartRoundings * side ? depth : 0;
}

}  // namespace carom
