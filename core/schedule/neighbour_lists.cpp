#include "core/schedule/neighbour_lists.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/invariant.hpp"
#include "core/base/prefetch.hpp"
#include "core/numbers/compensated.hpp"
#include "core/scene/penetration.hpp"

namespace carom {
namespace {

/// Up to this many bodies, testing all pairs is quicker than keeping lists.
constexpr std::size_t kFewForLists = 24;

/// A search of grids that fit the bodies finds fewer candidates than this.
constexpr std::size_t kUsualCandidates = 64;

/// What a rebuild is taken to cost for each body, in candidates, if it wastes none itself.
constexpr std::uint64_t kRebuildCost = 1000;

/// How far ahead of a body its new neighbourhood may be, over its skin.
constexpr double kMostLead = 0.9;

/// A body has company if it has more neighbours than this.
constexpr std::size_t kCompany = 5;

/// A skin that holds more fixed bodies than this is narrowed.
constexpr std::size_t kMostFixed = 15;

using Keep = NeighbourhoodSieve::Keep;

constexpr double kSkinWithMargin = 1 + NeighbourLists::kMargin;

/// A skin must dwarf the rounding of the coordinates.
constexpr double kLeastRelativeSkin = 1e-10;

}  // namespace

NeighbourLists::NeighbourLists(const Scene& scene, bool everyone)
    : scene_(&scene), always_everyone_(everyone), fixed_(scene.world, scene.bodies) {}

/// Its place, or where it would go.
std::vector<NeighbourLists::FixedSlot>::const_iterator NeighbourLists::find_fixed(BodyId id) const {
  return std::ranges::lower_bound(fixed_slots_, id, {}, &FixedSlot::id);
}

double NeighbourLists::most_skin() const { return wraps() ? 4 * plan_.usual_skin : kInfinity; }

Neighbourhood NeighbourLists::make_neighbourhood(Vec2 centre, double radius, double skin) const {
  skin = std::max({skin, least_skin_, max_norm(centre) * kLeastRelativeSkin});
  return {centre, radius + range_ + skin * kSkinWithMargin, skin};
}

/// A body that will fly straight on for a while stays longer in a skin that lies ahead of it.
Vec2 NeighbourLists::centre_ahead(const Proxy& proxy, double speed, double skin) const {
  if (!(speed > 0)) return proxy.position;
  const double lead = std::min(plan_.lead, kMostLead * std::max(skin, least_skin_));
  const Vec2 centre = proxy.position + proxy.velocity * (lead / speed);
  if (!wraps()) return centre;
  const Vec2 size = scene_->world.size;
  return {std::clamp(centre.x, 0.0, size.x), std::clamp(centre.y, 0.0, size.y)};
}

/// A neighbourhood with at most `skin`, whose fixed bodies it leaves in `fixed_found_`. The plan
/// goes by the bodies' centres, so it cannot know where long segments lie densely.
inline Neighbourhood NeighbourLists::fit_among_fixed(const Proxy& proxy, double speed,
                                                     double skin) {
  for (;; skin /= 2) {
    const Neighbourhood around =
        make_neighbourhood(centre_ahead(proxy, speed, skin), proxy.radius, skin);
    fixed_found_ = {};
    if (fixed_.empty()) return around;
    fixed_found_ = fixed_.near(around.centre, around.reach);
    if (fixed_found_.size() <= kMostFixed || skin <= std::max(proxy.radius, least_skin_)) {
      return around;
    }
  }
}

/// The moving bodies whose neighbourhoods overlap `around`. Valid until the next search.
std::span<const Slot> NeighbourLists::search(const Neighbourhood& around) {
  std::size_t count = grid_.collect(around.centre, around.reach, found_, 0);
  if (wraps()) {
    const Vec2 size = scene_->world.size;
    const double range = 1.001 * (around.reach + grid_.largest_radius());
    const auto across = [&](int axis, double side) {
      return side == 0 ||
             (side > 0 ? around.centre[axis] : size[axis] - around.centre[axis]) < range;
    };
    const std::size_t direct = count;
    for (const double x : {0.0, -1.0, 1.0}) {
      for (const double y : {0.0, -1.0, 1.0}) {
        if ((x == 0 && y == 0) || !across(0, x) || !across(1, y)) continue;
        const Vec2 image{x * size.x, y * size.y};
        count = grid_.collect(around.centre + image, around.reach, found_, count);
      }
    }
    if (count > direct) {
      const std::span<Slot> all(found_.data(), count);
      std::ranges::sort(all);
      count -= std::ranges::unique(all).size();
    }
  }
  waste_ += std::max(count, kUsualCandidates) - kUsualCandidates;
  return sieve_.sift(std::span(found_).first(count), Keep::overlapping, around, found_.data());
}

/// Puts a body that is not in the grid into the neighbourhood that was fitted last.
inline void NeighbourLists::settle(Slot body, const Neighbourhood& around,
                                   std::span<const Slot> moving) {
  lists_.assign(number_of(body), moving);
  for (const BodyId id : fixed_found_) lists_.push_back(number_of(body), find_fixed(id)->slot);
  grid_.insert(body, around.centre, around.reach);
  neighbourhoods_[body] = around;
  if (trail_ != nullptr) trail_->push_back({around.centre, around.reach, body});

  const World& world = scene_->world;
  const Vec2 far = world.size - around.centre;
  const double to_side =
      std::min(std::min(around.centre.x, far.x), std::min(around.centre.y, far.y));
  const bool near_wall = world.boundary == Boundary::walls && to_side <= around.reach;
  const bool near_seam = wraps() && to_side <= around.skin * kSkinWithMargin;
  surroundings_[body] = {near_wall || near_seam, near_wall || !fixed_found_.empty()};
}

bool NeighbourLists::would_list_everyone(std::size_t count) const {
  return always_everyone_ || count <= kFewForLists;
}

void NeighbourLists::list_with_everyone(Slot body, const Proxy& proxy) {
  if (!proxy.fixed) {
    const Boundary boundary = scene_->world.boundary;
    neighbourhoods_[body] = {proxy.position, kInfinity, kInfinity};
    surroundings_[body] = {boundary != Boundary::open, true};
    lists_.assign(number_of(body), few_);
  }
  for (const Slot other : few_) {
    if (neighbourhoods_[other].skin > 0) lists_.push_back(number_of(other), body);
  }
  few_.push_back(body);
}

inline void NeighbourLists::list_moving(Slot body, const Proxy& proxy, double skin) {
  const Neighbourhood around = fit_among_fixed(proxy, /*speed=*/0, skin);
  const std::span<const Slot> earlier = search(around);
  settle(body, around, earlier);
  for (const Slot other : earlier) lists_.push_back(number_of(other), body);
}

void NeighbourLists::release() {
  const double range = range_;
  *this = NeighbourLists(*scene_, always_everyone_);
  range_ = range;
}

void NeighbourLists::grow(std::uint32_t count) {
  neighbourhoods_.grow(count);
  surroundings_.grow(count);
  lists_.grow(count);
  sieve_ = {neighbourhoods_.data(), wraps() ? scene_->world.size : Vec2{kInfinity, kInfinity}};
}

void NeighbourLists::rebuild(const BySlot<Proxy>& proxies, double least_skin,
                             std::span<const Slot> order) {
  BySlot<double> wide_skins(proxies.size());
  // Skins that were made for another scale say nothing of the void.
  for (Slot body{}; body < neighbourhoods_.end_key() && has_grid_ && least_skin == least_skin_;
       ++body) {
    const Slot was = order.empty() ? body : order[number_of(body)];
    const double skin = neighbourhoods_[was].skin;
    wide_skins[body] = skin > plan_.usual_skin && of(was).size() <= kCompany ? skin : 0;
  }
  least_skin_ = least_skin;
  neighbourhoods_.assign(proxies.size());
  surroundings_.assign(proxies.size());
  lists_.reset(proxies.size());
  grow(proxies.size());

  std::vector<Slot> listed;
  std::vector<Slot> moving;
  for (Slot body{}; body < proxies.end_key(); ++body) {
    if (proxies[body].radius == 0) continue;
    listed.push_back(body);
    if (!proxies[body].fixed) moving.push_back(body);
  }
  everyone_ = would_list_everyone(listed.size());
  has_grid_ = !everyone_ && !moving.empty();
  insertions_left_ = moving.size();
  waste_ = 0;
  few_.clear();
  fixed_slots_.clear();
  if (everyone_) {
    for (const Slot body : listed) list_with_everyone(body, proxies[body]);
    return;
  }

  for (std::size_t k = 0; k < listed.size() && moving.size() < listed.size(); ++k) {
    const Proxy& proxy = proxies[listed[k]];
    if (!proxy.fixed) continue;
    neighbourhoods_[listed[k]] = {proxy.position, proxy.radius, 0};
    fixed_slots_.push_back({proxy.id, listed[k]});
  }
  std::ranges::sort(fixed_slots_, {}, &FixedSlot::id);
  std::vector<BodyId> fixed(fixed_slots_.size());
  std::ranges::transform(fixed_slots_, fixed.begin(), &FixedSlot::id);
  fixed_.assign(std::move(fixed));
  if (!has_grid_) return;
  plan_ = plan_skins(proxies, listed, moving, least_skin_);
  grid_.reset(plan_.usual_reach, plan_.cell_width, plan_.extent, moving.size());
  for (const Slot body : moving) {
    const Proxy& proxy = proxies[body];
    list_moving(
        body, proxy,
        std::max(plan_.skin_for(length(proxy.velocity)), std::min(wide_skins[body], most_skin())));
  }
  rebuild_cost_ = kRebuildCost * proxies.size() + 2 * std::exchange(waste_, 0);
}

bool NeighbourLists::insert(Slot body, const Proxy& proxy) {
  if (everyone_) {
    if (!would_list_everyone(few_.size() + 1)) return false;
    list_with_everyone(body, proxy);
  } else if (proxy.fixed) {
    fixed_.insert(proxy.id);
    fixed_slots_.insert(find_fixed(proxy.id), {proxy.id, body});
    neighbourhoods_[body] = {proxy.position, proxy.radius, 0};
    for (const Slot other : has_grid_ ? search(neighbourhoods_[body]) : std::span<const Slot>()) {
      lists_.push_back(number_of(other), body);
      surroundings_[other].fixed = true;
    }
  } else {
    if (insertions_left_ == 0) return false;
    --insertions_left_;
    list_moving(body, proxy, plan_.skin_for(length(proxy.velocity)));
  }
  return true;
}

void NeighbourLists::erase(Slot body, BodyId id) {
  const Neighbourhood old = std::exchange(neighbourhoods_[body], {});
  std::vector<Slot> others(of(body).begin(), of(body).end());
  lists_.assign(number_of(body), {});
  surroundings_[body] = {};
  if (everyone_) {
    std::erase(few_, body);
    others = few_;
  } else if (old.skin == 0) {
    fixed_.erase(id);
    fixed_slots_.erase(find_fixed(id));
  } else {
    grid_.erase(body, old.centre, old.reach);
    ++insertions_left_;
  }
  for (const Slot other : others) {
    if (neighbourhoods_[other].skin > 0) lists_.toggle(number_of(other), body);
  }
}

void NeighbourLists::find_near(Vec2 centre, double radius, std::vector<Slot>& found) {
  found = few_;
  if (everyone_) return;
  if (has_grid_) {
    const std::uint64_t waste = waste_;  // A wide search says nothing of how the grid fits.
    const std::span<const Slot> moving = search({centre, radius, 0});
    found.assign(moving.begin(), moving.end());
    waste_ = waste;
  }
  for (const BodyId id : fixed_.near(centre, radius)) found.push_back(find_fixed(id)->slot);
}

void NeighbourLists::renew(Slot body, const Proxy& proxy, const Line* lines) {
  if (everyone_) return;
  const Neighbourhood old = neighbourhoods_[body];
  assert(old.skin > 0);
  const std::span<const Slot> list = of(body);
  // The body leaves the grid only after the search has fetched the cells. Till then it overlaps
  // nothing.
  neighbourhoods_[body].reach = std::numeric_limits<double>::quiet_NaN();
  // A body alone in the void widens its skin, and narrows it again where it finds company.
  const double speed = length(proxy.velocity);
  double skin = old.skin > plan_.usual_skin ? old.skin : plan_.skin_for(speed);
  if (list.size() <= 1) skin = std::max(skin, std::min(2 * old.skin, most_skin()));
  // A skin that fixed bodies have narrowed widens by steps, so that it never has to sift them all.
  if (!fixed_.empty() && is_near_fixed(body)) skin = std::min(skin, 2 * old.skin);
  Neighbourhood around = fit_among_fixed(proxy, speed, skin);
  std::span<const Slot> found = search(around);
  while (skin > plan_.usual_skin && found.size() + fixed_found_.size() > kCompany) {
    skin = std::max(plan_.usual_skin, skin / 4);
    around = fit_among_fixed(proxy, speed, skin);
    found = search(around);
  }

  // Only the lists of those that come or go are touched.
  const std::size_t room = list.size() + found.size() + NeighbourhoodSieve::kBatch;
  if (changed_.size() < room) changed_.resize(room);
  const std::size_t gone = sieve_.sift(list, Keep::apart, around, changed_.data()).size();
  const std::size_t come = sieve_.sift(found, Keep::apart, old, &changed_[gone]).size();
  const std::span<const Slot> changed(changed_.data(), gone + come);
  for (const Slot other : changed) {
    lists_.prefetch_row(number_of(other));
    if (lines != nullptr) prefetch(lines[number_of(other)]);
  }
  grid_.erase(body, old.centre, old.reach);
  settle(body, around, found);
  if (has_long_lists()) {
    for (const Slot other : changed) lists_.prefetch_pooled(number_of(other));
  }
  for (const Slot other : changed) {
    if (neighbourhoods_[other].skin > 0) lists_.toggle(number_of(other), body);
  }
}

void NeighbourLists::validate(Slot body, Vec2 position) const {
  const Neighbourhood& own = neighbourhoods_[body];
  if (everyone_ || own.skin == 0) return;
  check_invariant(length(position - own.centre) <= own.skin * kSkinWithMargin,
                  "each body is within its skin");
  std::vector<Slot> list(of(body).begin(), of(body).end());
  std::ranges::sort(list);
  check_invariant(std::ranges::adjacent_find(list) == list.end(), "no neighbour is listed twice");
  const std::vector<Vec2> images = world_images(scene_->world);
  const auto check = [&](Slot other, auto distance_from) {
    const auto is_within_reach = [&](Vec2 image) {
      return distance_from(own.centre + image) < own.reach - own.skin * kMargin / 2;
    };
    check_invariant(
        std::ranges::none_of(images, is_within_reach) || std::ranges::binary_search(list, other),
        "each body within reach is a listed neighbour");
  };
  for (Slot other{}; other < neighbourhoods_.end_key(); ++other) {
    const Neighbourhood& theirs = neighbourhoods_[other];
    if (other == body || theirs.skin == 0) continue;
    check(other, [&](Vec2 centre) { return length(centre - theirs.centre) - theirs.reach; });
  }
  for (const FixedSlot& fixed : fixed_slots_) {
    check(fixed.slot, [&](Vec2 centre) { return distance_to(centre, scene_->bodies[fixed.id]); });
  }
}

}  // namespace carom
