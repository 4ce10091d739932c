// Bodies that come and go, and [[expect]], as the commands show them.

#include <gmock/gmock.h>

#include "tests/tools/program.hpp"

namespace carom {
namespace {

using testing::HasSubstr;

using Expect = ProgramTest;

// The first ball touches the pocket at t = 5. The second appears at t = 2.
constexpr const char* kScene = R"(
body = [
  { position = [3, 5], velocity = [1, 0], radius = 1, mass = 1 },
  { position = [10, 5], radius = 1, mass = 1, fixed = true, sensor = true, removes = true },
  { position = [3, 2], velocity = [0.5, 0], radius = 1, mass = 1, appears = 2 },
]
[world]
size = [20, 10]
until = 8
[[expect]]
time = 6
body = 0
gone = true
[[expect]]
time = 4
body = 2
)";

std::string holding() { return std::string(kScene) + "inside = [3.9, 1, 4.1, 3]\n"; }
std::string failing() { return std::string(kScene) + "inside = [5, 1, 6, 3]\n"; }

TEST_F(Expect, RunVerifyGoldenAndBatchExitWith1IfOneFails) {
  std::filesystem::create_directory("suite");
  for (const int status : {0, 1}) {
    write("suite/a.toml", status == 0 ? holding() : failing());
    ASSERT_EQ(carom({"record", "suite/a.toml", "-o", "a.carom"}).status, 0);
    for (const std::vector<std::string>& words :
         std::vector<std::vector<std::string>>{{"run", "suite/a.toml"},
                                               {"verify", "a.carom"},
                                               {"golden", "update", "suite"},
                                               {"golden", "check", "suite", "--keep", "kept"},
                                               {"batch", "suite", "-o", "out"}}) {
      const Finished finished = carom(words);
      EXPECT_EQ(finished.status, status) << words[0] << finished.err;
      if (status == 0) continue;
      EXPECT_THAT(finished.out + finished.err,
                  HasSubstr("expectation 2 fails: body 2 is at [4, 2] at t=4"));
    }
  }
}

TEST_F(Expect, OneAfterTheEndIsToldByVerifyAndFailsAGoldenScene) {
  std::filesystem::create_directory("suite");
  write("suite/a.toml", holding() + "[[expect]]\ntime = 9\nbody = 0\ngone = true\n");
  ASSERT_EQ(carom({"record", "suite/a.toml", "-o", "a.carom"}).status, 0);
  const Finished verified = carom({"verify", "a.carom"});
  EXPECT_EQ(verified.status, 0);
  EXPECT_THAT(verified.out, HasSubstr("expectation 3 is not checked"));
  EXPECT_EQ(carom({"golden", "update", "suite"}).status, 1);
}

TEST_F(Expect, ABodyThatIsNotInTheWorldHasNoAnswerAndNoRow) {
  write("a.toml", holding() +
                      "[[query]]\ntime = 1\nbody = 2\n[[query]]\ntime = 6\nbody = "
                      "0\n[[query]]\ntime = 2\nbody = 2\n");
  ASSERT_EQ(carom({"record", "a.toml", "-o", "a.carom"}).status, 0);
  for (const Finished& asked :
       {carom({"run", "a.toml"}), carom({"query", "a.carom", "--stored"})}) {
    EXPECT_EQ(asked.status, 2);
    EXPECT_EQ(asked.out, "nan nan nan nan\nnan nan nan nan\n3 2 0.5 0\n");
    EXPECT_THAT(asked.err, HasSubstr("it appears at t=2"));
    EXPECT_THAT(asked.err, HasSubstr("it has vanished"));
  }
  EXPECT_EQ(carom({"state", "a.carom", "--at", "6"}).out,
            "time,body,x,y,vx,vy,radius,mass\n6,1,10,5,0,0,1,1\n6,2,5,2,0.5,0,1,1\n");
  EXPECT_EQ(shell("carom events a.carom | cut -d, -f2-5").out,
            "time,kind,first,second\n2,add,2,\n5,enter,0,1\n5,vanish,0,\n");
  EXPECT_EQ(shell("carom trust a.toml --json | grep -c '\"digits\": null'").out, "2\n");
}

}  // namespace
}  // namespace carom
