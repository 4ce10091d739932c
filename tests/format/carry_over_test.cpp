// `resume` of a trace from an earlier format or engine.

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/audit/audit.hpp"
#include "core/base/errors.hpp"
#include "core/history/replay.hpp"
#include "format/recording.hpp"
#include "format/trace/catalog.hpp"
#include "tests/format/trace/support.hpp"
#include "tests/paths.hpp"

namespace carom::trace_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Bytes specimen(const std::string& name) {
  return read_file(source_path("tests/format/specimens/" + name + ".carom"));
}

std::string faults_of(const TraceReader& trace) {
  std::string text;
  const Audit audit = audit_run(parts_of(trace, trace.eras(), trace.engine_version()));
  for (const Finding& finding : audit.findings.earliest()) text += finding.message + "\n";
  return text;
}

class CarryOver : public testing::Test {
 protected:
  RecordStatus resume_to(double time) { return resume(path, {.goal = {.until = time}}); }

  /// Expects that the trace holds every event of `old`, with the same states, and goes on lawfully.
  void expect_carried_over(const Bytes& old, double end) {
    const auto before = open_bytes(old);
    const TraceReader after(path);
    EXPECT_TRUE(after.check().empty());
    EXPECT_EQ(after.format_version(), kFormatVersion);
    EXPECT_EQ(after.end_time(), end);
    EXPECT_TRUE(after.scene() == before->scene());
    EXPECT_EQ(faults_of(after), "");
    if (before->chunks().size() < 2) return;
    ASSERT_EQ(after.eras().size(), 1U);
    EXPECT_EQ(after.eras()[0].engine_version, 1U);

    Replay expected(*before);
    Replay found(after);
    while (const std::optional<ReplayedEvent> event = expected.step()) {
      const std::optional<ReplayedEvent> twin = found.step();
      ASSERT_TRUE(twin.has_value());
      if (!twin) return;
      ASSERT_TRUE(twin->event == event->event && twin->time == event->time &&
                  twin->first_after == event->first_after)
          << event->number;
    }
  }

  [[nodiscard]] std::ptrdiff_t files() const {
    return std::distance(fs::directory_iterator(folder / ""), {});
  }

  const TempFolder folder;
  const std::string path = folder / "run.carom";
};

TEST_F(CarryOver, KeepsTheHistoryOfFormat1AndGoesOnFromItsEnd) {
  for (const char* name : {"game", "orbits"}) {
    const Bytes old = specimen(name);
    const double end = open_bytes(old)->end_time();
    write_file(path, old);
    const RecordStatus status = resume_to(2 * end);
    EXPECT_EQ(status.carried_over.value_or(Era{}).until, std::nextafter(end, kInfinity));
    expect_carried_over(old, 2 * end);
    EXPECT_EQ(files(), 1);
  }
}

// The game's stretches end with its inputs, and a run is held from t=1 to 2.9.
TEST_F(CarryOver, GoesOnFromACutAnywhere) {
  const Bytes whole = specimen("game");
  const auto trace = open_bytes(whole);
  for (const ChunkPlace& place : trace->catalog().places()) {
    for (const std::uint64_t size : {place.offset, place.offset + 100, place.end()}) {
      const Bytes cut(whole.data(), whole.data() + size);
      write_file(path, cut);
      resume_to(5);
      SCOPED_TRACE(size);
      expect_carried_over(cut, 5);

      const TraceReader carried(path);
      Replay replay(carried);
      replay.seek(2.1);
      EXPECT_NEAR(replay.state(0).position.x, 1 + 3 * 1.1, 1e-6);
      EXPECT_NEAR(replay.state(0).velocity.x, 3, 1e-9);
    }
  }
}

TEST_F(CarryOver, ResumedAgainItHasTheBytesOfOneResume) {
  write_file(path, specimen("game"));
  resume_to(9);
  const Bytes expected = read_file(path);
  for (const double first : {5.0, 6.5}) {
    write_file(path, specimen("game"));
    resume_to(first);
    EXPECT_EQ(resume_to(9).carried_over.has_value(), first == 5);
    EXPECT_TRUE(read_file(path) == expected) << first;
  }
  // The keyframe of the handover is the present engine's, so it can be made again.
  const auto trace = open_bytes(expected);
  Bytes damaged = expected;
  damaged[trace->catalog().places()[open_bytes(specimen("game"))->chunks().size()].end() - 1] ^= 1;
  write_file(path, damaged);
  resume_to(9);
  EXPECT_TRUE(read_file(path) == expected);
}

TEST_F(CarryOver, TakesATraceOfThisFormatFromAnEarlierEngine) {
  const Bytes old = trace_bytes(*open_bytes(specimen("orbits")), {.engine_version = 1});
  write_file(path, old);
  resume_to(3);
  expect_carried_over(old, 3);
}

TEST_F(CarryOver, TheAuditFindsAHandoverFromAnotherState) {
  write_file(path, specimen("orbits"));
  resume_to(3);
  const TraceReader trace(path);
  MemoryTrace forged(trace.shared_scene());
  const std::size_t handover = open_bytes(specimen("orbits"))->chunks().size();
  copy_chunks(trace, forged, 0, handover);
  Keyframe keyframe = *trace.keyframe(handover);
  keyframe.residues[0].x += 1e-18;
  forged.write(keyframe);
  copy_chunks(trace, forged, handover + 1, trace.chunks().size());
  EXPECT_THAT(faults_of(*open_bytes(trace_bytes(forged, {.eras = {trace.eras()[0]}}))),
              HasSubstr("takes over from another state"));
}

TEST_F(CarryOver, LeavesTheOriginalAsItWasIfItFails) {
  Bytes old = specimen("orbits");
  const auto expect_untouched = [&] {
    EXPECT_TRUE(read_file(path) == old);
    EXPECT_EQ(files(), 1);
  };
  write_file(path, old);
  EXPECT_THAT(message_of<InputError>([&] { resume_to(1); }), HasSubstr("never shortens"));
  expect_untouched();
  EXPECT_THROW(resume_to(1e15), WorkLimitError);
  expect_untouched();
  EXPECT_TRUE(
      resume(path, {.goal = {.until = 9}, .keep_going = [](auto&) { return false; }}).interrupted);
  expect_untouched();
  {
    const FileSizeLimit full_disk(old.size());
    EXPECT_THROW(resume_to(50), IoError);
  }
  expect_untouched();

  old[open_bytes(old)->catalog().places()[1].end() - 1] ^= 1;
  write_file(path, old);
  EXPECT_THAT(message_of<DamageError>([&] { resume_to(3); }),
              HasSubstr("an earlier engine simulated"));
  expect_untouched();
}

TEST_F(CarryOver, AKillLeavesTheOriginalAndTheNextResumeLeavesNoLitter) {
  const Bytes old = specimen("orbits");
  write_file(path, old);
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    const auto die_later = [](const RecordStatus& status) {
      return status.progress.covers < 3 || raise(SIGKILL) != 0;
    };
    message_of<std::exception>(
        [&] { resume(path, {.goal = {.until = 1e4}, .keep_going = die_later}); });
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  ASSERT_TRUE(WIFSIGNALED(status));
  EXPECT_TRUE(read_file(path) == old);

  resume_to(3);
  expect_carried_over(old, 3);
  EXPECT_EQ(files(), 1);
}

TEST_F(CarryOver, KeepsALinkAndThePermissions) {
  const fs::perms permissions = fs::perms::owner_read | fs::perms::owner_write;
  write_file(folder / "real.carom", specimen("orbits"));
  fs::permissions(folder / "real.carom", permissions);
  fs::create_symlink("real.carom", path);
  resume_to(3);
  EXPECT_TRUE(fs::is_symlink(path));
  EXPECT_EQ(TraceReader(folder / "real.carom").end_time(), 3);
  EXPECT_EQ(fs::status(path).permissions(), permissions);
}

}  // namespace
}  // namespace carom::trace_test
