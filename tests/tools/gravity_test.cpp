#include <cmath>
#include <sstream>

#include <gmock/gmock.h>

#include "tests/tools/program.hpp"

namespace carom {
namespace {

using testing::HasSubstr;

/// Two unit point masses, with G = 1, start at rest at x = -1 and x = 1. They meet at t = 2.22.
std::string falling_pair(const std::string& query_time) {
  return "body = [{position = [-1, 0], radius = 0, mass = 1},\n"
         "        {position = [1, 0], radius = 0, mass = 1}]\n"
         "query = [{time = " +
         query_time +
         ", body = 1}]\n"
         "[world]\nboundary = 'open'\ngravity_constant = 1\n";
}

/// The word of `message` that follows `option`.
std::string advised(const std::string& message, const std::string& option) {
  EXPECT_THAT(message, HasSubstr(option + " "));
  std::string value;
  std::istringstream(message.substr(message.find(option) + option.size())) >> value;
  return value.ends_with(',') ? value.substr(0, value.size() - 1) : value;
}

using GravityCommands = ProgramTest;

TEST_F(GravityCommands, SofteningReplacesThatOfTheScene) {
  const Finished done = carom({"--softening", "1.5"}, falling_pair("3") + "softening = 100\n");
  double x = 0;
  double y = 0;
  double speed = 0;
  std::istringstream(done.out) >> x >> y >> speed;
  // Their kinetic energy is what Plummer's potential has lost.
  EXPECT_NEAR(speed * speed, 1 / std::hypot(2 * x, 1.5) - 1 / 2.5, 1e-12);
  EXPECT_LT(speed, -0.1);
}

TEST_F(GravityCommands, PointMassesThatMeetGetPastWithTheSofteningAdvised) {
  write("pair.toml", falling_pair("5"));
  for (std::vector<std::string> words :
       {std::vector<std::string>{"run", "pair.toml"}, {"record", "pair.toml", "-o", "run.carom"}}) {
    const Finished stopped = carom(words);
    EXPECT_EQ(stopped.status, 2);
    words.insert(words.end(), {"--softening", advised(stopped.err, "--softening")});
    EXPECT_EQ(carom(words).status, 0);
  }
}

TEST_F(GravityCommands, ARefusalNamesTheOptionsThatCutTheWork) {
  const Finished done = carom({"--softening", "1e-3", "--max-work", "1e4"}, falling_pair("1e9"));
  EXPECT_THAT(done.err, HasSubstr("with --softening 0.1, or with --tolerance 1e-6"));
}

TEST_F(GravityCommands, ADriftIsWarnedOfWithAToleranceThatHelps) {
  write("pair.toml", falling_pair("1000") + "softening = 0.01\ntolerance = 1\n");
  for (std::vector<std::string> words :
       {std::vector<std::string>{"run", "pair.toml"}, {"record", "pair.toml", "-o", "run.carom"}}) {
    const Finished loose = carom(words);
    EXPECT_THAT(loose.err, HasSubstr("warning: the energy has drifted by"));
    EXPECT_THAT(loose.err, HasSubstr("--tolerance 1e-3, or --softening 0.1"));
    EXPECT_EQ(loose.status, 0);

    words.emplace_back("--strict");
    const Finished strict = carom(words);
    EXPECT_THAT(strict.err, HasSubstr("(an error with --strict)"));
    EXPECT_EQ(strict.out, loose.out);
    EXPECT_EQ(strict.status, 2);

    words.insert(words.end(), {"--tolerance", "1e-9"});
    EXPECT_EQ(carom(words).status, 0);
  }
}

TEST_F(GravityCommands, AResumedRunBooksWhatWasLostBefore) {
  write("pair.toml", falling_pair("1") + "softening = 0.1\ndrag = 1e-4\n");
  const auto record = [](std::vector<std::string> words, const std::string& until) {
    words.insert(words.end(), {"--until", until, "--strict"});
    const Finished done = carom(words);
    EXPECT_EQ(done.status, 0) << done.err;
  };
  record({"record", "pair.toml", "-o", "run.carom"}, "2000");
  record({"record", "--resume", "run.carom"}, "2100");
  record({"record", "pair.toml", "-o", "whole.carom"}, "2100");
  EXPECT_TRUE(read("run.carom") == read("whole.carom"));
}

TEST_F(GravityCommands, ANegativeMassIsRecordedAndReplayed) {
  write("scene.txt", "2\n10\n0 0 0 0 -8 a.gif\n2 0 0 0 8 b.gif\n");
  carom({"record", "scene.txt", "-o", "run.carom", "--until", "3", "--gravity-constant", "1"});
  EXPECT_THAT(carom({"info", "run.carom", "--scene"}).out, HasSubstr("mass = -8"));
  EXPECT_NEAR(std::stod(carom({"query", "run.carom", "3", "0"}).out), 9, 1e-12);
}

}  // namespace
}  // namespace carom
