#pragma once

#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/audit/box_tree.hpp"
#include "core/audit/holds.hpp"
#include "core/audit/keepout.hpp"
#include "core/audit/path.hpp"

namespace carom {

/// The arcs of a window of time, a few for each body, and the search for overlaps among them. It
/// pairs up the bodies whose swept bounds meet, and follows each such pair along its arcs. Once it
/// is closed it reads nothing but the scene, so windows can be searched side by side.
class OverlapWindow {
 public:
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

  /// A body near another or near a wall. One that is paired with itself has no finite place.
  struct Encounter {
    Pair pair;
    const Leg* first = nullptr;
    const Leg* second = nullptr;  ///< Null for a wall.
    Vec2 shift;                   ///< What is added to the first's place, as the other sees it.
    Interval time;
  };

  /// All that an encounter is judged by.
  struct Approach {
    Keepout keepout;
    Path path;
    double duration = 0;
    double leeway = 0;
    double allowed = 0;  ///< The overlap that the steps of a pile may have left.
    bool starts_overlapped = false;

    [[nodiscard]] std::optional<Intrusion> intrusion() const {
      return find_intrusion(path, duration, keepout, allowed, leeway);
    }
  };

  /// `length` is the scene's typical one. `scene` must outlive this.
  OverlapWindow(const Scene& scene, double length);

  /// Empties it for the time from the offset `from` of an epoch.
  void open(DoubleDouble epoch_start, double from);

  /// The part of a body's arc that lies in the window, up to `offset`. Returns whether there is
  /// one.
  bool add_leg(BodyId body, double offset, const Arcs& arcs, bool after_wrap);

  /// For a fixed body that has stood there for this time, and is now removed.
  void add_last_leg(BodyId body, Interval time);

  [[nodiscard]] std::size_t legs() const { return legs_.size(); }

  /// Every body that moves must have its legs up to `offset`.
  void close(double offset, const Arcs& arcs, const Holds& holds);

  void search();

  /// What the search has found, in its order: the first overlap of each pair, and every encounter
  /// of a pair that starts the scene overlapped. Of a late or a one-way body it has every overlap.
  [[nodiscard]] std::span<const Encounter> suspects() const { return suspects_; }

  [[nodiscard]] Approach approach_of(const Encounter& encounter) const;
  [[nodiscard]] double time_of(double offset) const { return time_at(epoch_start_, offset); }

 private:
  /// Legs of one body that join up, or their image across the seams of a wrapped world.
  struct Track {
    std::span<const Leg> legs;
    Vec2 shift;
    Outline at_start;  ///< Of the body, as the interval begins.
    Vec2 origin;       ///< Where the scene has it.
    double radius = 0;
    BodyId body{};
  };

  void sort_legs();
  void check_boundary(const Leg& leg);
  void check_pairs(Interval slab, int depth);
  void lay_tracks(Interval slab);
  void add_track(std::span<const Leg> legs, Interval slab);
  void follow_pair(const Track& a, const Track& b, Interval slab);
  void check(const Encounter& encounter);

  /// The overlap that the steps of a pile may have left a pair with by `offset`.
  [[nodiscard]] double pile_overlap(Pair pair, double offset) const;

  [[nodiscard]] Path path_of(const Leg& leg, double offset) const;
  [[nodiscard]] Bounds centre_bounds(const Leg& leg, Interval time) const;

  const Scene& scene_;
  double length_;
  Bounds inside_;
  DoubleDouble epoch_start_{};
  Interval time_;
  std::vector<Leg> legs_;
  std::size_t moving_legs_ = 0;  ///< Those of the fixed bodies that last come after them.
  std::vector<Vec2> terms_;
  std::vector<double> first_steps_;  ///< As in `Holds`.

  std::vector<Leg> sorted_;  ///< By body, then by time. Those of fixed bodies come last.
  std::vector<Track> tracks_;
  std::vector<Bounds> swept_;      ///< Of each track that moves.
  std::vector<Outline> outlines_;  ///< Of each that is fixed.
  std::vector<Encounter> suspects_;
  std::set<Pair> overlapping_;
};

}  // namespace carom
