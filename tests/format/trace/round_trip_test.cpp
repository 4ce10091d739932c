#include <fcntl.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <random>

#include "core/base/errors.hpp"
#include "core/history/replay.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/file.hpp"
#include "format/trace/planes.hpp"
#include "tests/format/trace/support.hpp"

namespace carom::trace_test {
namespace {

TEST(Planes, HoldByteKOfEachValueAndLeaveOutTheConstantOnes) {
  const std::vector<std::uint64_t> values = {0x7700'0000'0011'AA01, 0x7700'0000'0022'AA02};
  const PlaneLayout layout = plane_layout(values);
  Bytes planes(layout.size(values.size()));
  split_planes(values, layout, planes);

  EXPECT_EQ(layout.stored, 0b101);
  EXPECT_EQ(layout.fill, 0x7700'0000'0000'AA00U);
  EXPECT_EQ(planes, (Bytes{0x01, 0x02, 0x11, 0x22}));
}

TEST(Planes, JoinUndoesSplitAtEveryLength) {
  std::mt19937_64 random(1);
  for (std::size_t count = 0; count < 300; ++count) {
    std::uint64_t mask = 0;
    for (int plane = 0; plane < 8; ++plane) mask = mask << 8 | (random() % 2 == 0 ? 0xFF : 0);
    const std::uint64_t base = random();
    std::vector<std::uint64_t> values(count);
    for (std::uint64_t& value : values) value = base ^ (random() & mask);

    const PlaneLayout layout = plane_layout(values);
    Bytes planes(layout.size(count));
    split_planes(values, layout, planes);
    std::vector<std::uint64_t> joined(count);
    join_planes(planes, layout, joined);
    ASSERT_EQ(joined, values);
  }
}

TEST(TraceFile, KeepsEveryFieldOfSceneAndChunks) {
  const MemoryTrace run = made_up_run(3);
  const auto trace = open_bytes(trace_bytes(run, {.stretch_size = 77, .engine_version = 9}));

  EXPECT_TRUE(trace->scene() == run.scene());
  EXPECT_TRUE(std::signbit(trace->scene().bodies[0].velocity.y));
  EXPECT_TRUE(std::signbit(trace->keyframe(0)->engine_state[1]));
  EXPECT_EQ(trace->engine_version(), 9U);
  EXPECT_EQ(trace->stretch_size(), 77U);
  EXPECT_TRUE(trace->finished());
  EXPECT_TRUE(trace->check().empty());
  expect_same_chunks(*trace, run);
}

// Such a stretch has terms, though no event of it has a change.
TEST(TraceFile, KeepsAStretchOfRenewalsAlone) {
  MemoryTrace run(std::make_shared<Scene>(scene_with_every_field()));
  run.write(*made_up_run(1).keyframe(0));
  run.write(Stretch{.progress = {.covers = 1, .events = 2, .epochs = 1},
                    .epochs = {{.compensated = true}},
                    .events = {{0.25, 0, 0, Renewal{2}}, {0.5, 2, 0, Renewal{1}}},
                    .terms = {{1, 2}, {3, 4}, {5, 6}}});
  expect_same_chunks(*open_bytes(trace_bytes(run)), run);
}

TEST(TraceFile, KeepsASceneWithNothingInIt) {
  const Scene scene{.world = {.size = {1, 1}, .boundary = Boundary::wrap}};
  const auto trace = open_bytes(trace_bytes(MemoryTrace(std::make_shared<Scene>(scene))));

  EXPECT_TRUE(trace->scene() == scene);
  EXPECT_TRUE(trace->finished());
  EXPECT_LT(trace->end_time(), 0);
}

/// A stretch like one of a gas: random pairs and pushes, at offsets on a grid of 2^-52.
MemoryTrace gas_like_run(std::uint32_t bodies, std::uint32_t events) {
  auto scene = std::make_shared<Scene>(Scene{.world = {.size = {10, 10}}});
  scene->bodies.assign(bodies, {.position = {5, 5}, .radius = 1});
  MemoryTrace run(scene);
  const std::vector<Vec2> zeros(bodies);
  run.write(Keyframe{{.covers = just_before(0)}, {}, zeros, zeros, zeros});
  Stretch stretch{.progress = {2, events, events, 1}, .epochs = {{}}};
  std::mt19937_64 random(2);
  double offset = 1;
  for (std::uint32_t i = 0; i < events; ++i) {
    offset += std::ldexp(static_cast<double>(random() >> 32), -52);
    const auto first = static_cast<BodyId>(random() % (bodies - 1));
    const auto second = static_cast<BodyId>(first + 1 + random() % (bodies - first - 1));
    stretch.events.push_back(
        {offset, first, 0, Bounce{second, std::generate_canonical<double, 53>(random)}});
  }
  run.write(stretch);
  return run;
}

TEST(TraceFile, StoresABounceThatFitsNoFormulaInLittleMoreThanItsInformation) {
  const std::uint32_t events = 40'000;
  const MemoryTrace run = gas_like_run(1U << 14, events);
  const Bytes bytes = trace_bytes(run);

  expect_same_chunks(*open_bytes(bytes), run);
  // 32 bits of time, 27 of the pair and 54 of the push are 14.1 bytes.
  EXPECT_LT(static_cast<double>(bytes.size()) / events, 15.5);
}

TEST(TraceWriter, RefusesAChunkThatNoReaderWouldTake) {
  const TempFolder folder;
  TraceWriter writer(folder / "run.carom", std::make_shared<Scene>(scene_with_every_field()));
  Keyframe keyframe = *made_up_run(1).keyframe(0);
  keyframe.engine_state.resize(5'000'000);
  writer.write(keyframe);
  EXPECT_THROW(writer.finish(), IoError);
}

TEST(TraceReader, FollowsATraceAsItIsWritten) {
  const TempFolder folder;
  const MemoryTrace run = made_up_run(2);
  TraceWriter writer(folder / "run.carom", std::make_shared<Scene>(run.scene()));
  writer.flush();
  TraceReader trace(folder / "run.carom");

  for (std::size_t index = 0; index < run.chunks().size(); ++index) {
    EXPECT_FALSE(trace.refresh());
    copy_chunks(run, writer, index, index + 1);
    writer.flush();
    EXPECT_TRUE(trace.refresh());
    EXPECT_EQ(trace.end_time(), run.chunks()[index].progress.covers);
    EXPECT_EQ(trace.file_size(), writer.size());
    EXPECT_EQ(trace.damage().size(), 1U);
  }
  writer.finish();
  EXPECT_TRUE(trace.refresh());
  EXPECT_TRUE(trace.finished());
  expect_same_chunks(trace, run);
}

TEST(TraceReader, FollowsAFileThatGrowsAByteAtATime) {
  const TempFolder folder;
  const MemoryTrace run = made_up_run(1);
  const Bytes bytes = trace_bytes(run);
  std::size_t size = open_bytes(bytes)->catalog().first_offset();
  const File file(folder / "run.carom", O_WRONLY | O_CREAT);
  file.write(ByteView(bytes).first(size));
  TraceReader trace(folder / "run.carom");

  while (++size <= bytes.size()) {
    file.write(ByteView(bytes).subspan(size - 1, 1));
    ASSERT_TRUE(trace.refresh());
    ASSERT_EQ(trace.damage().size(), size == bytes.size() ? 0U : 1U) << size;
  }
  expect_same_chunks(trace, run);
}

TEST(TraceReader, NoticesThatItsFileNowHoldsAnotherRun) {
  const TempFolder folder;
  write_file(folder / "run.carom", trace_bytes(made_up_run(2)));
  TraceReader trace(folder / "run.carom");

  write_file(folder / "run.carom", trace_bytes(made_up_run(1)));
  EXPECT_THROW(trace.refresh(), IoError);
  write_file(folder / "run.carom", trace_bytes(gas_like_run(4, 4)));
  EXPECT_THROW(trace.refresh(), IoError);
}

class CountingSource final : public ByteSource {
 public:
  CountingSource(Bytes bytes, int& reads)
      : source_(make_memory_source(std::move(bytes), "run.carom")), reads_(reads) {}
  [[nodiscard]] const std::string& name() const override { return source_->name(); }
  [[nodiscard]] std::uint64_t size() const override { return source_->size(); }
  [[nodiscard]] Bytes read(std::uint64_t offset, std::size_t count) const override {
    ++reads_;
    return source_->read(offset, count);
  }

 private:
  std::unique_ptr<ByteSource> source_;
  int& reads_;
};

TEST(TraceReader, ALookupReadsNoMoreOfATraceTenTimesAsLong) {
  const auto reads_for_lookup = [](int rounds) {
    int reads = 0;
    const TraceReader trace(
        std::make_unique<CountingSource>(trace_bytes(made_up_run(rounds)), reads));
    Replay(trace).seek(trace.end_time());
    return reads;
  };
  EXPECT_EQ(reads_for_lookup(30), reads_for_lookup(3));
}

TEST(TraceReader, KeepsChunksOnlyUpToItsLimit) {
  const auto trace = open_bytes(trace_bytes(made_up_run(2)));
  const std::weak_ptr<const Stretch> first = trace->stretch(1);
  (void)trace->stretch(2);
  EXPECT_EQ(trace->stretch(1), first.lock());

  trace->set_cache_limit(1);
  (void)trace->stretch(4);
  EXPECT_TRUE(first.expired());
}

}  // namespace
}  // namespace carom::trace_test
