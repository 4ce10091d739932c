#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/numbers/random.hpp"
#include "core/scene/overlaps.hpp"
#include "tests/core/engine/runs.hpp"

namespace carom::test {

/// Adds `body` unless it would overlap another or, if it can move, a wall.
inline bool place(Scene& scene, const Body& body) {
  const Vec2 half = half_extent(body);
  const Vec2 far = scene.world.size - body.position;
  if (!body.fixed &&
      (std::min(body.position.x, far.x) < half.x || std::min(body.position.y, far.y) < half.y)) {
    return false;
  }
  scene.bodies.push_back(body);
  if (find_overlaps(scene.world, scene.bodies).empty()) return true;
  scene.bodies.pop_back();
  return false;
}

/// Elastic discs whose radii differ up to twenty times, at speeds near 1 in a square of side 20.
inline Scene random_gas(std::uint64_t seed, std::size_t count, double gravity_constant = 0) {
  Random random(seed);
  Scene scene{.world = {.size = {20, 20}, .gravity_constant = gravity_constant}};
  const double least_radius = random.uniform(0.5, 1.5) / std::sqrt(static_cast<double>(count));
  while (scene.bodies.size() < count) {
    const Vec2 position{random.uniform(0, 20), random.uniform(0, 20)};
    const Vec2 velocity = random.normal_pair();
    const double radius = least_radius * random.log_uniform(20);
    place(scene, disc(position, velocity, radius, random.log_uniform(10)));
  }
  return scene;
}

/// `random_gas` in any world, falling or not, of one material or several, and perhaps among a few
/// pegs, boxes and long segments.
inline Scene random_mixed_gas(std::uint64_t seed, std::size_t count) {
  Scene scene = random_gas(seed, count);
  Random random(~seed);
  const auto chance = [&](double probability) { return random.uniform() < probability; };
  const auto anywhere = [&] { return Vec2{random.uniform(0, 20), random.uniform(0, 20)}; };
  World& world = scene.world;
  if (chance(0.5)) world.boundary = Boundary::wrap;
  if (chance(0.5)) world.gravity = random.direction() / random.log_uniform(1000);
  if (chance(0.2)) world.soft_speed = 0.3;
  const double lossy = chance(0.4) ? 0 : chance(0.5) ? 1 : 0.3;
  const double rough = chance(0.7) ? 0 : 0.5;
  const double floating = chance(0.7) ? 0 : 0.5;
  const double restitution = random.uniform(0.5, 1);
  for (Body& body : scene.bodies) {
    if (chance(lossy)) body.restitution = restitution;
    if (chance(rough)) body.friction = random.uniform(0, 0.5);
    body.falls = !chance(floating);
  }
  for (int tries = chance(0.5) ? 0 : 12; tries > 0; --tries) {
    const Vec2 position = anywhere();
    place(scene, chance(0.3)   ? segment(position, anywhere())
                 : chance(0.7) ? fixed(disc(position, {}, 0.3))
                               : box(position, {0.5, 1}, {1, 0}));
  }
  return scene;
}

/// Two fixed boxes with inelastic bodies above and between them, whose widths add up to the gap.
inline void add_exact_fit(Scene& scene, Random& random) {
  const auto across = static_cast<int>(random.uniform(1, 4));
  const double left = std::ceil(random.uniform(2, 10));
  for (const double x : {left - 0.5, left + 2 * across + 0.5}) {
    Body side = fixed(box({x, 5}, {1, 10}));
    side.friction = scene.world.friction;
    side.restitution = 0;
    place(scene, side);
  }
  const double restitution = random.uniform() < 0.5 ? 0 : random.uniform(0, 0.8);
  const double pitch = random.uniform() < 0.5 ? 2 : 3;
  const auto count = static_cast<int>(random.uniform(1, 5 * across));
  for (int k = 0; k < count; ++k) {
    const int row = k / across;
    const Vec2 position{left + 1 + 2 * (k % across), 1 + pitch * row};
    Body body = random.uniform() < 0.7 ? disc(position) : box(position, {2, 2});
    body.restitution = restitution;
    body.friction = scene.world.friction;
    place(scene, body);
  }
}

/// Every shape and option at once, exact fits, and masses that differ up to 1e9 times. Half of the
/// scenes have whole numbers for their places and sizes, which makes the exact ties that people's
/// scenes have.
inline Scene random_game(std::uint64_t seed) {
  Random random(seed);
  const auto chance = [&](double probability) { return random.uniform() < probability; };
  const bool whole = chance(0.5);
  const auto number = [&](double low, double high) {
    const double value = random.uniform(low, high);
    return whole ? std::ceil(value) : value;
  };
  const auto pair = [&](double low, double high) {
    return Vec2{number(low, high), number(low, high)};
  };
  const auto restitution = [&] { return chance(0.3) ? 0 : chance(0.3) ? 1 : random.uniform(); };

  Scene scene;
  World& world = scene.world;
  world.size = pair(20, 40);
  world.boundary = chance(0.7) ? Boundary::walls : chance(0.5) ? Boundary::wrap : Boundary::open;
  if (chance(0.8)) world.gravity = {chance(0.2) ? number(-3, 3) : 0, -10};
  if (chance(0.1) && world.boundary != Boundary::wrap) {
    world.gravity_constant = 0.5;
    world.softening = 0.25;
  }
  if (chance(0.2)) world.drag = random.uniform(0, 1);
  if (chance(0.2)) world.soft_speed = random.uniform(0, 5);
  world.restitution = restitution();
  if (chance(0.6)) world.friction = random.uniform(0, 0.8);

  world.rotation = chance(0.4);
  if (world.rotation && chance(0.3)) world.rolling_resistance = random.uniform(0, 0.1);
  if (chance(0.1)) world.deceleration = random.uniform(0, 2);
  if (chance(0.25)) add_exact_fit(scene, random);

  const auto attempts =
      static_cast<int>(chance(0.3) ? random.uniform(40, 60) : random.uniform(2, 16));
  const auto all_fixed = [&] { return std::ranges::all_of(scene.bodies, &Body::fixed); };
  for (int k = 0; k < attempts || all_fixed(); ++k) {
    const Vec2 position{number(0, world.size.x - 1), number(0, world.size.y - 1)};
    const bool moves = all_fixed() || chance(0.5);
    Body body = disc(position, {}, number(0.5, 3) / 2);
    if (chance(0.4)) body = box(position, pair(0.5, moves ? 3 : 8));
    if (!moves && chance(0.5)) {
      const Vec2 half = pair(-5, 5);
      if (half != Vec2{}) body = segment(position - half, position + half);
    }
    body.fixed = !moves;
    if (moves && chance(0.7)) body.velocity = pair(-6, 6);
    body.mass = body.fixed ? 0 : number(0.5, 4);
    body.falls = chance(0.95);
    body.collides = chance(0.97);
    body.restitution = chance(0.7) ? world.restitution : restitution();
    body.friction = chance(0.8) ? world.friction : random.uniform(0, 1);
    body.rolling_resistance = world.rolling_resistance;
    if (turns(world, body) && chance(0.5)) body.spin = number(-10, 10);
    place(scene, body);
  }
  // The heaviest stay as they were, so that mutual gravity does.
  const double mass_ratio = chance(0.7) ? 1 : chance(0.5) ? 1e9 : 1e3;
  for (Body& body : scene.bodies) body.mass /= chance(0.5) ? 1 : random.log_uniform(mass_ratio);

  if (chance(0.4)) {
    const auto moving = std::ranges::find(scene.bodies, false, &Body::fixed);
    const BodyId player{static_cast<std::uint32_t>(moving - scene.bodies.begin())};
    scene.player = Player{.body = player, .run_speed = 5, .jump_speed = 10};
    for (double time = number(0, 2); time < 6; time += number(0, 1.5)) {
      Input input{.time = time, .kind = InputKind::jump};
      if (chance(0.5))
        input = {
            .time = time, .kind = InputKind::run, .run = static_cast<int>(random.bits() % 3) - 1};
      if (chance(0.2)) input = {.time = time, .kick = pair(-8, 8)};
      input.body = player;
      scene.inputs.push_back(input);
    }
  }
  return scene;
}

}  // namespace carom::test
