#pragma once

#include <span>
#include <vector>

#include "core/base/prefetch.hpp"
#include "core/contact/arc_choice.hpp"
#include "core/contact/contact.hpp"
#include "core/schedule/neighbour_lists.hpp"
#include "core/state/archive.hpp"
#include "core/state/bodies.hpp"
#include "core/state/change.hpp"

namespace carom {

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

/// A contact that has been resolved. It is seen from `change.first`.
struct Collision {
  Change change;
  Contact contact;
  Rebound rebound;
};

/// The general law of collisions, for any two shapes, with the hops that stand for lasting contact.
/// docs/contact.md gives the reasons.
class Collisions {
 public:
  Collisions(const Bodies& bodies, const NeighbourLists& neighbours);

  /// What happens now that `body` has met `other`.
  [[nodiscard]] Collision resolve(Slot body, SlotPartner other) const;

  /// False if no body can pile up or lose energy. There is then nothing to remember.
  [[nodiscard]] bool has_memory() const { return !memories_.empty(); }

  /// Learns from a collision that has been applied.
  void remember(const Collision& collision);

  /// The same for one body of a collision that was no hop.
  void remember_hit(Slot body) {
    if (memories_.empty()) return;
    Memory& memory = memories_[bodies_->id_of(body)];
    memory.hit_interval += (std::max(0.0, time() - memory.last_hit) - memory.hit_interval) / 16;
    memory.last_hit = time();
  }

  /// Requires `has_memory`.
  void prefetch_memory(BodyId body) const { prefetch(memories_[body]); }

  /// The acceleration that presses a body's pile together; 0 if it is in none.
  [[nodiscard]] double load_on(Slot body) const {
    if (time() >= loaded_until_) return 0;
    const Memory& memory = memories_[bodies_->id_of(body)];
    return time() < memory.loaded_until ? memory.load : 0;
  }

  /// Of the typical speed: an inelastic collision that is slower than this is elastic.
  [[nodiscard]] double elastic_share() const { return elastic_share_; }

  /// Says how much time the latest batch of events took. Where that is next to none, inelastic
  /// collapse is under way, and `elastic_share` is raised to end it.
  void note_pace(double duration);

  /// `contacts` are the fixed things that the body touches now, and must outlive the result.
  [[nodiscard]] Situation situation_of(Slot body, std::span<const Contact> contacts) const;

  void transfer(Archive& archive);

 private:
  static constexpr double kLeastElasticShare = 1e-8;
  static constexpr double kMostElasticShare = 1e-2;

  /// What is remembered of a body from one collision to the next.
  struct alignas(32) Memory {
    double load = 0;          ///< The acceleration that presses its pile together.
    double loaded_until = 0;  ///< The time after which it no longer counts as part of a pile.
    double last_hit = 0;
    double hit_interval = 0;  ///< A running mean.
  };

  [[nodiscard]] double time() const { return bodies_->frame().start.high + bodies_->now(); }
  [[nodiscard]] Contact contact_to_resolve(Slot body, BodyState state, SlotPartner other) const;
  [[nodiscard]] Rebound rebound(Slot body, Vec2 velocity, const Contact& contact,
                                double approach) const;
  [[nodiscard]] bool will_settle(Slot body, const Contact& contact, Vec2 velocity) const;
  [[nodiscard]] bool jams(Slot body, Vec2 velocity, const Contact& contact, double approach,
                          bool gentle) const;
  [[nodiscard]] double hop_height(Slot body, bool in_pile, double slop) const;
  [[nodiscard]] double pile_hop_speed(Slot body) const;
  [[nodiscard]] double hits_per_hop(Slot body) const;
  [[nodiscard]] double burden(Slot body) const;

  const Bodies* bodies_;
  const NeighbourLists* neighbours_;
  double elastic_share_ = kLeastElasticShare;
  std::vector<Memory> memories_;  ///< By index.
  double loaded_until_ = 0;       ///< No body's is later.
};

}  // namespace carom
