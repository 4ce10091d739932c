#include "core/audit/audit.hpp"

#include <array>
#include <cmath>

#include "core/audit/law_audit.hpp"
#include "core/audit/overlap_audit.hpp"
#include "core/audit/wording.hpp"

namespace carom {
namespace {

/// Checks that an answer does not depend on the keyframe that it is reached from.
class ContinuityAudit final : public RunObserver {
 public:
  explicit ContinuityAudit(Findings& findings) : findings_(findings) {}

  void on_keyframe(const Keyframe& keyframe, const Arcs& arcs) override {
    for (BodyId body = 0; body < arcs.size(); ++body) {
      const Line& line = arcs.line(body);
      if (line.position == keyframe.positions[body] && line.residue == keyframe.residues[body] &&
          line.velocity == keyframe.velocities[body]) {
        continue;
      }
      findings_.add(round_up(keyframe.time),
                    "a keyframe has " + party_text(body) + " at " +
                        vector_text(keyframe.positions[body]) + " moving " +
                        vector_text(keyframe.velocities[body]) + ", but replay has it at " +
                        vector_text(line.position) + " moving " + vector_text(line.velocity));
      break;
    }
    check_clock(keyframe.time, "a keyframe");
  }

  void on_epoch(const Epoch& epoch, const Arcs& /*arcs*/) override {
    check_clock(epoch.start, "an epoch");
    clock_ = epoch.start;
  }

  void on_epoch_end(double offset, const Arcs& /*arcs*/) override { clock_ = clock_ + offset; }

 private:
  void check_clock(DoubleDouble time, const std::string& thing) {
    const double error = (time - clock_).high;
    if (std::abs(error) <= kEpsilon * time.high) return;
    findings_.add(round_up(time),
                  thing + " begins " + rough_text(error) + " s after the last epoch ends");
  }

  Findings& findings_;
  DoubleDouble clock_{};
};

/// Adds up how much energy a lawful run may gain or lose.
class DriftBudget final : public RunObserver {
 public:
  DriftBudget(const Scene& scene, double tolerance)
      : scene_(scene), position_error_(tolerance * typical_length(scene)) {}

  void on_epoch(const Epoch& epoch, const Arcs& /*arcs*/) override {
    kicks_ = epoch.kicks;
    last_elapsed_ = epoch.elapsed;
  }

  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override {
    const Line& line = arcs.line(body);
    const double duration = offset - line.since;
    const std::span<const Vec2> terms = arcs.terms(body);
    const double acceleration = terms.empty() ? 0 : 2 * length(terms[0]);
    const double speed = length(line.velocity) + acceleration * duration;
    // One arc rounds the velocity, and the position by which potential energy is reckoned.
    double error = kRoundings * (speed * speed + (acceleration + max_norm(scene_.world.gravity)) *
                                                     max_norm(line.position));
    if (terms.size() > 1 || scene_.world.gravity_constant > 0) {
      // An error of position changes the potential, and implies one of velocity, which cannot
      // exceed all that the forces add.
      const double kick = kicks_.empty() || line.since > 0 ? 0 : length(kicks_[body]);
      const double pull = acceleration + (kick > 0 ? kick / std::max(offset, last_elapsed_) : 0);
      const double gain = std::max(acceleration * duration, 2 * kick);
      const double speed_error = duration > 0 ? std::min(gain, position_error_ / duration) : 0;
      error += kMargin *
               ((std::isfinite(pull) ? pull : 0) * position_error_ + (speed + gain) * speed_error);
    }
    budget_ += scene_.bodies[body].mass * error;
  }

  /// In joules.
  [[nodiscard]] double allowed(const EnergyBalance& balance) const {
    // A crowd's potential may come from the multipole method.
    const double potential_error = scene_.bodies.size() > 1000 ? 1e-9 : 1e-13;
    double allowed = budget_;
    for (const Totals& totals : {balance.start, balance.end}) {
      allowed += kRoundings * totals.kinetic + potential_error * std::abs(totals.potential);
    }
    return allowed;
  }

 private:
  static constexpr double kRoundings = 16 * kEpsilon;
  static constexpr double kMargin = 10;

  const Scene& scene_;
  double position_error_;
  std::vector<Vec2> kicks_;
  double last_elapsed_ = 0;
  double budget_ = 0;
};

class ProgressReport final : public RunObserver {
 public:
  ProgressReport(const Progress& all, const std::function<void(double)>& report)
      : total_(static_cast<double>(all.events + all.epochs)), report_(report) {}

  void on_epoch(const Epoch& /*epoch*/, const Arcs& /*arcs*/) override { count(); }
  void on_event(const ReplayedEvent& /*event*/, const Arcs& /*arcs*/) override { count(); }

 private:
  void count() {
    if (++done_ % 256 == 0 && report_) report_(static_cast<double>(done_) / total_);
  }

  double total_;
  std::uint64_t done_ = 0;
  const std::function<void(double)>& report_;
};

}  // namespace

Audit audit_run(const ChunkSource& source, double tolerance,
                const std::function<void(double)>& on_progress) {
  const Scene& scene = source.scene();
  Audit audit;
  Bookkeeper bookkeeper(scene);
  LawAudit laws(scene, bookkeeper, audit.findings);
  OverlapAudit overlaps(scene, audit.findings);
  ContinuityAudit continuity(audit.findings);
  DriftBudget budget(scene, tolerance);
  ProgressReport progress(source.chunks().back().progress, on_progress);
  walk_run(source, std::array<RunObserver*, 6>{&bookkeeper, &laws, &overlaps, &continuity, &budget,
                                               &progress});
  laws.finish(source.end_time());

  audit.balance = energy_balance(source, bookkeeper.ledger());
  audit.allowed_drift = budget.allowed(audit.balance);
  if (const double drift = audit.balance.drift(); !(std::abs(drift) <= audit.allowed_drift)) {
    audit.findings.add(last_time(source), "energy has drifted by " + rough_text(drift) +
                                              " J, where the tolerance allows " +
                                              rough_text(audit.allowed_drift));
  }
  return audit;
}

}  // namespace carom
