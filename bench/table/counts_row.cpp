#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "bench/table/position_error.hpp"
#include "bench/table/rows.hpp"
#include "bench/workloads.hpp"

namespace carom::bench {
namespace {

constexpr std::size_t kMostBodies = 2048;
/// Smaller scenes are drawn from several seeds, up to this many bodies in all, or else one chance
/// collision would decide their time and their error.
constexpr std::size_t kLeastSample = 256;

using Scenes = std::vector<std::shared_ptr<const Scene>>;

/// Runs each scene to its query, without a trace. Returns the first `count` positions of each.
std::vector<Vec2> final_positions(const Scenes& scenes, std::size_t count) {
  std::vector<Vec2> positions;
  for (const auto& scene : scenes) {
    Simulator simulator(scene, nullptr);
    advance_or_give_up(simulator, {.until = scene->queries.at(0).time});
    for (BodyId body = 0; body < count; ++body) positions.push_back(simulator.state(body).position);
  }
  return positions;
}

/// A quantity against the number of discs, without a speck and with one.
struct Series {
  Curve plain;
  Curve specked;
};

struct Growth {
  Series time;
  Series error;
};

void measure(const Session& session, std::size_t count, double gravity_constant, double until,
             Growth& growth) {
  Scenes plain;
  Scenes specked;
  Scenes tightest;
  for (std::uint64_t seed = 1; plain.size() * count < kLeastSample; ++seed) {
    Scene scene = scattered_discs(count, gravity_constant, until, seed);
    plain.push_back(std::make_shared<const Scene>(scene));
    specked.push_back(std::make_shared<const Scene>(with_speck(scene)));
    scene.world.tolerance = kTightestTolerance;
    tightest.push_back(std::make_shared<const Scene>(scene));
  }
  const std::vector<Vec2> exact = final_positions(tightest, count);

  const ThreadLimit limit(1);
  const auto add = [&](const Scenes& scenes, Curve& time, Curve& error) {
    constexpr double kLeastSeconds = 0.05;
    std::vector<Vec2> found;
    const double seconds = session.least_of_rounds([&] {
      double least = kInfinity;
      for (double spent = 0; spent < kLeastSeconds;) {
        const double started = seconds_now();
        found = final_positions(scenes, count);
        const double taken = seconds_now() - started;
        least = std::min(least, taken);
        spent += taken;
      }
      return least;
    });
    const auto bodies = static_cast<double>(count);
    time.points.push_back({bodies, seconds / static_cast<double>(scenes.size())});
    error.points.push_back({bodies, median_error(found, exact, scenes.front()->world)});
  };
  add(plain, growth.time.plain, growth.error.plain);
  add(specked, growth.time.specked, growth.error.specked);
}

/// A change from one point of a curve to another.
struct Jump {
  [[nodiscard]] double factor() const { return to.y / from.y; }

  Vec2 from;
  Vec2 to;
};

/// The largest rise from a point of `from` to the point of `to` that is `shift` places further.
Jump largest_jump(const Curve& from, const Curve& to, std::size_t shift) {
  std::vector<Jump> jumps;
  for (std::size_t i = 0; i + shift < to.points.size(); ++i) {
    jumps.push_back({from.points[i], to.points[i + shift]});
  }
  return std::ranges::max(jumps, {}, &Jump::factor);
}

/// The limits of how a quantity may grow.
struct Limits {
  const char* quantity;
  const char* unit;
  double doubling;
  double speck;
};

void add_lines(Session& session, const std::string& gravity, const Series& series,
               const Limits& limits) {
  const auto add = [&](const std::string& change, const Jump& jump, const std::string& target,
                       bool met) {
    session.add({fmt::format("2 to 2,048 discs, {}, {}", gravity, change),
                 fmt::format("{} × the {} at most", figure(jump.factor()), limits.quantity), target,
                 met,
                 fmt::format("{} to {} {}, from {:.0f} discs", figure(jump.from.y),
                             figure(jump.to.y), limits.unit, jump.from.x)});
  };
  const Jump doubling = largest_jump(series.plain, series.plain, 1);
  add("twice as many", doubling, fmt::format("≤ {:g}", limits.doubling),
      doubling.factor() <= limits.doubling);
  const Jump speck = largest_jump(series.plain, series.specked, 0);
  add("a speck more", speck, fmt::format("< {:g}", limits.speck), speck.factor() < limits.speck);
}

}  // namespace

void counts_row(Session& session) {
  Plot plot;
  const auto add = [&](const std::string& gravity, double gravity_constant, double until) {
    const Series empty{{gravity}, {"with a speck"}};
    Growth growth{empty, empty};
    for (std::size_t count = 2; count <= kMostBodies; count *= 2) {
      measure(session, count, gravity_constant, until, growth);
    }
    const auto report = [&](const Series& series, const Limits& limits) {
      add_lines(session, gravity, series, limits);
      plot[limits.quantity].push_back(series.plain);
      plot[limits.quantity].push_back(series.specked);
    };
    report(growth.time, {.quantity = "time", .unit = "s", .doubling = 8, .speck = 2});
    report(growth.error, {.quantity = "error", .unit = "m", .doubling = 100, .speck = 10});
  };
  add("weak gravity", kNewtonsConstant, 2);
  add("strong gravity", 1e9 * kNewtonsConstant, 0.25);
  session.plots["counts"] = std::move(plot);
}

}  // namespace carom::bench
