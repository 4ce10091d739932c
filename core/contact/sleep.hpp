#pragma once

#include <algorithm>
#include <vector>

#include "core/base/prefetch.hpp"
#include "core/state/archive.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// Whether bodies of this scene may come to lie in a pile. Free elastic discs under nothing but
/// mutual gravity keep their energy, and never do.
[[nodiscard]] bool can_pile_up(const Bodies& bodies);

/// Finds the piles that have come to rest. A pile is held up by hops, so it never stops by itself.
/// Bodies that have hit each other during a window of time form an island, and an island sleeps
/// if none of them has got anywhere in that window.
class Sleep {
 public:
  explicit Sleep(const Bodies& bodies);

  /// Notes a contact of `body` with a body or a wall. For a hop, `hop_speed` is its least speed
  /// and `load` the acceleration that pressed the two together; else both are 0.
  void note_contact(Slot body, SlotPartner other, double hop_speed, double load);

  /// `note_contact` of two moving bodies that did not hop.
  void join(BodyId a, BodyId b) {
    if (parents_.empty() || parents_[a] == parents_[b]) return;
    const BodyId first = root_of(a);
    const BodyId second = root_of(b);
    parents_[std::max(first, second)] = std::min(first, second);
  }

  void prefetch_island(BodyId body) const {
    if (!parents_.empty()) prefetch(parents_[body]);
  }

  /// The offset at which an epoch should end for `review`; infinite while nothing hops.
  [[nodiscard]] double review_due() const { return load_ > 0 ? window_end() : kInfinity; }

  /// At an epoch's start: the bodies that are to sleep now, if a window has passed.
  [[nodiscard]] std::vector<BodyId> review();

  /// The bodies that fell asleep together with `body`, which is asleep, and itself.
  [[nodiscard]] std::vector<BodyId> island_of(BodyId body) const;

  void transfer(Archive& archive);

 private:
  struct Member {
    Vec2 anchor{};         ///< Where it was as the window began.
    BodyId island{};       ///< While it sleeps, the root of the island that it fell asleep in.
    double hop_speed = 0;  ///< The largest in this window.
    bool grounded = false;
  };

  [[nodiscard]] double window_length() const;
  [[nodiscard]] double window_end() const;
  [[nodiscard]] BodyId root_of(BodyId body);
  [[nodiscard]] std::vector<BodyId> calm_bodies(double window);
  [[nodiscard]] bool may_freeze_all(std::span<const BodyId> calm);

  const Bodies* bodies_;
  /// By index. Both are empty in a scene where nothing presses bodies together.
  std::vector<Member> members_;
  std::vector<BodyId> parents_;  ///< The islands of this window, as a union-find forest.
  double window_start_ = 0;
  double load_ = 0;  ///< The largest in this window.
};

}  // namespace carom
