#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/scene/scene.hpp"

namespace carom {

/// Finds the fixed bodies near a place, by their true shapes: a long segment is met only where it
/// lies. It is a quadtree whose cells are divided when a search first comes to them, so its memory
/// and its cost follow the searches and not the length of the bodies.
class FixedTree {
 public:
  /// Holds the `members` of `bodies`, which must outlive it and may be added to.
  FixedTree(const World& world, const std::vector<Body>& bodies, std::vector<BodyId> members = {});

  [[nodiscard]] bool empty() const { return cells_.empty(); }

  /// The bodies within `radius` of `centre` and a few roundings, also across the seams of a wrapped
  /// world. They are in order of index, and valid until the next call.
  [[nodiscard]] std::span<const BodyId> near(Vec2 centre, double radius);

  /// Holds these instead, and frees the cells that searches have made.
  void assign(std::vector<BodyId> members) { plant(std::move(members), 1); }

  void insert(BodyId id);
  void erase(BodyId id);

 private:
  /// A square. Its members are the bodies that may reach into it.
  struct Cell {
    Vec2 centre{};
    double half = 0;
    std::uint32_t first_child = 0;  ///< Of four in a row; 0 while it is undivided.
    std::vector<BodyId> members{};  ///< Emptied when it is divided.
  };

  void plant(std::vector<BodyId> members, double room);
  [[nodiscard]] bool reaches(BodyId id, const Cell& cell) const;
  template <class Visit>
  void for_leaves(BodyId id, std::uint32_t index, Visit visit);
  [[nodiscard]] bool reaches(BodyId id, Vec2 centre, double half, double radius) const;
  void divide(std::uint32_t index);
  void search(std::uint32_t index, Vec2 centre, double radius);

  const std::vector<Body>* bodies_;
  std::vector<Vec2> images_;
  Vec2 half_extent_{};   ///< Of all the bodies, about the root's centre.
  double rounding_ = 0;  ///< Of their coordinates.
  std::vector<Cell> cells_;
  std::vector<BodyId> found_;
};

}  // namespace carom
