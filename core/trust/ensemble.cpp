#include "core/trust/ensemble.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>

#include "core/base/errors.hpp"
#include "core/base/parallel.hpp"
#include "core/motion/error_budget.hpp"
#include "core/numbers/random.hpp"

namespace carom {
namespace {

constexpr double kTighter = 100;
constexpr int kMostDigits = 15;
constexpr double kSurveyRatio = 1.05;

double nudge(double value, std::uint64_t seed, int roundings) {
  if (value == 0) return value;
  const std::uint64_t choice =
      Random(std::bit_cast<std::uint64_t>(value) + Random(seed).bits()).bits();
  const auto steps = static_cast<double>(1 + (choice >> 1) % std::abs(roundings));
  const double rounding = power_of_two_below(std::abs(value)) * kEpsilon;
  return value + (((choice & 1) != 0) == (roundings > 0) ? steps : -steps) * rounding;
}

}  // namespace

Scene nudged(Scene scene, std::uint64_t seed, int roundings) {
  for (Body& body : scene.bodies) {
    if (!is_dynamic(body)) continue;
    body.mass = nudge(body.mass, seed, roundings);
    for (const int axis : {0, 1}) {
      body.velocity[axis] = nudge(body.velocity[axis], seed, roundings);
      double& position = body.position[axis];
      position = nudge(position, seed, roundings);
      if (scene.world.boundary == Boundary::wrap) {
        position = std::min(position, scene.world.size[axis]);
      }
    }
  }
  return scene;
}

double felt_tolerance(const Scene& scene) {
  double strength = 0;
  double squared_speed = 0;
  for (const Body& body : scene.bodies) {
    strength += scene.world.gravity_constant * std::abs(body.mass);
    squared_speed += length_squared(body.velocity);
  }
  // The share of its speed that a body gains from a typical neighbour in passing.
  const double bend = strength / (squared_speed * typical_length(scene));
  return bend < effective_tolerance(scene) ? bend : effective_tolerance(scene);
}

std::vector<std::size_t> answerable_queries(const Scene& scene) {
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < scene.queries.size(); ++index) {
    const auto [time, body] = scene.queries[index];
    if (time >= 0 && body >= 0 && body < std::ssize(scene.bodies)) order.push_back(index);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return scene.queries[index].time; });
  return order;
}

Ensemble::Ensemble(const Scene& scene, double end, EnsembleOptions options)
    : scene_(scene),
      end_(end),
      options_(std::move(options)),
      length_(typical_length(scene)),
      piles_(scene),
      watch_([this](const Event& event, double time) {
        piles_.note(event, time);
        if (options_.on_event) options_.on_event(event, time);
      }) {
  for (BodyId id = 0; id < scene.bodies.size(); ++id) {
    if (!scene.bodies[id].fixed) moving_.push_back(id);
  }
  note_speed([&](BodyId id) { return scene.bodies[id].velocity; });
  if (has_mutual_gravity(scene) && effective_tolerance(scene) > kLeastTolerance) {
    tighter_ = std::max(felt_tolerance(scene) / kTighter, kLeastTolerance);
  }

  const auto add = [&](Scene copy) {
    runs_.push_back({Simulator(std::make_shared<const Scene>(std::move(copy)),
                               runs_.size() == best() ? &watch_ : nullptr, EventWatch::kOptions),
                     WorkLimit(scene, {.until = end}, options_.max_work)});
  };
  add(scene);
  if (tighter_) {
    Scene copy = scene;
    copy.world.tolerance = tighter_;
    add(std::move(copy));
  }
  for (int seed = 1; seed <= options_.pairs; ++seed) {
    for (const int way : {1, -1}) add(nudged(scene, seed, way * options_.roundings));
  }
}

void Ensemble::walk(std::span<const std::size_t> queries,
                    const std::function<void(std::size_t)>& on_query,
                    const std::function<bool(std::span<const std::size_t>)>& on_survey) {
  const auto next_time = [&] { return scene_.queries[queries.front()].time; };
  double survey = std::min(end_ / 1000, speed_ > 0 ? length_ / speed_ : kInfinity);
  if (survey < std::numeric_limits<double>::min()) survey = end_;
  while (true) {
    for (; !queries.empty() && next_time() <= survey; queries = queries.subspan(1)) {
      if (!advance(next_time())) return;
      on_query(queries.front());
    }
    if (!advance(survey)) return;
    note_speed([&](BodyId id) { return runs_[0].simulator.state(id).velocity; });
    if (!on_survey(queries) || survey == end_) return;
    survey = std::min(end_, survey * kSurveyRatio);
  }
}

/// False if the budget runs out on the way.
bool Ensemble::advance(double time) {
  const auto behind = [time](const Run& run) {
    return !run.wedged && (run.mid_instant || run.simulator.time() < time);
  };
  while (std::ranges::any_of(runs_, behind)) {
    if (work() > options_.budget) return false;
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
    if (options_.on_progress) options_.on_progress(runs_[best()].limit.fraction_done());
  }
  watch_.catch_up(runs_[best()].simulator);
  time_ = time;
  return true;
}

void Ensemble::look_ahead(double time) {
  Run& run = runs_[best()];
  if (run.wedged) return;
  try {
    run.simulator.advance({.until = time, .work = 2 * run.simulator.work() + 1000});
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // What happens after the end is no reason to refuse the scene.
  }
  watch_.catch_up(run.simulator);
}

Spread Ensemble::spread(BodyId id) const {
  const BodyState state = runs_[0].simulator.state(id);
  const bool is_present = runs_[0].simulator.is_present(id);
  const auto has_strayed = [&](const Run& run) {
    return run.wedged || run.simulator.is_present(id) != is_present;
  };
  const auto apart = [&](const Run& run) {
    return has_strayed(run) ? kUnbounded : deviation(scene_.world, state, run.simulator.state(id));
  };
  const Run& tighter = runs_[best()];
  Spread spread{
      .state = state,
      .best = tighter.wedged ? state : tighter.simulator.state(id),
      .by_chaos = {kEpsilon * max_norm(state.position), kEpsilon * max_norm(state.velocity)},
      .by_tolerance = apart(tighter),
      .by_piles = {piles_.position(id), state.velocity != Vec2{} ? piles_.velocity(id) : 0},
      .is_absent = !is_present && std::ranges::none_of(runs_, has_strayed)};
  for (const Run& run : std::span(runs_).subspan(best() + 1)) {
    spread.by_chaos = larger(spread.by_chaos, apart(run));
  }
  return spread;
}

double Ensemble::relative(Deviation error, const BodyState& state) const {
  const double speed = std::max(max_norm(state.velocity), speed_ / 10);
  return std::max(error.position / std::max(max_norm(state.position), length_),
                  error.velocity == 0 ? 0 : error.velocity / speed);
}

int Ensemble::digits(Deviation error, const BodyState& state) const {
  int count = 0;
  for (double part = 10 * relative(error, state); count < kMostDigits && part <= 1; part *= 10) {
    ++count;
  }
  return count;
}

double Ensemble::work() const {
  double sum = 0;
  for (const Run& run : runs_) sum += static_cast<double>(run.simulator.work());
  return sum;
}

void Ensemble::note_speed(const std::function<Vec2(BodyId)>& velocity_of) {
  double sum = 0;
  for (const BodyId id : moving_) sum += length_squared(velocity_of(id));
  if (sum > 0) speed_ = std::max(speed_, std::sqrt(sum / static_cast<double>(moving_.size())));
}

}  // namespace carom
