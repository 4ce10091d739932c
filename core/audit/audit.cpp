#include "core/audit/audit.hpp"

#include <array>
#include <cmath>

#include "core/audit/law_audit.hpp"
#include "core/audit/overlap_audit.hpp"
#include "core/history/wording.hpp"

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
          line.velocity == keyframe.velocities[body] &&
 arcs.velocity_residue(body) == (keyframe.velocity_residues.empty() ? Vec2{} : keyframe.velocity_residues[body])) {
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
    if (epoch.elapsed > 0) last_elapsed_ = epoch.elapsed;
  }

  // Each arc rounds the velocity, and the position by which potential energy is reckoned.
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override {
    const Line& line = arcs.line(body);
    const double acceleration = acceleration_of(arcs, body);
    const double speed = length(line.velocity) + acceleration * (offset - line.since);
    const double pull = acceleration + length(scene_.world.gravity);
    budget_ +=
        kRoundings * scene_.bodies[body].mass * (speed * speed + pull * max_norm(line.position));
  }

  // An error of position changes the potential. It also implies one of velocity.
  void on_epoch_end(double offset, const Arcs& arcs) override {
    const double duration = std::max(offset, last_elapsed_);
    if (scene_.world.gravity_constant == 0 || duration == 0) return;
    for (BodyId body = 0; body < arcs.size(); ++body) {
      const double kick = kicks_.empty() ? 0 : length(kicks_[body]);
      const double pull = acceleration_of(arcs, body) + 2 * kick / duration;
      const double speed = length(arcs.line(body).velocity) + pull * duration;
      const double speed_error = position_error_ / duration;
      budget_ +=
          kMargin * scene_.bodies[body].mass * (pull * position_error_ + speed * speed_error);
    }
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

  static double acceleration_of(const Arcs& arcs, BodyId body) {
    return arcs.terms(body).empty() ? 0 : 2 * length(arcs.terms(body)[0]);
  }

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
