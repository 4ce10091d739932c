#include "core/scene/generate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>
#include <string>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "core/numbers/random.hpp"
#include "core/scene/overlaps.hpp"

namespace carom {
namespace {

constexpr double kSmallestRadius = 0.5;

void require_count(std::size_t count) {
  require_within("count", static_cast<double>(count), 1, kMaxBodies);
}

double area_of(const Body& disc) { return std::numbers::pi * disc.radius * disc.radius; }

/// The discs of a gas, largest first, before they are placed.
std::vector<Body> gas_discs(const GasOptions& options, Random& random) {
  std::vector<double> radii(options.count, kSmallestRadius);
  if (options.radius_spread > 1) {
    for (double& radius : radii) radius *= random.log_uniform(options.radius_spread);
    std::ranges::sort(radii, std::greater{});
  }
  if (options.giant > 0) radii.front() = options.giant * kSmallestRadius;
  std::vector<Body> discs;
  discs.reserve(radii.size());
  for (const double radius : radii) {
    const double ratio = radius / kSmallestRadius;
    discs.push_back(
        {.velocity = random.normal_pair() / ratio, .radius = radius, .mass = ratio * ratio});
  }
  return discs;
}

/// Gives each disc a cell of a square lattice, clear of the giant in the middle, and a random
/// place in it. False if the largest does not fit a cell.
bool place_on_lattice(std::span<Body> discs, double side, double giant_radius, Random& random) {
  if (discs.empty()) return true;
  const double free_part = 1 - std::numbers::pi * giant_radius * giant_radius / (side * side);
  const double least_columns = std::sqrt(static_cast<double>(discs.size()) / free_part);
  for (auto columns = static_cast<std::size_t>(least_columns);; ++columns) {
    const double pitch = side / static_cast<double>(columns);
    if (pitch < 2 * discs.front().radius) return false;
    const auto centre = [&](std::size_t cell) {
      const std::size_t row = cell / columns;
      return pitch *
             Vec2{static_cast<double>(cell % columns) + 0.5, static_cast<double>(row) + 0.5};
    };
    const auto is_free = [&](std::size_t cell) {
      const double distance = length(centre(cell) - Vec2{side, side} / 2);
      return giant_radius == 0 || distance > giant_radius + 0.71 * pitch;
    };
    std::size_t cells_left = 0;
    for (std::size_t cell = 0; cell < columns * columns; ++cell) cells_left += is_free(cell);
    if (cells_left < discs.size()) continue;

    // Sizes are mixed, while indices of equal discs follow the lattice.
    std::vector<Body*> order;
    for (Body& disc : discs) order.push_back(&disc);
    if (discs.front().radius != discs.back().radius) {
      for (std::size_t k = order.size(); k > 1; --k)
        std::swap(order[k - 1], order[random.bits() % k]);
    }
    for (std::size_t cell = 0, placed = 0; placed < discs.size(); ++cell) {
      if (!is_free(cell) || random.bits() % cells_left-- >= discs.size() - placed) continue;
      Body& disc = *order[placed++];
      const double play = 0.9 * (pitch / 2 - disc.radius);
      disc.position = centre(cell) + Vec2{random.uniform(-play, play), random.uniform(-play, play)};
    }
    return true;
  }
}

/// Throws each disc from `first` on, and again while it overlaps an earlier, larger one.
bool place_at_random(std::vector<Body>& discs, std::size_t first, double side, Random& random) {
  constexpr int kMostRounds = 2000;
  constexpr int kMostRoundsWithoutGain = 200;
  if (2 * discs[first].radius > side) return false;
  const auto scatter = [&](Body& disc) {
    const double far = side - disc.radius;
    disc.position = {random.uniform(disc.radius, far), random.uniform(disc.radius, far)};
  };
  std::ranges::for_each(std::span(discs).subspan(first), scatter);
  std::size_t fewest = discs.size() * discs.size();
  for (int round = 0, gained = 0; round < std::min(kMostRounds, gained + kMostRoundsWithoutGain);
       ++round) {
    const std::vector<Overlap> overlaps = find_overlaps({}, discs);
    if (overlaps.empty()) return true;
    for (const Overlap& overlap : overlaps) scatter(discs[overlap.second]);
    if (overlaps.size() < fewest) gained = round;
    fewest = std::min(fewest, overlaps.size());
  }
  return false;
}

Color blend(Color from, Color to, double part) {
  const auto mix = [part](int a, int b) { return static_cast<std::uint8_t>(a + (b - a) * part); };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

}  // namespace

void require_within(const char* name, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw InputError(std::string("found ") + name + " = " + number_text(value) + ", expected " +
                   number_text(low) + " to " + number_text(high));
}

Scene generate_gas(const GasOptions& options) {
  require_count(options.count);
  require_within("area fraction", options.area_fraction, 1e-9, 0.78);
  require_within("radius spread", options.radius_spread, 1, 1e6);
  if (options.giant != 0) require_within("giant", options.giant, options.radius_spread, 1e6);
  require_within("occupied", options.occupied, 1e-12, 1);

  Random random(options.seed);
  Scene scene{.bodies = gas_discs(options, random)};
  const std::size_t giants = options.giant > 0 ? 1 : 0;
  const std::span<Body> dust = std::span(scene.bodies).subspan(giants);
  const double giant_radius = options.giant * kSmallestRadius;
  double area = giants > 0 ? area_of(scene.bodies.front()) : 0;
  for (const Body& disc : dust) area += area_of(disc) / options.area_fraction;
  const double side = std::max(std::sqrt(area), 2.1 * giant_radius);
  if (giants > 0) scene.bodies.front().position = {side / 2, side / 2};
  if (!place_on_lattice(dust, side, giant_radius, random) &&
      !place_at_random(scene.bodies, giants, side, random)) {
    throw InputError("found no room for these discs at an area fraction of " +
                     number_text(options.area_fraction) + ", expected a lower one");
  }

  const double box = side / std::sqrt(options.occupied);
  scene.world.size = {box, box};
  for (Body& disc : scene.bodies) {
    disc.color = blend({90, 140, 220}, {240, 150, 70}, disc.position.x / side);
    disc.position += Vec2{box - side, box - side} / 2;
  }
  return scene;
}

Scene generate_galaxy(const GalaxyOptions& options) {
  constexpr double kCoreMass = 1000;
  constexpr double kStarsMass = 400;
  constexpr double kScale = 10;
  constexpr double kEdge = 6 * kScale;
  constexpr double kSoftening = 1;
  require_count(options.count);

  Random random(options.seed);
  std::vector<double> distances(options.count - 1);
  for (double& distance : distances) {
    do {
      distance = kScale * random.exponential();
      distance += kScale * random.exponential();
    } while (distance < 3 * kSoftening || distance > kEdge);
  }
  std::ranges::sort(distances);

  const Vec2 middle{kEdge, kEdge};
  Scene scene{.world = {.size = 2 * middle,
                        .boundary = Boundary::open,
                        .gravity_constant = 1,
                        .softening = kSoftening},
              .bodies = {{.position = middle, .mass = kCoreMass, .color = {255, 235, 180}}}};
  if (options.count > 128) scene.world.tolerance = options.count <= 5000 ? 1e-5 : 1e-3;
  double enclosed = kCoreMass;
  for (const double distance : distances) {
    const double softened = length({distance, kSoftening});
    const double speed = distance * std::sqrt(enclosed / softened) / softened;
    const Vec2 outward = random.direction();
    scene.bodies.push_back({.position = middle + distance * outward,
                            .velocity = speed * perpendicular(outward),
                            .mass = kStarsMass / static_cast<double>(distances.size()),
                            .color = blend({255, 225, 170}, {110, 160, 255}, distance / kEdge)});
    enclosed += scene.bodies.back().mass;
  }
  return scene;
}

Scene generate_billiards(const BilliardsOptions& options) {
  constexpr double kRadius = 0.028575;
  constexpr double kPitch = 2 * kRadius * 1.001;
  constexpr std::array<Color, 8> kColors{{{245, 200, 40},
                                          {50, 90, 210},
                                          {220, 50, 45},
                                          {125, 65, 170},
                                          {240, 130, 35},
                                          {40, 150, 85},
                                          {150, 45, 50},
                                          {45, 45, 50}}};
  require_count(options.count);

  const double rows = std::sqrt(2 * static_cast<double>(options.count));
  const double width = std::max(1.27, 3 * rows * kPitch);
  Scene scene{.world = {.size = {2 * width, width}, .drag = 0.4, .restitution = 0.95}};
  const auto add_ball = [&](Vec2 position, Color color) {
    scene.bodies.push_back({.position = position,
                            .radius = kRadius,
                            .mass = 0.17,
                            .restitution = scene.world.restitution,
                            .color = color});
  };
  Random random(options.seed);
  const Vec2 apex{1.5 * width, width / 2};
  add_ball({width / 2, width * random.uniform(0.3, 0.7)}, {245, 245, 240});
  const Vec2 aim = apex + Vec2{0, kRadius * random.uniform(-0.3, 0.3)} - scene.bodies[0].position;
  scene.bodies[0].velocity = aim * (8 / length(aim));
  scene.names[0] = "cue";
  for (int row = 0; scene.bodies.size() < options.count; ++row) {
    for (int place = 0; place <= row && scene.bodies.size() < options.count; ++place) {
      add_ball(apex + kPitch * Vec2{row * std::numbers::sqrt3 / 2, place - row / 2.0},
               kColors[(scene.bodies.size() - 1) % kColors.size()]);
    }
  }
  return scene;
}

}  // namespace carom
