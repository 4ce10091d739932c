#include <algorithm>
#include <numeric>
#include <set>

#include <gtest/gtest.h>

#include "core/numbers/random.hpp"
#include "core/schedule/agenda.hpp"
#include "core/schedule/neighbours.hpp"

namespace carom {
namespace {

TEST(Agenda, YieldsTheEarliestCurrentAppointment) {
  for (const BodyId count : {5U, 3000U}) {
    for (const bool ties : {false, true}) {
      Random random(count);
      std::vector<BodyId> ids(count);
      std::iota(ids.begin(), ids.end(), 0);
      Agenda agenda;
      agenda.reset(ids);
      std::set<std::pair<double, BodyId>> wanted;
      std::vector<double> offsets(count);
      const auto appoint = [&](BodyId body, double now) {
        const double wait = random.exponential() * random.log_uniform(1000);
        wanted.erase({offsets[body], body});
        offsets[body] = now + (ties ? std::floor(wait / 20) : wait);
        wanted.insert({offsets[body], body});
        agenda.set(body, {offsets[body], kLeftWall}, kInfinity);
      };
      for (BodyId body = 0; body < count; ++body) appoint(body, 0);
      Appointment next;
      for (int step = 0; step < 20'000; ++step) {
        ASSERT_FALSE(agenda.pop(just_before(wanted.begin()->first), next));
        ASSERT_TRUE(agenda.pop(kInfinity, next));
        ASSERT_EQ(std::pair(next.offset, next.body), *wanted.begin());
        appoint(next.body, next.offset);
        appoint(static_cast<BodyId>(random.bits() % count), next.offset);
      }
    }
  }
}

TEST(Neighbours, ListEveryPairOfHomesThatOverlapAndNoOther) {
  for (const Boundary boundary : {Boundary::open, Boundary::wrap}) {
    Random random(7);
    const auto anywhere = [&] { return Vec2{random.uniform(0, 100), random.uniform(0, 100)}; };
    std::vector<Occupant> occupants(400);
    for (Occupant& occupant : occupants) occupant = {anywhere(), 1e-3 * random.log_uniform(2e4)};
    Neighbours neighbours({.size = {100, 100}, .boundary = boundary}, 1e-3, false);
    neighbours.rebuild(occupants);
    for (int move = 0; move < 2000; ++move) {
      const double spread = boundary == Boundary::open && move % 4 == 0 ? -1e4 : 1;
      neighbours.rehome(static_cast<BodyId>(random.bits() % 400),
                        {anywhere() * spread, random.direction()});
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
      std::vector<BodyId> found(neighbours.of(body).ids().begin(), neighbours.of(body).ids().end());
      std::ranges::sort(found);
      ASSERT_EQ(found, wanted) << "body " << body;
    }
  }
}

TEST(Neighbours, StayFewInATightClusterAmidAThinGas) {
  Random random(5);
  std::vector<Occupant> occupants(2000);
  for (int k = 0; k < 2000; ++k) {
    const double side = k < 400 ? 40 : 1e6;
    occupants[k] = {{random.uniform(0, side), random.uniform(0, side)}, 0.1};
  }
  Neighbours neighbours({.size = {1e6, 1e6}}, 0.02, false);
  neighbours.rebuild(occupants);
  for (BodyId body = 0; body < 2000; ++body) EXPECT_LT(neighbours.of(body).size(), 40U);
}

}  // namespace
}  // namespace carom
