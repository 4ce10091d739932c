#include "core/audit/leapfrog_audit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/history/wording.hpp"

namespace carom {
namespace {

/// Each epoch has at least this many samples, and more while `kFreePairs` pairs in all cover them.
constexpr double kLeastSamples = 2;
constexpr double kFreePairs = 2e6;

/// The kicks of at most this many epochs are summed, before the sample moves on to another body.
constexpr std::uint32_t kMostKicks = 256;

/// The tolerance bounds the root mean square of the bodies' errors, and the worst to this many
/// times.
constexpr double kOutlierFactor = 1000;

/// The length of an epoch rests on estimates of how fast the forces change.
constexpr double kLengthMargin = 64;

/// The field may err a velocity by this many times the tolerance, as a share of the body's speed.
constexpr double kSpeedErrors = 64;

/// Whatever the tolerance, the relative rms error of the field is between these. It is at most
/// `kSteeringField` if an epoch changes the speeds by more than `kSteeringShare`.
constexpr double kFinestField = 1e-13;
constexpr double kSteeringField = 5e-4;
constexpr double kCoarsestField = 1e-2;
constexpr double kSteeringShare = 2e-6;

/// While a pile is stepped it may be this much.
constexpr double kPileField = 1e-4;

/// One body's error may be this many times that, in its own pull and in the typical one.
constexpr double kOwnErrors = 6;
constexpr double kTypicalErrors = 16;

/// After a parabola, a body that an event has turned may be given this many corrections more.
constexpr double kTurnedCorrections = 16;

constexpr double kRoundings = 64 * kEpsilon;

bool is_leapfrog(Stepping stepping) {
  return stepping == Stepping::lines || stepping == Stepping::parabolas;
}

double root_mean_square(std::span<const Vec2> vectors, std::size_t count) {
  double squares = 0;
  for (const Vec2 vector : vectors) squares += length_squared(vector);
  return std::sqrt(squares / static_cast<double>(count));
}

}  // namespace

LeapfrogAudit::LeapfrogAudit(const Scene& scene, const Progress& all,
                             const SteppingTracker& tracker, const Scales& scales,
                             Findings& findings)
    : scene_(scene),
      tracker_(tracker),
      scales_(scales),
      findings_(findings),
      sum_(scene),
      pairs_(static_cast<double>(scene.bodies.size()) * static_cast<double>(all.epochs)),
      turned_(scene.bodies.size()) {}

/// The integrator starts afresh with each change to the bodies in the world.
void LeapfrogAudit::start_afresh(const Arcs& arcs) {
  before_ = {};
  sampled_.clear();
  moving_.clear();
  pulls_.clear();
  for (BodyId body = 0; body < arcs.size(); ++body) {
    if (arcs.mass(body) < kInfinity) moving_.push_back(body);
  }
  const auto count = static_cast<double>(moving_.size());
  sample_size_ = static_cast<std::size_t>(
      std::min(count, std::max(kLeastSamples, kFreePairs / std::max(pairs_, 1.0))));
}

void LeapfrogAudit::on_epoch(const Epoch& epoch, const Arcs& arcs) {
  // A body is added or removed only after the epoch that its input has ended.
  step_.is_cut |=
      step_.last_event == epoch.elapsed ||
      std::ranges::binary_search(scene_.inputs, round_up(epoch.start), {}, &Input::time);
  end_step(epoch.elapsed);
  before_ = step_;
  if (std::exchange(is_recast_, false)) start_afresh(arcs);
  const Stepping stepping = tracker_.stepping();
  step_ = {.stepping = stepping,
           .start = epoch.start,
           .typical_speed = tracker_.typical_speed(),
           .leads = stepping == Stepping::lines && is_leapfrog(before_.stepping)};
  step_.has_pile = tracker_.has_pile();

  const bool may_owe = is_leapfrog(before_.stepping) || !epoch.kicks.empty();
  if (moving_.empty() || stepping == Stepping::none || !(is_leapfrog(stepping) || may_owe)) {
    sampled_.clear();
    return;
  }
  take_samples(epoch, arcs);
  turned_.assign(turned_.size(), false);
  step_.typical_kick = root_mean_square(epoch.kicks, moving_.size());
  if (stepping != Stepping::parabolas) return;
  pulls_.resize(arcs.size());
  for (const BodyId body : moving_) {
    pulls_[body] = implied_attraction(scene_, arcs, body, 0).acceleration;
  }
  step_.typical_pull = root_mean_square(pulls_, moving_.size());
}

void LeapfrogAudit::on_event(const ReplayedEvent& replayed, const Arcs& /*arcs*/) {
  step_.last_event = replayed.event.offset;
  is_recast_ |= adds_or_removes(replayed.event.kind());
  if (step_.stepping == Stepping::parabolas) {
    turned_[replayed.event.first] = true;
    if (const auto second = replayed.event.second()) turned_[*second] = true;
  }
  step_.has_pile |= replayed.event.kind() == EventKind::step;
  // While bodies hop, an epoch also ends between two events, to see whether they may sleep.
  step_.is_cut |= replayed.event.kind() == EventKind::hop;
  if (tracker_.stepping() == Stepping::none) step_.stepping = Stepping::none;
}

void LeapfrogAudit::finish(double end_time) {
  step_.is_cut = true;
  end_step(std::max(0.0, offset_at(step_.start, end_time)));
}

void LeapfrogAudit::end_step(double length) {
  step_.length = length;
  if (step_.stepping == Stepping::none) return;
  for (Sample& sample : sampled_) {
    if (step_.stepping == Stepping::parabolas && length > 0) judge_parabola(sample);
    judge_length(sample);
    judge_kick(sample);
  }
}

void LeapfrogAudit::take_samples(const Epoch& epoch, const Arcs& arcs) {
  sum_.place(arcs, 0);
  sampled_.resize(sample_size_);
  for (std::size_t k = 0; k < sample_size_; ++k) {
    Sample& sample = sampled_[k];
    if (sample.kick_count == 0) {
      // One from each of as many equal runs of the bodies, so that none is taken twice.
      const std::size_t begin = k * moving_.size() / sample_size_;
      const std::size_t end = (k + 1) * moving_.size() / sample_size_;
      sample = {.body = moving_[begin + random_.bits() % (end - begin)]};
    }
    const BodyId body = sample.body;
    sample.expected_before = sample.expected.acceleration;
    sample.expected = sum_.on(body);
    sample.found = implied_attraction(scene_, arcs, body, 0);
    sample.found_before = before_.stepping == Stepping::parabolas ? pulls_[body] : Vec2{};
    sample.kick = epoch.kick_of(body);
    sample.speed = max_norm(arcs.line(body).velocity);
    sample.coordinate = max_norm(arcs.line(body).position);
    sample.was_turned = turned_[body];
  }
  samples_ += sample_size_;
}

void LeapfrogAudit::judge_parabola(const Sample& sample) {
  const double time = step_.length;
  const double allowed = field_error(sample, time, step_.typical_pull * time) / time;
  const double error = max_norm(sample.found.acceleration - sample.expected.acceleration);
  if (error <= allowed) return;
  report(sample, "its arc has a mutual gravity of " + vector_text(sample.found.acceleration) +
                     " m/s^2, expected " + vector_text(sample.expected.acceleration) +
                     " to within " + rough_text(allowed));
}

// A line is a chord of the true path. A parabola strays from it as the gravity changes, which is
// known once the next epoch has begun.
void LeapfrogAudit::judge_length(const Sample& sample) {
  const auto judge = [&](double error, double time, const char* arc) {
    const double allowed = kLengthMargin * worst_error();
    if (error <= allowed) return;
    report(sample, std::string("its ") + arc + " of " + rough_text(time) + " s strays by " +
                       rough_text(error) + " m from the path under mutual gravity, expected " +
                       "at most " + rough_text(allowed));
  };
  const Vec2 gravity = sample.expected.acceleration;
  if (const double time = step_.length; step_.stepping == Stepping::lines && !step_.has_pile) {
    judge(max_norm(gravity) * time * time / 8, time, "line");
  }
  if (const double time = before_.length;
      before_.stepping == Stepping::parabolas && !before_.has_pile) {
    judge(max_norm(gravity - sample.found_before) * time * time / 6, time, "parabola");
  }
}

void LeapfrogAudit::judge_kick(Sample& sample) {
  const Vec2 gravity = sample.expected.acceleration;
  Vec2 expected = gravity * step_.lead();
  if (before_.stepping == Stepping::lines) expected += gravity * (before_.length - before_.lead());
  if (before_.stepping == Stepping::parabolas) {
    const Vec2 correction = (gravity - sample.found_before) * (before_.length / 2);
    expected += correction;
    if (const double time = before_.length; sample.was_turned) {
      sample.kicks_allowed +=
          kTurnedCorrections *
          (length(correction) + field_error(sample, time, before_.typical_pull * time));
    }
  }
  sample.kicks_found += sample.kick;
  sample.kicks_expected += expected;

  // What the last kick gave too much, at the gravity of then, this one takes back at that of now.
  const Vec2 then = sample.kick_count > 0 ? sample.expected_before : Vec2{};
  const double back = overreach(before_, max_norm(then) > max_norm(gravity) ? then : gravity);
  const double ahead = overreach(step_, gravity);
  const double time = (is_leapfrog(before_.stepping) ? before_.length : 0) +
                      (is_leapfrog(step_.stepping) ? step_.length : 0) + 2 * ahead;
  const double typical_pull = std::max(before_.typical_pull, step_.typical_pull);
  sample.kicks_allowed +=
      back * max_norm(gravity - then) +
      field_error(sample, time / 2, step_.typical_kick + typical_pull * time / 2);
  // A kick is rounded to suit the planned length, whichever that was.
  if (step_.is_cut) {
    sample.kicks_allowed +=
        std::sqrt(tracker_.promise().position_error() * kCoarsestField * max_norm(gravity)) / 4;
  }
  ++sample.kick_count;

  const double allowed = sample.kicks_allowed + ahead * max_norm(gravity);
  const bool holds = max_norm(sample.kicks_found - sample.kicks_expected) <= allowed;
  if (!holds) {
    const std::string kicks = sample.kick_count == 1
                                  ? "its kick for mutual gravity is "
                                  : "its last " + std::to_string(sample.kick_count) +
                                        " kicks for mutual gravity add up to ";
    report(sample, kicks + vector_text(sample.kicks_found) + " m/s, expected " +
                       vector_text(sample.kicks_expected) + " to within " + rough_text(allowed));
  }
  if (!holds || ahead == 0 || sample.kick_count == kMostKicks) sample.kick_count = 0;
}

double LeapfrogAudit::field_error(const Sample& sample, double time, double typical_change) const {
  const SummedPull& expected = sample.expected;
  const double stirred =
      std::sqrt((max_norm(expected.acceleration) + max_norm(scene_.world.gravity)) *
                tracker_.promise().length());
  const double speed = std::max({sample.speed, step_.typical_speed, stirred});
  const double change =
      kOwnErrors * max_norm(expected.acceleration) * time + kTypicalErrors * typical_change;
  const bool steers = typical_change > kSteeringShare * step_.typical_speed;
  const double coarsest = steers ? kSteeringField : kCoarsestField;
  // The field is taken at the rounded positions.
  const double rounding = kRoundings * (expected.magnitudes + sample.found.magnitudes) +
                          4 * kEpsilon * expected.gradient * sample.coordinate;
  const double finest = step_.has_pile || before_.has_pile ? kPileField : kFinestField;
  return std::clamp(kSpeedErrors * tracker_.promise().speed_error(speed, time), finest * change,
                    coarsest * change) +
         rounding * time;
}

// The line was planned to stray by no more than the tolerance: gravity * length^2 / 8.
double LeapfrogAudit::overreach(const Step& step, Vec2 gravity) const {
  if (!step.leads || !step.is_cut || gravity == Vec2{}) return 0;
  if (step.has_pile) return scales_.longest_step(max_norm(gravity)) / 2;
  return std::sqrt(2 * worst_error() / max_norm(gravity));
}

double LeapfrogAudit::worst_error() const {
  const auto count = static_cast<double>(moving_.size());
  return tracker_.promise().position_error() * std::min(std::sqrt(count), kOutlierFactor);
}

void LeapfrogAudit::report(const Sample& sample, const std::string& fault) {
  findings_.add(round_up(step_.start), party_text(sample.body) + ": " + fault);
}

}  // namespace carom
