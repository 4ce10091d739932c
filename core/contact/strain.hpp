#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/base/prefetch.hpp"
#include "core/state/archive.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// Tells when exact events cost more than they are worth, so that bodies should be stepped as a
/// pile. It counts and reads no clock, so its verdicts repeat.
class Strain {
 public:
  /// No island of more bodies is solved directly.
  static constexpr std::size_t kMostDirect = 64;

  /// Up to this many are no pile, and stay exact unless the clock all but stops.
  static constexpr std::size_t kFew = 8;

  explicit Strain(const Bodies& bodies) : bodies_(&bodies) { grow(); }

  /// For the bodies of a part, with their counts of collisions in `whole`. It lacks those of
  /// solutions, so noting one throws Entangled.
  Strain(const Bodies& part, const Strain& whole);

  /// Takes the count of collisions of a body of a part. Threads may do so for different bodies at
  /// once.
  void adopt(Slot body, const Strain& part, Slot theirs) {
    if (counts_collisions()) rattles_[key_of(body)] = part.rattles_[number_of(theirs)];
  }

  /// When the roster has grown.
  void grow();

  [[nodiscard]] bool counts_collisions() const { return !rattles_.empty(); }
  void prefetch_body(Slot body) const { prefetch(rattles_[key_of(body)]); }

  /// A collision counts by the share of its speed that it loses, if the body has hardly moved since
  /// its last. So the count is the logarithm of the speed that rattling on the spot has cost.
  void note_collision(Slot body, double approach, double rebound) {
    if (rattles_.empty() || !(rebound < approach)) return;
    Tally& tally = rattles_[key_of(body)];
    const double travel =
        approach * (time() - tally.time) / (kRattleRoom * bodies_->typical_size());
    tally = {std::max(0.0, tally.count + (1 - rebound / approach) - travel), time()};
  }

  /// Whether a body should be stepped if it lies among more than `kFew`.
  [[nodiscard]] bool rattles(Slot body) const { return rattling(body) > kRattling; }

  /// Whether it should be in any case.
  [[nodiscard]] bool collapses(Slot body) const { return rattling(body) > kMostOfFew; }

  /// Adds to the count of a body's direct solutions, which fades over a few dozen steps of a pile
  /// under the same `load`.
  void note_solution(Slot body, double load, double cost);

  /// Has a body stepped for a while, since its island has no direct solution.
  void note_failure(Slot body, double load) { note_solution(body, load, 2 * kMostOfFew); }

  /// A step relieves a body.
  void note_step(Slot body) {
    if (rattles_.empty()) return;
    double& count = rattles_[key_of(body)].count;
    count = count > 1 ? count / 2 : 0;
  }

  /// Whether a body can afford a direct solution in an island of `size`, `times` over.
  [[nodiscard]] bool affords(Slot body, double load, std::size_t size, double times = 1) const;

  void transfer(Archive& archive);

 private:
  /// Over the typical size.
  static constexpr double kRattleRoom = 0.01;
  static constexpr double kRattling = 4;
  static constexpr double kMostOfFew = 2000;

  struct Tally {
    double count = 0;
    double time = 0;
  };

  /// Slots change between epochs, which a part does not outlast.
  [[nodiscard]] std::uint32_t key_of(Slot body) const {
    return is_part_ ? number_of(body) : bodies_->id_of(body).index();
  }
  [[nodiscard]] double time() const { return bodies_->frame().start.high + bodies_->now(); }
  [[nodiscard]] double rattling(Slot body) const {
    return rattles_.empty() ? 0 : rattles_[key_of(body)].count;
  }
  [[nodiscard]] double solutions(Slot body, double load) const;

  const Bodies* bodies_;
  bool is_part_ = false;
  std::uint32_t known_ = 0;       ///< The size of the roster.
  std::vector<Tally> rattles_;    ///< By key. Empty if no collision loses energy.
  std::vector<Tally> solutions_;  ///< By key. Empty until there is one.
};

}  // namespace carom
