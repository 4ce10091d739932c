#include <gmock/gmock.h>

#include "tests/tools/program.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

class MeasureCommand : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    ASSERT_EQ(shell("carom generate gas --count 40 --boundary wrap --until 100 >gas.toml && "
                    "carom record gas.toml -o gas.carom")
                  .status,
              0);
  }
};

TEST_F(MeasureCommand, PrintsTheSameForASceneAPipeAndATrace) {
  for (const auto& [what, header] :
       {std::pair{"pressure",
                  "from,until,bodies,area_fraction,collisions,temperature,pressure,"
                  "pressure_error,compressibility,compressibility_error\n0,100,40,"},
        {"temperature", "time,temperature\n0,"},
        {"speeds", "speed,density,maxwell\n"},
        {"rdf", "r,g\n0.025,0\n"},
        {"msd", "time,msd\n0,0\n1,"}}) {
    const Finished traced = carom({"measure", what, "gas.carom", "--strict"});
    EXPECT_EQ(traced.status, 0) << traced.err;
    EXPECT_THAT(traced.out, StartsWith(header));
    EXPECT_EQ(carom({"measure", what, "gas.toml"}).out, traced.out);
    EXPECT_EQ(carom({"measure", what, "-"}, read("gas.toml")).out, traced.out);
  }
}

TEST_F(MeasureCommand, ARunThatIsTooShortSaysSoAndFailsWhenStrict) {
  const Finished brief = carom({"measure", "pressure", "gas.carom", "--until", "0.1", "--json"});
  EXPECT_EQ(brief.status, 0);
  EXPECT_THAT(brief.out, HasSubstr("\"compressibility_error\": null"));
  EXPECT_THAT(brief.err, HasSubstr("warning: the run is too short"));
  EXPECT_EQ(carom({"measure", "pressure", "gas.carom", "--until", "0.1", "--strict"}).status, 2);
}

TEST_F(MeasureCommand, RefusesBadRequestsAndNamesACutTrace) {
  for (const char* words :
       {"entropy gas.carom", "pressure gas.carom --until 101", "rdf gas.toml --from 200",
        "msd gas.carom --tolerance 1e-3", "rdf gas.carom --bins 0", "rdf gas.carom --plot g.svg",
        "pressure <(carom generate galaxy --count 9)"}) {
    const Finished refused = shell(std::string("carom measure ") + words);
    EXPECT_EQ(refused.status, 2) << words;
    EXPECT_EQ(refused.out, "") << words;
  }
  ASSERT_EQ(carom({"record", "gas.toml", "-o", "cut", "--until", "2000"}).status, 0);
  fs::resize_file("cut", fs::file_size("cut") / 2);
  const Finished cut = carom({"measure", "temperature", "cut"});
  EXPECT_EQ(cut.status, 3);
  EXPECT_THAT(cut.out, StartsWith("time,temperature\n"));
  EXPECT_THAT(cut.err, HasSubstr("is cut"));
  EXPECT_EQ(carom({"measure", "temperature", "cut", "--until", "10"}).status, 0);
  EXPECT_EQ(carom({"measure", "temperature", "cut", "--until", "2000"}).status, 3);
}

TEST_F(MeasureCommand, PlotsIntoAFileOfAnyName) {
  const std::string name = "a'b\" `c`;.png";
  for (const char* what : {"pressure", "temperature", "speeds", "rdf", "msd"}) {
    const Finished drawn = carom({"measure", what, "gas.carom", "--plot", name});
    EXPECT_EQ(drawn.status, 0) << what << drawn.err;
    EXPECT_THAT(read(name), StartsWith("\x89PNG"));
    fs::remove(name);
  }
  EXPECT_EQ(carom({"measure", "temperature", "gas.carom", "--until", "0", "--plot", name}).status,
            0);
}

TEST_F(MeasureCommand, FindsOutThatItCannotPlotBeforeItRuns) {
  const Finished without =
      shell("program=$(type -P carom); PATH=/none $program measure rdf gas.toml --plot g.png");
  EXPECT_EQ(without.status, 3);
  EXPECT_THAT(without.err, HasSubstr("needs gnuplot"));
  const Finished nowhere = carom({"measure", "rdf", "gas.toml", "--plot", "none/g.png"});
  EXPECT_EQ(nowhere.status, 3);
  EXPECT_EQ(without.out + nowhere.out, "");
}

TEST_F(MeasureCommand, ABatchMeasuresEachSceneAsTheCommandDoesHoweverItIsShared) {
  ASSERT_EQ(shell("mkdir in && mv gas.toml in && carom generate gas --count 30 --until 200 "
                  "--format toml >in/box.toml && "
                  "carom generate galaxy --count 9 >in/stars.toml")
                .status,
            0);
  const std::string batch = "carom batch in --measure pressure --from 5 ";
  EXPECT_EQ(shell(batch + "-o one").status, 2);
  const std::string alone = carom({"measure", "pressure", "in/gas.toml", "--from", "5"}).out;
  EXPECT_EQ(read("one/gas.pressure.csv"), alone);
  EXPECT_FALSE(fs::exists("one/gas.carom"));

  const std::string summary = read("one/pressure.csv");
  const std::size_t end = alone.find('\n');
  EXPECT_THAT(summary, StartsWith("scene,status," + alone.substr(0, end) +
                                  ",message\nbox.toml,done,5,200,30,"));
  EXPECT_THAT(summary,
              HasSubstr("gas.toml,done," + alone.substr(end + 1, alone.size() - end - 2) + ",\n"));
  EXPECT_THAT(summary, HasSubstr("stars.toml,failed,,,,,,,,,,,\"cannot measure pressure"));

  shell(batch + "-o two --shard 1/2; " + batch + "-o two --shard 0/2");
  EXPECT_EQ(read("two/pressure.csv"), summary);

  // Each kind of result is kept beside the others, and is redone when its own options change.
  EXPECT_EQ(shell("carom batch in -o one && carom batch in -o one --measure msd").status, 0);
  EXPECT_THAT(shell(batch + "-o one").err, HasSubstr("0 measured, 2 already done"));
  EXPECT_THAT(shell("carom batch in -o one --measure msd --every 2").err, HasSubstr("3 measured"));
  EXPECT_THAT(shell("carom batch in -o one --from 2").err, HasSubstr("only with --measure"));
}

using GasCommands = ProgramTest;

TEST_F(GasCommands, StateUnwrapsPositionsFromTimeZeroOn) {
  write("s.toml",
        "[world]\nsize = [4, 8]\nboundary = \"wrap\"\n"
        "[[body]]\nposition = [1, 1]\nvelocity = [2, -1]\nradius = 1\nmass = 1\n");
  ASSERT_EQ(carom({"record", "s.toml", "-o", "t", "--until", "1e5"}).status, 0);
  EXPECT_EQ(carom({"state", "t", "--from", "99999", "--every", "0.5", "--unwrapped"}).out,
            "time,body,x,y,vx,vy,radius,mass\n99999,0,199999,-99998,2,-1,1,1\n"
            "99999.5,0,200000,-99998.5,2,-1,1,1\n100000,0,200001,-99999,2,-1,1,1\n");
  EXPECT_THAT(carom({"state", "t", "--at", "10"}).out, HasSubstr("\n10,0,1,7,"));
  EXPECT_THAT(carom({"state", "t", "--at", "10", "--unwrapped", "--format", "xyz"}).out,
              HasSubstr("X 21 -9 0"));
}

TEST_F(GasCommands, GenerateUsesACourseFileOnlyWhereThatHoldsTheGas) {
  EXPECT_THAT(shell("carom generate gas --count 72 --area-fraction 0.72").out,
              StartsWith("terminal\n"));
  for (const auto& [options, line] : {std::pair{"--boundary wrap", "boundary = \"wrap\"\n"},
                                      {"--restitution 0.9", "restitution = 0.9\n"},
                                      {"--count 100 --area-fraction 0.85", "size = "}}) {
    const std::string command = std::string("carom generate gas ") + options;
    EXPECT_THAT(shell(command).out, HasSubstr(line));
    EXPECT_EQ(shell(command + " --until 0.1 | carom run --strict").status, 0) << options;
    EXPECT_THAT(shell(command + " --format course").err, HasSubstr("expected toml"));
  }
}

// The sums are those of the release with trace format 1.
TEST_F(GasCommands, GenerateStillPrintsTheReleasedGases) {
  for (const auto& [options, sum] :
       {std::pair{"--count 50", "4219264090 4724"},
        {"--count 100 --area-fraction 0.78 --seed 2", "3593746983 9374"},
        {"--count 60 --radius-spread 9", "4006872670 7619"},
        {"--count 90 --giant 5 --occupied 0.4", "1790772519 8494"}}) {
    EXPECT_THAT(shell(std::string("carom generate gas ") + options + " | cksum").out,
                StartsWith(sum))
        << options;
  }
}

}  // namespace
}  // namespace carom
