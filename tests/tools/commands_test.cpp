#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "core/scene/generate.hpp"
#include "format/scene/scene_file.hpp"
#include "tests/paths.hpp"
#include "tests/tools/program.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kNoAnswer = "nan nan nan nan\n";

/// One disc of radius 1 and mass 100 goes right from x=3 at 1 m/s, and meets a wall at t=96.
std::string course(const std::string& queries = "1\n200 0\n",
                   const std::string& mode = "terminal") {
  return mode + "\n100\n1\n3 5 1 0 1 100 150 150 150\n" + queries;
}

class Commands : public ProgramTest {
 protected:
  static void record_sample() {
    write("sample.txt", course());
    ASSERT_EQ(carom({"record", "sample.txt", "-o", "run.carom"}).status, 0);
  }

  static void write_gas() { write("gas.toml", scene_to_toml(generate_gas({.count = 50}))); }

  /// Records a gas, and sends a signal once some of it is on the disk.
  static Finished interrupt_recording(int signal) {
    write_gas();
    Child child = start({"record", "gas.toml", "-o", "run.carom", "--until", "1e7"});
    std::error_code missing;
    while (fs::file_size("run.carom", missing) < 10'000 || missing) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    child.signal(signal);
    return child.finish();
  }

  static void expect_resume_to_equal_an_unbroken_run() {
    const std::string until =
        shell(R"(carom info run.carom | awk '/^duration/ { print int($2) + 50 }')").out;
    const std::string end = until.empty() ? "50" : until.substr(0, until.size() - 1);
    EXPECT_EQ(carom({"record", "--resume", "run.carom", "--until", end}).status, 0);
    EXPECT_EQ(carom({"record", "gas.toml", "-o", "whole.carom", "--until", end}).status, 0);
    EXPECT_TRUE(read("run.carom") == read("whole.carom"));
  }
};

TEST_F(Commands, RunAnswersInTheOrderAskedFromAFileOrStandardInput) {
  const std::string scene = course("3\n100 0\n4 0\n96 0\n");
  write("scene.txt", scene);
  for (const Finished& done : {carom({}, scene), carom({"run", "-"}, scene), carom({"scene.txt"}),
                               carom({"--threads", "1", "scene.txt"})}) {
    EXPECT_EQ(done.out, "95 5 -1 0\n7 5 1 0\n99 5 -1 0\n");
    EXPECT_EQ(done.err, "");
    EXPECT_EQ(done.status, 0);
  }
}

TEST_F(Commands, RunAnswersTheRestWhereAQueryHasNoAnswer) {
  const Finished done = carom({}, course("4\n1 4\n-1 0\n1e300 0\n4 0\n"));
  EXPECT_EQ(done.out, std::string(kNoAnswer) + kNoAnswer + kNoAnswer + "7 5 1 0\n");
  EXPECT_THAT(done.err,
              AllOf(HasSubstr("query 1: found body 4"), HasSubstr("query 2: found time -1"),
                    HasSubstr("query 3: "), HasSubstr("--max-work")));
  EXPECT_EQ(done.status, 2);
}

TEST_F(Commands, RunStopsAtAWedgedDisc) {
  const Finished done = carom({}, "terminal\n2\n1\n1 1 1 0 1 1 0 0 0\n1\n1 0\n");
  EXPECT_EQ(done.out, kNoAnswer);
  EXPECT_THAT(done.err, HasSubstr("body 0 is wedged"));
  EXPECT_EQ(done.status, 2);
}

TEST_F(Commands, StrictMakesAWarningAnError) {
  const std::string scene = course("2\n4 0\n");
  EXPECT_THAT(carom({}, scene).err, HasSubstr("warning"));
  EXPECT_EQ(carom({}, scene).status, 0);
  EXPECT_EQ(carom({"--strict"}, scene).status, 2);
}

TEST_F(Commands, AnElasticPileGetsANoteThatStrictLetsPass) {
  std::string pit = "query = [{ time = 0, body = 0 }]\nbody = [\n";
  for (const char* place : {"1.1, 1.1", "3.3, 1.2", "1.2, 3.3", "3.4, 3.4", "2.2, 5.5"}) {
    pit += std::string("{ radius = 1, position = [") + place + "] },\n";
  }
  write("pit.toml", pit + "]\n[world]\nsize = [4.5, 9]\ngravity = [0, -10]\n");
  for (const Finished& done :
       {carom({"pit.toml", "--strict"}), carom({"record", "pit.toml", "-o", "run.carom"})}) {
    EXPECT_THAT(done.err, AllOf(HasSubstr("note: pit.toml:9: "), HasSubstr("`restitution`")));
    EXPECT_EQ(done.status, 0);
  }
  EXPECT_EQ(carom({}, read("pit.toml") + "restitution = 0.5\n").err, "");
}

TEST_F(Commands, AGuiSceneWithNoDisplayStillPrintsItsAnswers) {
  write("gui.txt", course("1\n4 0\n", "gui"));
  const Finished done = shell("env -u DISPLAY carom < gui.txt 2>&1");
  EXPECT_THAT(done.out, AllOf(StartsWith("7 5 1 0\n"), HasSubstr("--no-gui")));
  EXPECT_EQ(done.status, 3);
  EXPECT_EQ(carom({"gui.txt", "--no-gui"}).status, 0);
}

TEST_F(Commands, TheViewerIsTheProgramThatItsVariableNames) {
  EXPECT_EQ(shell("CAROM_VIEW=echo carom render a -o b.png").out, "render a -o b.png\n");
}

TEST_F(Commands, BadUsageIsNamed) {
  record_sample();
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"recrod"}, "expected a command"},
      {{"golden"}, "`carom golden check` or"},
      {{"info"}, "TRACE"},
      {{"info", "run.carom", "--jsno"}, "\"--jsno\""},
      {{"info", "run.carom", "more"}, "\"more\""},
      {{"grade", "sample.txt"}, "ANSWERS is required"},
      {{"query", "run.carom", "4", "0", "--spn"}, "\"--spn\", expected a known option"},
      {{"info", "sample.txt"}, "sample.txt"},
      {{"run", "run.carom"}, "found a trace"},
      {{"query", "run.carom", "4"}, "expected pairs"},
      {{"events", "run.carom", "--body", "1"}, "--body: found 1"},
      {{"events", "run.carom", "--from", "soon"}, "--from: found \"soon\""},
      {{"view", "run.carom", "--color", "pink"}, "expected scene|speed"},
      {{"sample.txt", "--threads", "0"}, "--threads: found \"0\""},
      {{"record", "sample.txt"}, "-o TRACE"},
      {{"record", "sample.txt", "-o", "x", "--until", "nan"}, "--until: found \"nan\""},
      {{"sample.txt", "--softening", "-1"}, "--softening: found \"-1\""},
      {{"sample.txt", "--softening", "inf"}, "--softening: found \"inf\""},
      {{"record", "--resume", "run.carom", "--softening", "1"}, "--softening: found 1, but"},
      {{"record", "--resume", "run.carom", "--gravity-constant", "1"}, "a resumed run keeps"}};
  for (const auto& [words, message] : cases) {
    const Finished done = carom(words);
    EXPECT_THAT(done.err, HasSubstr(message));
    EXPECT_EQ(done.out, "") << message;
    EXPECT_EQ(done.status, 2) << message;
  }
}

TEST_F(Commands, QueryTakesNegativeNumbersAsQueries) {
  record_sample();
  const Finished done =
      carom({"query", "run.carom", "-1", "0", "-.5", "0", "4", "-1", "201", "0", "4", "0"});
  EXPECT_EQ(done.out, std::string(kNoAnswer) + kNoAnswer + kNoAnswer + kNoAnswer + "7 5 1 0\n");
  EXPECT_THAT(done.err,
              AllOf(HasSubstr("time -0.5"), HasSubstr("body -1"), HasSubstr("end at 200")));
  EXPECT_EQ(done.status, 2);
}

TEST_F(Commands, QueryKeepsALineOfAnswerForEachLineThatItCannotRead) {
  record_sample();
  const Finished done = carom({"query", "run.carom"},
                              "#N/A,#N/A\n4,0\r\n\n# why\n5\n#N/A,0\nfour 0\n4 0.5\ntime body\n"
                              "1,250 0\n4\xA0"
                              "0\n+6\t0.0");
  std::string answers = std::string(kNoAnswer) + "7 5 1 0\n";
  for (int k = 0; k < 7; ++k) answers += kNoAnswer;
  EXPECT_EQ(done.out, answers + "9 5 1 0\n");
  EXPECT_THAT(done.err, AllOf(HasSubstr("query 5: <stdin>:7: found `four`"), HasSubstr("ambiguous"),
                              HasSubstr(":11: found `4\\xA00`, expected text in UTF-8")));
  EXPECT_EQ(done.status, 2);
}

TEST_F(Commands, QueryTakesTheOrderOfItsColumnsFromAHeading) {
  record_sample();
  EXPECT_EQ(carom({"query", "run.carom"}, "Body,Time (s)\n0,4\n0 6\n").out, "7 5 1 0\n9 5 1 0\n");
  EXPECT_EQ(carom({"query", "run.carom"}, "Body at each time\n4 0\n").out, "7 5 1 0\n");
}

TEST_F(Commands, QueryReadsRowsAsAScenesAreRead) {
  record_sample();
  for (const char* rows : {"4.5 0\n6 0", "4.5 0 6 0\n", "\"4.5\",\"0\"\r\n\"6\",\"0\"\r\n",
                           "sep=;\n4,5;0;;\n;;\n6;0;;\n", "time,body\r4.5,0\r6,0\r\x1A",
                           "\"4,5\",\"0\"\n\"6\",\"0\"\n", "\uFEFF4.5\u00A00\n\uFF16\t0\n",
                           "\x8E\x9E \x95\xA8\n4.5 0 # caf\xE9\n6 0\n"}) {
    write("rows.csv", rows);
    for (const char* line :
         {"carom query run.carom < rows.csv", "cat rows.csv | carom query run.carom"}) {
      const Finished done = shell(line);
      EXPECT_EQ(done.out + done.err, "7.5 5 1 0\n9 5 1 0\n") << rows;
    }
  }
  EXPECT_EQ(shell("echo 4.5 0 | iconv -t UTF-16 | carom query run.carom").out, "7.5 5 1 0\n");
  EXPECT_EQ(carom({"query", "run.carom"}, "1,250;0\n4,5;0\n").out, "4.25 5 1 0\n7.5 5 1 0\n");
}

TEST_F(Commands, AFilesNameIsTakenAsItIsTyped) {
  for (const char* name : {"[a,b]", "++", "info", "-x"}) {
    write(name, course("1\n4 0\n"));
    write("[answers,too]", "7 5 1 0\n");
    EXPECT_EQ(carom({"run", "--", name}).out, "7 5 1 0\n") << name;
    EXPECT_THAT(carom({"grade", "--csv", "--", name, "[answers,too]"}).out,
                HasSubstr("\n\"[answers,too]\",1,0,"))
        << name;
  }
  EXPECT_EQ(carom({"++"}).out, "7 5 1 0\n");
  write("-y", "7 5 1 0\n");
  EXPECT_EQ(carom({"grade", "[a,b]", "[answers,too]", "--", "-y"}).status, 0);
}

TEST_F(Commands, QueryAnswersEachPairBeforeTheNextIsSent) {
  record_sample();
  Child child = start({"query", "run.carom"});
  child.send("100 0\n4");
  EXPECT_EQ(child.read_line(), "95 5 -1 0\n");
  child.send(" 0\n");
  EXPECT_EQ(child.read_line(), "7 5 1 0\n");
  EXPECT_EQ(child.finish().status, 0);
}

TEST_F(Commands, QueryAndRunPrintTheSameBytesForQueriesInAnyOrder) {
  Scene scene = generate_gas({.count = 50});
  std::string pairs;
  for (int i = 0; i < 20'000; ++i) {
    scene.queries.push_back({i * 7919 % 1009 / 8.0, i % 50});
    pairs += std::to_string(scene.queries.back().time) + " " + std::to_string(i % 50) + "\n";
  }
  write("gas.toml", scene_to_toml(scene));
  write("pairs.txt", pairs);
  ASSERT_EQ(carom({"record", "gas.toml", "-o", "run.carom", "--until", "126"}).status, 0);
  const std::string answers = carom({"gas.toml"}).out;
  EXPECT_EQ(std::ranges::count(answers, '\n'), 20'000);
  EXPECT_TRUE(shell("cat pairs.txt | carom query run.carom").out == answers);
  EXPECT_TRUE(carom({"query", "run.carom", "--stored"}).out == answers);
}

TEST_F(Commands, ACutTraceIsDamageNotBadInput) {
  record_sample();
  fs::resize_file("run.carom", fs::file_size("run.carom") - 1);
  EXPECT_EQ(carom({"query", "run.carom", "4", "0"}).out, "7 5 1 0\n");
  for (const char* line :
       {"carom query run.carom 201 0", "carom events run.carom", "carom info run.carom",
        "carom verify run.carom", "carom diff run.carom run.carom"}) {
    const Finished done = shell(line);
    EXPECT_THAT(done.err, HasSubstr("--resume")) << line;
    EXPECT_EQ(done.status, 3) << line;
  }
}

TEST_F(Commands, EventsListsAndFilters) {
  record_sample();
  const std::string header = "number,time,kind,first,second,x,y,impulse_x,impulse_y\n";
  const std::string first = "1,96,reflect,0,right,100,5,-200,0\n";
  const std::string second = "2,194,reflect,0,left,0,5,200,0\n";
  EXPECT_EQ(carom({"events", "run.carom"}).out, header + first + second);
  EXPECT_EQ(carom({"events", "run.carom", "--to", "96", "--body", "0"}).out, header + first);
  EXPECT_EQ(carom({"events", "run.carom", "--from", "194"}).out, header + second);
  EXPECT_EQ(carom({"events", "run.carom", "--from", "500"}).out, header);
}

TEST_F(Commands, EventsListsTheHopsOfFormat1OnlyWhenAsked) {
  const std::string trace = source_path("tests/format/specimens/every-field.carom");
  EXPECT_THAT(carom({"events", trace}).out, testing::Not(HasSubstr(",hop,")));
  EXPECT_THAT(carom({"events", trace, "--all"}).out, HasSubstr("\n,0.3,hop,0,bottom,"));
}

TEST_F(Commands, AClosedPipeEndsQuietlyAndAFullDiskDoesNot) {
  record_sample();
  ASSERT_EQ(carom({"record", "--resume", "run.carom", "--until", "1e6"}).status, 0);
  const Finished piped = shell("carom events run.carom | head -n 1");
  EXPECT_EQ(piped.err, "");
  EXPECT_EQ(piped.status, 0);
  const Finished full = shell("carom sample.txt > /dev/full");
  EXPECT_THAT(full.err, HasSubstr("standard output"));
  EXPECT_EQ(full.status, 3);
}

TEST_F(Commands, InfoGivesEnergyAndMomentumAtBothEnds) {
  write("sample.txt", course());
  ASSERT_EQ(carom({"record", "sample.txt", "-o", "run.carom", "--max-events", "3"}).status, 0);
  EXPECT_THAT(shell("carom info run.carom | tr -s ' '").out,
              AllOf(HasSubstr("duration 292 s\nevents 3\n"), HasSubstr("energy at end 50 J\n"),
                    HasSubstr("momentum at end (-100, 0)")));
  EXPECT_THAT(carom({"info", "run.carom", "--json"}).out,
              HasSubstr("\"relative_energy_drift\": 0.0"));
}

TEST_F(Commands, InfoPrintsASceneThatRecordsToTheSameRun) {
  const std::string trace = source_path("golden/platformer.carom");
  ASSERT_EQ(
      carom({"record", "-", "-o", "again.carom"}, carom({"info", trace, "--scene"}).out).status, 0);
  EXPECT_EQ(carom({"diff", trace, "again.carom"}).status, 0);
}

TEST_F(Commands, ARefusedRecordLeavesWhatWasThere) {
  record_sample();
  const std::string trace = read("run.carom");
  write("endless.txt", course("0\n"));
  EXPECT_EQ(carom({"record", "endless.txt", "-o", "run.carom"}).status, 2);
  EXPECT_EQ(
      carom({"record", "sample.txt", "-o", "run.carom", "--until", "1e300", "--max-work", "1e5"})
          .status,
      2);
  EXPECT_EQ(read("run.carom"), trace);
  EXPECT_EQ(carom({"record", "sample.txt", "-o", "sample.txt"}).status, 2);
  EXPECT_EQ(read("sample.txt"), course());
}

TEST_F(Commands, ARecordingDoesNotDependOnFolderLocaleOrTimeZone) {
  write_gas();
  const Finished done = shell(
      "carom record gas.toml -o a.carom --until 20 && mkdir far && cd far && cp ../gas.toml x.toml "
      "&&"
      "LC_ALL=de_DE.UTF-8 TZ=Asia/Kathmandu carom record x.toml -o b.carom --until 20 --threads 1 "
      "&&"
      "cmp b.carom ../a.carom");
  EXPECT_EQ(done.status, 0) << done.out << done.err;
}

TEST_F(Commands, AnInterruptClosesTheTrace) {
  for (const int signal : {SIGINT, SIGTERM}) {
    fs::remove("run.carom");
    EXPECT_EQ(interrupt_recording(signal).status, -signal);
    EXPECT_EQ(carom({"info", "run.carom"}).status, 0);
  }
  expect_resume_to_equal_an_unbroken_run();
}

TEST_F(Commands, AKilledRecordingResumes) {
  EXPECT_EQ(interrupt_recording(SIGKILL).status, -SIGKILL);
  expect_resume_to_equal_an_unbroken_run();
}

TEST_F(Commands, HelpManualAndCompletionCoverEveryCommandAndOption) {
  const std::string overview = carom({"--help"}).out;
  const std::string manual = shell(R"(carom manual | sed 's/\\-/-/g')").out;
  const std::string reference = read(source_path("docs/commands.md"));
  for (const Command& command : all_commands()) {
    EXPECT_THAT(overview, HasSubstr(" " + command.name));
    EXPECT_THAT(manual, HasSubstr(command.synopsis()));
    EXPECT_THAT(reference, HasSubstr("carom " + command.name));
    const std::string help = shell("carom " + command.name + " --help").out;
    EXPECT_THAT(help, HasSubstr("Examples:"));
    const std::string offered =
        shell("source <(carom completion); COMP_WORDS=(carom " + command.name +
              " --); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _carom; echo ${COMPREPLY[@]}")
            .out;
    for (const Option& option : command.options) {
      EXPECT_THAT(help, HasSubstr(option.name));
      if (option.is_positional()) continue;
      EXPECT_THAT(offered, HasSubstr(option.name));
    }
  }
  EXPECT_THAT(carom({"--version"}).out, StartsWith("carom 1."));
}

TEST(ProgressLine, ExtrapolatesTheTimeLeft) {
  EXPECT_EQ(progress_line("recording", 0.2, 3),
            "recording [######........................] 20%, 12 s left");
}

}  // namespace
}  // namespace carom
