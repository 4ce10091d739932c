#include "core/schedule/event_queue.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>

#include <gtest/gtest.h>

#include "core/numbers/random.hpp"

namespace carom {
namespace {

/// Indices that run against the slots, so that an order by slot would show.
BySlot<BodyId> reversed_ids(std::uint32_t count) {
  BySlot<BodyId> ids(count);
  for (Slot slot{}; slot < ids.end_key(); ++slot) ids[slot] = BodyId(count - 1 - number_of(slot));
  return ids;
}

/// Checks the queue against a sorted set. `wait(random, step)` gives the time to an event.
template <class Wait>
void expect_earliest_first(std::uint32_t count, Wait wait) {
  Random random(count);
  const BySlot<BodyId> ids = reversed_ids(count);
  EventQueue queue;
  const KeySet<Slot> awake(static_cast<std::uint32_t>(ids.size()));
  queue.reset(ids, awake, kInfinity);
  std::set<std::pair<double, std::uint32_t>> wanted;
  BySlot<double> offsets(count);
  int step = 0;
  const auto predict = [&](Slot body, double now) {
    wanted.erase({offsets[body], ids[body]});
    offsets[body] = now + wait(random, step);
    wanted.insert({offsets[body], ids[body]});
    queue.set({offsets[body], body, Wall::left});
  };
  for (Slot body{}; body < ids.end_key(); ++body) predict(body, 0);
  Prediction next;
  for (; step < 10'000; ++step) {
    ASSERT_FALSE(queue.pop(just_before(wanted.begin()->first), next));
    ASSERT_TRUE(queue.pop(kInfinity, next));
    ASSERT_EQ(std::pair(next.offset, ids[next.body].index()), *wanted.begin())
        << count << " bodies";
    predict(next.body, next.offset);
    predict(static_cast<Slot>(random.bits() % count), next.offset);
    if (step % 500 == 0) queue.validate();
  }
}

constexpr std::array<std::uint32_t, 4> kSizes{5, 65, 300, 3000};

TEST(EventQueue, YieldsTheEarliestCurrentPrediction) {
  for (const std::uint32_t count : kSizes) {
    expect_earliest_first(
        count, [](Random& random, int) { return random.exponential() * random.log_uniform(1000); });
  }
}

TEST(EventQueue, OrdersThePredictionsOfOneInstantByIndex) {
  for (const std::uint32_t count : kSizes) {
    expect_earliest_first(count,
                          [](Random& random, int) { return std::floor(random.exponential() * 5); });
    expect_earliest_first(count, [](Random&, int) { return 1.0; });
  }
}

TEST(EventQueue, FollowsAPaceThatLeapsUpAndDown) {
  for (const std::uint32_t count : kSizes) {
    expect_earliest_first(count, [](Random& random, int) { return 1 + 1e-9 * random.uniform(); });
    expect_earliest_first(count, [](Random& random, int step) {
      return random.exponential() * std::array{1.0, 1e-6, 1e3, 1e-200, 1e200}[step / 2000];
    });
  }
}

TEST(EventQueue, KeepsBothSidesOfAContactThatTwoBodiesPredict) {
  constexpr std::uint32_t kCount = 1000;
  const BySlot<BodyId> ids = reversed_ids(kCount);
  EventQueue queue;
  const KeySet<Slot> awake(static_cast<std::uint32_t>(ids.size()));
  queue.reset(ids, awake, kCount);
  for (std::uint32_t body = 0; body < kCount; ++body) {
    queue.preset({static_cast<double>(body | 1U), Slot{body}, Slot{body ^ 1U}});
  }
  Prediction next;
  for (std::uint32_t even = 0; even < kCount; even += 2) {
    // In turn: neither changes, the even one does, the odd one does.
    const std::uint32_t changed = even % 3 == 0 ? kCount : even + even % 3 - 1;
    std::set<std::uint32_t> waiting{even, even + 1};
    if (changed < kCount) {
      queue.invalidate(Slot{changed});
      queue.set({.body = Slot{changed}});
      waiting.erase(changed);
    }
    while (queue.pop(even + 1, next)) {
      ASSERT_EQ(waiting.erase(number_of(next.body)), 1U) << "body " << number_of(next.body);
      EXPECT_EQ(queue.is_stale(next), changed < kCount);
    }
    ASSERT_TRUE(waiting.empty()) << "pair " << even;
  }
}

TEST(EventQueue, KnowsWhatIsStaleWhenItsStampsRunOut) {
  const BySlot<BodyId> ids = reversed_ids(6);
  EventQueue queue(std::numeric_limits<std::uint32_t>::max() - 2);
  const KeySet<Slot> awake(static_cast<std::uint32_t>(ids.size()));
  queue.reset(ids, awake, kInfinity);
  queue.invalidate(Slot{3});
  for (const std::uint32_t body : {0U, 1U, 2U})
    queue.preset({1.0 + body, Slot{body}, Slot{3 + body}});
  queue.invalidate(Slot{4});
  queue.invalidate(Slot{5});  // The stamps restart here.
  for (const bool stale : {false, true, true}) {
    Prediction next;
    ASSERT_TRUE(queue.pop(kInfinity, next));
    EXPECT_EQ(queue.is_stale(next), stale);
  }
}

TEST(EventQueue, ValidationFindsAPredictionThatWasNeverFiled) {
  for (const std::uint32_t count : kSizes) {
    const BySlot<BodyId> ids = reversed_ids(count);
    EventQueue queue;
    const KeySet<Slot> awake(static_cast<std::uint32_t>(ids.size()));
    queue.reset(ids, awake, kInfinity);
    for (Slot body{}; body < ids.end_key(); ++body) {
      queue.preset({1.0 + number_of(body), body, Wall::left});
    }
    Prediction next;
    ASSERT_TRUE(queue.pop(kInfinity, next));
    queue.validate();
    queue.preset({1.5, next.body, Wall::top});
    EXPECT_THROW(queue.validate(), std::logic_error);
  }
}

}  // namespace
}  // namespace carom
