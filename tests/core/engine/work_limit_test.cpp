#include "core/engine/work_limit.hpp"

#include <gtest/gtest.h>

#include "core/scene/generate.hpp"

namespace carom {
namespace {

class WorkLimitOfGas : public testing::Test {
 protected:
  /// The message of the refusal, if there is one.
  std::string run(const Goal& goal, double max_work) {
    WorkLimit limit(*gas, goal, {max_work});
    try {
      while (limit.advance(simulator, goal) == Stop::work) {
      }
    } catch (const WorkLimitError& error) {
      EXPECT_FALSE(limit.accepted());
      return error.what();
    }
    return "";
  }

  const std::shared_ptr<const Scene> gas = std::make_shared<Scene>(generate_gas({.count = 100}));
  Simulator simulator{gas, nullptr};
};

TEST_F(WorkLimitOfGas, RefusesAnEndlessRunEarlyWithItsEstimateAndTheOption) {
  const std::string message = run({.until = 1e300}, kDefaultMaxWork);
  const double rate = static_cast<double>(simulator.work()) / simulator.time();

  EXPECT_LT(simulator.work(), 3'000'000U);
  EXPECT_NE(message.find("max_work lifts the limit"), std::string::npos);
  const std::string lead = "an estimated ";
  ASSERT_NE(message.find(lead), std::string::npos) << message;
  EXPECT_NEAR(std::stod(message.substr(message.find(lead) + lead.size())) / 1e300, rate, rate / 10);
}

TEST_F(WorkLimitOfGas, LetsARunWithinTheLimitEnd) {
  EXPECT_EQ(run({.listed = 100'000}, 1e6), "");
  EXPECT_EQ(simulator.progress().listed, 100'000U);
}

TEST_F(WorkLimitOfGas, HoldsALimitSmallerThanASlice) {
  EXPECT_NE(run({.until = 1000}, 500), "");
  EXPECT_LT(simulator.work(), 5000U);
}

TEST_F(WorkLimitOfGas, CountsTheWorkOfManyShortSteps) {
  WorkLimit limit(*gas, {.until = 1e300}, {1e5});
  const auto step_on = [&] {
    for (int step = 0; step < 1'000'000; ++step) limit.advance(simulator, {.until = step * 0.1});
  };
  EXPECT_THROW(step_on(), WorkLimitError);
}

TEST_F(WorkLimitOfGas, TellsTheFractionDone) {
  const Goal goal{.until = 3000};
  WorkLimit limit(*gas, goal);
  while (simulator.time() < 1500) limit.advance(simulator, goal);
  EXPECT_TRUE(limit.accepted());
  EXPECT_NEAR(limit.fraction_done(), simulator.time() / 3000, 0.05);
}

TEST(WorkLimit, DoesNotTakeACostlyStartForTheRate) {
  Scene stacks{.world = {.size = {800, 60}, .gravity = {0, -10}}};
  for (int column = 0; column < 400; ++column) {
    for (int level = 0; level < 50; ++level) {
      stacks.bodies.push_back({.position = {2.0 * column + 1, level + 0.5},
                               .size = {1, 1},
                               .restitution = 0,
                               .shape = Shape::box});
    }
  }
  const Goal goal{.until = 1e6};
  Simulator simulator(std::make_shared<const Scene>(stacks), nullptr);
  WorkLimit limit(stacks, goal);
  while (limit.advance(simulator, goal) == Stop::work) {
  }
  EXPECT_EQ(simulator.time(), 1e6);
  EXPECT_GT(simulator.work(), 11'000'000U);  // More than any run of that size is let do on trust.
}

// Drag shrinks the orbit, and the period with it.
TEST(WorkLimit, StopsAPairThatGrowsEverTighterUnlessALimitIsSet) {
  const auto scene = std::make_shared<const Scene>(
      Scene{.world = {.boundary = Boundary::open, .gravity_constant = 0.5, .drag = 3e-4},
            .bodies = {{.position = {-0.5, 0}, .velocity = {0, -0.5}},
                       {.position = {0.5, 0}, .velocity = {0, 0.5}}}});
  const auto refusal_under = [&](double units) -> std::string {
    const Goal goal{.until = 1e5};
    Simulator simulator(scene, nullptr);
    WorkLimit limit(*scene, goal, {.units = units, .on_tight_pairs = 1e5});
    try {
      while (simulator.work() < 2'000'000) limit.advance(simulator, goal);
    } catch (const WorkLimitError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_NE(refusal_under(kDefaultMaxWork).find("soften gravity with softening = "),
            std::string::npos);
  EXPECT_EQ(refusal_under(kInfinity), "");
}

}  // namespace
}  // namespace carom
