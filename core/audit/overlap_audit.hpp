#pragma once

#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/audit/box_tree.hpp"
#include "core/audit/findings.hpp"
#include "core/audit/holds.hpp"
#include "core/audit/path.hpp"
#include "core/audit/walk.hpp"

namespace carom {

/// Finds bodies that overlap or leave the world at any moment of a run, not only at samples. A pair
/// that overlaps from the start is excused until it has parted. A pair of which one has been
/// stepped may overlap by `kPileOverlap` from then on.
///
/// It gathers the arcs of a window of time, a few for each body, pairs up the bodies whose swept
/// bounds meet, and follows each such pair along its arcs.
class OverlapAudit final : public RunObserver {
 public:
  /// `holds` must see each record before this does.
  OverlapAudit(const Scene& scene, const Holds& holds, Findings& findings);

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_arc_end(BodyId body, double offset, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;
  void on_epoch_end(double offset, const Arcs& arcs) override;

 private:
  using Pair = std::pair<BodyId, Partner>;

  /// Offsets in the epoch.
  struct Interval {
    double from = 0;
    double to = 0;
  };

  /// An arc, for as long as a body followed it.
  struct Leg {
    Interval time;
    Vec2 position;
    Vec2 velocity;
    std::size_t first_term = 0;
    BodyId body = 0;
    std::uint8_t term_count = 0;
    bool after_wrap = false;
  };

  /// Legs of one body that join up, or their image across the seams of a wrapped world.
  struct Track {
    std::span<const Leg> legs;
    Vec2 shift;
    Outline at_start;  ///< Of the body, as the interval begins.
  };

  void add_leg(BodyId body, double offset, const Arcs& arcs);
  void close_window(double offset, const Arcs& arcs);
  void sort_legs();
  void check_boundary(const Leg& leg, Interval window);
  void check_pairs(Interval slab, int depth);
  void lay_tracks(Interval slab);
  void add_track(std::span<const Leg> legs, Interval slab);
  void follow_pair(const Track& a, const Track& b, Interval slab);
  void check_path(Pair pair, const Path& path, Interval time, double distance);

  /// The overlap that the steps of a pile may have left a pair with by `offset`.
  [[nodiscard]] double pile_overlap(Pair pair, double offset) const;

  [[nodiscard]] bool pass_clear(const Leg& a, const Leg& b, Vec2 shift, Interval time) const;
  [[nodiscard]] Path path_of(const Leg& leg, double offset) const;
  [[nodiscard]] Bounds centre_bounds(const Leg& leg, Interval time) const;

  const Scene& scene_;
  const Holds& holds_;
  Findings& findings_;
  double length_;
  DoubleDouble epoch_start_{};
  double window_start_ = 0;
  std::vector<Leg> legs_;
  std::vector<Leg> sorted_;  ///< By body, then by time. Those of fixed bodies come last.
  std::vector<Vec2> terms_;
  std::vector<bool> wrapped_;  ///< Since the body's last leg.
  std::vector<Track> tracks_;
  std::vector<Bounds> swept_;      ///< Of each track that moves.
  std::vector<Outline> outlines_;  ///< Of each that is fixed.
  std::map<Pair, double> parted_;  ///< When each pair that overlapped at the start was seen apart.
  std::set<Pair> reported_;
};

}  // namespace carom
