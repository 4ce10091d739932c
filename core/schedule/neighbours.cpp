#include "core/schedule/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/numbers/compensated.hpp"
#include "core/schedule/prefetch.hpp"

namespace carom {
namespace {

/// The lengths of list to aim at. Longer lists cost more to test, and shorter ones more to keep up,
/// except in a dense gas, where bodies hardly get anywhere.
constexpr double kDenseNeighbours = 8;
constexpr double kThinNeighbours = 11;

/// How far ahead of a body its new home may be, over its skin.
constexpr double kMostLead = 0.9;

/// A body has company if it has more neighbours than this.
constexpr std::size_t kCompany = 5;

constexpr double kSkinWithMargin = 1 + Neighbours::kMargin;

/// A skin must dwarf the rounding of the coordinates.
constexpr double kLeastRelativeSkin = 1e-10;

/// About the value that `fraction` of the solid occupants' values lie below.
template <class Value>
double sampled_quantile(std::span<const Occupant> occupants, std::span<const BodyId> solid,
                        double fraction, Value value) {
  std::vector<double> values;
  const std::size_t stride = solid.size() / 1021 + 1;
  for (std::size_t k = 0; k < solid.size(); k += stride)
    values.push_back(value(occupants[solid[k]]));
  const auto rank = static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size()));
  std::ranges::nth_element(values, values.begin() + rank);
  return values[static_cast<std::size_t>(rank)];
}

/// The radius of a circle that holds one body, on average. It is measured around some of the
/// bodies, because the mean density says nothing about a cluster in an empty world.
double room_per_body(std::span<const Occupant> occupants, std::span<const BodyId> solid) {
  constexpr std::size_t kRank = 24;
  std::array<double, 21> distances{};
  for (std::size_t sample = 0; sample < distances.size(); ++sample) {
    const std::size_t pick = (2 * sample + 1) * solid.size() / (2 * distances.size());
    const Vec2 centre = occupants[solid[pick]].position;
    std::array<double, kRank> nearest{};  // A heap, with the farthest on top.
    nearest.fill(kInfinity);
    // Outwards from the sample, which in spatial order meets the nearest first.
    for (std::size_t k = 0, at = pick; k < solid.size();
         ++k, at = at + 1 < solid.size() ? at + 1 : 0) {
      const double squared = length_squared(occupants[solid[at]].position - centre);
      if (squared >= nearest.front()) continue;
      std::ranges::pop_heap(nearest);
      nearest.back() = squared;
      std::ranges::push_heap(nearest);
    }
    distances[sample] = std::sqrt(nearest.front() / kRank);
  }
  std::ranges::sort(distances);
  // Skins that are too wide cost the square of a cluster's size, while narrow ones soon grow. So a
  // cluster sets the skins even if it is the minority.
  const double median = distances[distances.size() / 2];
  return distances.front() < median / 3 ? distances.front() : median;
}

}  // namespace

Neighbours::Neighbours(const World& world, double least_skin, bool everyone)
    : world_size_(world.size),
      has_sides_(world.boundary != Boundary::open),
      wraps_(world.boundary == Boundary::wrap),
      least_skin_(least_skin),
      everyone_(everyone) {}

Home Neighbours::make_home(Vec2 position, double radius, double skin) const {
  skin = std::max({skin, least_skin_, max_norm(position) * kLeastRelativeSkin});
  return {position, radius + skin * kSkinWithMargin, skin};
}

/// Copies to `kept`, which may be `ids` itself, the bodies whose homes overlap `home`; or with
/// `Overlapping` false, those whose homes do not. Symmetric in the two homes, bit for bit.
template <bool Overlapping>
std::span<const BodyId> Neighbours::sift(std::span<const BodyId> ids, const Home home,
                                         BodyId* kept) const {
  const Home* const homes = homes_.data();
  const auto keep_by = [&](auto distance) {
    std::size_t count = 0;
    for (const BodyId other : ids) {
      const double range = home.reach + homes[other].reach;
      const bool overlaps =
          length_squared(distance(homes[other].centre - home.centre)) < range * range;
      kept[count] = other;
      count += overlaps == Overlapping ? 1 : 0;
    }
    return std::span(kept, count);
  };
  if (!wraps_) return keep_by([](Vec2 apart) { return apart; });
  return keep_by([size = world_size_](Vec2 apart) {
    return Vec2{std::min(std::abs(apart.x), size.x - std::abs(apart.x)),
                std::min(std::abs(apart.y), size.y - std::abs(apart.y))};
  });
}

void Neighbours::list_everyone(std::span<const Occupant> occupants) {
  for (BodyId body = 0; body < occupants.size(); ++body) {
    if (occupants[body].fixed || occupants[body].radius == 0) continue;
    homes_[body] = {occupants[body].position, kInfinity, kInfinity};
    for (BodyId other = 0; other < occupants.size(); ++other) {
      if (other != body && occupants[other].radius > 0) lists_[body].push_back(other);
    }
  }
}

void Neighbours::rebuild(std::span<const Occupant> occupants) {
  homes_.assign(occupants.size(), Home{});
  lists_.clear();
  lists_.reserve(occupants.size());
  std::vector<BodyId> solid;
  for (BodyId body = 0; body < occupants.size(); ++body) {
    lists_.emplace_back(body);
    if (occupants[body].radius > 0) solid.push_back(body);
  }
  if (everyone_) {
    list_everyone(occupants);
    return;
  }
  const auto quantile = [&](double fraction, auto value) {
    return sampled_quantile(occupants, solid, fraction, value);
  };
  const auto radius = [](const Occupant& occupant) { return occupant.radius; };
  Vec2 extent{};
  for (const int axis : {0, 1}) {
    const auto coordinate = [axis](const Occupant& occupant) { return occupant.position[axis]; };
    extent[axis] = 1.1 * (quantile(0.98, coordinate) - quantile(0.02, coordinate));
  }
  const double room = room_per_body(occupants, solid);
  const double usual_radius = quantile(0.5, radius);
  const bool dense = room < 1.4 * usual_radius;
  const double wanted = dense ? kDenseNeighbours : kThinNeighbours;
  lead_ =
      dense ? 0 : room * room / (3 * quantile(0.65, radius));  // Somewhat less than a free path.
  usual_skin_ = std::max(least_skin_, room * std::sqrt(wanted) / 2 - usual_radius);
  most_skin_ = wraps_ ? 4 * usual_skin_ : kInfinity;
  grid_.reset(quantile(0.9, radius) + usual_skin_ * (kSkinWithMargin + 0.001), extent,
              solid.size());

  for (const BodyId body : solid) {
    const Occupant& occupant = occupants[body];
    homes_[body] = make_home(occupant.position, occupant.radius, occupant.fixed ? 0 : usual_skin_);
    if (occupant.fixed) homes_[body].skin = 0;
    const std::span<const BodyId> earlier = search(homes_[body]);
    if (!occupant.fixed) lists_[body].assign(earlier);
    for (const BodyId other : earlier) {
      if (homes_[other].skin > 0) lists_[other].push_back(body);
    }
    grid_.insert(body, homes_[body].centre, homes_[body].reach);
  }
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
  return sift<true>(std::span(found_).first(count), home, found_.data());
}

/// A body that will fly straight on for a while stays longer in a home that lies ahead of it.
Vec2 Neighbours::centre_for(BodyState state, double skin) const {
  const double speed = length(state.velocity);
  if (!(speed > 0)) return state.position;
  const Vec2 centre = state.position + state.velocity * (std::min(lead_, kMostLead * skin) / speed);
  if (!wraps_) return centre;
  return {std::clamp(centre.x, 0.0, world_size_.x), std::clamp(centre.y, 0.0, world_size_.y)};
}

void Neighbours::rehome(BodyId body, BodyState state) {
  if (everyone_) return;
  const Home old = homes_[body];
  List& list = lists_[body];
  grid_.erase(body, old.centre, old.reach);
  // A body alone in the void widens its skin, and narrows it again where it finds company.
  const double radius = old.reach - old.skin * kSkinWithMargin;
  double skin = list.size() <= 1 ? std::min(2 * old.skin, most_skin_) : old.skin;
  Home home = old;
  home.centre = centre_for(state, skin);
  if (skin != old.skin || skin < max_norm(home.centre) * kLeastRelativeSkin) {
    home = make_home(home.centre, radius, skin);
  }
  std::span<const BodyId> found = search(home);
  while (skin > usual_skin_ && found.size() > kCompany) {
    skin = std::max(usual_skin_, skin / 4);
    home = make_home(centre_for(state, skin), radius, skin);
    found = search(home);
  }

  // Most neighbours stay, so only the lists of those that come or go are touched.
  if (changed_.size() < list.size() + found.size()) changed_.resize(list.size() + found.size());
  const std::span<const BodyId> gone = sift<false>(list.ids(), home, changed_.data());
  const std::span<const BodyId> come = sift<false>(found, old, changed_.data() + gone.size());
  for (std::size_t k = 0; k < gone.size() + come.size(); ++k) prefetch(lists_[changed_[k]]);
  list.assign(found);
  grid_.insert(body, home.centre, home.reach);
  homes_[body] = home;
  for (const BodyId other : gone) {
    if (homes_[other].skin > 0) lists_[other].erase(body);
  }
  for (const BodyId other : come) {
    if (homes_[other].skin > 0) lists_[other].push_back(body);
  }
}

}  // namespace carom
