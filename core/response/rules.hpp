#pragma once

#include <cstdint>
#include <vector>

#include "core/engine/carry.hpp"
#include "core/engine/stage.hpp"
#include "core/response/sleep.hpp"
#include "core/response/support.hpp"
#include "core/response/touch.hpp"
#include "core/schedule/neighbours.hpp"

namespace carom {

/// What bodies do when something happens to them: collisions, lasting contact, inputs and sleep.
/// Every decision becomes an event through `Stage::apply`. docs/contact.md gives the reasons.
class Rules {
 public:
  Rules(Stage& stage, const Neighbours& neighbours);

  /// Whether arcs may curve or end early even in an epoch that opens with lines.
  [[nodiscard]] bool steers() const { return steers_ || running_count_ > 0; }

  /// Puts piles to sleep, and bodies onto what they stand on. Call once the epoch's arcs stand.
  void open_epoch();

  /// The offset by which the epoch should end, so that a pile that has settled can sleep.
  [[nodiscard]] double review_due() const { return sleep_.review_due(); }

  /// `other` is a body or a wall.
  void collide(BodyId body, BodyId other, double offset);
  void wrap(BodyId body, BodyId side, double offset);
  void end_arc(BodyId body, double offset);

  /// Call as the last thing in an epoch.
  void take_input(const Input& input, double offset);

  /// Says how much time the latest batch of events took. Where that is next to none, inelastic
  /// collapse is under way, and the speed below which collisions are elastic is raised to end it.
  void note_pace(double duration);

  void transfer(Carry& carry);

 private:
  static constexpr double kLeastElasticShare = 1e-8;
  static constexpr double kMostElasticShare = 1e-2;

  /// What is remembered of a body from one event to the next.
  struct Memory {
    double load = 0;          ///< The acceleration that presses its pile together.
    double loaded_until = 0;  ///< The time after which it no longer counts as part of a pile.
    double last_hit = 0;
    double hit_interval = 0;  ///< A running mean.
    int run = 0;
    double drive_from = 0;  ///< The offset before which it does not push on, after a hit.
  };

  /// How a contact ends.
  struct Rebound {
    double speed = 0;  ///< Along the normal.
    bool hop = false;
    double least = 0;  ///< The least speed that was imposed, if any.
    double load = 0;
    bool in_pile = false;
    bool slips = false;  ///< Friction is left out.
    bool stops = false;  ///< The body loses all its speed.
  };

  [[nodiscard]] Touch contact_to_resolve(BodyId body, BodyId other, double offset) const;
  [[nodiscard]] Rebound rebound(BodyId body, const Touch& touch, double offset,
                                double approach) const;
  [[nodiscard]] bool will_settle(BodyId body, const Touch& touch, double offset,
                                 Vec2 velocity) const;
  [[nodiscard]] bool jams(BodyId body, const Touch& touch, double offset, double approach,
                          bool gentle) const;
  [[nodiscard]] double hop_height(BodyId body, bool in_pile, double slop) const;
  [[nodiscard]] double load_on(BodyId body, double offset) const;
  [[nodiscard]] double pile_hop_speed(BodyId body, double offset) const;
  [[nodiscard]] double hits_per_hop(BodyId body, double offset) const;
  [[nodiscard]] double burden(BodyId body, double offset) const;
  void remember(BodyId body, const Touch& touch, const Rebound& rebound, double offset);

  [[nodiscard]] bool is_fixed(BodyId other) const {
    return is_wall(other) || stage_->is_fixed(other);
  }
  [[nodiscard]] Situation situation_of(BodyId body, double offset,
                                       std::span<const Touch> touches) const;
  [[nodiscard]] double run_target(BodyId body) const;
  [[nodiscard]] double drive_pause() const;
  [[nodiscard]] bool stands(BodyId body, double offset) const;
  [[nodiscard]] double drive(BodyId body, double offset, Situation& situation);
  void wake(BodyId body);
  void choose_arcs(double offset);
  void choose_arc(BodyId body, double offset, bool always);

  Stage* stage_;
  const Neighbours* neighbours_;
  bool supports_;  ///< Bodies slide and rest on fixed things, instead of hopping on them.
  bool steers_;
  std::uint32_t running_count_ = 0;
  double elastic_share_ =
      kLeastElasticShare;  ///< Of the typical speed: a slower collision is elastic.
  std::vector<Memory> memories_;
  Sleep sleep_;
  std::vector<BodyId> unsettled_;  ///< Bodies whose arcs are to be chosen anew.
};

}  // namespace carom
