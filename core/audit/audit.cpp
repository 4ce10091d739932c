#include "core/audit/audit.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/audit/drift_budget.hpp"
#include "core/audit/law_audit.hpp"
#include "core/audit/leapfrog_audit.hpp"
#include "core/audit/overlap_audit.hpp"
#include "core/audit/series_audit.hpp"
#include "core/history/wording.hpp"
#include "core/scene/softening.hpp"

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
          arcs.velocity_residue(body) ==
              (keyframe.velocity_residues.empty() ? Vec2{} : keyframe.velocity_residues[body])) {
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

Audit audit_run(const ChunkSource& source, const Promise& promise,
                const std::function<void(double)>& on_progress) {
  const Scene& scene = source.scene();
  Audit audit;
  Bookkeeper bookkeeper(scene);
  LawAudit laws(scene, bookkeeper, audit.findings);
  OverlapAudit overlaps(scene, audit.findings);
  ContinuityAudit continuity(audit.findings);
  const Progress& all = source.chunks().back().progress;
  SteppingTracker tracker(scene);
  SeriesAudit series(scene, promise, all, tracker, audit.findings);
  LeapfrogAudit leapfrog(scene, promise, all, tracker, audit.findings);
  DriftBudget budget(scene, promise, tracker);
  ProgressReport progress(all, on_progress);
  std::vector<RunObserver*> observers{&bookkeeper, &laws, &overlaps, &continuity, &progress};
  if (has_mutual_gravity(scene)) observers.insert(observers.end(), {&tracker, &series, &leapfrog});
  observers.push_back(&budget);
  walk_run(source, observers);
  laws.finish(source.end_time());
  leapfrog.finish(last_time(source));
  audit.force_samples = series.samples() + leapfrog.samples();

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
