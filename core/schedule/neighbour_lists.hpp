#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/history/arcs.hpp"
#include "core/scene/fixed_tree.hpp"
#include "core/scene/scene.hpp"
#include "core/schedule/cell_grid.hpp"
#include "core/schedule/neighbourhood.hpp"
#include "core/schedule/skin_plan.hpp"
#include "core/schedule/slot_lists.hpp"

namespace carom {

/// A circle that a body has stayed within for a while.
struct Stay {
  Vec2 centre{};
  double reach = 0;
  Slot body{};
};

/// The broad phase: for each moving body, all that it can touch until one of the two leaves its
/// skin. The lists are bookkeeping: no choice made here can change an event.
class NeighbourLists {
 public:
  /// Two bodies whose gap is within this fraction of `least_skin` are always on each other's lists.
  static constexpr double kMargin = 0.01;

  /// Among a few bodies, or with `everyone`, each list holds all the others and no skin is ever
  /// left. `scene` must outlive this.
  NeighbourLists(const Scene& scene, bool everyone);

  /// Lists everything anew, with skins that suit the present density. A body that has widened its
  /// skin in the void keeps it. If they have been reordered, slot i was `order[i]` before.
  void rebuild(const BySlot<Proxy>& proxies, double least_skin, std::span<const Slot> order = {});

  /// Frees the lists, which then need a `rebuild`.
  void release();

  /// From now on it appends each new neighbourhood to `trail`, unless that is null or it
  /// `lists_everyone`.
  void keep_trail(std::vector<Stay>* trail) { trail_ = trail; }

  /// Makes room for `count` bodies, of which the new ones are on no list yet. A copy that has been
  /// assigned needs this call too.
  void grow(std::uint32_t count);

  /// Lists one more body. Returns false instead if it is time for a `rebuild`.
  [[nodiscard]] bool insert(Slot body, const Proxy& proxy);

  /// A fixed body stays on the lists of its neighbours, until those leave their skins.
  void erase(Slot body, BodyId id);

  /// Sets `found` to all listed bodies that may be within `radius` of `centre`, and maybe more.
  void find_near(Vec2 centre, double radius, std::vector<Slot>& found);

  /// From the next `rebuild` on, so are two whose gap is within this.
  void set_range(double range) { range_ = range; }
  [[nodiscard]] double range() const { return range_; }

  /// Gives a moving body a new neighbourhood, which its position is well within. The caller will
  /// read the `lines` of its new neighbours next, so they are fetched along with their lists.
  void renew(Slot body, const Proxy& proxy, const Line* lines = nullptr);

  /// Whether the bodies have spread or gathered so much that searches have wasted more than a
  /// `rebuild` costs.
  [[nodiscard]] bool is_outgrown() const { return waste_ > rebuild_cost_; }

  /// Padded as `DiscSearch` needs. Empty for a fixed body.
  [[nodiscard]] std::span<const Slot> of(Slot body) const { return lists_[number_of(body)]; }
  [[nodiscard]] const Neighbourhood& neighbourhood(Slot body) const {
    return neighbourhoods_[body];
  }
  /// Whether a `rebuild` of so many bodies would have each list all the others.
  [[nodiscard]] bool would_list_everyone(std::size_t count) const;
  [[nodiscard]] bool lists_everyone() const { return everyone_; }

  /// Whether a solid body may meet a wall, or cross a seam, before it leaves its skin.
  [[nodiscard]] bool is_near_side(Slot body) const { return surroundings_[body].side; }

  /// Whether it may touch a wall or a fixed body before then.
  [[nodiscard]] bool is_near_fixed(Slot body) const { return surroundings_[body].fixed; }

  /// Asks for a body's neighbourhood and list. A long list takes a second step, once the first has
  /// come.
  void prefetch_body(Slot body) const {
    lists_.prefetch_row(number_of(body));
    prefetch(neighbourhoods_[body]);
    prefetch(surroundings_[body]);
  }
  void prefetch_long_list(Slot body) const { lists_.prefetch_pooled(number_of(body)); }

  /// Whether that second step is often needed.
  [[nodiscard]] bool has_long_lists() const {
    return lists_.pool_words() > 2 * std::size_t{neighbourhoods_.size()};
  }

  /// Checks a moving body against all the others: that it is within its skin, and that its list is
  /// whole and has no repeats. Throws std::logic_error.
  void validate(Slot body, Vec2 position) const;

 private:
  struct Surroundings {
    bool side : 1 = false;
    bool fixed : 1 = false;
  };

  struct FixedSlot {
    BodyId id{};
    Slot slot{};
  };

  [[nodiscard]] std::vector<FixedSlot>::const_iterator find_fixed(BodyId id) const;
  [[nodiscard]] bool wraps() const { return scene_->world.boundary == Boundary::wrap; }
  [[nodiscard]] double most_skin() const;
  [[nodiscard]] Neighbourhood make_neighbourhood(Vec2 centre, double radius, double skin) const;
  [[nodiscard]] Vec2 centre_ahead(const Proxy& proxy, double speed, double skin) const;
  [[nodiscard]] Neighbourhood fit_among_fixed(const Proxy& proxy, double speed, double skin);
  [[nodiscard]] std::span<const Slot> search(const Neighbourhood& around);
  void settle(Slot body, const Neighbourhood& around, std::span<const Slot> moving);
  void list_with_everyone(Slot body, const Proxy& proxy);
  void list_moving(Slot body, const Proxy& proxy, double skin);

  const Scene* scene_;

  double least_skin_ = 0;
  bool always_everyone_;
  bool everyone_ = true;
  bool has_grid_ = false;
  std::vector<Slot> few_;            ///< The listed bodies, while each lists everyone.
  std::size_t insertions_left_ = 0;  ///< Before the plan and the grid are outgrown.
  double range_ = 0;
  SkinPlan plan_;
  std::uint64_t waste_ = 0;         ///< The candidates of all searches, beyond the usual number.
  std::uint64_t rebuild_cost_ = 0;  ///< In candidates.
  BySlot<Neighbourhood> neighbourhoods_;
  BySlot<Surroundings> surroundings_;
  NeighbourhoodSieve sieve_;
  SlotLists<16> lists_;
  CellGrid grid_;  ///< Of the moving bodies.
  FixedTree fixed_;
  std::vector<FixedSlot> fixed_slots_;   ///< In the order of their indices.
  std::span<const BodyId> fixed_found_;  ///< By the last `fit_among_fixed`.
  std::vector<Slot> found_;
  std::vector<Slot> changed_;
  std::vector<Stay>* trail_ = nullptr;
};

}  // namespace carom
