#include <set>

#include <gmock/gmock.h>

#include "core/audit/walk.hpp"
#include "format/trace/trace_reader.hpp"
#include "format/trace/trace_writer.hpp"
#include "tests/core/audit/runs.hpp"
#include "tests/paths.hpp"
#include "tests/tools/program.hpp"
#include "tools/golden_suite.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Disc 0 hits disc 1 at about t=8.
std::string scene(const std::string& speed = "1") {
  return "body = [{position = [40, 50], velocity = [" + speed +
         ", 0], radius = 1}, {position = [49.6, 51.2], radius = 1}]\n"
         "[world]\nsize = [100, 100]\nuntil = 20\n";
}

class Golden : public ProgramTest {
 protected:
  static void record(const std::string& text, const std::string& path) {
    ASSERT_EQ(carom({"record", "-", "-o", path}, text).status, 0);
  }

  /// Writes a trace anew, with good checksums, after `edit` has seen each stretch.
  static void rewrite(const std::string& from, const std::string& to,
                      const std::function<void(Stretch&)>& edit, WriterOptions options = {}) {
    const TraceReader trace(from);
    const MemoryTrace run = audit_test::edited(trace, edit);
    TraceWriter writer(to, trace.shared_scene(), std::move(options));
    for (std::size_t index = 0; index < run.chunks().size(); ++index) {
      if (run.chunks()[index].kind == ChunkKind::keyframe) {
        writer.write(*run.keyframe(index));
      } else {
        writer.write(*run.stretch(index));
      }
    }
    writer.finish();
  }
};

TEST_F(Golden, TheProjectsScenesRunAsAccepted) {
  const Finished done = carom({"golden", "check", source_path("golden")});
  EXPECT_EQ(done.status, 0) << done.out << done.err;
}

TEST_F(Golden, TheProjectsTracesAreLawfulAndSmallAndHaveEveryKindOfEvent) {
  std::set<EventKind> kinds;
  std::uint64_t bytes = 0;
  for (const GoldenCase& golden : find_golden_cases(source_path("golden"))) {
    const Finished done = carom({"verify", golden.trace});
    EXPECT_EQ(done.status, 0) << golden.name << "\n" << done.out << done.err;
    const TraceReader trace(golden.trace);
    bytes += trace.file_size();
    for (RecordCursor cursor(trace); const auto record = cursor.next();) {
      if (record->event != nullptr) kinds.insert(record->event->kind());
    }
  }
  EXPECT_EQ(kinds.size(), kEventKinds - 1);  // Only format 1 has hops.
  EXPECT_LT(bytes, 1'000'000U);
}

TEST_F(Golden, ANudgeFailsTheExactCheckAndPassesWithinATolerance) {
  write("suite/hit.toml", scene());
  ASSERT_EQ(carom({"golden", "update", "suite"}).status, 0);
  write("suite/hit.toml", scene("1.000000000001"));
  const Finished exact = carom({"golden", "check", "suite", "--keep", "kept"});
  EXPECT_THAT(exact.out, AllOf(HasSubstr("changed: hit: they part at event 1"),
                               HasSubstr("a change of rounding"), HasSubstr("body 0's velocity"),
                               HasSubstr("carom view ")));
  EXPECT_EQ(exact.status, 1);
  EXPECT_EQ(carom({"golden", "check", "suite", "--within", "1e-9"}).status, 0);
  EXPECT_EQ(carom({"diff", "suite/hit.carom", "kept/hit.carom"}).status, 1);
  EXPECT_EQ(carom({"diff", "suite/hit.carom", "kept/hit.carom", "--within", "1e-9"}).status, 0);
  EXPECT_EQ(carom({"diff", "suite/hit.carom", "kept/hit.carom", "--within", "1e-14"}).status, 1);
}

TEST_F(Golden, CheckReportsEachKindOfTroubleAndWritesNothingIntoTheFolder) {
  for (const char* name : {"same", "deep/changed", "orphaned", "damaged"}) {
    write("suite/" + std::string(name) + ".toml", scene());
  }
  ASSERT_EQ(carom({"golden", "update", "suite"}).status, 0);
  write("suite/deep/changed.toml", scene("2"));
  write("suite/a <b> & \"c\"\x01\xFF.toml", scene());
  fs::remove("suite/orphaned.toml");
  const std::string listing = "find suite -printf '%p %s %T@\\n' | sort";
  const std::string before = shell(listing).out;

  const Finished done = carom({"golden", "check", "suite", "--keep", "kept", "--junit", "out.xml"});
  EXPECT_THAT(done.out, HasSubstr("2 same, 1 changed, 1 missing, 1 orphaned\n"));
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(carom({"golden", "check", "suite", "--keep", "suite"}).status, 2);
  EXPECT_EQ(shell(listing).out, before);
  EXPECT_THAT(read("out.xml"), AllOf(HasSubstr(R"(tests="5" failures="3" errors="0")"),
                                     HasSubstr(R"(name="a &#60;b&#62; &#38; &#34;c&#34;??")"),
                                     HasSubstr(R"(<failure type="orphaned")")));

  fs::resize_file("suite/damaged.carom", fs::file_size("suite/damaged.carom") - 1);
  write("suite/broken.txt", "terminal\n");
  const Finished worse = carom({"golden", "check", "suite", "--keep", "kept"});
  EXPECT_THAT(worse.out, HasSubstr("1 damaged, 1 failed\n"));
  EXPECT_EQ(worse.status, 3);
}

TEST_F(Golden, TheReportsFolderIsMadeOrTheReportRefusedBeforeAnyRun) {
  write("suite/new.toml", scene());
  const Finished refused = carom({"golden", "update", "suite", "--junit", "suite/new.toml/a.xml"});
  EXPECT_THAT(refused.err, HasSubstr("a.xml: cannot write"));
  EXPECT_EQ(refused.status, 3);
  EXPECT_FALSE(fs::exists("suite/new.carom"));
  EXPECT_EQ(carom({"golden", "check", "suite", "--keep", "k", "--junit", "a/b/c.xml"}).status, 1);
  EXPECT_THAT(read("a/b/c.xml"), HasSubstr(R"(<failure type="missing")"));
}

TEST_F(Golden, UpdateRewritesOnlyWhatChanged) {
  write("suite/same.toml", scene());
  write("suite/changed.toml", scene());
  ASSERT_EQ(carom({"golden", "update", "suite"}).status, 0);
  const std::string same = shell("stat -c '%i %y' suite/same.carom").out;
  write("suite/changed.toml", scene("2"));
  EXPECT_THAT(carom({"golden", "update", "suite"}).out,
              AllOf(HasSubstr("updated: changed"), Not(HasSubstr(": same"))));
  EXPECT_EQ(shell("stat -c '%i %y' suite/same.carom").out, same);
  EXPECT_EQ(shell("ls -A suite").out, "changed.carom\nchanged.toml\nsame.carom\nsame.toml\n");
  EXPECT_EQ(carom({"golden", "check", "suite"}).status, 0);
}

TEST_F(Golden, UpdateKeepsAFileThatIsNotATrace) {
  write("suite/hit.toml", scene());
  write("suite/hit.carom", "my notes on this scene\n");
  EXPECT_EQ(carom({"golden", "update", "suite"}).status, 2);
  EXPECT_EQ(read("suite/hit.carom"), "my notes on this scene\n");
}

TEST_F(Golden, AFolderWithNoSceneIsAnError) {
  fs::create_directory("suite");
  EXPECT_EQ(carom({"golden", "check", "suite"}).status, 2);
  EXPECT_EQ(carom({"golden", "update", "nowhere"}).status, 2);
}

TEST_F(Golden, TheEnginesVersionAloneIsNoDifference) {
  record(scene(), "a.carom");
  rewrite("a.carom", "b.carom", [](Stretch&) {}, {.engine_version = kEngineVersion + 1});
  ASSERT_NE(read("a.carom"), read("b.carom"));
  EXPECT_EQ(carom({"diff", "a.carom", "b.carom"}).status, 0);
}

TEST_F(Golden, SaysWhenADifferenceComesWithANewEngine) {
  write("suite/hit.toml", scene());
  record(scene("1.1"), "suite/hit.carom");
  EXPECT_THAT(carom({"golden", "check", "suite"}).out, testing::Not(HasSubstr("engine version")));

  record(scene("1.1"), "other.carom");
  rewrite("other.carom", "suite/hit.carom", [](Stretch&) {}, {.engine_version = 1});
  const Finished done = carom({"golden", "check", "suite"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, HasSubstr("the golden trace is of engine version 1, and this is version " +
                                  std::to_string(kEngineVersion)));
}

TEST_F(Golden, ATraceOfFormat1IsCarriedOnAndEveryCommandTakesIt) {
  fs::copy_file(source_path("tests/format/specimens/game.carom"), "old.carom");
  fs::copy_file("old.carom", "new.carom");
  const Finished done = carom({"record", "--resume", "new.carom", "--until", "8"});
  EXPECT_EQ(done.status, 0);
  EXPECT_THAT(done.err, HasSubstr("kept the run of engine version 1 up to t=5, and carried it on"));
  EXPECT_THAT(carom({"info", "new.carom"}).out, HasSubstr("earlier version       1, up to 5 s"));
  EXPECT_EQ(carom({"events", "new.carom", "--all", "--to", "5"}).out,
            carom({"events", "old.carom", "--all"}).out);
  EXPECT_EQ(carom({"query", "new.carom"}, "4.5 1").out, carom({"query", "old.carom"}, "4.5 1").out);
  for (const char* trace : {"old.carom", "new.carom"})
    EXPECT_EQ(carom({"verify", trace}).status, 0);
}

TEST_F(Golden, ADroppedCollisionWithGoodChecksumsFailsVerify) {
  record(scene(), "good.carom");
  rewrite("good.carom", "bad.carom", [](Stretch& stretch) {
    stretch.events.clear();
    stretch.progress.listed = stretch.progress.events = 0;
    for (Epoch& epoch : stretch.epochs) epoch.events_before = 0;
  });
  const Finished done = carom({"verify", "bad.carom"});
  EXPECT_THAT(done.out,
              AllOf(HasSubstr("checksums: good"), HasSubstr("body 0 and body 1 overlap")));
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(carom({"diff", "good.carom", "bad.carom"}).out,
              HasSubstr("an event is missing from bad.carom"));
}

TEST_F(Golden, AnUnlawfulImpulseWithGoodChecksumsFailsVerify) {
  record(scene(), "good.carom");
  rewrite("good.carom", "bad.carom", [](Stretch& stretch) {
    for (Event& event : stretch.events) std::get<Bounce>(event.contents).push *= 1 + 1e-9;
  });
  const Finished done = carom({"verify", "bad.carom"});
  EXPECT_THAT(done.out, AllOf(HasSubstr("checksums: good"), HasSubstr("event 1, bounce")));
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(shell("carom verify bad.carom | true").status, 1);
}

TEST(ShellWord, KeepsAnyNameOneWord) {
  EXPECT_EQ(shell_word("golden/a-1.carom"), "golden/a-1.carom");
  EXPECT_EQ(shell_word("it's $here"), R"('it'\''s $here')");
}

}  // namespace
}  // namespace carom
