#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "core/audit/findings.hpp"
#include "core/audit/overlap_window.hpp"
#include "core/audit/walk.hpp"
#include "core/base/ordered_tasks.hpp"

namespace carom {

/// Finds bodies that overlap or leave the world at any moment of a run, not only at samples. A pair
/// that overlaps as the later of the two joins the world is excused until it has parted, and so is
/// a body that comes into a one-way body from anywhere but above. A pair of which one has been
/// stepped may overlap by `kPileOverlap` from then on.
///
/// It cuts the run into windows, which other threads search while the walk goes on. What they find
/// is judged here, in order, and is all among the findings once the run has ended.
class OverlapAudit final : public RunObserver {
 public:
  /// `holds` must see each record before this does.
  OverlapAudit(const Scene& scene, const Holds& holds, Findings& findings);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;
  void on_epoch_end(double offset, const Arcs& arcs) override;
  void on_run_end(const Arcs& arcs) override;

 private:
  using Pair = OverlapWindow::Pair;

  [[nodiscard]] bool was_added_overlapping(Pair pair, double now, bool overlaps);
  void close_window(double offset, const Arcs& arcs);
  void judge(const OverlapWindow& window, Findings::Turn turn);
  void judge(const OverlapWindow& window, const OverlapWindow::Encounter& encounter,
             Findings::Turn turn);

  const Scene& scene_;
  const Holds& holds_;
  Findings& findings_;
  double length_;
  DoubleDouble epoch_start_{};
  std::shared_ptr<OverlapWindow> window_;
  std::vector<std::shared_ptr<OverlapWindow>> spares_;  ///< They keep their memory.
  std::vector<bool> wrapped_;                           ///< Since the body's last leg.
  std::map<Pair, double> parted_;  ///< When each pair that overlapped at the start was seen apart.
  std::set<Pair> reported_;
  std::map<BodyId, double> added_at_;  ///< The times of the late bodies.
  std::set<Pair> added_overlapping_;
  OrderedTasks searches_;
};

}  // namespace carom
