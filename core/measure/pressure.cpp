#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>

#include "core/base/errors.hpp"
#include "core/geometry/obstacle.hpp"
#include "core/history/wording.hpp"
#include "core/measure/gas.hpp"
#include "core/measure/quantities.hpp"
#include "core/measure/standard_error.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// With fewer independent samples than this, the error of an error is above a fifth.
constexpr double kLeastIndependent = 12;

/// Among normally distributed blocks, one makes up so much of the variance in one of a million
/// runs.
constexpr double kLargestShare = 0.4;

/// The means over one block of time.
struct Block {
  double pressure = 0;
  double temperature = 0;
  double ideal_pressure = 0;  ///< N kT / A.
};

/// Adds up what the collisions of a run carry: their impulses on the walls, or on a torus their
/// virial.
class PressureGauge {
 public:
  /// The run stands at `time`.
  PressureGauge(Playhead& run, double time)
      : run_(run),
        scene_(run.scene()),
        has_walls_(scene_.world.boundary == Boundary::walls),
        is_adrift_(is_adrift(scene_)),
        time_(time),
        heat_(heat_of(run, is_adrift_)) {}

  /// Plays the run on to `end`.
  Block measure_block(double end) {
    const double span = end - time_;
    const Heat before = heat_;
    end_ = end;
    carried_ = gained_ = gained_over_time_ = 0;
    run_.advance(end, [this](const Event& event) { note(event); });
    time_ = end;
    heat_ = heat_of(run_, is_adrift_);

    // Impacts change the energy at known times. The rest, such as drag's, is taken as steady.
    const double energy = (before.energy + heat_.energy - gained_) / 2 + gained_over_time_ / span;
    const double free_bodies = (before.free_bodies + heat_.free_bodies) / 2;
    const double temperature = free_bodies > 0 ? energy / free_bodies : 0;
    const Vec2 size = scene_.world.size;
    const double ideal = (before.bodies + heat_.bodies) / 2 * temperature / (size.x * size.y);
    return {has_walls_ ? carried_ / span / (2 * (size.x + size.y))
                       : ideal + carried_ / span / (2 * size.x * size.y),
            temperature, ideal};
  }

  [[nodiscard]] double bodies() const { return heat_.bodies; }
  [[nodiscard]] double collisions() const { return collisions_; }

  /// How many collisions have added to the pressure.
  [[nodiscard]] double samples() const { return has_walls_ ? wall_hits_ : collisions_; }

  /// When bodies were first found in lasting contact.
  [[nodiscard]] std::optional<double> first_contact() const { return first_contact_; }

 private:
  void note(const Event& event) {
    const Arcs& arcs = run_.arcs();
    const double mass = arcs.mass(event.first);
    const Line& first = arcs.line(event.first);
    if (const auto* bounce = event.as<Bounce>()) {
      ++collisions_;
      if (has_walls_) return;
      const double other = arcs.mass(bounce->second);
      const double reduced_mass = other < kInfinity ? mass * other / (mass + other) : mass;
      const Vec2 apart = arcs.line(bounce->second).position - first.position;
      carried_ += reduced_mass * bounce->push * length_squared(apart);
    } else if (const auto* reflection = event.as<Reflection>()) {
      note_wall(2 * mass * first.velocity[axis_of(reflection->wall)]);
    } else if (const auto* impact = event.as<Impact>()) {
      note_impact(event, *impact);
    } else if (const auto* arc = event.as<NewArc>()) {
      // Without deceleration, only a contact makes these arcs.
      const bool is_held = arc->kind != ArcKind::fly && arc->kind != ArcKind::drive &&
                           (arc->kind == ArcKind::step || scene_.world.deceleration == 0);
      if (is_held && !first_contact_) first_contact_ = run_.time_of(event);
    }
  }

  void note_wall(double impulse) {
    ++collisions_;
    ++wall_hits_;
    carried_ += std::abs(impulse);
  }

  void note_impact(const Event& event, const Impact& impact) {
    const Arcs& arcs = run_.arcs();
    const Line& first = arcs.line(event.first);
    const Vec2 impulse = arcs.mass(event.first) * impact.velocity_change;
    double gain = dot(impulse, first.velocity - impact.velocity_change / 2);
    if (impact.partner.is_wall()) {
      note_wall(impulse[axis_of(impact.partner.wall())]);
    } else {
      ++collisions_;
      const BodyId other = impact.partner.body();
      const BodyState second = arcs.state_at(other, event.offset);
      if (arcs.mass(other) < kInfinity)
        gain -= dot(impulse, second.velocity + impulse / (2 * arcs.mass(other)));
      if (!has_walls_) {
        const Vec2 apart = first.position - second.position;
        const Obstacle obstacle(scene_.bodies[event.first], scene_.bodies[other]);
        carried_ += dot(impulse, apart + nearest_image(scene_.world, obstacle, apart));
      }
    }
    gained_ += gain;
    gained_over_time_ += gain * (end_ - run_.time_of(event));
  }

  Playhead& run_;
  const Scene& scene_;
  bool has_walls_;
  bool is_adrift_;
  double time_;
  Heat heat_;
  double collisions_ = 0;
  double wall_hits_ = 0;
  std::optional<double> first_contact_;

  // Of the block under way.
  double end_ = 0;
  double carried_ = 0;
  double gained_ = 0;            ///< The kinetic energy that impacts have added.
  double gained_over_time_ = 0;  ///< Its integral to the end of the block.
};

double area_fraction_of(const Playhead& run) {
  DoubleDouble area{};
  run.for_gas([&](BodyId, const Body& body, const BodyState&) {
    area = area + (std::numbers::pi * body.radius * body.radius + body.size.x * body.size.y);
  });
  return area.high / (run.scene().world.size.x * run.scene().world.size.y);
}

/// Why the scatter of the blocks may not tell the error; or nothing.
std::optional<std::string> doubt_about(const PressureGauge& gauge, const SeriesMean& series) {
  constexpr auto kBlocks = static_cast<double>(kPressureBlocks);
  const std::string too_short = "the run is too short for an honest error: ";
  if (gauge.samples() < kBlocks) {
    return too_short + "the count of collisions that add to the pressure is " +
           number_text(gauge.samples()) + ", and an error needs " + number_text(kBlocks);
  }
  // A block that is shorter than a free flight shows the noise of counting, and no correlation.
  if (const double each = 2 * gauge.collisions() / gauge.bodies(); each < kBlocks) {
    return too_short + "a body collides " + rough_text(each) + " times in it, and needs " +
           number_text(kBlocks) + "; the error may be larger than it says";
  }
  if (kBlocks / series.inefficiency < kLeastIndependent) {
    return too_short + "the pressure drifts, or changes so slowly that there are only about " +
           number_text(std::round(kBlocks / series.inefficiency)) +
           " independent samples; measure for longer, or from a later time";
  }
  if (series.largest_share > kLargestShare) {
    return "the pressure is not steady, so its error is not honest: one short span stands far out "
           "from the rest";
  }
  return std::nullopt;
}

}  // namespace

Measured measure_pressure(Playhead& run, const std::vector<double>& times) {
  if (std::ranges::adjacent_find(times, std::greater_equal{}) != times.end())
    throw InputError("cannot measure pressure over so short a time that doubles cannot divide it");
  run.advance(times.front());
  PressureGauge gauge(run, times.front());
  std::vector<double> middles, pressures, temperatures, ideal;
  for (std::size_t k = 1; k < times.size(); ++k) {
    const Block block = gauge.measure_block(times[k]);
    middles.push_back((times[k - 1] + times[k]) / 2);
    pressures.push_back(block.pressure);
    temperatures.push_back(block.temperature);
    ideal.push_back(block.ideal_pressure);
  }
  const SeriesMean pressure = mean_of_series(pressures);
  const double ideal_pressure = mean_of_series(ideal).mean;
  if (!(ideal_pressure > 0)) {
    throw InputError("cannot measure pressure from t=" + number_text(times.front()) + " to " +
                     number_text(times.back()) + ": the gas has no heat then");
  }
  // Z is a ratio of two means, so its error is that of what the ratio leaves unexplained.
  const double compressibility = pressure.mean / ideal_pressure;
  std::vector<double> residuals(pressures.size());
  for (std::size_t k = 0; k < pressures.size(); ++k)
    residuals[k] = (pressures[k] - compressibility * ideal[k]) / ideal_pressure;
  const SeriesMean residual = mean_of_series(residuals);

  const auto if_known = [&](double error) {
    return gauge.samples() < kPressureBlocks ? std::numeric_limits<double>::quiet_NaN() : error;
  };
  Measured found{
      .values = {{"bodies", gauge.bodies()},
                 {"area_fraction", area_fraction_of(run)},
                 {"collisions", gauge.collisions()},
                 {"temperature", mean_of_series(temperatures).mean},
                 {"pressure", pressure.mean},
                 {"pressure_error", if_known(pressure.error)},
                 {"compressibility", compressibility},
                 {"compressibility_error", if_known(residual.error)}},
      .columns = {{"block_time", std::move(middles)}, {"block_pressure", std::move(pressures)}}};
  std::optional<std::string> doubt = doubt_about(gauge, pressure);
  if (!doubt) doubt = doubt_about(gauge, residual);
  if (doubt) found.warnings.push_back(std::move(*doubt));
  if (const std::optional<double> time = gauge.first_contact()) {
    found.warnings.push_back("bodies are in lasting contact at t=" + rough_text(*time) +
                             ", and the pressure leaves out the forces of such contacts");
  }
  return found;
}

}  // namespace carom
