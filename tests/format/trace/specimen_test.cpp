// Traces that were written once and must be read alike for ever. Never regenerate them.

#include <gtest/gtest.h>

#include <fstream>
#include <set>

#include "core/history/replay.hpp"
#include "tests/format/trace/support.hpp"
#include "tests/paths.hpp"

namespace carom::trace_test {
namespace {

std::string specimen(const std::string& file) {
  return source_path("tests/format/specimens/" + file);
}

class Specimen : public testing::TestWithParam<std::string> {};

TEST_P(Specimen, GivesItsAnswersBitForBit) {
  const TraceReader trace(specimen(GetParam() + ".carom"));
  EXPECT_TRUE(trace.check().empty());

  Replay replay(trace);
  std::ifstream answers(specimen(GetParam() + ".answers"));
  int count = 0;
  double time = 0;
  std::uint32_t body = 0;
  BodyState expected;
  while (answers >> time >> body >> expected.position.x >> expected.position.y >>
         expected.velocity.x >> expected.velocity.y) {
    replay.seek(time);
    EXPECT_TRUE(replay.state(BodyId(body)) == expected) << "body " << body << " at " << time;
    ++count;
  }
  EXPECT_TRUE(answers.eof());
  EXPECT_GE(count, 20);
}

INSTANTIATE_TEST_SUITE_P(Version1, Specimen, testing::Values("every-field", "game", "orbits"),
                         [](const auto& test) {
                           return test.param.substr(0, test.param.find('-'));
                         });

TEST(Specimens, HoldEveryFieldOfASceneAndEveryKindOfEvent) {
  const TraceReader trace(specimen("every-field.carom"));
  EXPECT_TRUE(trace.scene() == scene_with_every_field());

  std::set<EventKind> kinds;
  Replay replay(trace);
  while (const auto replayed = replay.step()) kinds.insert(replayed->event.kind());
  EXPECT_EQ(std::ssize(kinds), kEventKinds);
}

}  // namespace
}  // namespace carom::trace_test
