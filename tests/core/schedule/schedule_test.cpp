#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include <gtest/gtest.h>

#include "core/numbers/random.hpp"
#include "core/schedule/agenda.hpp"
#include "core/schedule/neighbours.hpp"

namespace carom {
namespace {

/// Checks the agenda against a sorted set. `wait(random, step)` gives the time to an appointment.
template <class Wait>
void expect_earliest_first(BodyId count, Wait wait) {
  Random random(count);
  std::vector<BodyId> ids(count);
  std::iota(ids.begin(), ids.end(), 0);
  Agenda agenda;
  agenda.reset(ids, kInfinity);
  std::set<std::pair<double, BodyId>> wanted;
  std::vector<double> offsets(count);
  int step = 0;
  const auto appoint = [&](BodyId body, double now) {
    wanted.erase({offsets[body], body});
    offsets[body] = now + wait(random, step);
    wanted.insert({offsets[body], body});
    agenda.set(body, {offsets[body], kLeftWall});
  };
  for (BodyId body = 0; body < count; ++body) appoint(body, 0);
  Appointment next;
  for (; step < 10'000; ++step) {
    ASSERT_FALSE(agenda.pop(just_before(wanted.begin()->first), next));
    ASSERT_TRUE(agenda.pop(kInfinity, next));
    ASSERT_EQ(std::pair(next.offset, next.body), *wanted.begin()) << count << " bodies";
    appoint(next.body, next.offset);
    appoint(static_cast<BodyId>(random.bits() % count), next.offset);
  }
}

constexpr std::array<BodyId, 4> kAgendaSizes{5, 65, 300, 3000};

TEST(Agenda, YieldsTheEarliestCurrentAppointment) {
  for (const BodyId count : kAgendaSizes) {
    expect_earliest_first(
        count, [](Random& random, int) { return random.exponential() * random.log_uniform(1000); });
  }
}

TEST(Agenda, OrdersTheAppointmentsOfOneInstantByIndex) {
  for (const BodyId count : kAgendaSizes) {
    expect_earliest_first(count,
                          [](Random& random, int) { return std::floor(random.exponential() * 5); });
    expect_earliest_first(count, [](Random&, int) { return 1.0; });
  }
}

TEST(Agenda, FollowsAPaceThatLeapsUpAndDown) {
  for (const BodyId count : kAgendaSizes) {
    expect_earliest_first(count, [](Random& random, int) { return 1 + 1e-9 * random.uniform(); });
    expect_earliest_first(count, [](Random& random, int step) {
      return random.exponential() * std::array{1.0, 1e-6, 1e3, 1e-200, 1e200}[step / 2000];
    });
  }
}

TEST(Agenda, KeepsBothSidesOfAContactThatTwoBodiesForesee) {
  constexpr BodyId kCount = 1000;
  std::vector<BodyId> ids(kCount);
  std::iota(ids.begin(), ids.end(), 0);
  Agenda agenda;
  agenda.reset(ids, kCount);
  for (BodyId body = 0; body < kCount; ++body) {
    agenda.preset(body, {static_cast<double>(body | 1U), body ^ 1U});
  }
  Appointment next;
  for (BodyId even = 0; even < kCount; even += 2) {
    // In turn: neither changes, the even one does, the odd one does.
    const BodyId changed = even % 3 == 0 ? kCount : even + even % 3 - 1;
    std::set<BodyId> waiting{even, even + 1};
    if (changed < kCount) {
      agenda.mark_changed(changed);
      agenda.set(changed, {});
      waiting.erase(changed);
    }
    while (agenda.pop(even + 1, next)) {
      ASSERT_EQ(waiting.erase(next.body), 1U) << "body " << next.body;
      EXPECT_EQ(agenda.is_stale(next), changed < kCount);
    }
    ASSERT_TRUE(waiting.empty()) << "pair " << even;
  }
}

TEST(IdLists, HoldWhatASetHoldsAsTheyGrowIntoThePoolAndShrinkBack) {
  Random random(3);
  IdLists<8> lists;
  lists.reset(4);
  std::vector<std::set<BodyId>> wanted(4);
  for (int step = 0; step < 20'000; ++step) {
    const std::size_t list = random.bits() % 4;
    // Toggling settles at half of the range: below a row's room, about at it, and far above.
    const auto id = static_cast<BodyId>(random.bits() % std::array{6, 15, 33, 100}[list]);
    if (step % 500 == 0) {
      std::vector<BodyId> ids(id);
      std::iota(ids.begin(), ids.end(), 0);
      lists.assign(list, ids);
      wanted[list] = {ids.begin(), ids.end()};
    } else {
      lists.toggle(list, id);
      if (wanted[list].erase(id) == 0) wanted[list].insert(id);
    }
    for (std::size_t each = 0; each < 4; ++each) {
      ASSERT_TRUE(std::ranges::is_permutation(lists[each], wanted[each])) << "step " << step;
    }
  }
}

TEST(Neighbours, ListEveryPairOfHomesThatOverlapAndNoOther) {
  for (const Boundary boundary : {Boundary::open, Boundary::wrap}) {
    Random random(7);
    const auto anywhere = [&] { return Vec2{random.uniform(0, 100), random.uniform(0, 100)}; };
    std::vector<Occupant> occupants(400);
    for (Occupant& occupant : occupants)
      occupant = {anywhere(), random.direction() * random.log_uniform(1000),
                  1e-3 * random.log_uniform(2e4)};
    Neighbours neighbours({.size = {100, 100}, .boundary = boundary}, 1e-3, false);
    neighbours.rebuild(occupants);
    for (int move = 0; move < 2000; ++move) {
      const double spread = boundary == Boundary::open && move % 4 == 0 ? -1e4 : 1;
      const auto body = static_cast<BodyId>(random.bits() % 400);
      neighbours.rehome(body, {anywhere() * spread, random.direction() * random.log_uniform(1000),
                               occupants[body].radius});
    }
    for (BodyId body = 0; body < 400; ++body) {
      std::vector<BodyId> wanted;
      for (BodyId other = 0; other < 400; ++other) {
        Vec2 apart = neighbours.home(body).centre - neighbours.home(other).centre;
        if (boundary == Boundary::wrap)
          apart = {std::remainder(apart.x, 100), std::remainder(apart.y, 100)};
        if (other != body &&
            length(apart) < neighbours.home(body).reach + neighbours.home(other).reach) {
          wanted.push_back(other);
        }
      }
      std::vector<BodyId> found(neighbours.of(body).begin(), neighbours.of(body).end());
      std::ranges::sort(found);
      ASSERT_EQ(found, wanted) << "body " << body;
    }
  }
}

TEST(Neighbours, AreOutgrownWhenTheGasHasSpreadAndNotOnceRebuilt) {
  Random random(9);
  std::vector<Occupant> occupants(3000);
  const auto scatter = [&](Occupant& occupant, double side) {
    occupant = {{random.uniform(0, side), random.uniform(0, side)}, random.direction(), 0.1};
  };
  for (Occupant& occupant : occupants) scatter(occupant, 100);
  Neighbours neighbours({.boundary = Boundary::open}, 0.02, false);
  const auto move_all = [&](double side) {
    for (BodyId move = 0; move < 20 * 3000; ++move) {
      scatter(occupants[move % 3000], side);
      neighbours.rehome(move % 3000, occupants[move % 3000]);
    }
  };
  neighbours.rebuild(occupants);
  move_all(100);
  EXPECT_FALSE(neighbours.is_outgrown());
  move_all(1e4);
  EXPECT_TRUE(neighbours.is_outgrown());
  neighbours.rebuild(occupants);
  move_all(1e4);
  EXPECT_FALSE(neighbours.is_outgrown());
}

TEST(Neighbours, StayFewInATightClusterAmidAThinGas) {
  Random random(5);
  std::vector<Occupant> occupants(2000);
  for (int k = 0; k < 2000; ++k) {
    const double side = k < 400 ? 40 : 1e6;
    occupants[k] = {{random.uniform(0, side), random.uniform(0, side)}, {}, 0.1};
  }
  Neighbours neighbours({.size = {1e6, 1e6}}, 0.02, false);
  neighbours.rebuild(occupants);
  for (BodyId body = 0; body < 2000; ++body) EXPECT_LT(neighbours.of(body).size(), 40U);
}

}  // namespace
}  // namespace carom
