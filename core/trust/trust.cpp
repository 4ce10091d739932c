#include "core/trust/trust.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <span>

#include "core/audit/contact.hpp"
#include "core/base/errors.hpp"
#include "core/base/parallel.hpp"
#include "core/engine/simulator.hpp"
#include "core/numbers/random.hpp"
#include "core/trust/pile_errors.hpp"

namespace carom {
namespace {

constexpr int kReruns = 3;
constexpr double kMargin = 2;  ///< For the reruns that were not made.
constexpr double kTighter = 100;
constexpr double kRounding = std::numeric_limits<double>::epsilon();
constexpr int kMostDigits = 15;
constexpr double kSurveyRatio = 1.05;

double nudge(double value, std::uint64_t seed) {
  if (value == 0) return value;
  const std::uint64_t choice =
      Random(std::bit_cast<std::uint64_t>(value) + Random(seed).bits()).bits();
  const double towards = (choice & 1) != 0 ? kInfinity : -kInfinity;
  const double next = std::nextafter(value, towards);
  return (choice & 2) != 0 ? next : std::nextafter(next, towards);
}

int digits_of(double relative_error) {
  int digits = 0;
  while (digits < kMostDigits && (relative_error *= 10) <= 1) ++digits;
  return digits;
}

/// The scene and its reruns, kept at one time.
class Ensemble {
 public:
  Ensemble(const Scene& scene, double end, const TrustOptions& options)
      : scene_(scene), options_(options), length_(typical_length(scene)), piles_(scene) {
    for (BodyId id = 0; id < scene.bodies.size(); ++id) {
      if (!scene.bodies[id].fixed) moving_.push_back(id);
    }
    for (int seed = 0; seed <= kReruns; ++seed) {
      Scene copy = seed == 0 ? scene : nudged(scene, seed);
      if (seed == 1) copy.world.tolerance = effective_tolerance(scene) / kTighter;
      runs_.push_back({Simulator(std::make_shared<const Scene>(std::move(copy)),
                                 seed == 0 ? &piles_ : nullptr, {.stretch_size = 1024}),
                       WorkLimit(scene, {.until = end}, options.max_work)});
    }
    note_speed([&](BodyId id) { return scene.bodies[id].velocity; });
  }

  /// The time in which a typical body moves its own length; infinite if none moves at first.
  [[nodiscard]] double crossing_time() const { return speed_ > 0 ? length_ / speed_ : kInfinity; }

  void advance(double time) {
    const auto behind = [time](const Run& run) {
      return !run.wedged && (run.mid_instant || run.simulator.time() < time);
    };
    while (std::ranges::any_of(runs_, behind)) {
      parallel_for(runs_.size(), [&](std::size_t index) {
        Run& run = runs_[index];
        if (!behind(run)) return;
        try {
          run.mid_instant = run.limit.advance(run.simulator, {.until = time}) == Stop::work;
        } catch (const WedgedError&) {
          if (index == 0) throw;
          run.wedged = true;
        }
      });
      if (options_.on_progress) options_.on_progress(runs_[1].limit.fraction_done());
    }
    const Simulator& ours = runs_[0].simulator;
    if (ours.progress().events > ours.progress().listed) piles_.write(ours.open_stretch());
  }

  /// Whether most bodies have no digit left. Also keeps the typical speed up to date.
  bool survey() {
    note_speed([&](BodyId id) { return runs_[0].simulator.state(id).velocity; });
    const auto lost = [&](BodyId id) { return answer(id).digits == 0; };
    return 2 * std::ranges::count_if(moving_, lost) > std::ssize(moving_);
  }

  [[nodiscard]] TrustedAnswer answer(BodyId id) const {
    const BodyState state = runs_[0].simulator.state(id);
    Deviation error{kRounding * max_norm(state.position), kRounding * max_norm(state.velocity)};
    error.position += piles_.position(id);
    if (state.velocity != Vec2{}) error.velocity += piles_.velocity(id);
    for (const Run& run : std::span(runs_).subspan(1)) {
      const Deviation apart = run.wedged ? Deviation{kInfinity, kInfinity}
                                         : deviation(scene_.world, state, run.simulator.state(id));
      error = {std::max(error.position, kMargin * apart.position),
               std::max(error.velocity, kMargin * apart.velocity)};
    }
    const double position = error.position / std::max(max_norm(state.position), length_);
    const double velocity =
        error.velocity == 0 ? 0 : error.velocity / std::max(max_norm(state.velocity), speed_ / 10);
    return {.exists = true,
            .state = state,
            .error = error,
            .typical_speed = speed_,
            .digits = digits_of(std::max(position, velocity))};
  }

 private:
  struct Run {
    Simulator simulator;
    WorkLimit limit;
    bool mid_instant = false;  ///< It stopped for work, so it has no states to give.
    bool wedged = false;       ///< A rerun that a rounding wedges vouches for nothing.
  };

  void note_speed(const std::function<Vec2(BodyId)>& velocity_of) {
    double sum = 0;
    for (const BodyId id : moving_) sum += length_squared(velocity_of(id));
    if (sum > 0) speed_ = std::max(speed_, std::sqrt(sum / static_cast<double>(moving_.size())));
  }

  const Scene& scene_;
  const TrustOptions& options_;
  double length_;
  PileErrors piles_;
  double speed_ = 0;
  std::vector<BodyId> moving_;
  std::vector<Run> runs_;
};

/// The indices of the queries that have an answer, by time.
std::vector<std::size_t> schedule(const Scene& scene) {
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < scene.queries.size(); ++index) {
    const auto [time, body] = scene.queries[index];
    if (time >= 0 && body >= 0 && body < std::ssize(scene.bodies)) order.push_back(index);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return scene.queries[index].time; });
  return order;
}

}  // namespace

Deviation deviation(const World& world, const BodyState& a, const BodyState& b) {
  return {max_norm(nearest_image(world, a.position - b.position)),
          max_norm(a.velocity - b.velocity)};
}

Scene nudged(Scene scene, std::uint64_t seed) {
  for (Body& body : scene.bodies) {
    if (body.fixed) continue;
    body.mass = nudge(body.mass, seed);
    for (const int axis : {0, 1}) {
      body.velocity[axis] = nudge(body.velocity[axis], seed);
      double& position = body.position[axis];
      position = nudge(position, seed);
      if (scene.world.boundary == Boundary::wrap) {
        position = std::min(position, scene.world.size[axis]);
      }
    }
  }
  return scene;
}

TrustReport assess_trust(const Scene& scene, const TrustOptions& options) {
  const std::vector<std::size_t> order = schedule(scene);
  const auto time_of = [&](std::size_t index) { return scene.queries[index].time; };
  const auto body_of = [&](std::size_t index) {
    return static_cast<BodyId>(scene.queries[index].body);
  };
  TrustReport report{.answers = std::vector<TrustedAnswer>(scene.queries.size()),
                     .end = std::max(options.until, order.empty() ? 0 : time_of(order.back()))};
  for (const std::size_t index : order) report.answers[index].exists = true;

  Ensemble ensemble(scene, report.end, options);
  const auto is_lost = [&](std::size_t index) {
    return ensemble.answer(body_of(index)).digits == 0;
  };
  // What friction brings to rest may regain digits that it had lost.
  const bool lost_for_good = !is_dissipative(scene);
  auto next = order.begin();
  double survey_time = std::min(report.end / 1000, ensemble.crossing_time());
  if (survey_time < std::numeric_limits<double>::min()) survey_time = report.end;
  while (true) {
    for (; next != order.end() && time_of(*next) <= survey_time; ++next) {
      ensemble.advance(time_of(*next));
      report.answers[*next] = ensemble.answer(body_of(*next));
    }
    ensemble.advance(survey_time);
    if (ensemble.survey() && !report.horizon) report.horizon = survey_time;
    const bool all_told =
        next == order.end() || (lost_for_good && std::all_of(next, order.end(), is_lost));
    if (survey_time == report.end || (report.horizon && all_told)) return report;
    survey_time = std::min(report.end, survey_time * kSurveyRatio);
  }
}

}  // namespace carom
