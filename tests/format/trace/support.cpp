#include "tests/format/trace/support.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <stdexcept>

#include "core/history/arcs.hpp"
#include "core/history/record_cursor.hpp"
#include "format/trace/byte_source.hpp"
#include "format/trace/file.hpp"

namespace carom::trace_test {
namespace {

Keyframe keyframe_of(const Arcs& arcs, double time, Progress progress) {
  Keyframe keyframe = arcs.keyframe();
  keyframe.progress = progress;
  keyframe.progress.covers = just_before(time);
  keyframe.time = {time, 0};
  keyframe.engine_state = {time, -0.0, 3.5};
  return keyframe;
}

/// The first second of a round: an epoch with kicks, and the contacts and inputs.
Stretch first_second(double start, bool compensated) {
  return {.epoch_start = {start, 0},
          .epochs = {{.start = {start, 0},
                      .kicks = {{0.01, 0}, {0, -0.02}, {0.03, 0.04}, {}},
                      .compensated = compensated}},
          .events = {{0.1, 0, 0, Bounce{1, 0.013}},
                     {0.2, 1, 0, Reflection{Wall::right}},
                     {0.3, 2, 0, Impact{BodyId{3}, ImpactLaw::pair, {0.3, -0.1}}},
                     {0.3, 0, 0, Impact{Wall::bottom, ImpactLaw::hop, {0, 1e-4}}},
                     {0.5, 0, 0, KickInput{{1.1, 0.7}}},
                     {0.6, 2, 0, RunInput{{-0.9, 0}, -1}},
                     {0.7, 2, 0, JumpInput{{0, 2.3}}},
                     {0.8, 0, 2, Impact{BodyId{1}, ImpactLaw::joint, {-0.2, 0.1}}},
                     {0.9, 1, 2, Impact{Wall::top, ImpactLaw::pair, {0.1, -0.3}}}},
          .spins = {0.7, -1.9, 0.3, 0}};
}

/// The second: changes of arc on both sides of a compensated epoch with higher terms.
Stretch second_second(double start) {
  const std::vector<Vec2> terms = {{0.1, 0.2}, {0.3, 0}, {0, -4.9}, {}, {1, 1}, {0, 0.7}, {}, {}};
  return {.epoch_start = {start, 0},
          .epochs = {{.events_before = 2,
                      .elapsed = 1.5,
                      .start = {start + 1.5, 0},
                      .terms = terms,
                      .terms_each = 2,
                      .compensated = true}},
          .events = {{1.1, 1, 0, Wrap{Wall::top}},
                     {1.2, 0, 3, NewArc{ArcKind::fly, 2, {0.4, 0.6}}},
                     {0.1, 1, 4, NewArc{ArcKind::slide, 1, {0.2, 0}}},
                     {0.2, 0, 2, NewArc{ArcKind::rest}},
                     {0.3, 1, 0, NewArc{ArcKind::sleep}},
                     {0.35, 0, 1, NewArc{ArcKind::step, 0, {-0.3, 0.1}}},
                     {0.4, 2, 0, NewArc{ArcKind::drive, 1, {1.7, 0}}},
                     {0.41, 1, 0, Renewal{3}},
                     {0.43, 0, 0, Renewal{1}},
                     {0.47, 2, 0, Renewal{0}}},
          .terms = {{0, -4.9},
                    {0.1, 0.3},
                    {-0.7, 0},
                    {0.9, 0},
                    {0.7, -1.3},
                    {-2.1, 0.3},
                    {1.9, 3.7},
                    {0.3, 1.1}},
          .spins = {1.3, -0.6, 0.9, -2.1, 0.7, 1.1, -0.3, 0.4, -0.1, 2.7}};
}

void apply(const Stretch& stretch, Arcs& arcs, Progress& progress) {
  MemoryTrace alone(nullptr);
  alone.write(stretch);
  RecordCursor cursor(alone);
  while (const std::optional<Record> record = cursor.next()) {
    if (record->epoch != nullptr) {
      arcs.close_epoch(record->epoch->elapsed);
      arcs.open_epoch(*record->epoch);
      ++progress.epochs;
      continue;
    }
    const Event& event = *record->event;
    arcs.apply(event, record->terms, record->spins);
    ++progress.events;
    progress.listed += is_listed(event.kind()) ? 1 : 0;
  }
}

}  // namespace

TempFolder::TempFolder() {
  std::string name = std::filesystem::temp_directory_path() / "carom-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("could not make " + name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Bytes read_file(const std::string& path) {
  const File file(path, O_RDONLY);
  return file.read_at(0, file.size());
}

void write_file(const std::string& path, ByteView bytes) {
  File(path, O_WRONLY | O_CREAT | O_TRUNC).write(bytes);
}

std::unique_ptr<TraceReader> open_bytes(Bytes bytes) {
  return std::make_unique<TraceReader>(make_memory_source(std::move(bytes), "run.carom"));
}

Scene scene_with_every_field() {
  return {.world = {.size = {30, 20},
                    .gravity = {0.5, -9.8},
                    .gravity_constant = 1e-9,
                    .softening = 0.01,
                    .tolerance = 1e-7,
                    .drag = 0.1,
                    .restitution = 0.9,
                    .soft_speed = 0.2,
                    .friction = 0.3,
                    .rotation = true,
                    .rolling_resistance = 0.02,
                    .deceleration = 0.4},
          .bodies = {{.position = {3, 5},
                      .velocity = {1, -0.0},
                      .radius = 1,
                      .spin = -1.7,
                      .color = {1, 2, 3}},
                     {.position = {9, 5},
                      .radius = 0.5,
                      .mass = 7,
                      .rolling_resistance = 0.05,
                      .inertia = 1.5,
                      .falls = false},
                     {.position = {15, 9},
                      .size = {2, 1},
                      .restitution = 0.25,
                      .friction = 0.75,
                      .shape = Shape::box},
                     {.position = {21, 3},
                      .mass = 0,
                      .from = {20, 2},
                      .to = {22, 4},
                      .shape = Shape::segment,
                      .fixed = true,
                      .collides = false}},
          .names = {{BodyId{0}, "ball"}, {BodyId{3}, "r\xC3\xA4mp"}},
          .inputs = {{.time = 0.5, .body = 0, .kick = {1.1, 0.7}},
                     {.time = 100, .body = 2, .kind = InputKind::run, .run = -1},
                     {.time = 101, .body = 2, .kind = InputKind::jump}},
          .queries = {{4, 0}, {-1, -7}, {1e300, std::int64_t{1} << 40}},
          .player = Player{2, {0, 3}, 0.15, 4, 5},
          .until = 12.5,
          .gui = true};
}

MemoryTrace made_up_run(int rounds) {
  const auto scene = std::make_shared<const Scene>(scene_with_every_field());
  MemoryTrace run(scene);
  Arcs arcs(*scene);
  Progress progress;
  for (int round = 0; round < rounds; ++round) {
    const double start = 2.0 * round;
    run.write(keyframe_of(arcs, start, progress));
    double end = start;
    for (Stretch stretch : {first_second(start, round % 2 == 1), second_second(start)}) {
      apply(stretch, arcs, progress);
      stretch.progress = progress;
      stretch.progress.covers = just_before(++end);
      run.write(stretch);
    }
    arcs.close_epoch(0.5);
  }
  return run;
}

void copy_chunks(const ChunkSource& run, ChunkSink& sink, std::size_t begin, std::size_t end) {
  for (std::size_t index = begin; index < end; ++index) {
    if (run.chunks()[index].kind == ChunkKind::keyframe) {
      sink.write(*run.keyframe(index));
    } else {
      sink.write(*run.stretch(index));
    }
  }
}

void expect_same_chunks(const ChunkSource& found, const ChunkSource& expected) {
  ASSERT_TRUE(std::ranges::equal(found.chunks(), expected.chunks()));
  for (std::size_t index = 0; index < found.chunks().size(); ++index) {
    if (found.chunks()[index].kind == ChunkKind::keyframe) {
      EXPECT_TRUE(*found.keyframe(index) == *expected.keyframe(index)) << index;
    } else {
      EXPECT_TRUE(*found.stretch(index) == *expected.stretch(index)) << index;
    }
  }
}

Bytes trace_bytes(const ChunkSource& run, WriterOptions options) {
  const TempFolder folder;
  TraceWriter writer(folder / "run.carom", std::make_shared<Scene>(run.scene()),
                     std::move(options));
  copy_chunks(run, writer, 0, run.chunks().size());
  writer.finish();
  return read_file(folder / "run.carom");
}

}  // namespace carom::trace_test
