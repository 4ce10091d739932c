#include "core/trust/pile_errors.hpp"

#include <gtest/gtest.h>

#include "tests/core/audit/script.hpp"

namespace carom::audit_test {
namespace {

TEST(PileErrors, AreTheOverlapOfAPileAndThatOverAStep) {
  const Scene scene = falling({disc({20, 1}), disc({50, 1})});
  Script script(scene);
  script.all(0, ArcKind::rest).arc(1, 0, ArcKind::step).arc(1.02, 0, ArcKind::sleep);
  const MemoryTrace run = script.arc(5, 0, ArcKind::step).until(5);
  PileErrors errors(scene);
  errors.write(*run.stretch(1));
  errors.write(*run.stretch(1));
  EXPECT_EQ(errors.position(0), 0.05);
  EXPECT_NEAR(errors.velocity(0), 0.05 / 0.02, 1e-12);
  EXPECT_EQ(errors.position(1), 0);
  EXPECT_EQ(errors.velocity(1), 0);
}

}  // namespace
}  // namespace carom::audit_test
