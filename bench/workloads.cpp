#include "bench/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/numbers/random.hpp"
#include "core/scene/generate.hpp"

namespace carom::bench {
namespace {

/// The middle of cell `index`, in rows of `columns` cells of side 1.
Vec2 lattice_site(std::size_t index, std::size_t columns) {
  const std::size_t row = index / columns;
  return {static_cast<double>(index % columns) + 0.5, static_cast<double>(row) + 0.5};
}

/// Adds the discs that `draw` returns, unless within `gap` of an earlier one, until there are
/// `count`.
template <class Draw>
void fill(Scene& scene, std::size_t count, double gap, Draw draw) {
  while (scene.bodies.size() < count) {
    const Body disc = draw();
    const auto is_near = [&](const Body& other) {
      return length(other.position - disc.position) <= other.radius + disc.radius + gap;
    };
    if (std::ranges::none_of(scene.bodies, is_near)) scene.bodies.push_back(disc);
  }
}

}  // namespace

Scene lattice_gas(std::size_t columns, double area_fraction, double until) {
  const double pitch = std::sqrt(std::numbers::pi / 4 / area_fraction);
  Random random(1);
  Scene scene{.queries = {{until, 0}}};
  scene.world.size = Vec2{pitch, pitch} * static_cast<double>(columns);
  for (std::size_t i = 0; i < columns * columns; ++i) {
    scene.bodies.push_back({lattice_site(i, columns) * pitch, random.normal_pair(), 0.5});
  }
  return scene;
}

Scene course_like_gas() {
  Scene scene = generate_gas({.count = 10'000, .area_fraction = 0.5, .radius_spread = 8});
  const double scale = 100 / scene.world.size.x;
  Random random(1);
  for (Body& body : scene.bodies) {
    body.position = body.position * scale;
    body.radius *= scale;
    body.velocity = {random.uniform(), random.uniform()};
    body.mass = random.uniform(1e-3, 10);
  }
  scene.world.size = {100, 100};
  scene.world.gravity_constant = kNewtonsConstant;
  scene.queries = {{93, 0}};
  return scene;
}

Scene discs_in_lanes(std::size_t count) {
  const auto side = static_cast<double>(count);
  const Vec2 along{side / 2, side};
  Scene scene{.world = {.size = {1.5 * side, side}}};
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Vec2 from{static_cast<double>(lane), 0};
    scene.bodies.push_back({.position = from + along / 2,
                            .from = from,
                            .to = from + along,
                            .shape = Shape::segment,
                            .fixed = true});
    if (lane % (count / 100) == 0) {
      scene.bodies.push_back({from + along / 4 + Vec2{0.5, 0}, {1, 0.3}, 0.2});
    }
  }
  return scene;
}

Scene figure_eight(double periods) {
  constexpr double kPeriod = 6.32591398;
  const Vec2 centre{5, 5};
  const Vec2 offset{0.97000436, -0.24308753};
  const Vec2 velocity{0.466203685, 0.43236573};
  return {.world = {.size = centre * 2, .gravity_constant = 1},
          .bodies = {{centre + offset, velocity, 0.01},
                     {centre - offset, velocity, 0.01},
                     {centre, velocity * -2, 0.01}},
          .queries = {{periods * kPeriod, 0}}};
}

Scene attracting_discs(std::size_t count) {
  Scene scene = generate_gas({.count = count, .area_fraction = 0.1, .radius_spread = 2});
  for (Body& body : scene.bodies) body.velocity = body.velocity * 0.4;
  scene.world.gravity_constant = 0.25;
  return scene;
}

Scene planet_with_moons(std::size_t moons) {
  const Body planet{.position = {500, 500}, .radius = 5, .mass = 1000};
  Scene scene{.world = {.size = planet.position * 2, .gravity_constant = 1},
              .bodies = {planet},
              .queries = {{100, 0}}};
  Random random(1);
  fill(scene, moons + 1, 0, [&] {
    const Vec2 outwards = random.direction();
    const double distance = random.uniform(20, 300);
    const double speed = random.uniform(0.9, 1.1) * std::sqrt(planet.mass / distance);
    return Body{planet.position + outwards * distance, perpendicular(outwards) * speed, 0.3, 1e-4};
  });
  return scene;
}

Scene cluster(std::size_t count, double until) {
  const double scale = std::sqrt(static_cast<double>(count) / 300);
  const Vec2 centre = Vec2{100, 100} * scale;
  Scene scene{.world = {.size = centre * 2, .gravity_constant = 1}, .queries = {{until, 0}}};
  Random random(1);
  // Without a gap, one chance tight binary would set the cost of the whole run.
  fill(scene, count, 0.3, [&] {
    const double distance = 30 * scale * std::sqrt(random.uniform());
    return Body{centre + random.direction() * distance, random.normal_pair() * std::sqrt(scale),
                0.001};
  });
  return scene;
}

Scene scattered_discs(std::size_t count, double gravity_constant, double until,
                      std::uint64_t seed) {
  const double side = std::sqrt(7 * static_cast<double>(count));
  Scene scene{.world = {.size = {side, side}, .gravity_constant = gravity_constant},
              .queries = {{until, 0}}};
  Random random(seed);
  const auto pair = [&](double low, double high) {
    return Vec2{random.uniform(low, high), random.uniform(low, high)};
  };
  fill(scene, count, 0, [&] {
    const double radius = random.uniform(0.2, 0.6);
    return Body{pair(radius, side - radius), pair(-0.5, 0.5), radius, random.uniform(1, 10)};
  });
  return scene;
}

Scene with_speck(Scene scene) {
  scene.bodies.push_back({.position = {0.002, 0.002}, .radius = 0.001, .mass = 1e-30});
  return scene;
}

Scene without_collisions(Scene scene) {
  for (Body& body : scene.bodies) body.collides = false;
  return scene;
}

Scene poured_pile() {
  Scene scene{
      .world = {.size = {16, 30}, .gravity = {0, -9.81}, .restitution = 0.5, .friction = 0.3}};
  Random random(1);
  for (std::size_t i = 0; i < 200; ++i) {
    scene.bodies.push_back({.position = lattice_site(i, 13) * 1.2 + Vec2{0.2, 5},
                            .velocity = random.normal_pair(),
                            .radius = random.uniform(0.4, 0.5),
                            .restitution = 0.5,
                            .friction = 0.3});
  }
  return scene;
}

Scene ball_pit(std::size_t count, std::size_t columns) {
  constexpr double kPitch = 0.25;
  if (columns == 0) columns = static_cast<std::size_t>(1.25 * std::sqrt(count));
  Scene scene{
      .world = {.gravity = {0, -9.81}, .restitution = 0.3, .friction = 0.3, .rotation = true}};
  Random random(1);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 shift{0.075 + random.uniform(-0.02, 0.02), 0.175};
    scene.bodies.push_back({.position = lattice_site(i, columns) * kPitch + shift,
                            .radius = 0.1,
                            .restitution = 0.3,
                            .friction = 0.3});
  }
  scene.world.size = {static_cast<double>(columns) * kPitch + 0.2,
                      scene.bodies.back().position.y + 1};
  return scene;
}

Scene pyramid(int rows) {
  Scene scene{.world = {.size = {2.0 * rows, 2.0 * rows},
                        .gravity = {0, -9.81},
                        .restitution = 0,
                        .friction = 0.6}};
  for (int row = 0; row < rows; ++row) {
    for (int k = 0; k < rows - row; ++k) {
      scene.bodies.push_back({.position = {5 + 1.125 * (k + row / 2.0), 0.55 + 1.05 * row},
                              .size = {1, 1},
                              .restitution = 0,
                              .friction = 0.6,
                              .shape = Shape::box});
    }
  }
  return scene;
}

Crowd make_crowd(std::size_t count, bool clustered) {
  constexpr std::size_t kClumps = 16;
  constexpr double kSmallestClump = 0.001;
  Random random(1);
  Crowd crowd{std::vector<Vec2>(count), std::vector(count, 1.0)};
  for (Vec2& position : crowd.positions) position = {random.uniform(), random.uniform()};
  crowd.softening = 1 / std::sqrt(static_cast<double>(count));
  if (!clustered) return crowd;

  crowd.softening *= kSmallestClump * std::sqrt(std::numbers::pi * kClumps);
  for (std::size_t clump = 0; clump < kClumps; ++clump) {
    const Vec2 centre = crowd.positions[clump];
    const double size = kSmallestClump * std::pow(30, static_cast<double>(clump) / (kClumps - 1));
    for (std::size_t i = clump; i < count; i += kClumps) {
      const double inside = random.uniform(0, 0.99);
      crowd.positions[i] = centre + random.direction() * (size * std::sqrt(inside / (1 - inside)));
    }
  }
  return crowd;
}

}  // namespace carom::bench
