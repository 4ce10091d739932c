#include "core/schedule/neighbour_lists.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <stdexcept>

#include <gtest/gtest.h>

#include "core/numbers/random.hpp"
#include "tests/core/engine/runs.hpp"

namespace carom::test {
namespace {

TEST(SlotLists, HoldWhatASetHoldsAsTheyGrowIntoThePoolAndShrinkBack) {
  Random random(3);
  SlotLists<8> lists;
  lists.reset(4);
  std::vector<std::set<Slot>> wanted(4);
  for (int step = 0; step < 20'000; ++step) {
    const std::size_t list = random.bits() % 4;
    // Toggling settles at half of the range: below a row's room, about at it, and far above.
    const auto slot = static_cast<Slot>(random.bits() % std::array{6, 15, 33, 100}[list]);
    if (step % 500 == 0) {
      std::vector<Slot> slots;
      for (Slot each{}; each < slot; ++each) slots.push_back(each);
      lists.assign(list, slots);
      wanted[list] = {slots.begin(), slots.end()};
    } else {
      lists.toggle(list, slot);
      if (wanted[list].erase(slot) == 0) wanted[list].insert(slot);
    }
    for (std::size_t each = 0; each < 4; ++each) {
      ASSERT_TRUE(std::ranges::is_permutation(lists[each], wanted[each])) << "step " << step;
    }
  }
}

/// The lists of a scene whose bodies each have the slot of their index.
class Listed {
 public:
  Listed(Scene scene, double least_skin)
      : scene_(std::move(scene)),

        proxies(scene_.bodies.size()),
        lists(scene_, /*everyone=*/false) {
    for (BodyId id = 0; id < proxies.size(); ++id) {
      const Body& body = scene_.bodies[id];
      proxies[Slot{id.index()}] = {body.position, body.velocity, bounding_radius(body), body.fixed,
                                   id};
    }
    lists.rebuild(proxies, least_skin);
  }

  void move(Slot body, Vec2 position, Vec2 velocity) {
    proxies[body] = {position, velocity, proxies[body].radius};
    lists.renew(body, proxies[body]);
  }

 private:
  Scene scene_;

 public:
  BySlot<Proxy> proxies;
  NeighbourLists lists;
};

Vec2 anywhere(Random& random, double side) {
  return {random.uniform(0, side), random.uniform(0, side)};
}

TEST(NeighbourLists, ListEveryPairOfNeighbourhoodsThatOverlapAndNoOther) {
  for (const Boundary boundary : {Boundary::open, Boundary::wrap}) {
    Random random(7);
    const auto any_velocity = [&] { return random.direction() * random.log_uniform(1000); };
    Scene scene{.world = {.size = {100, 100}, .boundary = boundary}};
    while (scene.bodies.size() < 400) {
      scene.bodies.push_back(
          {anywhere(random, 100), any_velocity(), 1e-3 * random.log_uniform(2e4)});
    }
    Listed listed(scene, 1e-3);
    for (int move = 0; move < 2000; ++move) {
      const double spread = boundary == Boundary::open && move % 4 == 0 ? -1e4 : 1;
      const auto body = static_cast<Slot>(random.bits() % 400);
      const Vec2 position = anywhere(random, 100) * spread;
      listed.move(body, position, any_velocity());
    }
    for (Slot body{}; body < Slot{400}; ++body) {
      const Neighbourhood& own = listed.lists.neighbourhood(body);
      std::vector<Slot> wanted;
      for (Slot other{}; other < Slot{400}; ++other) {
        const Neighbourhood& theirs = listed.lists.neighbourhood(other);
        Vec2 apart = own.centre - theirs.centre;
        if (boundary == Boundary::wrap) {
          apart = {std::remainder(apart.x, 100), std::remainder(apart.y, 100)};
        }
        if (other != body && length(apart) < own.reach + theirs.reach) wanted.push_back(other);
      }
      ASSERT_TRUE(std::ranges::is_permutation(listed.lists.of(body), wanted)) << number_of(body);
    }
  }
}

TEST(NeighbourLists, AreOutgrownWhenTheGasHasSpreadAndNotOnceRebuilt) {
  Random random(9);
  Scene scene{.world = {.boundary = Boundary::open}};
  while (scene.bodies.size() < 3000) {
    scene.bodies.push_back({anywhere(random, 100), random.direction(), 0.1});
  }
  Listed listed(scene, 0.02);
  const auto move_all = [&](double side) {
    for (std::uint32_t move = 0; move < 20 * 3000; ++move) {
      const Vec2 position = anywhere(random, side);
      listed.move(Slot{move % 3000}, position, random.direction());
    }
  };
  move_all(100);
  EXPECT_FALSE(listed.lists.is_outgrown());
  move_all(1e4);
  EXPECT_TRUE(listed.lists.is_outgrown());
  listed.lists.rebuild(listed.proxies, 0.02);
  move_all(1e4);
  EXPECT_FALSE(listed.lists.is_outgrown());
}

TEST(NeighbourLists, StayShortInATightClusterAmidAThinGas) {
  Random random(5);
  Scene scene{.world = {.size = {1e6, 1e6}}};
  for (int k = 0; k < 2000; ++k) {
    scene.bodies.push_back(disc(anywhere(random, k < 400 ? 40 : 1e6), {}, 0.1));
  }
  const Listed listed(scene, 0.02);
  for (Slot body{}; body < Slot{2000}; ++body) EXPECT_LT(listed.lists.of(body).size(), 40U);
}

TEST(NeighbourLists, HoldALongSegmentOnlyWhereItLies) {
  for (const Vec2 along : {Vec2{0, 1000}, Vec2{1000, 1000}}) {
    // The discs are near the segments' ends, far from their centres.
    Scene scene{.world = {.boundary = Boundary::open}};
    for (int k = 0; k < 50; ++k)
      scene.bodies.push_back(disc(Vec2{20.0 * k + 0.5, 0} + along / 20, {}, 0.2));
    for (int k = 0; k < 1000; ++k) {
      const Vec2 from{static_cast<double>(k), 0};
      scene.bodies.push_back(segment(from, from + along));
    }
    const Listed listed(scene, 0.04);
    for (Slot body{}; body < Slot{50}; ++body) {
      EXPECT_LT(listed.lists.of(body).size(), 20U);
      listed.lists.validate(body, listed.proxies[body].position);
    }
  }
}

TEST(NeighbourLists, ValidationFindsABodyThatHasLeftItsSkin) {
  Random random(2);
  Scene scene{.world = {.size = {100, 100}}};
  while (scene.bodies.size() < 100) scene.bodies.push_back(disc(anywhere(random, 100)));
  const Listed listed(scene, 0.2);
  listed.lists.validate(Slot{3}, scene.bodies[3].position);
  EXPECT_THROW(listed.lists.validate(Slot{3}, {-500, 0}), std::logic_error);
}

}  // namespace
}  // namespace carom::test
