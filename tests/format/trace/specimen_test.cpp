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
  Rotation rotation;
  while (answers >> time >> body >> expected.position.x >> expected.position.y >>
         expected.velocity.x >> expected.velocity.y) {
    if (trace.scene().world.rotation) answers >> rotation.angle >> rotation.spin;
    replay.seek(time);
    EXPECT_TRUE(replay.rotation(BodyId(body)) == rotation) << "body " << body << " at " << time;
    EXPECT_TRUE(replay.state(BodyId(body)) == expected) << "body " << body << " at " << time;
    ++count;
  }
  EXPECT_TRUE(answers.eof());
  EXPECT_GE(count, 20);
}

std::string test_name(const testing::TestParamInfo<std::string>& test) {
  return test.param.substr(0, test.param.find('-'));
}

INSTANTIATE_TEST_SUITE_P(Version1, Specimen, testing::Values("every-field", "game", "orbits"),
                         test_name);
INSTANTIATE_TEST_SUITE_P(Version2, Specimen,
                         testing::Values("every-field-2", "corners", "renewals", "gas", "torus",
                                         "rough", "kicks", "live", "roster"),
                         test_name);

std::set<EventKind> kinds_in(const TraceReader& trace) {
  std::set<EventKind> kinds;
  Replay replay(trace);
  while (const auto replayed = replay.step()) kinds.insert(replayed->event.kind());
  return kinds;
}

Scene without_fields_of_version_2(Scene scene) {
  scene.world.rotation = false;
  scene.world.rolling_resistance = scene.world.deceleration = 0;
  for (Body& body : scene.bodies) body.rolling_resistance = body.spin = body.inertia = 0;
  return scene;
}

TEST(Specimens, OfVersion1HoldEveryFieldAndKindOfEventOfThatVersion) {
  const TraceReader trace(specimen("every-field.carom"));
  EXPECT_EQ(trace.format_version(), 1U);
  EXPECT_TRUE(trace.scene() == without_fields_of_version_2(scene_with_every_field()));
  EXPECT_EQ(kinds_in(trace).size(), 13U);
  EXPECT_FALSE(kinds_in(trace).contains(EventKind::renew));
  EXPECT_FALSE(kinds_in(trace).contains(EventKind::step));
}

TEST(Specimens, OfVersion2HoldEveryKindOfEventCompensatedEpochsAndResiduesOfVelocities) {
  const TraceReader trace(specimen("every-field-2.carom"));
  EXPECT_EQ(trace.format_version(), 2U);
  std::set<EventKind> kinds = kinds_in(trace);
  kinds.merge(kinds_in(TraceReader(specimen("live.carom"))));
  EXPECT_EQ(std::ssize(kinds), kEventKinds);

  EXPECT_FALSE(trace.stretch(1)->epochs.at(0).compensated);
  EXPECT_TRUE(trace.stretch(2)->epochs.at(0).compensated);
  EXPECT_TRUE(trace.keyframe(0)->velocity_residues.empty());
  EXPECT_NE(trace.keyframe(3)->velocity_residues.at(1), Vec2{});
}

TEST(Specimens, OfVersion2HoldEveryFieldOfASceneSpinsAndJointImpacts) {
  const TraceReader trace(specimen("every-field-2.carom"));
  EXPECT_TRUE(trace.scene() == scene_with_every_field());
  EXPECT_NE(trace.keyframe(3)->rotations.at(1).angle, 0);

  const Event joint = trace.stretch(1)->events.at(7);
  EXPECT_EQ(std::get<Impact>(joint.contents).law, ImpactLaw::joint);
  EXPECT_EQ(joint.kind(), EventKind::impact);
  EXPECT_EQ(joint.spin_count, 2U);
}

}  // namespace
}  // namespace carom::trace_test
