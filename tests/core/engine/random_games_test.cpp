// What holds of every game scene.

#include <cmath>

#include <gtest/gtest.h>

#include "core/audit/totals.hpp"
#include "tests/core/engine/checks.hpp"
#include "tests/core/engine/random_scenes.hpp"

namespace carom::test {
namespace {

class RandomGames : public testing::TestWithParam<std::uint64_t> {
 protected:
  static constexpr std::uint64_t kEach = 50;
  const std::uint64_t first_seed = GetParam() * kEach;
};

INSTANTIATE_TEST_SUITE_P(Seeds, RandomGames, testing::Range<std::uint64_t>(0, 4));

TEST_P(RandomGames, EndAndAreLawful) {
  for (std::uint64_t seed = first_seed; seed < first_seed + kEach; ++seed) {
    EXPECT_TRUE(is_lawful(Outcome(random_game(seed), {.until = 6, .work = 10'000'000})))
        << "seed " << seed;
  }
}

Vec2 flipped(Vec2 vector) { return {-vector.x, vector.y}; }

Scene mirrored(Scene scene) {
  const Vec2 width{scene.world.size.x, 0};
  scene.world.gravity = flipped(scene.world.gravity);
  for (Body& body : scene.bodies) {
    body.position = width + flipped(body.position);
    body.velocity = flipped(body.velocity);
    body.spin = -body.spin;
    if (body.shape != Shape::segment) continue;
    body.from = width + flipped(body.from);
    body.to = width + flipped(body.to);
  }
  for (Input& input : scene.inputs) {
    input.kick = flipped(input.kick);
    input.run = -input.run;
  }
  return scene;
}

// Only for as long as chaos leaves the roundings small.
TEST_P(RandomGames, MirroredGiveTheMirroredRun) {
  constexpr double kUntil = 1.5;
  for (std::uint64_t seed = first_seed; seed < first_seed + kEach; ++seed) {
    const Scene scene = random_game(seed);
    const Outcome run(scene, kUntil);
    const Outcome image(mirrored(scene), kUntil);
    for (BodyId body = 0; body < scene.bodies.size(); ++body) {
      const Vec2 wanted = Vec2{scene.world.size.x, 0} + flipped(run.state(body, kUntil).position);
      Vec2 error = image.state(body, kUntil).position - wanted;
      if (scene.world.boundary == Boundary::wrap) {
        error = {std::remainder(error.x, scene.world.size.x),
                 std::remainder(error.y, scene.world.size.y)};
      }
      EXPECT_LT(max_norm(error), 1e-5) << "seed " << seed << ", body " << body;
    }
  }
}

/// Rough, inelastic discs that turn, and close in on each other in open space.
Scene random_swarm(std::uint64_t seed, std::size_t count, double gravity_constant) {
  Random random(seed);
  Scene scene{.world = {.size = {100, 100},
                        .boundary = Boundary::open,
                        .gravity_constant = gravity_constant,
                        .rotation = true}};
  const double reach = 1.5 * std::sqrt(static_cast<double>(count));
  while (scene.bodies.size() < count) {
    const Vec2 offset{random.uniform(-reach, reach), random.uniform(-reach, reach)};
    Body body = disc(Vec2{50, 50} + offset, random.normal_pair() * 0.2 - offset * 0.2,
                     random.uniform(0.5, 1), random.log_uniform(4));
    body.spin = random.uniform(-2, 2);
    body.restitution = random.uniform(0, 0.5);
    body.friction = 0.4;
    body.rolling_resistance = 0.02;
    place(scene, body);
  }
  return scene;
}

TEST(Swarms, KeepTheirMomentumAndAngularMomentum) {
  struct Case {
    std::size_t count;
    double gravity_constant;
    double error;  ///< For each body.
  };
  for (const auto& [count, gravity_constant, error] :
       {Case{6, 0, 1e-11}, Case{80, 0, 1e-11}, Case{4, 1, 1e-7}, Case{40, 1, 1e-3}}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      const Scene scene = random_swarm(seed, count, gravity_constant);
      const Outcome run(scene, 8);
      Replay replay(run.trace);
      replay.seek(8);
      const Totals before = totals_of(scene, starting_states(scene), starting_spins(scene));
      const Totals after = totals_of(scene, states_of(replay), spins_of(replay));
      const double allowed = error * static_cast<double>(count);
      const Vec2 gained = after.momentum - before.momentum;
      SCOPED_TRACE(testing::Message() << count << " discs, seed " << seed);
      EXPECT_LT(after.energy, before.energy - 0.01);
      EXPECT_TRUE(near(gained, {}, allowed));
      EXPECT_NEAR(after.angular_momentum - cross({50, 50}, gained), before.angular_momentum,
                  10 * allowed);
    }
  }
}

}  // namespace
}  // namespace carom::test
