#include "core/audit/box_tree.hpp"

#include <set>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

namespace carom {
namespace {

TEST(BoxTree, PairsASlantingSegmentOnlyWithTheRectanglesThatItCrosses) {
  // Squares of side 0.5 on a lattice, and both its diagonals, whose bounds hold all of them.
  constexpr std::uint32_t kSide = 20;
  constexpr double kLast = kSide - 1;
  const Bounds all{{0, 0}, {kLast, kLast}};
  const std::vector<Outline> diagonals{{all, {kLast, kLast}}, {all, {kLast, -kLast}}};
  std::vector<Bounds> squares;
  std::multiset<std::pair<std::uint32_t, std::uint32_t>> expected;
  for (std::uint32_t y = 0; y < kSide; ++y) {
    for (std::uint32_t x = 0; x < kSide; ++x) {
      const Vec2 centre{static_cast<double>(x), static_cast<double>(y)};
      squares.push_back(Bounds{centre, centre}.grown({0.25, 0.25}));
      if (x == y) expected.emplace(y * kSide + x, kSide * kSide);
      if (x + y == kSide - 1) expected.emplace(y * kSide + x, kSide * kSide + 1);
    }
  }

  std::multiset<std::pair<std::uint32_t, std::uint32_t>> visited;
  EXPECT_TRUE(visit_meeting_pairs(squares, diagonals, [&](std::uint32_t a, std::uint32_t b) {
    visited.emplace(a, b);
    return true;
  }));

  EXPECT_EQ(visited, expected);
}

}  // namespace
}  // namespace carom
