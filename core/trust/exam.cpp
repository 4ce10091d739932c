#include "core/trust/exam.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <string>

#include "core/numbers/random.hpp"
#include "core/scene/generate.hpp"
#include "core/trust/event_watch.hpp"
#include "core/trust/reference.hpp"

namespace carom {
namespace {

constexpr double kTicks = 1e4;  ///< Every number is a whole count of their inverse.
constexpr double kMostDiscs = 1e5;
constexpr double kMostQueries = 1e4;

/// The exam ends after two collisions a disc. A crowd has enough to ask about sooner, and is
/// costly to follow.
constexpr std::size_t kLeastCollisions = 6;
constexpr std::size_t kMostCollisions = 300;

/// A collision counts if it changes a velocity by this much, where a typical speed is about 1.
constexpr double kFirmKick = 0.05;

/// No query is this close to a collision of its body, so a small error of time fails none.
constexpr double kClearance = 0.002;

/// A query is kept if it could be graded at an error this many times smaller than the usual one,
/// and if a run without gravity misses it by this many times the usual one.
constexpr double kToSpare = 3;
constexpr double kGravityShows = 100;

double on_grid(double number) { return std::round(number * kTicks) / kTicks + 0.0; }

Scene exam_discs(const ExamOptions& options, std::uint64_t seed) {
  Scene scene = generate_gas(
      {.count = options.count, .area_fraction = 0.2, .radius_spread = 1.6, .seed = seed});
  const double side = std::ceil(scene.world.size.x);
  const double margin = (side - scene.world.size.x) / 2;
  scene.world = {.size = {side, side}, .gravity_constant = options.gravity_constant};
  // Gravity bends a path by a few per cent. In a crowd it is weaker, as it costs more to follow.
  const double strength = std::clamp(7 / static_cast<double>(options.count), 7e-4, 7e-3);
  for (Body& disc : scene.bodies) {
    disc.position = {on_grid(disc.position.x + margin), on_grid(disc.position.y + margin)};
    disc.velocity = {on_grid(disc.velocity.x), on_grid(disc.velocity.y)};
    disc.radius = on_grid(disc.radius - 2 / kTicks);  // So that rounding makes no overlap.
    disc.mass = std::round(disc.mass * strength / options.gravity_constant);
  }
  return scene;
}

/// A time in which a disc flies freely, after it has met another.
struct Flight {
  BodyId body{};
  double from = 0;
  double to = 0;
  bool after_wall = false;
};

std::vector<Flight> flights_of(const Scene& scene) {
  const std::size_t count = scene.bodies.size();
  std::vector<Flight> flights;
  std::vector<Flight> latest(count);
  std::vector<bool> has_met(count);
  const auto end_flight = [&](BodyId body, double time) {
    Flight& flight = latest[body];
    if (has_met[body] && time - flight.from > 4 * kClearance) {
      flights.push_back({body, flight.from + kClearance, time - kClearance, flight.after_wall});
    }
    flight.from = time;
  };

  const std::size_t wanted = std::clamp(count, kLeastCollisions, kMostCollisions);
  std::size_t collisions = 0;
  double end = 0;
  EventWatch watch([&](const Event& event, double time) {
    if (!is_contact(event.kind()) || collisions == wanted) return;
    end_flight(event.first, end = time);
    const auto* bounce = event.as<Bounce>();
    if (bounce == nullptr) {
      latest[event.first].after_wall = true;
      return;
    }
    end_flight(bounce->second, time);
    // The centres are at least 1 apart, and the heavier takes over a quarter of the change.
    if (std::abs(bounce->push) > 4 * kFirmKick)
      has_met[event.first] = has_met[bounce->second] = true;
    ++collisions;
  });
  Simulator simulator(std::make_shared<const Scene>(scene), &watch, EventWatch::kOptions);
  while (collisions < wanted) {
    simulator.advance({.listed = simulator.progress().listed + wanted - collisions});
    watch.catch_up(simulator);
  }
  for (BodyId body = 0; body < count; ++body) end_flight(body, end);
  return flights;
}

/// Up to `count` different queries. Every fourth comes after a bounce off a wall, if any can.
std::vector<Query> candidates(const std::vector<Flight>& flights, std::size_t count,
                              Random& random) {
  std::vector<Flight> after_wall;
  std::ranges::copy_if(flights, std::back_inserter(after_wall), &Flight::after_wall);
  std::vector<Query> queries;
  std::set<std::pair<double, BodyId>> taken;
  for (std::size_t draw = 0; draw < 4 * count && queries.size() < count && !flights.empty();
       ++draw) {
    const std::vector<Flight>& pool = draw % 4 == 0 && !after_wall.empty() ? after_wall : flights;
    const Flight& flight = pool[random.bits() % pool.size()];
    const double time = on_grid(random.uniform(flight.from, flight.to));
    if (taken.emplace(time, flight.body).second) queries.push_back({time, flight.body});
  }
  return queries;
}

bool is_fair(const World& world, const ReferenceAnswer& answer) {
  constexpr double kWithin = ReferenceOptions::kUsualWithin;
  if (!answer.is_gradable(kWithin / kToSpare) || !answer.standard || !answer.without_gravity) {
    return false;
  }
  const auto error = [&](const BodyState& state) {
    return answer.error(world, deviation(world, *answer.state, state));
  };
  return error(*answer.standard) < kWithin / kToSpare &&
         error(*answer.without_gravity) > kGravityShows * kWithin;
}

}  // namespace

Scene generate_exam(const ExamOptions& options) {
  require_within("count", static_cast<double>(options.count), 2, kMostDiscs);
  require_within("queries", static_cast<double>(options.queries), 1, kMostQueries);
  // A few discs may happen to give too little to ask about. Others are drawn then.
  constexpr int kMostDraws = 20;
  Random random(options.seed);
  for (int draw = 0; draw < kMostDraws; ++draw) {
    Scene scene = exam_discs(options, random.bits());
    scene.queries = candidates(flights_of(scene), 4 * options.queries + 40, random);
    const Reference reference =
        make_reference(scene, {.budget = 0, .on_progress = options.on_progress});
    std::vector<Query> fair;
    for (std::size_t k = 0; k < scene.queries.size() && fair.size() < options.queries; ++k) {
      if (is_fair(scene.world, reference.answers[k])) fair.push_back(scene.queries[k]);
    }
    if (fair.size() < options.queries) continue;
    std::ranges::stable_sort(fair, {}, &Query::time);
    scene.queries = std::move(fair);
    return scene;
  }
  throw InputError("found no " + std::to_string(options.queries) + " fair queries among " +
                   std::to_string(options.count) + " discs, expected to be asked for fewer");
}

}  // namespace carom
