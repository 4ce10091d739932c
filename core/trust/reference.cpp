#include "core/trust/reference.hpp"

#include <algorithm>
#include <memory>

#include "core/base/parallel.hpp"
#include "core/motion/error_budget.hpp"
#include "core/trust/discontinuities.hpp"
#include "core/trust/ensemble.hpp"

namespace carom {
namespace {

// The nudged runs stand for other right programs, whose roundings add up differently. They are
// nudged by far more than those err, and both ways, so whatever goes differently in such a program
// goes differently in one of them too.
constexpr int kPairs = 3;
constexpr int kRoundings = 512;

/// An error, as multiples of each part of a spread.
struct Shares {
  double of_chaos;
  double of_tolerance;
  double of_piles;

  [[nodiscard]] Deviation of(const Spread& spread) const {
    return larger(larger(of_chaos * spread.by_chaos, of_tolerance * spread.by_tolerance),
                  of_piles * spread.by_piles);
  }
};
constexpr Shares kWholeSpread{1, 1, 1};
constexpr Shares kOwnError{0.01, 0.1, 1};  ///< That of the reference.
constexpr Shares kOthersError{3, 1, 100};  ///< That of another right program, at most.

/// A query is gradable if its reference is this many times surer than an answer has to be.
constexpr double kSurer = 10;

constexpr double kMostWorkForHint = 1e8;

double default_tolerance(Scene scene) {
  scene.world.tolerance.reset();
  return effective_tolerance(scene);
}

/// The answers of one ensemble. Those that it did not get to have no state.
class Pass {
 public:
  Pass(const Scene& scene, std::span<const std::size_t> queries, const ReferenceOptions& options,
       double budget)
      : scene_(scene),
        within_(options.within),
        collisions_(scene, queries),
        by_chaos_(scene),
        by_either_(scene),
        answers_(scene.queries.size()),
        windows_(scene.queries.size()),
        ensemble_(scene, scene.queries[queries.back()].time,
                  {.pairs = kPairs,
                   .roundings = kRoundings,
                   .max_work = budget < kInfinity ? MaxWork{.units = kInfinity} : options.max_work,
                   .budget = budget,
                   .on_progress = options.on_progress,
                   .on_event = [this](const Event& event, double time) {
                     collisions_.note(event, time);
                   }}) {
    ensemble_.walk(
        queries, [this](std::size_t index) { ask(index); },
        [this](std::span<const std::size_t> to_come) { return survey(to_come); });
    heed_collisions(queries);
  }

  [[nodiscard]] const ReferenceAnswer& answer(std::size_t index) const { return answers_[index]; }
  [[nodiscard]] const Ensemble& ensemble() const { return ensemble_; }

 private:
  [[nodiscard]] BodyId body_of(std::size_t index) const {
    return static_cast<BodyId>(scene_.queries[index].body);
  }

  [[nodiscard]] ReferenceAnswer answer_of(const Spread& spread) const {
    ReferenceAnswer answer{.exists = !spread.is_absent,
                           .state = spread.best,
                           .typical_speed = ensemble_.typical_speed()};
    // Runs that have no digit in common say nothing of how far off another may be.
    if (ensemble_.digits(kWholeSpread.of(spread), spread.best) == 0) {
      answer.uncertainty = answer.error(scene_.world, kWholeSpread.of(spread));
      return answer;
    }
    answer.uncertainty = answer.error(scene_.world, kOwnError.of(spread));
    answer.allowance = answer.error(scene_.world, kOthersError.of(spread));
    answer.digits = ensemble_.digits(kOwnError.of(spread), spread.best);
    return answer;
  }

  void ask(std::size_t index) {
    const Spread spread = ensemble_.spread(body_of(index));
    Spread at_no_tolerance = spread;
    at_no_tolerance.by_tolerance = {};
    const bool could_be_gradable = answer_of(at_no_tolerance).is_gradable(within_);
    ReferenceAnswer answer = answer_of(spread);
    if (could_be_gradable && !answer.is_gradable(within_)) answer.doubt = Doubt::tolerance;

    // Bodies may close in on each other well below the typical speed.
    const double speed = std::max(answer.typical_speed, max_norm(spread.best.velocity)) / 10;
    windows_[index] = speed > 0 ? kOthersError.of(spread).position / speed : 0;
    unsurveyed_.push_back({index, answer, could_be_gradable});
  }

  /// Whether a query is exposed is judged at the survey after it.
  bool survey(std::span<const std::size_t> to_come) {
    std::vector<Vec2> positions(scene_.bodies.size());
    std::vector<double> of_chaos(positions.size());
    std::vector<double> of_either(positions.size());
    for (BodyId id = 0; id < positions.size(); ++id) {
      const Spread spread = ensemble_.spread(id);
      positions[id] = spread.best.position;
      of_chaos[id] = kOthersError.of_chaos * spread.by_chaos.position;
      of_either[id] =
          std::max(of_chaos[id], kOthersError.of_tolerance * spread.by_tolerance.position);
    }
    by_chaos_.note(positions, of_chaos);
    by_either_.note(positions, of_either);

    for (auto& [index, answer, could_be_gradable] : unsurveyed_) {
      if (by_either_.reaches(body_of(index)) && answer.allowance < kInfinity) {
        answer.allowance = kInfinity;
        answer.doubt = could_be_gradable ? Doubt::tolerance : Doubt::chaos;
      }
      if (by_chaos_.reaches(body_of(index)) && could_be_gradable) answer.doubt = Doubt::neighbours;
      answers_[index] = answer;
    }
    unsurveyed_.clear();
    return !std::ranges::all_of(
        to_come, [this](std::size_t index) { return by_chaos_.reaches(body_of(index)); });
  }

  void heed_collisions(std::span<const std::size_t> queries) {
    double latest = 0;
    for (const std::size_t index : queries) {
      if (answers_[index].allowance == kInfinity) continue;
      latest = std::max(latest, scene_.queries[index].time + windows_[index]);
    }
    if (latest > ensemble_.time()) ensemble_.look_ahead(latest);
    for (const std::size_t index : queries) {
      ReferenceAnswer& answer = answers_[index];
      const double collision = collisions_.nearest(index);
      // Where the nudged runs fell on both sides of it, only the velocity has lost its digits.
      const bool tells = answer.state && windows_[index] * answer.typical_speed < longest_window_;
      if (!tells || std::abs(collision) > windows_[index]) continue;
      answer.allowance = kInfinity;
      if (answer.doubt != Doubt::tolerance) answer.doubt = Doubt::collision;
      answer.collision = collision;
    }
  }

  struct Asked {
    std::size_t index = 0;
    ReferenceAnswer answer;
    bool could_be_gradable = false;  ///< Were it not for the tolerance.
  };

  const Scene& scene_;
  double within_;
  double longest_window_ =
      10 * typical_length(scene_);  ///< As a path. Beyond it, chaos is to blame.
  NearestCollisions collisions_;
  Exposure by_chaos_;
  Exposure by_either_;  ///< Chaos or the tolerance.
  std::vector<ReferenceAnswer> answers_;
  std::vector<double> windows_;  ///< The uncertainty of the time of a collision near each query.
  std::vector<Asked> unsurveyed_;
  Ensemble ensemble_;
};

/// Puts the states of a plain run of `scene` into one member of the answers that have a state. It
/// stops where that run does.
void add_states(Scene scene, std::optional<BodyState> ReferenceAnswer::* member,
                std::span<const std::size_t> queries, MaxWork max_work, Reference& reference) {
  const auto shared = std::make_shared<const Scene>(std::move(scene));
  Simulator simulator(shared, nullptr);
  WorkLimit limit(*shared, {.until = shared->queries[queries.back()].time}, max_work);
  try {
    for (const std::size_t index : queries) {
      const auto [time, body] = shared->queries[index];
      while (limit.advance(simulator, {.until = time}) == Stop::work) {
      }
      reference.answers[index].*member = simulator.state(static_cast<BodyId>(body));
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // Without gravity, a scene may be wedged or never settle.
  }
}

/// Adds the runs that an answer may match where it misses the reference.
void add_other_runs(const Scene& scene, std::vector<std::size_t> queries,
                    const ReferenceOptions& options, Reference& reference) {
  std::erase_if(queries,
                [&](std::size_t index) { return reference.answers[index].allowance == kInfinity; });
  if (queries.empty()) return;
  const bool attracts = has_mutual_gravity(scene);
  parallel_for(2, [&](std::size_t task) {
    Scene other = scene;
    if (task == 0 && attracts) {
      other.world.tolerance = std::max(default_tolerance(scene), effective_tolerance(scene));
      add_states(std::move(other), &ReferenceAnswer::standard, queries, options.max_work,
                 reference);
    } else if (task == 1 && (attracts || scene.world.gravity != Vec2{})) {
      other.world.gravity = {};
      other.world.gravity_constant = 0;
      add_states(std::move(other), &ReferenceAnswer::without_gravity, queries,
                 {.units = std::min(options.max_work.units, kMostWorkForHint)}, reference);
    }
  });
}

}  // namespace

double ReferenceAnswer::error(const World& world, Deviation apart) const {
  const double size = max_norm(world.size);
  const double speed = std::max(typical_speed, max_norm(state->velocity));
  // Where nothing moves, a velocity is measured by the world's size a second.
  return std::max(apart.position / size, apart.velocity / (speed > 0 ? speed : size));
}

bool ReferenceAnswer::is_gradable(double within) const {
  return allowance < kInfinity && kSurer * uncertainty <= within;
}

Reference make_reference(const Scene& scene, const ReferenceOptions& options) {
  const std::vector<std::size_t> order = answerable_queries(scene);
  Reference reference{.answers = std::vector<ReferenceAnswer>(scene.queries.size())};
  for (const std::size_t index : order) reference.answers[index].exists = true;

  Scene current = scene;
  std::vector<std::size_t> open = order;
  double left = options.budget;
  for (bool first = true; !open.empty(); first = false) {
    const Pass pass(current, open, options, first ? kInfinity : left);
    const std::optional<double> tighter = pass.ensemble().tighter_tolerance();
    for (const std::size_t index : open) {
      if (!pass.answer(index).state) continue;
      reference.answers[index] = pass.answer(index);
      if (tighter) reference.tolerance = tighter;
    }
    // A nudge can change a run's steps, and a loose tolerance then passes for chaos.
    const bool is_loose = effective_tolerance(current) > default_tolerance(scene);
    const auto is_held_back = [&](std::size_t index) {
      const ReferenceAnswer& answer = reference.answers[index];
      return answer.doubt == Doubt::tolerance || (is_loose && !answer.is_gradable(options.within));
    };
    // The queries before the last of those cost nothing more, and their allowances shrink.
    open.erase(std::find_if(open.rbegin(), open.rend(), is_held_back).base(), open.end());
    if (!first) left -= pass.ensemble().work();
    if (left <= 0 || tighter.value_or(0) <= kLeastTolerance) break;
    current.world.tolerance = tighter;
  }
  add_other_runs(scene, order, options, reference);
  return reference;
}

}  // namespace carom
