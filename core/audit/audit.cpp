#include "core/audit/audit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/audit/arc_audit.hpp"
#include "core/audit/bookkeeper.hpp"
#include "core/audit/drift_budget.hpp"
#include "core/audit/impact_audit.hpp"
#include "core/audit/input_audit.hpp"
#include "core/audit/leapfrog_audit.hpp"
#include "core/audit/overlap_audit.hpp"
#include "core/audit/presence_audit.hpp"
#include "core/audit/series_audit.hpp"
#include "core/audit/step_audit.hpp"
#include "core/audit/support_audit.hpp"
#include "core/history/handover.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/softening.hpp"

namespace carom {
namespace {

std::string rotation_text(Rotation rotation) {
  return " turned by " + number_text(rotation.angle) + " and spinning at " +
         number_text(rotation.spin);
}

/// Checks that an answer does not depend on the keyframe that it is reached from.
class ContinuityAudit final : public RunObserver {
 public:
  ContinuityAudit(DoubleDouble start, Findings& findings) : findings_(findings), clock_(start) {}

  void on_keyframe(const Keyframe& keyframe, const Arcs& arcs) override {
    for (BodyId body = 0; body < arcs.size(); ++body) {
      const Line& line = arcs.line(body);
      if (keyframe.holds(body) != arcs.is_present(body)) {
        findings_.add(round_up(keyframe.time), "a keyframe and replay differ on whether " +
                                                   party_text(body) + " is in the world");
        break;
      }
      if (!keyframe.holds(body)) continue;
      if (!arcs.spins().empty() && arcs.spins().at(body, 0) != keyframe.rotations[body]) {
        findings_.add(round_up(keyframe.time), "a keyframe has " + party_text(body) +
                                                   rotation_text(keyframe.rotations[body]) +
                                                   ", but replay has it" +
                                                   rotation_text(arcs.spins().at(body, 0)));
        break;
      }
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
  DoubleDouble clock_;
};

class ProgressReport final : public RunObserver {
 public:
  /// From the progress `begin` of a run that comes to `all`.
  ProgressReport(const Progress& begin, const Progress& all,
                 const std::function<void(double)>& report)
      : total_(static_cast<double>(all.events + all.epochs)),
        done_(begin.events + begin.epochs),
        report_(report) {}

  void on_epoch(const Epoch& /*epoch*/, const Arcs& /*arcs*/) override { count(); }
  void on_event(const ReplayedEvent& /*event*/, const Arcs& /*arcs*/) override { count(); }

 private:
  void count() {
    if (++done_ % 256 == 0 && report_) report_(static_cast<double>(done_) / total_);
  }

  double total_;
  std::uint64_t done_;
  const std::function<void(double)>& report_;
};

/// Checks that an engine took over from where the one before left off.
void check_handover(const ChunkSource& earlier, const ChunkSource& later, Findings& findings) {
  const Handover expected = handover_after(earlier);
  Keyframe found = *later.keyframe(0);
  found.engine_state.clear();
  if (found == expected.keyframe && later.stretch(1)->epochs.front().elapsed == expected.elapsed)
    return;
  findings.add(round_up(found.time),
               "an engine takes over from another state than the one before left");
}

/// Adds to `audit`, and returns the part's own balance.
EnergyBalance audit_part(const ChunkSource& source, const Promise& promise, ProgressReport progress,
                         Audit& audit) {
  const Scene& scene = source.scene();
  Findings& findings = audit.findings;
  const Progress& all = source.chunks().back().progress;
  Bookkeeper bookkeeper(scene, promise);
  const Holds& holds = bookkeeper.holds();
  Scales scales(scene);
  ImpactAudit impacts(scene, promise, holds, scales, findings);
  ArcAudit arcs(scene, promise, holds, scales, findings);
  InputAudit inputs(scene, findings);
  PresenceAudit presence(scene, findings);
  OverlapAudit overlaps(scene, holds, findings);
  ContinuityAudit continuity(source.keyframe(0)->time, findings);
  SteppingTracker tracker(scene, promise, holds);
  SeriesAudit series(scene, all, tracker, findings);
  LeapfrogAudit leapfrog(scene, all, tracker, scales, findings);
  FeltGravity gravity(scene, tracker);
  SupportAudit supports(source, holds, scales, gravity, findings);
  StepAudit steps(scene, all, holds, scales, gravity, findings);
  DriftBudget budget(scene, tracker);

  ObserverGroup always(bookkeeper, scales, impacts, arcs, inputs, overlaps, continuity, progress);
  std::vector<RunObserver*> observers{&always};
  if (is_driven(scene) || std::ranges::any_of(scene.bodies, &Body::sensor))
    observers.push_back(&presence);
  if (has_mutual_gravity(scene)) {
    observers.insert(observers.end(), {&tracker, &series, &leapfrog});
  }
  // Where every event is a collision or an input, nothing is held.
  if (!promise.has_hops() && (all.events != all.listed || is_driven(scene))) {
    observers.insert(observers.end(), {&gravity, &supports, &steps});
  }
  observers.push_back(&budget);
  walk_run(source, observers);
  inputs.finish(source.end_time());
  leapfrog.finish(last_time(source));
  audit.force_samples += series.samples() + leapfrog.samples();
  audit.island_samples += supports.samples() + steps.samples();

  const EnergyBalance balance = energy_balance(source, bookkeeper.ledger());
  const double allowed = budget.allowed(balance, bookkeeper.periods());
  if (!(std::abs(balance.drift()) <= allowed)) {
    findings.add(last_time(source), "energy has drifted by " + rough_text(balance.drift()) +
                                        " J, where the tolerance allows " + rough_text(allowed));
  }
  audit.allowed_drift += allowed;
  return balance;
}

}  // namespace

Audit audit_run(std::span<const RunPart> parts, const std::function<void(double)>& on_progress) {
  Audit audit;
  const Progress& all = parts.back().chunks.chunks().back().progress;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const auto& [chunks, promise] = parts[k];
    if (k > 0) check_handover(parts[k - 1].chunks, chunks, audit.findings);
    const EnergyBalance balance =
        audit_part(chunks, promise, {chunks.chunks().front().progress, all, on_progress}, audit);
    audit.balance = k == 0 ? balance : audit.balance.followed_by(balance);
  }
  return audit;
}

Audit audit_run(const ChunkSource& source, const Promise& promise,
                const std::function<void(double)>& on_progress) {
  return audit_run(std::array{RunPart{{source, 0, source.chunks().size()}, promise}}, on_progress);
}

}  // namespace carom
