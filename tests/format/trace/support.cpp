#include "tests/format/trace/support.hpp"

#include <fcntl.h>

#include <cstdlib>
#include <stdexcept>

#include "core/history/arcs.hpp"
#include "format/trace/byte_source.hpp"
#include "format/trace/file.hpp"

namespace carom::trace_test {
namespace {

Keyframe keyframe_of(const Arcs& arcs, double time, Progress progress) {
  progress.covers = just_before(time);
  Keyframe keyframe{.progress = progress, .time = {time, 0}, .carry = {time, -0.0, 3.5}};
  for (const Line& line : arcs.lines()) {
    keyframe.positions.push_back(line.position);
    keyframe.residues.push_back(line.residue);
    keyframe.velocities.push_back(line.velocity);
  }
  return keyframe;
}

/// The first second of a round: an epoch with kicks, and the contacts and inputs.
Stretch first_second(double start) {
  return {.epoch_start = {start, 0},
          .epochs = {{.start = {start, 0}, .kicks = {{0.01, 0}, {0, -0.02}, {0.03, 0.04}, {}}}},
          .events = {{0.1, {0.013, 0}, 0, 1, EventKind::bounce},
                     {0.2, {}, 1, kRightWall, EventKind::reflect},
                     {0.3, {0.3, -0.1}, 2, 3, EventKind::impact},
                     {0.3, {0, 1e-4}, 0, kBottomWall, EventKind::hop},
                     {0.5, {1.1, 0.7}, 0, 0, EventKind::kick},
                     {0.6, {-0.9, 0}, 2, 0, EventKind::run},
                     {0.7, {0, 2.3}, 2, 0, EventKind::jump}}};
}

/// The second: changes of arc on both sides of an epoch with higher terms.
Stretch second_second(double start) {
  const std::vector<Vec2> terms = {{0.1, 0.2}, {0.3, 0}, {0, -4.9}, {}, {1, 1}, {0, 0.7}, {}, {}};
  return {.epoch_start = {start, 0},
          .epochs = {{.position = 2, .elapsed = 1.5, .start = {start + 1.5, 0}, .terms = terms}},
          .events = {{1.1, {}, 1, kTopWall, EventKind::wrap},
                     {1.2, {0.4, 0.6}, 0, 2, EventKind::fly},
                     {0.1, {0.2, 0}, 1, 1, EventKind::slide},
                     {0.2, {}, 0, 0, EventKind::rest},
                     {0.3, {}, 1, 0, EventKind::sleep},
                     {0.4, {1.7, 0}, 2, 1, EventKind::drive}},
          .terms = {{0, -4.9}, {0.1, 0.3}, {-0.7, 0}, {0.9, 0}}};
}

void apply(const Stretch& stretch, Arcs& arcs, Progress& progress) {
  auto epoch = stretch.epochs.begin();
  std::span<const Vec2> terms = stretch.terms;
  for (std::size_t i = 0; i < stretch.events.size(); ++i) {
    if (epoch != stretch.epochs.end() && epoch->position == i) {
      arcs.close_epoch(epoch->elapsed);
      arcs.open_epoch(epoch->kicks, epoch->terms);
      ++epoch;
      ++progress.epochs;
    }
    const Event& event = stretch.events[i];
    arcs.apply(event, terms.first(event.term_count()));
    terms = terms.subspan(event.term_count());
    ++progress.events;
    progress.listed += is_listed(event.kind) ? 1 : 0;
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
                    .friction = 0.3},
          .bodies = {{.position = {3, 5}, .velocity = {1, -0.0}, .radius = 1, .color = {1, 2, 3}},
                     {.position = {9, 5}, .radius = 0.5, .mass = 7, .falls = false},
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
          .names = {{0, "ball"}, {3, "r\xC3\xA4mp"}},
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
    for (Stretch stretch : {first_second(start), second_second(start)}) {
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

Bytes trace_bytes(const ChunkSource& run, WriterOptions options) {
  const TempFolder folder;
  TraceWriter writer(folder / "run.carom", std::make_shared<Scene>(run.scene()), options);
  copy_chunks(run, writer, 0, run.chunks().size());
  writer.finish();
  return read_file(folder / "run.carom");
}

}  // namespace carom::trace_test
