#include "core/motion/individual_series.hpp"

#include <algorithm>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/geometry/curve.hpp"
#include "core/motion/flight.hpp"
#include "core/motion/singularity.hpp"
#include "core/numbers/quantile.hpp"
#include "core/numbers/rough.hpp"
#include "core/schedule/spatial_order.hpp"

namespace carom {
namespace {

/// A step takes at most this share of the time in which a source passes, or an orbit turns a
/// radian.
constexpr double kConvergenceShare = 0.5;

/// The share of the allowed error that the last term of one source may have.
constexpr double kSourceShare = 0.5;

/// The term before the last of a series may be this many times the allowed error.
constexpr double kNextToLast = 16;

/// A step is shortened to no less than this share, so that it ends together with those of others.
constexpr double kLeastShare = 0.8;
/// The far field costs the same for any number of targets, so there it pays to gather more.
constexpr double kLeastSplitShare = 0.5;

/// Where collisions cut a body's series short, each errs by much of its allowance anyway. The next
/// is then rounded to this many times the error of the last, which saves a third of a trace. Its
/// quantum stays below the allowed error or, where that is near rounding, below two of the least
/// errors.
constexpr double kQuantumPerDisturbance = 8;
constexpr double kCoarsestShare = 0.5;
constexpr double kCoarsestLeastErrors = 2;

/// Each pass over the bodies that are renewed together gains two orders.
constexpr std::uint32_t kTermsPerPass = 2;
constexpr int kMostPasses = 12;

/// An epoch ends after this many renewals for each body. Opening the next costs about five.
constexpr std::uint64_t kRenewalsPerEpoch = 96;

/// The sources are put in spatial order again after this many renewals for each.
constexpr std::uint64_t kRenewalsPerArrangement = 8;

/// A step must span many ticks of the epoch's grid. So an epoch is at most `kStepsPerHorizon` of
/// its shortest first steps long, and ends if a step falls to `kLeastTicks`.
constexpr double kStepsPerHorizon = 0x1p28;
constexpr double kLeastTicks = 0x1p8;

/// Nor does an epoch last longer than this many typical steps.
constexpr double kTypicalStepsPerHorizon = 256;

/// A thread is woken for no fewer pairs than this.
constexpr std::size_t kPairsPerTask = 4096;

/// The roundest offset between `least_share * step` and `step` from now.
double round_end(double now, double step, double least_share) {
  for (double unit = 2 * power_of_two_below(step);; unit /= 2) {
    const double end = std::floor((now + step) / unit) * unit;
    if (end >= now + least_share * step) return end;
  }
}

/// How many terms in seconds stay within the range of doubles, even in the square of a distance.
std::uint32_t terms_in_range(double step, double length) {
  const double room = (900 - 2 * std::abs(rough_log2(length))) / (std::abs(rough_log2(step)) + 1);
  return static_cast<std::uint32_t>(std::clamp(room - 2, 3.0, double{kMaxSourceTerms}));
}

double error_over(const Allowance& allowance, double step) {
  return allowance.over(step, kMaxSourceTerms / 2.0);
}

/// Integrates the series of a body's acceleration twice, with uniform gravity and drag.
void integrate(const Pull& pull, Vec2 velocity, Vec2 fall, double drag, Terms& terms) {
  Vec2 before = velocity;
  for (std::uint32_t k = 0; k < terms.count; ++k) {
    const auto power = static_cast<double>(k + 1);
    Vec2 acceleration = k == 0 ? pull.terms[0] + fall : pull.terms[k];
    if (drag > 0) acceleration -= before * (drag * power);
    before = terms.values[k] = acceleration / (power * (power + 1));
  }
}

/// The step over which the last two terms stay within an error of velocity. Both count, since
/// symmetry can make every other term vanish.
double step_within(const Terms& terms, double error) {
  const auto step_for = [&](std::uint32_t k, double allowed) {
    const double size = max_norm(terms.values[k]) * (k + 2);
    return rough_exp2((rough_log2(allowed) - rough_log2(size)) / (k + 1) - 0.09);
  };
  return std::min(step_for(terms.count - 1, error), step_for(terms.count - 2, kNextToLast * error));
}

/// Gives the highest terms their `old` values, as long as that errs the velocity by no more than
/// `error` over the step. A trace stores nothing for those. Returns how many terms are new.
std::uint32_t keep_old_terms(Terms& terms, const Terms& old, double step, double error) {
  std::array<double, kMaxTerms> powers{step};
  for (std::uint32_t k = 1; k < terms.count; ++k) powers[k] = powers[k - 1] * step;
  std::uint32_t count = terms.count;
  for (; count > 1; --count) {
    const std::uint32_t k = count - 1;
    error -= max_norm(terms.values[k] - old.values[k]) * (k + 2) * powers[k];
    if (!(error >= 0)) break;
    terms.values[k] = old.values[k];
  }
  return count;
}

}  // namespace

EpochPlan IndividualSeries::plan(const Bodies& bodies, std::vector<Vec2> kicks, double longest,
                                 bool splits) {
  const std::uint32_t count = bodies.size();
  splits_ = splits;
  members_.assign(count, {.wanted = longest});
  dues_.assign(count, kInfinity);
  renewals_ = 0;
  heeded_at_ = coupling_ = 0;
  arrange_sources(bodies, kicks);
  sources_.move_to(present_ = 0);
  drafts_.clear();
  for (BodyId id = 0; id < count; ++id) {
    const Slot slot = bodies.slot_of(id);
    if (bodies.is_fixed(slot) || bodies.is_still(slot)) continue;
    drafts_.push_back({.id = id});
    members_[id].is_held = !bodies.support(slot).is_free_flight();
  }
  make_series(bodies, longest, kTermsPerPass);

  double shortest = longest;
  std::uint32_t stride = 0;
  for (const Draft& draft : drafts_) {
    shortest = std::min(shortest, members_[draft.id].step);
    stride = std::max(stride, draft.terms.count);
  }
  std::vector<double> gradients(count);
  std::ranges::transform(members_, gradients.begin(), &Member::gradient);
  require_progress(bodies, shortest, gradients);

  EpochPlan plan{.horizon = std::min({longest, kStepsPerHorizon * shortest,
                                      kTypicalStepsPerHorizon * median_step()}),
                 .kicks = std::move(kicks),
                 .terms = std::vector<Vec2>(std::size_t{count} * stride),
                 .compensated = true,
                 .work = take_work(),
                 .heeds_changes = true};
  for (const Draft& draft : drafts_) {
    std::ranges::copy(finish(bodies, draft).terms.view(),
                      &plan.terms[std::size_t{draft.id} * stride]);
  }
  plan.expiries = dues_;
  next_renewal_ = std::ranges::min(dues_);
  return plan;
}

Renewals IndividualSeries::renew(const Bodies& bodies) {
  if (renewals_ >= kRenewalsPerEpoch * bodies.size()) return {};
  const double now = bodies.now();
  if (renewals_ >= arrange_at_) arrange_sources(bodies);
  for (const BodyId id : changed_) load_source(bodies, id);
  changed_.clear();
  sources_.move_to(present_ = now);

  drafts_.clear();
  disturbed_held_.clear();
  for (BodyId id = 0; id < dues_.size(); ++id) {
    if (dues_[id] > now) continue;
    Member& member = members_[id];
    if (member.is_held) {
      disturbed_held_.push_back(bodies.slot_of(id));
      dues_[id] = kInfinity;
      continue;
    }
    // Where collisions cut most steps short, a short series will do.
    if (now < member.expiry) member.wanted = 0.75 * member.step + 0.6 * (now - member.began);
    member.wanted = std::max(member.wanted, 16 * kLeastTicks * bodies.frame().grid.tick());
    drafts_.push_back({.id = id});
  }
  make_series(bodies, bodies.frame().horizon, kMaxSourceTerms);

  arcs_.clear();
  const double least_step = kLeastTicks * bodies.frame().grid.tick();
  for (const Draft& draft : drafts_) {
    if (!(members_[draft.id].step > least_step)) return {.work = take_work()};
    arcs_.push_back(finish(bodies, draft));
  }
  renewals_ += arcs_.size();
  next_renewal_ = std::ranges::min(dues_);
  return {arcs_, disturbed_held_, take_work() + 4 * arcs_.size()};
}

// A change of velocity gives a body at distance r a jerk of up to 2 * strength * change / r^3.
void IndividualSeries::heed(const Bodies& bodies, std::span<const ChangedBody> changes) {
  const double now = bodies.now();
  const double passed = now - std::exchange(heeded_at_, now);
  const auto position_of = [&](const Member& member) {
    return sources_.coefficient(member.place, 0) +
           sources_.coefficient(member.place, 1) * (now - present_);
  };
  causes_.clear();
  for (const ChangedBody& change : changes) {
    const BodyId id = bodies.id_of(change.body);
    changed_.push_back(id);
    Member& member = members_[id];
    const Support& support = bodies.support(change.body);
    const bool was_held = std::exchange(member.is_held, !support.is_free_flight());
    if (change.speed_change() > 0 || change.acceleration_change > 0 || change.jerk_change > 0) {
      causes_.push_back({id, bodies.line(change.body).position, 2 * change.speed_change(),
                         change.acceleration_change, change.jerk_change});
    }
    if (member.is_held) {
      member.began = now;
      member.known_causes = causes_.size();
      member.expiry = std::min(support.arc_end, bodies.frame().horizon);
      member.disturbance = {};
      dues_[id] = support.is_still() ? kInfinity : 2 * bodies.frame().horizon;
    } else if (was_held) {
      member.expiry = dues_[id] = now;
    } else if (change.speed_change() > 0 && bodies.world().drag > 0) {
      dues_[id] = now;
    }
  }
  const double softening_squared = bodies.world().softening * bodies.world().softening;
  const double urgent = std::sqrt(coupling_);
  for (BodyId id = 0; id < members_.size(); ++id) {
    Member& member = members_[id];
    const std::size_t known = std::exchange(member.known_causes, 0);
    if (dues_[id] == kInfinity) continue;
    auto& [error, rate, jerk] = member.disturbance;
    error += (rate + jerk * passed / 2) * passed;
    rate += jerk * passed;
    const Vec2 position = position_of(member);
    const double left = (member.is_held ? std::min(dues_[id], member.expiry) : dues_[id]) - now;
    for (std::size_t k = 0; k < causes_.size(); ++k) {
      const Cause& cause = causes_[k];
      if (k < known && cause.id == id) continue;
      // A held arc has seen the impacts before it, but not the arcs that were made beside it.
      const double size =
          (k < known ? 0 : cause.size) + (cause.growth + cause.bend * left / 3) * left;
      const double squared = length_squared(position - cause.position) + softening_squared;
      jerk += size * (cause.id == id
                          ? member.gradient
                          : std::abs(budget_->strength(cause.id)) / (squared * std::sqrt(squared)));
    }
    if (error + (rate + jerk * left / 2) * left <= member.allowed) continue;
    // Until it is renewed, its stale terms are a source of error to whoever is renewed before it.
    const double lasts =
        error < member.allowed ? safe_time(member.allowed - error, -rate, jerk) : 0;
    const bool can_wait =
        lasts > std::max(urgent * member.step, kLeastTicks * bodies.frame().grid.tick());
    dues_[id] = can_wait ? std::min(dues_[id], round_end(now, lasts, 0.4)) : now;
  }
  next_renewal_ = std::ranges::min(dues_);
}

/// Gives neighbours near places, and loads every arc.
void IndividualSeries::arrange_sources(const Bodies& bodies, std::span<const Vec2> kicks) {
  std::vector<Vec2> positions(bodies.size());
  for (BodyId id = 0; id < bodies.size(); ++id) {
    positions[id] = bodies.line(bodies.slot_of(id)).position;
  }
  sources_.reset(bodies.size(), bodies.world().softening, 0x1p-200 * bodies.typical_coordinate());
  std::uint32_t place = 0;
  for (const std::uint32_t index : spatial_order(positions)) {
    members_[BodyId(index)].place = place++;
    load_source(bodies, BodyId(index), kicks.empty() ? Vec2{} : kicks[index]);
  }
  changed_.clear();
  arrange_at_ = renewals_ + kRenewalsPerArrangement * bodies.size();
}

void IndividualSeries::load_source(const Bodies& bodies, BodyId id, Vec2 kick) {
  const Slot slot = bodies.slot_of(id);
  Line line = bodies.line(slot);
  line.velocity += kick;
  sources_.set_arc(members_[id].place, budget_->strength(id), line,
                   bodies.arcs().velocity_residue(slot), bodies.arcs().terms(slot));
}

/// Makes the series of `drafts_`, each from the others' drafts of the pass before, until they
/// agree. After an ordinary step the arcs at hand are good enough, and one pass does.
void IndividualSeries::make_series(const Bodies& bodies, double longest, std::uint32_t most_terms) {
  if (bodies.world().drag > 0) longest = std::min(longest, kDragSpan / bodies.world().drag);
  unsettled_.clear();
  for (Draft& draft : drafts_) unsettled_.push_back(&draft);
  const std::size_t share = kPairsPerTask / bodies.size() + 1;
  for (int passes = 0; passes < kMostPasses && !unsettled_.empty(); ++passes) {
    const Pass pass{longest, most_terms, split_sources(longest, most_terms)};
    if (pass.split) {
      std::ranges::sort(unsettled_, {}, [&](const Draft* draft) {
        return pass.split->rank(members_[draft->id].place);
      });
    }
    const std::size_t tasks = std::max<std::size_t>(unsettled_.size() / share, 1);
    parallel_for(tasks, [&](std::size_t task) {
      const std::size_t end = (task + 1) * unsettled_.size() / tasks;
      for (std::size_t k = task * unsettled_.size() / tasks; k < end; ++k) {
        redraft(bodies, *unsettled_[k], pass);
      }
    });
    double coupling = 0;
    // Under drag a collision changes the terms of its bodies by far more than those of the others.
    double least_unsettled = 0;
    for (const Draft* draft : unsettled_) {
      const Member& member = members_[draft->id];
      coupling = std::max(coupling, member.gradient * member.step * member.step);
      if (bodies.world().drag > 0) least_unsettled = std::max(least_unsettled, draft->unsettled);
      pairs_ += 48 + (draft->is_split ? pass.split->pairs() : members_.size());
    }
    if (most_terms == kMaxSourceTerms) coupling_ = std::max(coupling_, coupling);
    const auto is_settled = [&](const Draft* draft) {
      return !draft->lacks_terms && !(std::max(draft->unsettled, least_unsettled) * coupling > 1);
    };
    if (std::ranges::all_of(unsettled_, is_settled)) {
      coupling_ = std::max(coupling_, coupling);
      return;
    }
    for (const Draft* draft : unsettled_) {
      sources_.set_present_terms(members_[draft->id].place, draft->terms.view());
    }
    std::erase_if(unsettled_, is_settled);
    most_terms = std::min(most_terms + kTermsPerPass, kMaxSourceTerms);
  }
}

/// The sources as the drafts that are unsettled should see them, if there are enough to share a far
/// field.
std::optional<SplitSources> IndividualSeries::split_sources(double longest,
                                                            std::uint32_t most_terms) const {
  if (!splits_ || !SplitSources::may_pay(members_.size(), unsettled_.size())) return std::nullopt;
  std::vector<double> steps;
  std::vector<double> errors;
  for (const Draft* draft : unsettled_) {
    steps.push_back(std::min(members_[draft->id].wanted, longest));
    errors.push_back(negligible_for(draft->id, steps.back()));
  }
  return SplitSources::of(sources_, {.targets = unsettled_.size(),
                                     .step = quantile(steps, 0.5),
                                     .negligible = quantile(errors, 0.25),
                                     .is_tentative = most_terms < kMaxSourceTerms});
}

/// The error of velocity that one source may cause over a step, by the latest gradient.
double IndividualSeries::negligible_for(BodyId id, double step) const {
  const Member& member = members_[id];
  const Vec2 velocity = sources_.coefficient(member.place, 1);
  return kSourceShare * error_over(budget_->allowance(id, velocity, member.gradient), step);
}

/// One pass for one body. It writes only to that body's draft and member.
void IndividualSeries::redraft(const Bodies& bodies, Draft& draft, const Pass& pass) {
  Member& member = members_[draft.id];
  const Vec2 velocity = sources_.coefficient(member.place, 1);
  const std::uint32_t most_terms = pass.most_terms;
  double wanted = 0;
  std::uint32_t in_range = 0;
  const auto request_up_to = [&](double longest) {
    wanted = std::min(member.wanted, longest);
    in_range = terms_in_range(wanted, bodies.typical_coordinate());
    return PullRequest{member.place, wanted, negligible_for(draft.id, wanted),
                       std::min(most_terms, in_range)};
  };
  std::optional<Pull> split;
  if (pass.split)
    split = pass.split->pull(request_up_to(std::min(pass.longest, pass.split->span())));
  draft.is_split = split.has_value();
  const Pull pull = split ? *split : sources_.pull(request_up_to(pass.longest));
  const Allowance allowance = budget_->allowance(draft.id, velocity, pull.gradient);

  const double drag = bodies.world().drag;
  draft.terms.count = drag > 0 ? std::min(most_terms, in_range) : pull.count;
  integrate(pull, velocity, bodies.pull(bodies.slot_of(draft.id)), drag, draft.terms);
  const bool is_cut_off = pull.is_cut_off || drag > 0;
  draft.lacks_terms = is_cut_off && most_terms < in_range;

  double reach = std::min(kConvergenceShare / std::sqrt(std::max(pull.sweep, pull.gradient)),
                          allowance.longest);
  if (is_cut_off && !draft.lacks_terms) {
    reach = std::min(reach, step_within(draft.terms, error_over(allowance, wanted)));
  }
  member.gradient = pull.gradient;
  member.step = std::min(wanted, reach);
  member.allowed = error_over(allowance, member.step);
  // Drag is exact to rounding where there is no mutual gravity, so a faint one must not spoil it.
  draft.quantum = drag > 0 ? allowance.least : allowance.rounding(member.step);
  draft.coarsest =
      std::max(kCoarsestShare * member.allowed, kCoarsestLeastErrors * allowance.least);
  draft.reach = reach;
  member.wanted = std::min(wanted, 1.25 * reach);

  double change = 0;
  for (std::uint32_t k = kMaxSourceTerms; k-- > 0;) {
    const Vec2 term = k < draft.terms.count ? draft.terms.values[k] : Vec2{};
    change = (change + max_norm(term - sources_.coefficient(member.place, k + 2)) / (k + 3)) *
             member.step;
  }
  draft.unsettled = 2 * change / member.allowed;
  if (!std::isfinite(change)) member.step = 0;
}

/// Schedules a body whose draft stands, and rounds its terms.
RenewedArc IndividualSeries::finish(const Bodies& bodies, const Draft& draft) {
  Member& member = members_[draft.id];
  member.began = bodies.now();
  member.expiry = dues_[draft.id] =
      round_end(member.began, member.step, draft.is_split ? kLeastSplitShare : kLeastShare);
  member.wanted = std::min(2 * member.step, 1.25 * draft.reach);
  const auto [error, rate, jerk] = std::exchange(member.disturbance, {});
  const double passed = member.began - heeded_at_;
  const double disturbance = error + (rate + jerk * passed / 2) * passed;
  changed_.push_back(draft.id);

  RenewedArc arc{bodies.slot_of(draft.id), draft.terms, member.expiry};
  const double per_step = 1 / member.step;
  double quantum = draft.quantum;
  std::uint32_t new_terms = arc.terms.count;
  if (kQuantumPerDisturbance * disturbance > quantum && bodies.world().drag == 0) {
    quantum = std::min(kQuantumPerDisturbance * disturbance, draft.coarsest);
    new_terms = keep_old_terms(arc.terms, bodies.arcs().terms_at(arc.body, member.began),
                               member.step, quantum);
  }
  for (std::uint32_t k = 0; k < new_terms; ++k) {
    quantum *= per_step;
    arc.terms.values[k] = rounded_term(arc.terms.values[k], quantum / (k + 2));
  }
  return arc;
}

double IndividualSeries::median_step() const {
  std::vector<double> steps;
  steps.reserve(drafts_.size());
  for (const Draft& draft : drafts_) steps.push_back(members_[draft.id].step);
  return quantile(steps, 0.5);
}

std::uint64_t IndividualSeries::take_work() {
  return 1 + (std::exchange(pairs_, 0) + members_.size()) / 48;
}

}  // namespace carom
