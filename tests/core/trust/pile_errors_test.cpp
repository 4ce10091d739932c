#include "core/trust/pile_errors.hpp"

#include <gtest/gtest.h>

#include "core/trust/event_watch.hpp"
#include "tests/core/audit/script.hpp"

namespace carom::audit_test {
namespace {

TEST(PileErrors, AreTheOverlapOfAPileAndThatOverAStep) {
  const Scene scene = falling({disc({20, 1}), disc({50, 1})});
  Script script(scene);
  script.all(0, ArcKind::rest).arc(1, 0, ArcKind::step).arc(1.02, 0, ArcKind::sleep);
  const MemoryTrace run = script.arc(5, 0, ArcKind::step).until(5);
  PileErrors errors(scene);
  EventWatch watch([&](const Event& event, double time) { errors.note(event, time); });
  Stretch stretch = *run.stretch(1);
  stretch.progress.events = stretch.events.size();
  watch.write(stretch);
  watch.write(stretch);
  EXPECT_EQ(errors.position(0), 0.05);
  EXPECT_NEAR(errors.velocity(0), 0.05 / 0.02, 1e-12);
  EXPECT_EQ(errors.position(1), 0);
  EXPECT_EQ(errors.velocity(1), 0);
}

}  // namespace
}  // namespace carom::audit_test
