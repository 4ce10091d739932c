#pragma once

#include <vector>

#include "core/engine/carry.hpp"
#include "core/engine/stage.hpp"

namespace carom {

/// Finds the piles that have come to rest. A pile is held up by hops, so it never stops by itself.
/// Bodies that have hit each other during a window of time form an island, and an island sleeps
/// if none of them has got anywhere in that window.
class Sleep {
 public:
  explicit Sleep(const Stage& stage);

  /// Notes a contact of `body` with a body or a wall. For a hop, `hop_speed` is its least speed
  /// and `load` the acceleration that pressed the two together; else both are 0.
  void note_contact(BodyId body, BodyId other, double hop_speed, double load);

  /// The offset at which an epoch should end for `review`; infinite while nothing hops.
  [[nodiscard]] double review_due() const;

  /// At an epoch's start: the bodies that are to sleep now, if a window has passed.
  [[nodiscard]] std::vector<BodyId> review();

  /// The bodies that fell asleep together with `body`, which is asleep, and itself.
  [[nodiscard]] std::vector<BodyId> bedfellows(BodyId body) const;

  void transfer(Carry& carry);

 private:
  struct Member {
    Vec2 anchor{};  ///< Where it was as the window began.
    BodyId parent = 0;
    BodyId bed = 0;        ///< While it sleeps, the root of the island that it fell asleep in.
    double hop_speed = 0;  ///< The largest in this window.
    bool grounded = false;
  };

  [[nodiscard]] double window_length() const;
  [[nodiscard]] BodyId root_of(BodyId body);
  [[nodiscard]] std::vector<BodyId> calm_bodies(double window);
  [[nodiscard]] bool may_freeze_all(std::span<const BodyId> calm);

  const Stage* stage_;
  std::vector<Member> members_;
  double window_start_ = 0;
  double load_ = 0;  ///< The largest in this window.
};

}  // namespace carom
