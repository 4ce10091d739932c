#include "core/schedule/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/huge_pages.hpp"
#include "core/numbers/compensated.hpp"
#include "core/schedule/prefetch.hpp"

namespace carom {
namespace {

/// A search of grids that fit the bodies finds fewer candidates than this.
constexpr std::size_t kUsualCandidates = 64;

/// What a rebuild is taken to cost for each body, in candidates, if it wastes none itself.
constexpr std::uint64_t kRebuildCost = 1000;

/// How far ahead of a body its new home may be, over its skin.
constexpr double kMostLead = 0.9;

/// A body has company if it has more neighbours than this.
constexpr std::size_t kCompany = 5;

using Keep = HomeSieve::Keep;

constexpr double kSkinWithMargin = 1 + Neighbours::kMargin;

/// A skin must dwarf the rounding of the coordinates.
constexpr double kLeastRelativeSkin = 1e-10;

}  // namespace

Neighbours::Neighbours(const World& world, double least_skin, bool everyone)
    : world_size_(world.size),
      high_corner_(world.boundary == Boundary::open ? Vec2{kInfinity, kInfinity} : world.size),
      low_corner_(world.boundary == Boundary::open ? -high_corner_ : Vec2{}),
      wraps_(world.boundary == Boundary::wrap),
      least_skin_(least_skin),
      everyone_(everyone) {}

double Neighbours::most_skin() const { return wraps_ ? 4 * plan_.usual_skin : kInfinity; }

Home Neighbours::make_home(Vec2 position, double radius, double skin) const {
  skin = std::max({skin, least_skin_, max_norm(position) * kLeastRelativeSkin});
  return {position, radius + skin * kSkinWithMargin, skin};
}

void Neighbours::list_everyone(std::span<const Occupant> occupants) {
  for (BodyId body = 0; body < occupants.size(); ++body) {
    if (occupants[body].fixed || occupants[body].radius == 0) continue;
    homes_[body] = {occupants[body].position, kInfinity, kInfinity};
    for (BodyId other = 0; other < occupants.size(); ++other) {
      if (other != body && occupants[other].radius > 0) lists_.push_back(body, other);
    }
  }
}

void Neighbours::rebuild(std::span<const Occupant> occupants, std::span<const BodyId> order) {
  std::vector<double> wide_skins(occupants.size());
  for (BodyId body = 0; body < homes_.size(); ++body) {
    const BodyId was = order.empty() ? body : order[body];
    const bool roams = homes_[was].skin > plan_.usual_skin && lists_[was].size() <= kCompany;
    wide_skins[body] = roams ? homes_[was].skin : 0;
  }
  reserve_table(homes_, occupants.size());
  homes_.assign(occupants.size(), Home{});
  sieve_ = {homes_.data(), wraps_ ? world_size_ : Vec2{kInfinity, kInfinity}};
  lists_.reset(occupants.size());
  std::vector<BodyId> solid;
  for (BodyId body = 0; body < occupants.size(); ++body) {
    if (occupants[body].radius > 0) solid.push_back(body);
  }
  if (everyone_) {
    list_everyone(occupants);
    return;
  }
  plan_ = plan_skins(occupants, solid, least_skin_);
  grid_.reset(plan_.usual_reach, plan_.cell_width, plan_.extent, solid.size());
  waste_ = 0;
  for (const BodyId body : solid) {
    const Occupant& occupant = occupants[body];
    const double skin = std::max(plan_.skin_for(length(occupant.velocity)),
                                 std::min(wide_skins[body], most_skin()));
    homes_[body] = make_home(occupant.position, occupant.radius, occupant.fixed ? 0 : skin);
    if (occupant.fixed) homes_[body].skin = 0;
    const std::span<const BodyId> earlier = search(homes_[body]);
    if (!occupant.fixed) lists_.assign(body, earlier);
    for (const BodyId other : earlier) {
      if (homes_[other].skin > 0) lists_.push_back(other, body);
    }
    grid_.insert(body, homes_[body].centre, homes_[body].reach);
  }
  rebuild_cost_ = kRebuildCost * occupants.size() + 2 * std::exchange(waste_, 0);
}

/// The bodies in the grid whose homes overlap `home`. Valid until the next search.
std::span<const BodyId> Neighbours::search(const Home& home) {
  std::size_t count = grid_.collect(home.centre, home.reach, found_, 0);
  if (wraps_) {
    const double range = 1.001 * (home.reach + grid_.largest_radius());
    const auto across = [&](int axis, double side) {
      return side == 0 ||
             (side > 0 ? home.centre[axis] : world_size_[axis] - home.centre[axis]) < range;
    };
    const std::size_t direct = count;
    for (const double x : {0.0, -1.0, 1.0}) {
      for (const double y : {0.0, -1.0, 1.0}) {
        if ((x == 0 && y == 0) || !across(0, x) || !across(1, y)) continue;
        const Vec2 image{x * world_size_.x, y * world_size_.y};
        count = grid_.collect(home.centre + image, home.reach, found_, count);
      }
    }
    if (count > direct) {
      const std::span<BodyId> all(found_.data(), count);
      std::ranges::sort(all);
      count -= std::ranges::unique(all).size();
    }
  }
  waste_ += std::max(count, kUsualCandidates) - kUsualCandidates;
  return sieve_.sift(std::span(found_).first(count), Keep::overlapping, home, found_.data());
}

/// A body that will fly straight on for a while stays longer in a home that lies ahead of it.
Home Neighbours::home_ahead(const Occupant& occupant, double speed, double skin) const {
  skin = std::max(skin, least_skin_);
  Vec2 centre = occupant.position;
  if (speed > 0) centre += occupant.velocity * (std::min(plan_.lead, kMostLead * skin) / speed);
  if (wraps_) {
    centre = {std::clamp(centre.x, 0.0, world_size_.x), std::clamp(centre.y, 0.0, world_size_.y)};
  }
  return make_home(centre, occupant.radius, skin);
}

void Neighbours::rehome(BodyId body, const Occupant& occupant, std::span<const Line> lines) {
  if (everyone_) return;
  const Home old = homes_[body];
  const std::span<const BodyId> list = lists_[body];
  // The body leaves the grid only after the search has fetched the cells. Till then it overlaps
  // nothing.
  homes_[body].reach = std::numeric_limits<double>::quiet_NaN();
  // A body alone in the void widens its skin, and narrows it again where it finds company.
  const double speed = length(occupant.velocity);
  double skin = old.skin > plan_.usual_skin ? old.skin : plan_.skin_for(speed);
  if (list.size() <= 1) skin = std::max(skin, std::min(2 * old.skin, most_skin()));
  Home home = home_ahead(occupant, speed, skin);
  std::span<const BodyId> found = search(home);
  while (skin > plan_.usual_skin && found.size() > kCompany) {
    skin = std::max(plan_.usual_skin, skin / 4);
    home = home_ahead(occupant, speed, skin);
    found = search(home);
  }

  // Only the lists of those that come or go are touched.
  const std::size_t room = list.size() + found.size() + HomeSieve::kBatch;
  if (changed_.size() < room) changed_.resize(room);
  const std::size_t gone = sieve_.sift(list, Keep::apart, home, changed_.data()).size();
  const std::size_t come = sieve_.sift(found, Keep::apart, old, &changed_[gone]).size();
  const std::span<const BodyId> changed(changed_.data(), gone + come);
  for (const BodyId other : changed) {
    lists_.prefetch_row(other);
    if (!lines.empty()) prefetch(lines[other]);
  }
  lists_.assign(body, found);
  grid_.erase(body, old.centre, old.reach);
  grid_.insert(body, home.centre, home.reach);
  homes_[body] = home;
  if (has_long_lists()) {
    for (const BodyId other : changed) lists_.prefetch_pooled(other);
  }
  for (const BodyId other : changed) {
    if (homes_[other].skin > 0) lists_.toggle(other, body);
  }
}

}  // namespace carom
