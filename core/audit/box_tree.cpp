#include "core/audit/box_tree.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace carom {
namespace {

/// A balanced hierarchy of bounding rectangles. Node k has the children 2k and 2k + 1.
class BoxTree {
 public:
  using Visit = std::function<bool(std::uint32_t, std::uint32_t)>;

  BoxTree(std::span<const Bounds> rectangles, const Visit& visit)
      : nodes_(2 * std::bit_ceil(rectangles.size() / kLeafSize + 1)), visit_(visit) {
    items_.reserve(rectangles.size());
    for (std::uint32_t index = 0; index < rectangles.size(); ++index) {
      items_.push_back({rectangles[index], index});
    }
    build(1, items_);
  }

  [[nodiscard]] bool visit_within(std::size_t node) const {
    if (!is_leaf(node)) {
      return visit_within(2 * node) && visit_within(2 * node + 1) &&
             visit_between(2 * node, 2 * node + 1);
    }
    for (std::span<const Item> rest = nodes_[node].items; !rest.empty(); rest = rest.subspan(1)) {
      if (!visit_with(rest.front(), rest.subspan(1))) return false;
    }
    return true;
  }

  [[nodiscard]] bool visit_along(const Outline& outline, std::uint32_t index,
                                 std::size_t node) const {
    if (!outline.meets(nodes_[node].bounds)) return true;
    if (!is_leaf(node)) {
      return visit_along(outline, index, 2 * node) && visit_along(outline, index, 2 * node + 1);
    }
    return std::ranges::all_of(nodes_[node].items, [&](const Item& item) {
      return !outline.meets(item.bounds) || visit_(item.index, index);
    });
  }

 private:
  static constexpr std::size_t kLeafSize = 8;

  struct Item {
    Bounds bounds;
    std::uint32_t index = 0;
  };
  struct Node {
    Bounds bounds;
    std::span<const Item> items;
  };

  [[nodiscard]] bool is_leaf(std::size_t node) const { return 2 * node >= nodes_.size(); }

  void build(std::size_t node, std::span<Item> items) {
    Bounds all = items.front().bounds;
    Bounds corners{all.low, all.low};
    for (const Item& item : items) {
      all.include(item.bounds);
      corners.include({item.bounds.low, item.bounds.low});
    }
    nodes_[node] = {all, items};
    if (is_leaf(node)) return;
    const Vec2 spread = corners.high - corners.low;
    const auto axis = spread.x >= spread.y ? &Vec2::x : &Vec2::y;
    const std::size_t half = items.size() / 2;
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [axis](const Item& item) { return item.bounds.low.*axis; });
    build(2 * node, items.first(half));
    build(2 * node + 1, items.subspan(half));
  }

  /// Both nodes are at one depth.
  [[nodiscard]] bool visit_between(std::size_t a, std::size_t b) const {
    if (!nodes_[a].bounds.meets(nodes_[b].bounds)) return true;
    if (!is_leaf(a)) {
      return visit_between(2 * a, 2 * b) && visit_between(2 * a, 2 * b + 1) &&
             visit_between(2 * a + 1, 2 * b) && visit_between(2 * a + 1, 2 * b + 1);
    }
    return std::ranges::all_of(nodes_[a].items, [&](const Item& item) {
      return !item.bounds.meets(nodes_[b].bounds) || visit_with(item, nodes_[b].items);
    });
  }

  [[nodiscard]] bool visit_with(const Item& item, std::span<const Item> others) const {
    return std::ranges::all_of(others, [&](const Item& other) {
      return !item.bounds.meets(other.bounds) || visit_(item.index, other.index);
    });
  }

  std::vector<Item> items_;
  std::vector<Node> nodes_;
  const Visit& visit_;
};

}  // namespace

bool visit_meeting_pairs(std::span<const Bounds> rectangles, std::span<const Outline> outlines,
                         const std::function<bool(std::uint32_t, std::uint32_t)>& visit) {
  if (rectangles.empty()) return true;
  const BoxTree tree(rectangles, visit);
  auto index = static_cast<std::uint32_t>(rectangles.size());
  for (const Outline& outline : outlines) {
    if (!tree.visit_along(outline, index++, 1)) return false;
  }
  return tree.visit_within(1);
}

}  // namespace carom
