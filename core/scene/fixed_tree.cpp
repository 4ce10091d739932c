#include "core/scene/fixed_tree.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/numbers/compensated.hpp"
#include "core/scene/penetration.hpp"

namespace carom {
namespace {

/// A cell with more members is divided, unless it is no larger than the search.
constexpr std::size_t kMostMembers = 8;

/// What rounding may take from a distance, over the coordinates that it came from.
constexpr double kRoundings = 256 * kEpsilon;

}  // namespace

FixedTree::FixedTree(const World& world, const std::vector<Body>& bodies,
                     std::vector<BodyId> members)
    : bodies_(&bodies), images_(world_images(world)) {
  assign(std::move(members));
}

/// Starts from a root that is `room` times as wide as the members need.
void FixedTree::plant(std::vector<BodyId> members, double room) {
  cells_.clear();
  if (members.empty()) return;
  Vec2 low{kInfinity, kInfinity};
  Vec2 high = -low;
  for (const BodyId id : members) {
    const Body& body = (*bodies_)[id];
    for (const int axis : {0, 1}) {
      low[axis] = std::min(low[axis], body.position[axis] - half_extent(body)[axis]);
      high[axis] = std::max(high[axis], body.position[axis] + half_extent(body)[axis]);
    }
  }
  const Vec2 half = (high - low) / 2;
  half_extent_ = room > 1 ? Vec2{room, room} * max_norm(half) : half;
  rounding_ = kRoundings * room * std::max(max_norm(low), max_norm(high));
  cells_.push_back({low + half, max_norm(half_extent_), 0, std::move(members)});
}

template <class Visit>
void FixedTree::for_leaves(BodyId id, std::uint32_t index, Visit visit) {
  const std::uint32_t first = cells_[index].first_child;
  if (first == 0) {
    visit(cells_[index].members);
    return;
  }
  for (std::uint32_t child = first; child < first + 4; ++child) {
    if (reaches(id, cells_[child])) for_leaves(id, child, visit);
  }
}

void FixedTree::insert(BodyId id) {
  const Body& body = (*bodies_)[id];
  if (!empty()) {
    const Vec2 reach = absolute(body.position - cells_.front().centre) + half_extent(body);
    if (reach.x <= half_extent_.x && reach.y <= half_extent_.y) {
      for_leaves(id, 0, [id](std::vector<BodyId>& members) { members.push_back(id); });
      return;
    }
  }
  std::vector<BodyId> members{id};
  for (const Cell& cell : cells_)
    members.insert(members.end(), cell.members.begin(), cell.members.end());
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  plant(std::move(members), 2);  // So that a level which grows outwards is seldom planted anew.
}

void FixedTree::erase(BodyId id) {
  for_leaves(id, 0, [id](std::vector<BodyId>& members) { std::erase(members, id); });
}

std::span<const BodyId> FixedTree::near(Vec2 centre, double radius) {
  found_.clear();
  if (empty()) return {};
  for (const Vec2 image : images_) {
    const Vec2 apart = centre + image - cells_.front().centre;
    const double range = radius + rounding_;
    if (std::abs(apart.x) <= half_extent_.x + range &&
        std::abs(apart.y) <= half_extent_.y + range) {
      search(0, centre + image, radius);
    }
  }
  std::ranges::sort(found_);
  found_.erase(std::ranges::unique(found_).begin(), found_.end());
  return found_;
}

bool FixedTree::reaches(BodyId id, const Cell& cell) const {
  const double padded = cell.half + rounding_;
  return reaches(id, cell.centre, padded, padded * std::numbers::sqrt2);
}

/// Whether a body may reach into both a square and a circle about `centre`.
bool FixedTree::reaches(BodyId id, Vec2 centre, double half, double radius) const {
  const Body& body = (*bodies_)[id];
  const Vec2 extent = half_extent(body);
  const Vec2 apart = body.position - centre;
  const double rounding = kRoundings * (max_norm(body.position) + max_norm(extent) + radius);
  return std::abs(apart.x) <= extent.x + half + rounding &&
         std::abs(apart.y) <= extent.y + half + rounding &&
         distance_to(centre, body) <= radius + rounding;
}

void FixedTree::divide(std::uint32_t index) {
  const std::vector<BodyId> members = std::exchange(cells_[index].members, {});
  const double half = cells_[index].half / 2;
  cells_[index].first_child = static_cast<std::uint32_t>(cells_.size());
  for (const Vec2 corner : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}}) {
    Cell child{cells_[index].centre + corner * half, half};
    for (const BodyId id : members) {
      if (reaches(id, child)) child.members.push_back(id);
    }
    cells_.push_back(std::move(child));
  }
}

void FixedTree::search(std::uint32_t index, Vec2 centre, double radius) {
  const double range = radius + rounding_;
  if (cells_[index].first_child == 0) {
    if (cells_[index].members.size() <= kMostMembers || cells_[index].half <= range) {
      for (const BodyId id : cells_[index].members) {
        if (reaches(id, centre, radius, radius)) found_.push_back(id);
      }
      return;
    }
    divide(index);
  }
  const Vec2 apart = centre - cells_[index].centre;
  const std::uint32_t first = cells_[index].first_child;
  for (std::uint32_t row = apart.y > range ? 1 : 0; row <= (apart.y < -range ? 0 : 1); ++row) {
    for (std::uint32_t column = apart.x > range ? 1 : 0; column <= (apart.x < -range ? 0 : 1);
         ++column) {
      search(first + 2 * row + column, centre, radius);
    }
  }
}

}  // namespace carom
