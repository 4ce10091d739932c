#include <gmock/gmock.h>

#include <map>

#include "tests/paths.hpp"
#include "tests/tools/program.hpp"

namespace carom {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kSample = "terminal\n100\n1\n3 5 1 0 1 100 150 150 150\n3\n4 0\n5 0\n6 0\n";
constexpr const char* kSampleAnswers = "7 5 1 0\n8 5 1 0\n9 5 1 0\n";

class GradeCommand : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write("s.txt", kSample);
    write("good", kSampleAnswers);
  }
};

TEST_F(GradeCommand, MarksEachLine) {
  const auto grade = [](const std::string& answers) {
    return carom({"grade", "s.txt", "-"}, answers);
  };
  const Finished untidy = grade("My answers:\r\n7,0 5,0 1,0 -0,0\r\n8E0 5 1 0\r\n\r\n9 5 1 0");
  EXPECT_EQ(untidy.status, 0);
  EXPECT_THAT(untidy.out, HasSubstr("3 right, 0 wrong, 0 ungradable, 0 missing"));
  for (const auto& [answers, counts] : std::map<std::string, const char*>{
           {"7 5 1 0\n8.01 5 1 0\n", "1 right, 1 wrong, 0 ungradable, 1 missing"},
           {"error\n8 5 1 0\nnan nan nan nan\n", "1 right, 2 wrong"},
           {std::string(kSampleAnswers) + "9 5 1 0\n", "3 right, 1 wrong"},
           {"", "3 missing"}}) {
    const Finished graded = grade(answers);
    EXPECT_EQ(graded.status, 1);
    EXPECT_THAT(graded.out, HasSubstr(counts));
  }
  const Finished kind =
      carom({"grade", "s.txt", "-", "--within", "1e-3", "--json"}, "7 5 1 0\n8.01 5 1 0\n9 5 1 0");
  EXPECT_EQ(kind.status, 0);
  EXPECT_THAT(kind.out, HasSubstr("\"passed\": true"));
}

TEST_F(GradeCommand, NeitherFailsNorPraisesWhatChaosHides) {
  const Finished graded = shell(
      "carom generate gas --count 99 --until 60 --format toml >g.txt && "
      "echo 1 2 3 4 | carom grade g.txt - && carom g.txt | carom grade g.txt -");
  EXPECT_EQ(graded.status, 0);
  EXPECT_THAT(graded.out, testing::ContainsRegex("1 ungradable.*1 ungradable"));
}

TEST_F(GradeCommand, SaysWhenNothingCouldBeGradedAndStillFailsTheImpossible) {
  write("g.toml",
        carom({"generate", "gas", "--count", "20", "--until", "500", "--format", "toml"}).out);
  const Finished hidden = carom({"grade", "g.toml", "-"}, "1 2 0.3 0.4");
  EXPECT_THAT(hidden.out, HasSubstr("nothing could be graded"));
  EXPECT_EQ(hidden.status, 0);
  EXPECT_EQ(carom({"grade", "g.toml", "-", "--strict"}, "1 2 0.3 0.4").status, 1);
  const Finished absurd = carom({"grade", "g.toml", "-"}, "-5000 1e9 1e30 1e30");
  EXPECT_THAT(absurd.out, HasSubstr("impossible: outside the walls"));
  EXPECT_EQ(absurd.status, 1);
}

TEST_F(GradeCommand, ALineThatIsNoAnswerIsReportedShiftsNothingAndFailsStrict) {
  for (const char* answers :
       {"Started\n7 5 1 0\n8 5 1 0\n9 5 1 0\n", "3\n7 5 1 0\n8 5 1 0\n9 5 1 0\n",
        "7 5 1 0\nbounce at 1 2\n8 5 1 0\n9 5 1 0\n",
        "7 5 1 0\n8 5 1 0\n9 5 1 0\nDone in 3 ms\n"}) {
    const Finished graded = carom({"grade", "s.txt", "-"}, answers);
    EXPECT_EQ(graded.status, 0) << answers;
    EXPECT_THAT(graded.out, testing::ContainsRegex("skipped.*3 right, 0 wrong"));
    EXPECT_EQ(carom({"grade", "s.txt", "-", "--strict"}, answers).status, 1) << answers;
  }
  // Beside a banner, a garbled answer keeps its own place.
  EXPECT_THAT(carom({"grade", "s.txt", "-"}, "Started\n7 5 1 0\n8 5 1\n9 5 1 0\n").out,
              HasSubstr("2 right, 1 wrong, 0 ungradable, 0 missing"));
  EXPECT_EQ(carom({"grade", "s.txt", "good", "--strict"}).status, 0);
}

TEST_F(GradeCommand, HonoursAHeader) {
  EXPECT_EQ(
      carom({"grade", "s.txt", "-", "--strict"}, "vx,vy,X,Y\n1,0,7,5\n1,0,8,5\n1,0,9,5\n").status,
      0);
}

TEST_F(GradeCommand, HintsAtDigitsAndAtGravity) {
  write("t.toml", R"(world = { size = [10, 10], gravity = [0, -0.0123456] }
                     body = [{ position = [3, 5], velocity = [0.001, 0], radius = 1 }]
                     query = [{ time = 1, body = 0 }])");
  EXPECT_THAT(carom({"grade", "t.toml", "-"}, "3.001000 4.993827 0.001000 -0.012346").out,
              HasSubstr("right to the digits printed; right at --within 4e-5"));
  const Finished weightless = carom({"grade", "t.toml", "-"}, "3.001 5 0.00100000 0");
  EXPECT_THAT(weightless.out, HasSubstr("matches the run without gravity"));
  EXPECT_THAT(weightless.out, Not(HasSubstr("digits printed")));
}

TEST_F(GradeCommand, PrintsARowForEachFileWhateverItHoldsOrIsCalled) {
  write("=half, \"b\"", "7 5 1 0\n0 0 0 0\n");
  write("empty", "");
  const Finished sheet =
      carom({"grade", "s.txt", "lost", "good", "=half, \"b\"", "empty", "--csv"});
  EXPECT_THAT(sheet.out, testing::MatchesRegex(
                             "file,right,wrong,ungradable,missing,skipped,score,result,remark\n"
                             "lost,0,0,0,3,0,0,unreadable,[^\n]*\n"
                             "good,3,0,0,0,0,1,passed,\n"
                             "\"'=half, \"\"b\"\"\",1,1,0,1,0,0.3333,failed,\n"
                             "empty,0,0,0,3,0,0,failed,\n"));
  EXPECT_EQ(sheet.status, 2);
  EXPECT_EQ(carom({"grade", "s.txt", "good", "empty"}).status, 1);
  EXPECT_EQ(carom({"grade", "s.txt", "good", "good"}).status, 0);
}

TEST_F(GradeCommand, AKeyIsReusedOnlyForTheSameSceneAndOptions) {
  const std::vector<std::string> words{"grade", "s.txt", "good", "--key", "key", "--json"};
  const Finished first = carom(words);
  const auto made = std::filesystem::last_write_time("key") - std::chrono::hours(1);
  std::filesystem::last_write_time("key", made);
  const Finished again = carom(words);
  EXPECT_EQ(again.out + again.err, first.out);
  EXPECT_EQ(std::filesystem::last_write_time("key"), made);

  const std::string key = read("key");
  std::string changed = key;
  changed.replace(changed.find("7.0"), 3, "7.5");
  for (const std::string& damaged : {changed, key.substr(0, key.size() / 2)}) {
    write("key", damaged);
    EXPECT_EQ(carom(words).out, first.out);
    EXPECT_EQ(read("key"), key);
  }
  EXPECT_THAT(shell("carom grade s.txt good --key key --within 1e-3").err, HasSubstr("anew"));
  write("s.txt", "terminal\n100\n1\n4 5 1 0 1 100 150 150 150\n3\n4 0\n5 0\n6 0\n");
  EXPECT_THAT(shell("carom grade s.txt good --key key --within 1e-3").out, HasSubstr("3 wrong"));
}

TEST_F(GradeCommand, NeverOverwritesAFileThatIsNoKey) {
  const Finished refused = carom({"grade", "s.txt", "good", "--key", "good"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("no key"));
  EXPECT_EQ(read("good"), kSampleAnswers);
}

TEST_F(GradeCommand, AnExamIsPlainNumbersAndAllGradable) {
  const Finished exam = carom({"generate", "exam", "--count", "40", "--queries", "25"});
  EXPECT_THAT(exam.out, testing::MatchesRegex("terminal\n[0-9]+\n40\n([-0-9. ]+\n){40}25\n"
                                              "([0-9.]+ [0-9]+\n){25}"));
  write("exam.txt", exam.out);
  EXPECT_THAT(shell("carom exam.txt >own && carom exam.txt --gravity-constant 0 >weightless && "
                    "carom grade exam.txt own weightless --csv --strict")
                  .out,
              testing::ContainsRegex("own,25,0,0,0.*weightless,0,25,0,0.*without gravity"));
}

TEST_F(GradeCommand, TheManualsLoopGoesFromAnExamToAScoreSheet) {
  const std::string manual = read(source_path("docs/trust.md"));
  const std::size_t start = manual.find("carom generate exam", manual.find("```sh"));
  for (const auto& [student, program] : std::map<std::string, std::string>{
           {"exact", "carom"}, {"no gravity", "carom --gravity-constant 0"}, {"crash", "exit 1"}}) {
    const std::filesystem::path folder = std::filesystem::path("students") / student;
    std::filesystem::create_directories(folder);
    write(folder / "run.sh", program);
  }
  shell(manual.substr(start, manual.find("```", start) - start));
  EXPECT_THAT(read("scores.csv"),
              testing::ContainsRegex("crash.txt,0,0,0,30,.*exact.txt,30,0,.*gravity.txt,0,30,"));
}

}  // namespace
}  // namespace carom
