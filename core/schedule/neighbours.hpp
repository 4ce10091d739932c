#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/scene/scene.hpp"
#include "core/schedule/cell_grid.hpp"
#include "core/schedule/id_list.hpp"

namespace carom {

/// What `Neighbours` needs to know of a body.
struct Occupant {
  Vec2 position{};
  double radius = 0;  ///< Of a circle around it; 0 if it takes no part in collisions.
  bool fixed = false;
};

/// The place that a body's neighbours were last listed for.
struct Home {
  Vec2 centre{};
  double reach = 0;  ///< The body stays within this circle, with a margin, while it is in its skin.
  double skin = 0;   ///< How far it may stray from `centre`; 0 if it is fixed or not solid.
};

/// For each moving body, all that it can touch until one of the two leaves its skin. The lists are
/// bookkeeping: no choice made here can change an event.
class Neighbours {
 public:
  using List = IdList<128>;

  /// Two bodies whose gap is within this fraction of `least_skin` are always on each other's lists.
  static constexpr double kMargin = 0.01;

  /// With `everyone`, each list holds all the other bodies and no skin is ever left.
  Neighbours(const World& world, double least_skin, bool everyone);

  /// Lists everything anew, with skins that suit the present density.
  void rebuild(std::span<const Occupant> occupants);

  /// Gives a moving body a new home, which its position is well within.
  void rehome(BodyId body, BodyState state);

  /// Padded as `LineKernels::earliest` needs. Empty for a fixed body.
  [[nodiscard]] const List& of(BodyId body) const { return lists_[body]; }
  [[nodiscard]] const Home& home(BodyId body) const { return homes_[body]; }
  [[nodiscard]] bool lists_everyone() const { return everyone_; }

  /// Whether a body may meet a side of the world, or a body across a seam, from its present home.
  [[nodiscard]] bool near_side(BodyId body) const {
    const Home& home = homes_[body];
    const double range = home.reach + (wraps_ ? 2 * grid_.largest_radius() : 0);
    const Vec2 far = world_size_ - home.centre;
    return std::min(std::min(home.centre.x, home.centre.y), std::min(far.x, far.y)) <= range &&
           has_sides_;
  }

 private:
  [[nodiscard]] Vec2 centre_for(BodyState state, double skin) const;
  [[nodiscard]] Home make_home(Vec2 position, double radius, double skin) const;
  template <bool Overlapping>
  [[nodiscard]] std::span<const BodyId> sift(std::span<const BodyId> ids, Home home,
                                             BodyId* kept) const;
  [[nodiscard]] std::span<const BodyId> search(const Home& home);
  void list_everyone(std::span<const Occupant> occupants);

  Vec2 world_size_;
  bool has_sides_;
  bool wraps_;
  double least_skin_;
  bool everyone_;
  double usual_skin_ = 0;
  double most_skin_ = 0;
  double lead_ = 0;
  std::vector<Home> homes_;
  std::vector<List> lists_;
  CellGrid grid_;
  std::vector<BodyId> found_;
  std::vector<BodyId> changed_;
};

}  // namespace carom
