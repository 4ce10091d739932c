#include "format/recording.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "core/base/errors.hpp"
#include "core/history/replay.hpp"
#include "core/scene/generate.hpp"
#include "format/trace/catalog.hpp"
#include "tests/format/trace/support.hpp"

namespace carom::trace_test {
namespace {

using testing::HasSubstr;

constexpr double kEnd = 1500;

RecordOptions until(double time) {
  return {.goal = {.until = time}, .simulator = {.stretch_size = 1000}};
}

class Recording : public testing::Test {
 protected:
  /// The bytes of a run to `kEnd` that nothing disturbs. They are left at `path`.
  Bytes unbroken() {
    record(gas, path, until(kEnd));
    return read_file(path);
  }

  /// Expects that a resume to `kEnd` gives `expected`.
  void expect_resumed(const Bytes& expected) {
    resume(path, {.goal = {.until = kEnd}});
    EXPECT_TRUE(read_file(path) == expected);
  }

  /// Changes a byte of the chunk at `index`, `depth` bytes into its frame.
  void damage_chunk(std::size_t index, std::size_t depth) {
    Bytes bytes = read_file(path);
    bytes[TraceReader(path).catalog().places()[index].offset + depth] ^= 0x10;
    write_file(path, bytes);
  }

  /// Expects that `action` throws `Error` with `text`, and leaves the file as it was.
  template <class Error, class Action>
  void expect_refused(const std::string& text, Action action) {
    const Bytes before = read_file(path);
    EXPECT_THAT(message_of<Error>(action), HasSubstr(text));
    EXPECT_TRUE(read_file(path) == before);
  }

  /// Records as live play does, with inputs that the scene does not have.
  void play(std::span<const Input> inputs, double end) {
    TraceWriter writer(path, gas);
    Simulator simulator(gas, &writer);
    for (const Input& input : inputs) {
      simulator.advance({.until = input.time - 0.01});
      simulator.add_input(input);
    }
    simulator.advance({.until = end});
    simulator.finish();
    writer.finish();
  }

  [[nodiscard]] std::size_t chunk_of_input(std::uint64_t number) const {
    const TraceReader trace(path);
    std::size_t index = 0;
    while (trace.catalog().places()[index].entry.label.inputs < number) ++index;
    return index;
  }

  const TempFolder folder;
  const std::string path = folder / "run.carom";
  const std::shared_ptr<Scene> gas = std::make_shared<Scene>(generate_gas({.count = 100}));
  const std::vector<Input> kicks = {{.time = 0.7, .body = 3, .kick = {0.1, 2}},
                                    {.time = 20.3, .body = 5, .kick = {-1, 0.3}}};
};

TEST_F(Recording, TheTraceAnswersAsTheSimulatorDoes) {
  const RecordStatus status = record(gas, path, until(100));
  const TraceReader trace(path);
  EXPECT_EQ(trace.end_time(), 100);
  EXPECT_EQ(status.bytes, trace.file_size());
  EXPECT_TRUE(trace.check().empty());

  Simulator simulator(gas, nullptr);
  Replay replay(trace);
  for (const double time : {0.0, 33.3, 100.0}) {
    simulator.advance({.until = time});
    replay.seek(time);
    for (BodyId body = 0; body < 100; ++body)
      ASSERT_TRUE(replay.state(body) == simulator.state(body));
  }
  EXPECT_TRUE(status.progress == simulator.progress());
}

TEST_F(Recording, ReplacesALongerTraceWholly) {
  record(gas, folder / "short.carom", until(500));
  unbroken();
  record(gas, path, until(500));
  EXPECT_TRUE(read_file(path) == read_file(folder / "short.carom"));
}

TEST_F(Recording, NeverOverwritesWhatIsNotATrace) {
  write_file(path, Bytes(100, 'a'));
  expect_refused<InputError>("not a trace", [&] { record(gas, path, until(1)); });
  expect_refused<InputError>("another kind of file", [&] { resume(path, until(1)); });
  EXPECT_THROW(record(gas, folder / "", until(1)), InputError);
  EXPECT_THROW(record(gas, folder / "absent/run.carom", until(1)), IoError);
}

TEST_F(Recording, WritesToAnEmptyFileOrADevice) {
  write_file(path, {});
  EXPECT_EQ(record(gas, path, until(1)).bytes, record(gas, "/dev/null", until(1)).bytes);
  EXPECT_THAT(message_of<IoError>([&] { record(gas, "/dev/full", until(1)); }),
              HasSubstr("No space left"));
}

TEST_F(Recording, ARunPastTheWorkLimitLeavesThePathAsItWas) {
  RecordOptions endless = until(1e300);
  endless.max_work = {2e5};
  EXPECT_THROW(record(gas, path, endless), WorkLimitError);
  EXPECT_FALSE(std::filesystem::exists(path));

  record(gas, path, until(10));
  expect_refused<WorkLimitError>("max_work", [&] { record(gas, path, endless); });
  expect_refused<WorkLimitError>("max_work", [&] { resume(path, endless); });
}

TEST_F(Recording, AWedgedRunLeavesAGoodTrace) {
  // The disc is as wide as the world, and free to move along it until a kick drives it sideways.
  const auto wedged = std::make_shared<Scene>(
      Scene{.world = {.size = {2, 10}},
            .bodies = {{.position = {1, 5}, .velocity = {0, 1}, .radius = 1}},
            .inputs = {{.time = 6, .kick = {1, 0}}}});
  EXPECT_THROW(record(wedged, path, until(10)), WedgedError);

  const TraceReader trace(path);
  EXPECT_TRUE(trace.check().empty());
  Replay replay(trace);
  replay.seek(5.5);
  EXPECT_TRUE(replay.state(0) == (BodyState{{1, 7.5}, {0, -1}}));
}

TEST_F(Recording, ASecondWriterIsRefused) {
  TraceWriter first(path, gas);
  first.flush();
  expect_refused<IoError>("another process", [&] { record(gas, path, until(1)); });
  expect_refused<IoError>("another process", [&] { resume(path, until(1)); });
}

TEST_F(Recording, AnInterruptedRunIsClosedAndResumes) {
  const Bytes expected = unbroken();
  RecordOptions options = until(kEnd);
  options.keep_going = [](const RecordStatus&) { return false; };
  const RecordStatus status = record(gas, path, options);

  EXPECT_TRUE(status.interrupted);
  EXPECT_LT(status.progress.covers, kEnd);
  EXPECT_EQ(TraceReader(path).end_time(), status.progress.covers);
  EXPECT_TRUE(TraceReader(path).check().empty());
  expect_resumed(expected);
}

TEST_F(Recording, AFinishedTraceIsExtendedWhileAReaderFollows) {
  const Bytes expected = unbroken();
  record(gas, path, until(0));
  TraceReader trace(path);
  for (const double time : {0.0, 0.1, 700.0, kEnd, kEnd}) {
    resume(path, {.goal = {.until = time}});
    trace.refresh();
    EXPECT_EQ(trace.end_time(), time);
    Replay(trace).seek(time);
  }
  EXPECT_TRUE(read_file(path) == expected);
}

TEST_F(Recording, ACutTraceResumesToTheSameBytes) {
  const Bytes expected = unbroken();
  const std::size_t header_end = TraceReader(path).catalog().first_offset();
  for (const std::size_t size :
       {header_end, header_end + 200, expected.size() / 2, expected.size() - 1}) {
    write_file(path, ByteView(expected).first(size));
    expect_resumed(expected);
  }
}

TEST_F(Recording, ADamagedTraceResumesToTheSameBytes) {
  const Bytes expected = unbroken();
  const std::size_t chunks = TraceReader(path).chunks().size();
  for (const std::size_t index : {std::size_t{0}, chunks / 2, chunks - 1}) {
    damage_chunk(index, index % 2 == 0 ? 20 : kHeadSize + 20);
    expect_resumed(expected);
  }
}

TEST_F(Recording, AResumeNeverShortensATrace) {
  unbroken();
  damage_chunk(1, kHeadSize);
  expect_refused<InputError>("never shortens", [&] { resume(path, until(kEnd / 2)); });
  expect_refused<InputError>("never shortens", [&] { resume(path, {.goal = {.listed = 10}}); });

  RecordOptions options = until(kEnd);
  options.keep_going = [](const RecordStatus& status) { return status.progress.covers < kEnd / 2; };
  EXPECT_TRUE(resume(path, options).interrupted);
  EXPECT_EQ(TraceReader(path).end_time(), kEnd);
  EXPECT_TRUE(TraceReader(path).check().empty());
}

TEST_F(Recording, ATraceOfALaterEngineIsReadButNotResumed) {
  write_file(path, trace_bytes(made_up_run(1), {.engine_version = kEngineVersion + 1}));
  EXPECT_TRUE(TraceReader(path).check().empty());
  expect_refused<InputError>("engine version " + std::to_string(kEngineVersion + 1),
                             [&] { resume(path, until(5)); });
}

TEST_F(Recording, AFullDiskLosesOnlyWhatDidNotFit) {
  const Bytes expected = unbroken();
  std::filesystem::remove(path);
  const std::size_t room = expected.size() / 3;
  {
    const FileSizeLimit limit(room);
    EXPECT_THROW(record(gas, path, until(kEnd)), IoError);
  }
  EXPECT_TRUE(read_file(path) == Bytes(expected.data(), expected.data() + room));
  expect_resumed(expected);
}

TEST_F(Recording, AFullDiskTakesNothingFromATraceThatIsExtended) {
  record(gas, path, until(701));
  const FileSizeLimit limit(std::filesystem::file_size(path) + 10);
  expect_refused<IoError>("could not write", [&] { resume(path, until(kEnd)); });
}

TEST_F(Recording, AKilledRunResumesToTheSameBytes) {
  const Bytes expected = unbroken();
  const std::size_t header_end = TraceReader(path).catalog().first_offset();
  std::mt19937 random(1);
  for (int round = 0; round < 4; ++round) {
    write_file(path, {});
    const std::uint64_t size = header_end + random() % (expected.size() / 2);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      message_of<std::exception>([&] { record(gas, path, until(kEnd)); });
      pause();
    }
    while (std::filesystem::file_size(path) < size) usleep(100);
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);

    const Bytes left = read_file(path);
    ASSERT_LE(left.size(), expected.size());
    EXPECT_TRUE(std::equal(left.begin(), left.end(), expected.begin()));
    expect_resumed(expected);
  }
}

TEST_F(Recording, InputsOfLivePlayJoinTheScenesOwn) {
  gas->inputs = {{.time = 5, .body = 1, .kick = {1, 1}}, {.time = 99, .body = 2, .kick = {0, 1}}};
  play(kicks, 30);
  const std::vector<Input> all = {kicks[0], gas->inputs[0], kicks[1], gas->inputs[1]};
  EXPECT_TRUE(scene_with_inputs(TraceReader(path)).inputs == all);
}

TEST_F(Recording, APlayedTraceResumesWithItsInputs) {
  play(kicks, kEnd);
  const Bytes expected = read_file(path);
  play(kicks, 21);
  damage_chunk(0, kHeadSize);
  expect_resumed(expected);
}

TEST_F(Recording, AResumeThatWouldDropAnInputIsRefused) {
  play(kicks, 30);
  const std::size_t index = chunk_of_input(2);
  damage_chunk(index, 20);
  expect_refused<DamageError>("1 of the 2 recorded inputs", [&] { resume(path, until(40)); });

  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  expect_refused<DamageError>("1 of the 2 recorded inputs", [&] { resume(path, until(40)); });
}

TEST_F(Recording, ScriptedInputsAreNotLostWithTheirChunk) {
  gas->inputs = kicks;
  const Bytes expected = unbroken();
  damage_chunk(chunk_of_input(2), 20);
  expect_resumed(expected);
}

}  // namespace
}  // namespace carom::trace_test
