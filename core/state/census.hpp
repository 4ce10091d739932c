#pragma once

#include <cstdint>
#include <vector>

#include "core/schedule/tiling.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// Whether a body is for the part of `tile` to move. One that is not solid meets no other, and no
/// neighbourhood tells where it goes, so it stays with one tile.
[[nodiscard]] inline bool belongs_to(const Tile& tile, const Bodies& bodies, Slot body) {
  return !bodies.is_fixed(body) &&
         tile.owns(bodies.is_solid(body) ? bodies.rough_position(body) : Vec2{});
}

/// Where the bodies are now. It goes by blocks of slots, whose bodies lie close together, so it
/// needs no sorting. It holds until an arc changes or the clock moves.
class Census {
 public:
  /// `bodies` must outlive this.
  explicit Census(const Bodies& bodies);

  [[nodiscard]] bool has_kinematic() const;

  /// With about equal numbers of bodies that move. There may be fewer than `count`, or none.
  [[nodiscard]] std::vector<Tile> tiles(std::uint32_t count) const;

  /// In rising order: the bodies that belong to `tile`, and the solid ones within `halo` of it.
  [[nodiscard]] std::vector<Slot> members(const Tile& tile, double halo) const;

 private:
  static constexpr std::uint32_t kBlock = 64;

  struct Block {
    Region region = kNowhere;
    double largest = 0;  ///< The radius of the largest body that moves.
    bool has_kinematic = false;
  };

  [[nodiscard]] Region region_of(Slot body) const;
  [[nodiscard]] std::vector<Region> zone(const Tile& tile, double halo) const;

  /// Calls `visit` with the bodies in the world of each block that `is_wanted`.
  template <class Wanted, class Visit>
  void for_bodies(Wanted is_wanted, Visit visit) const;

  const Bodies* bodies_;
  std::vector<Block> blocks_;
};

}  // namespace carom
