// How spin shows in the commands that read a trace.

#include <gmock/gmock.h>

#include "format/trace/trace_writer.hpp"
#include "tests/core/history/turning_run.hpp"
#include "tests/paths.hpp"
#include "tests/tools/program.hpp"

namespace carom {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// A disc that turns freely, and meets nothing.
std::string top(const std::string& spin) {
  return "[world]\nsize = [10, 10]\nuntil = 4\nrotation = true\n"
         "[[body]]\nposition = [5, 5]\nradius = 1\nspin = " +
         spin + "\n[[query]]\ntime = 4\nbody = 0\n";
}

class Spin : public ProgramTest {
 protected:
  static void write_run(const std::string& path, const Turning& turning = {}) {
    const MemoryTrace run = turning_run(turning);
    TraceWriter writer(path, std::make_shared<const Scene>(run.scene()));
    writer.write(*run.keyframe(0));
    writer.write(*run.stretch(1));
    writer.finish();
  }
};

TEST_F(Spin, QueryAddsItOnlyWhenAsked) {
  write_run("run.carom");
  EXPECT_EQ(carom({"query", "run.carom", "1", "0"}).out, "4 5 1 0\n");
  const std::string answers = "5 5 0 0 18 1\nnan nan nan nan nan nan\n8 5 1 0 -1 -1\n";
  EXPECT_EQ(carom({"query", "run.carom", "--spin", "6", "0", "7", "0", "3", "1"}).out, answers);
  EXPECT_EQ(carom({"query", "run.carom", "--spin"}, "6 0\nsoon 0\n3 1\n").out, answers);
}

TEST_F(Spin, OfAFreeDiscIsKept) {
  ASSERT_EQ(carom({"record", "-", "-o", "run.carom"}, top("-2.5")).status, 0);
  EXPECT_EQ(carom({"query", "run.carom", "--stored", "--spin"}).out, "5 5 0 0 -10 -2.5\n");
  const std::string scene = carom({"info", "run.carom", "--scene"}).out;
  ASSERT_EQ(carom({"record", "-", "-o", "again.carom"}, scene).status, 0);
  EXPECT_EQ(carom({"diff", "run.carom", "again.carom"}).status, 0);
}

TEST_F(Spin, IsZeroWithoutRotationAndAddsNoColumn) {
  ASSERT_EQ(carom({"record", source_path("examples/sample.txt"), "-o", "run.carom"}).status, 0);
  EXPECT_EQ(carom({"query", "run.carom", "--spin", "4", "0"}).out, "7 5 1 0 0 0\n");
  EXPECT_THAT(shell("carom state run.carom --at 1; carom state run.carom --at 1 --format xyz;"
                    "carom events run.carom; carom info run.carom --scene")
                  .out,
              AllOf(Not(HasSubstr("spin")), Not(HasSubstr("rotation"))));
}

TEST_F(Spin, StateHasItInBothFormats) {
  write_run("run.carom");
  EXPECT_EQ(carom({"state", "run.carom", "--at", "3"}).out,
            "time,body,x,y,vx,vy,radius,mass,angle,spin\n"
            "3,0,5,5,0,0,1,1,11,3\n"
            "3,1,8,5,1,0,1,1,-1,-1\n");
  EXPECT_THAT(carom({"state", "run.carom", "--at", "3", "--format", "xyz"}).out,
              AllOf(HasSubstr(":radius:R:1:angle:R:1:spin:R:1 Time=3 "),
                    EndsWith("X 8 5 0 1 0 0 1 0 0 1 1 -1 -1\n")));
}

TEST_F(Spin, EventsHasItBeforeAndAfterAndNeverListsAStep) {
  write_run("run.carom");
  EXPECT_EQ(carom({"events", "run.carom", "--all"}).out,
            "number,time,kind,first,second,x,y,impulse_x,impulse_y,"
            "first_spin_before,first_spin_after,second_spin_before,second_spin_after\n"
            "1,2,impact,0,1,6,5,-1,0,4,3,0,-1\n");

  const std::string kick = "[[input]]\ntime = 1\nbody = 0\nkick = [0, 0.5]\n";
  ASSERT_EQ(carom({"record", "-", "-o", "kick.carom"}, top("2") + kick).status, 0);
  EXPECT_THAT(carom({"events", "kick.carom"}).out, EndsWith(",2,2,,\n"));
}

TEST_F(Spin, DiffWordsWhereItDiffers) {
  write_run("a.carom");
  write_run("b.carom", {.passed_on = -2});
  write_run("c.carom", {.braking = 0.5});
  EXPECT_THAT(carom({"diff", "a.carom", "b.carom"}).out,
              AllOf(StartsWith("they part at event 1, t=2: the same bodies, but a value changes"),
                    HasSubstr("body 1 at (7, 5) moving (1, 0) with spin -2\n"),
                    HasSubstr("1 rad/s (body 0)")));
  EXPECT_THAT(carom({"diff", "a.carom", "c.carom"}).out,
              StartsWith("body 0 turns differently from t=4,"));

  const Finished within = carom({"diff", "a.carom", "b.carom", "--within", "1e-3"});
  EXPECT_THAT(within.out, AllOf(HasSubstr("the spin of body 0 differs at its rim"),
                                HasSubstr(" and spin 2\n")));
  EXPECT_EQ(within.status, 1);
}

TEST_F(Spin, GoldenNoticesIt) {
  std::filesystem::create_directory("scenes");
  write("scenes/top.toml", top("2"));
  ASSERT_EQ(carom({"golden", "update", "scenes"}).status, 0);
  write("scenes/top.toml", top("2.000000001"));
  const Finished done = carom({"golden", "check", "scenes", "--keep", "kept"});
  EXPECT_THAT(done.out, HasSubstr("body 0's spin is 2 against 2.000000001"));
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(carom({"golden", "check", "scenes", "--within", "1e-6"}).status, 0);
}

}  // namespace
}  // namespace carom
