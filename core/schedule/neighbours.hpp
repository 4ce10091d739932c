#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/history/arcs.hpp"
#include "core/scene/scene.hpp"
#include "core/schedule/cell_grid.hpp"
#include "core/schedule/home.hpp"
#include "core/schedule/id_lists.hpp"
#include "core/schedule/skin_plan.hpp"

namespace carom {

/// For each moving body, all that it can touch until one of the two leaves its skin. The lists are
/// bookkeeping: no choice made here can change an event.
class Neighbours {
 public:
  /// Two bodies whose gap is within this fraction of `least_skin` are always on each other's lists.
  static constexpr double kMargin = 0.01;

  /// With `everyone`, each list holds all the other bodies and no skin is ever left.
  Neighbours(const World& world, double least_skin, bool everyone);

  /// Lists everything anew, with skins that suit the present density. A body that has widened its
  /// skin in the void keeps it. If they have been renumbered, body i was `order[i]` before.
  void rebuild(std::span<const Occupant> occupants, std::span<const BodyId> order = {});

  /// Gives a moving body a new home, which its position is well within. The caller will read the
  /// `lines` of its new neighbours next, so they are fetched along with their lists.
  void rehome(BodyId body, const Occupant& occupant, std::span<const Line> lines = {});

  /// Whether the bodies have spread or gathered so much that searches have wasted more than a
  /// `rebuild` costs.
  [[nodiscard]] bool is_outgrown() const { return waste_ > rebuild_cost_; }

  /// Padded as `earliest_line` needs. Empty for a fixed body.
  [[nodiscard]] std::span<const BodyId> of(BodyId body) const { return lists_[body]; }
  [[nodiscard]] const Home& home(BodyId body) const { return homes_[body]; }
  [[nodiscard]] bool lists_everyone() const { return everyone_; }

  /// Asks for a body's home and list. A long list takes a second step, once the first has come.
  void prefetch_body(BodyId body) const {
    lists_.prefetch_row(body);
    prefetch(homes_[body]);
  }
  void prefetch_long_list(BodyId body) const { lists_.prefetch_pooled(body); }

  /// Whether that second step is often needed.
  [[nodiscard]] bool has_long_lists() const { return lists_.pool_words() > 2 * homes_.size(); }

  /// Whether a body may meet a side of the world, or a body across a seam, from its present home.
  [[nodiscard]] bool near_side(BodyId body) const {
    return to_side(body) <= homes_[body].reach + (wraps_ ? 2 * grid_.largest_radius() : 0);
  }

  /// `near_side`, where the world does not wrap.
  [[nodiscard]] bool near_wall(BodyId body) const { return to_side(body) <= homes_[body].reach; }

 private:
  [[nodiscard]] double to_side(BodyId body) const {
    const Vec2 low = homes_[body].centre - low_corner_;
    const Vec2 high = high_corner_ - homes_[body].centre;
    return std::min(std::min(low.x, high.x), std::min(low.y, high.y));
  }
  [[nodiscard]] double most_skin() const;
  [[nodiscard]] Home home_ahead(const Occupant& occupant, double speed, double skin) const;
  [[nodiscard]] Home make_home(Vec2 position, double radius, double skin) const;
  [[nodiscard]] std::span<const BodyId> search(const Home& home);

  void list_everyone(std::span<const Occupant> occupants);

  Vec2 world_size_;
  Vec2 high_corner_;  ///< The corners are infinitely far in an open world.
  Vec2 low_corner_;
  bool wraps_;
  double least_skin_;
  bool everyone_;
  SkinPlan plan_;
  std::uint64_t waste_ = 0;         ///< The candidates of all searches, beyond the usual number.
  std::uint64_t rebuild_cost_ = 0;  ///< In candidates.
  std::vector<Home> homes_;
  HomeSieve sieve_;
  IdLists<16> lists_;
  CellGrid grid_;
  std::vector<BodyId> found_;
  std::vector<BodyId> changed_;
};

}  // namespace carom
