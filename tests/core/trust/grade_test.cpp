#include "core/trust/grade.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/numbers/random.hpp"
#include "core/scene/generate.hpp"
#include "core/trust/event_watch.hpp"
#include "core/trust/exam.hpp"
#include "tests/core/trust/solvers.hpp"

namespace carom {
namespace {

constexpr double kWithin = ReferenceOptions::kUsualWithin;
constexpr double kCourseGravity = 6.67e-11;

/// A scene with all that grading it takes.
struct Graded {
  explicit Graded(Scene given, const ReferenceOptions& options = {})
      : scene(std::move(given)),
        reference(make_reference(scene, options)),
        grader(scene, reference, options.within) {}

  [[nodiscard]] Verdict verdict(std::size_t query, const BodyState& answer) const {
    return grader.grade(query, answer).verdict;
  }

  /// How many of a solver's answers get `wanted`. The queries are in order of time.
  template <typename Solver>
  [[nodiscard]] std::size_t count(Solver solver, Verdict wanted) const {
    std::size_t found = 0;
    for (std::size_t k = 0; k < scene.queries.size(); ++k) {
      const auto [time, body] = scene.queries[k];
      found += verdict(k, solver.state_at(time, body)) == wanted ? 1 : 0;
    }
    return found;
  }

  Scene scene;
  Reference reference;
  Grader grader;
};

/// It meets the right wall at t = 6.
Scene shuttle(std::vector<Query> queries) {
  return {.world = {.size = {10, 10}},
          .bodies = {{.position = {3, 5}, .velocity = {1, 0}, .radius = 1}},
          .queries = std::move(queries)};
}

/// Queries at random, and at all distances from collisions of their bodies, where a right program
/// is likeliest to be far off.
std::vector<Query> hard_queries(const Scene& gas, double end, Random& random) {
  std::vector<Query> queries;
  EventWatch watch([&](const Event& event, double time) {
    if (!is_contact(event.kind())) return;
    queries.push_back({time, event.first});
    queries.push_back({random.uniform(0, end), event.first});
    for (const double way : {-1, 1}) {
      const double near = time + way * std::pow(10.0, random.uniform(-16, -1));
      queries.push_back({std::abs(near), event.first});
    }
  });
  Simulator simulator(std::make_shared<const Scene>(gas), &watch, EventWatch::kOptions);
  simulator.advance({.until = end});
  watch.catch_up(simulator);
  std::ranges::sort(queries, {}, &Query::time);
  return queries;
}

TEST(Grade, ACorrectSolverInDoublesIsNeverWrong) {
  Random random(1);
  std::size_t asked = 0;
  std::size_t right = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    Scene gas = generate_gas({.count = 3 * seed,
                              .area_fraction = seed % 2 == 0 ? 0.15 : 0.35,
                              .radius_spread = seed % 3 == 0 ? 1.0 : 2.0,
                              .seed = seed});
    gas.queries = hard_queries(gas, 25, random);
    for (const double within : {1e-3, kWithin, 1e-10}) {
      const Graded graded(gas, {.within = within});
      EXPECT_EQ(graded.count(PlainGas<double>(gas), Verdict::wrong), 0U) << seed << ' ' << within;
      if (within == kWithin) right += graded.count(PlainGas<double>(gas), Verdict::right);
    }
    asked += gas.queries.size();
  }
  EXPECT_GT(asked, 10'000U);
  EXPECT_GT(right, 2000U);
}

TEST(Grade, AQueryAtACollisionIsUngradableAndOneBesideItIsNot) {
  const Graded graded(shuttle({{6, 0}, {6 + 1e-14, 0}, {6 - 1e-7, 0}}));
  for (const std::size_t query : {0, 1}) {
    EXPECT_EQ(graded.reference.answers[query].doubt, Doubt::collision);
    for (const double vx : {-1, 1}) {
      EXPECT_EQ(graded.verdict(query, {{9, 5}, {vx, 0}}), Verdict::ungradable);
    }
  }
  EXPECT_EQ(graded.verdict(2, {{9, 5}, {1, 0}}), Verdict::right);
  EXPECT_EQ(graded.verdict(2, {{9, 5}, {-1, 0}}), Verdict::wrong);
}

TEST(Grade, TheErrorAllowedIsAShareOfTheSideAndOfTheSpeed) {
  const Graded graded(shuttle({{4, 0}, {4, 1}}));
  EXPECT_EQ(graded.verdict(0, {{7 + 0.9e-5, 5}, {1, 0.9e-6}}), Verdict::right);
  EXPECT_EQ(graded.verdict(0, {{7 + 1.1e-5, 5}, {1, 0}}), Verdict::wrong);
  EXPECT_EQ(graded.verdict(0, {{7, 5}, {1, 1.1e-6}}), Verdict::wrong);
  const Vec2 nothing{std::nan(""), std::nan("")};
  EXPECT_EQ(graded.verdict(0, {nothing, nothing}), Verdict::wrong);
  EXPECT_EQ(graded.verdict(1, {nothing, nothing}), Verdict::right);
}

TEST(Grade, MeasuresAcrossTheSeamOfAWrappedWorld) {
  Scene torus = shuttle({{7, 0}});
  torus.world.boundary = Boundary::wrap;
  const Graded graded(torus);
  for (const double x : {1e-9, 10 - 1e-9}) {
    EXPECT_EQ(graded.verdict(0, {{x, 5}, {1, 0}}), Verdict::right);
  }
}

TEST(Grade, AnImpossibleAnswerIsWrongWhereNoDigitSurvives) {
  Scene gas = generate_gas({.count = 16, .seed = 1});
  gas.queries = {{500, 3}};
  double squares = 0;  // All have the same mass, so one may have all of this.
  for (const Body& disc : gas.bodies) squares += length_squared(disc.velocity);
  const double top = std::sqrt(squares);
  const double side = gas.world.size.x;

  const Graded graded(gas);
  const auto finding = [&](const BodyState& answer) {
    const Grade grade = graded.grader.grade(0, answer);
    EXPECT_EQ(grade.verdict, grade.grounds == Grounds::none ? Verdict::ungradable : Verdict::wrong);
    return grade.grounds;
  };
  EXPECT_EQ(finding({{0.5, side - 0.5}, {top, 0}}), Grounds::none);
  EXPECT_EQ(finding({{0.4, 2}, {}}), Grounds::outside_walls);
  EXPECT_EQ(finding({{2, side - 0.4}, {}}), Grounds::outside_walls);
  EXPECT_EQ(finding({{2, 2}, {0.75 * top, 0.75 * top}}), Grounds::too_fast);
  EXPECT_EQ(finding({{2, 2}, {1e300, 1e300}}), Grounds::too_fast);
}

TEST(Possible, AllowsForWhatFallingAndAttractionSetFree) {
  const Scene drop{.world = {.size = {10, 10}, .gravity = {0, -10}},
                   .bodies = {{.position = {5, 5}, .radius = 0.1}}};
  EXPECT_DOUBLE_EQ(Possible(drop).top_speed(BodyId(0), 0.5), 5);
  EXPECT_DOUBLE_EQ(Possible(drop).top_speed(BodyId(0), 99), 10);

  // Each of two that come from afar has a speed of sqrt(G m / 2 r) as they touch.
  const Scene pair{.world = {.boundary = Boundary::open, .gravity_constant = 2},
                   .bodies = {{.radius = 1}, {.position = {1e9, 0}, .radius = 1}}};
  EXPECT_GE(Possible(pair).top_speed(BodyId(0), 1e20), 1);
  EXPECT_LE(Possible(pair).top_speed(BodyId(0), 1e20), 1.5);
  EXPECT_LE(Possible(pair).past_walls(BodyId(0), {-1e30, 0}), 0);
}

TEST(Grade, HintsAtWhatWentWrong) {
  Scene thrown = shuttle({{1, 0}});
  thrown.world.gravity = {0, -2.0 / 3};
  const Graded graded(thrown);
  const BodyState printed{{4, 4.667}, {1, -0.667}};
  const Hints rounded = graded.grader.grade(0, printed, {{5e-4, 5e-4}, {5e-4, 5e-4}}).hints;
  EXPECT_TRUE(rounded.right_as_printed && !rounded.without_gravity);
  ASSERT_TRUE(rounded.within);
  EXPECT_EQ(Graded(thrown, {.within = *rounded.within}).verdict(0, printed), Verdict::right);
  EXPECT_FALSE(graded.grader.grade(0, printed).hints.right_as_printed);

  const Hints weightless = graded.grader.grade(0, {{4, 5}, {1, 0}}).hints;
  EXPECT_TRUE(weightless.without_gravity && !weightless.right_as_printed && !weightless.within);
  EXPECT_FALSE(graded.grader.grade(0, {{2, 5}, {1, 0}}).hints.without_gravity);
}

TEST(Reference, TightensALooseToleranceAsFarAsItMustAndCanAfford) {
  const Scene binary{.world = {.size = {2, 2},
                               .boundary = Boundary::open,
                               .gravity_constant = 1,
                               .tolerance = 1e-4},
                     .bodies = {{.position = {1, 0}, .velocity = {0, 0.5}},
                                {.position = {-1, 0}, .velocity = {0, -0.5}}},
                     .queries = {{300, 0}}};
  const Vec2 outward{std::cos(150.0), std::sin(150.0)};
  const BodyState truth{outward, perpendicular(outward) / 2};

  const Graded tightened(binary);
  EXPECT_EQ(tightened.verdict(0, truth), Verdict::right);
  EXPECT_GT(tightened.reference.tolerance, 1e-15);

  const Graded poor(binary, {.budget = 0});
  EXPECT_EQ(poor.verdict(0, truth), Verdict::ungradable);
}

TEST(Exam, ACorrectSolverGetsAllAndOneWithoutGravityOrCollisionsNone) {
  for (const auto& [count, seed] : {std::pair(3U, 1U), {3U, 2U}, {4U, 3U}, {7U, 4U}, {12U, 5U}}) {
    SCOPED_TRACE(count);
    const Graded exam(generate_exam(
        {.count = count, .queries = 20, .seed = seed, .gravity_constant = kCourseGravity}));
    ASSERT_EQ(exam.scene.bodies.size(), count);
    EXPECT_EQ(exam.count(SteppedGas(exam.scene), Verdict::right), 20U);
    EXPECT_EQ(exam.count(PlainGas<double>(exam.scene), Verdict::wrong), 20U);
    EXPECT_EQ(exam.count(SteppedGas(exam.scene, /*discs_collide=*/false), Verdict::wrong), 20U);
  }
}

}  // namespace
}  // namespace carom
