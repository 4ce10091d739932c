#include "core/history/record_cursor.hpp"

#include <gtest/gtest.h>

#include "tests/core/engine/runs.hpp"

namespace carom::test {
namespace {

/// A disc that meets a wall at t = 8, 16, 24 and so on, in stretches of two or three events.
Outcome shuttle() {
  return {
      {.world = {.size = {10, 10}}, .bodies = {disc({1, 5}, {1, 0})}}, 100, {.stretch_size = 3}};
}

TEST(RecordCursor, PassesEveryRecordOnceAndInOrder) {
  const Outcome run = shuttle();
  RecordCursor cursor(run.trace);
  ASSERT_TRUE(cursor.next().value().is_keyframe());
  EXPECT_EQ(cursor.keyframe()->positions[0], (Vec2{1, 5}));
  std::uint64_t epochs = 0;
  std::vector<double> event_times;
  double time = 0;
  while (const std::optional<Record> record = cursor.next()) {
    EXPECT_GE(record->time(), std::exchange(time, record->time()));
    if (record->is_keyframe()) {
      EXPECT_EQ(time, cursor.keyframe()->time.high);
    }
    if (record->event != nullptr) event_times.push_back(time);
    epochs += record->epoch != nullptr ? 1 : 0;
  }
  EXPECT_EQ(event_times, (std::vector<double>{8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96}));
  EXPECT_EQ(epochs, run.progress.epochs);
}

TEST(RecordCursor, WaitsAtATimeAndGoesOnFromThere) {
  const Outcome run = shuttle();
  RecordCursor cursor(run.trace);
  const auto events_until = [&](double until) {
    int count = 0;
    while (const auto record = cursor.next(until)) count += record->event != nullptr ? 1 : 0;
    return count;
  };
  EXPECT_EQ(events_until(just_before(24)), 2);
  EXPECT_EQ(events_until(24), 1);
  EXPECT_EQ(events_until(24), 0);
  EXPECT_EQ(events_until(kInfinity), 9);
}

TEST(RecordCursor, ReadsOneStretchAloneWithItsTrueTimes) {
  const Outcome run = shuttle();
  double expected = 0;
  for (std::size_t chunk = 0; chunk < run.trace.chunks().size(); ++chunk) {
    RecordCursor cursor(run.trace, chunk, chunk + 1);
    while (const std::optional<Record> record = cursor.next()) {
      if (record->event == nullptr) continue;
      EXPECT_EQ(record->time(), expected += 8);
    }
  }
  EXPECT_EQ(expected, 96);
}

}  // namespace
}  // namespace carom::test
