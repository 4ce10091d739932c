#include "core/schedule/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

/// The length of list to aim at. Longer lists cost more to test, shorter ones to keep up.
const double kWantedNeighbours = std::getenv("K") ? std::atof(std::getenv("K")) : 11;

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

/// The distance within which a typical body has `kWantedNeighbours`. It is measured around some of
/// the bodies, because the mean density says nothing about a cluster in an empty world.
double neighbour_distance(std::span<const Occupant> occupants, std::span<const BodyId> solid) {
  constexpr std::size_t kRank = 24;
  std::array<double, 9> distances{};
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
    distances[sample] = std::sqrt(nearest.front() * kWantedNeighbours / kRank);
  }
  std::ranges::sort(distances);
  return distances[distances.size() / 2];
}

}  // namespace

Neighbours::Neighbours(const World& world, double least_skin, bool everyone)
    : world_size_(world.size),
      wraps_(world.boundary == Boundary::wrap),
      least_skin_(least_skin),
      everyone_(everyone) {}

Home Neighbours::make_home(Vec2 position, double radius, double skin) const {
  skin = std::max({skin, least_skin_, max_norm(position) * kLeastRelativeSkin});
  return {position, radius + skin * kSkinWithMargin, skin};
}

inline bool Neighbours::overlap(const Home& a, const Home& b) const {
  Vec2 apart{std::abs(a.centre.x - b.centre.x), std::abs(a.centre.y - b.centre.y)};
  if (wraps_) {
    apart = {std::min(apart.x, world_size_.x - apart.x),
             std::min(apart.y, world_size_.y - apart.y)};
  }
  const double range = a.reach + b.reach;
  return length_squared(apart) < range * range;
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
  usual_skin_ =
      std::max(least_skin_, neighbour_distance(occupants, solid) / 2 - quantile(0.5, radius));
  most_skin_ = wraps_ ? 4 * usual_skin_ : kInfinity;
  grid_.reset(quantile(0.9, radius) + usual_skin_ * (kSkinWithMargin + 0.001), extent,
              solid.size());

  for (const BodyId body : solid) {
    const Occupant& occupant = occupants[body];
    homes_[body] = make_home(occupant.position, occupant.radius, occupant.fixed ? 0 : usual_skin_);
    if (occupant.fixed) homes_[body].skin = 0;
    grid_.insert(body, homes_[body].centre, homes_[body].reach);
  }
  for (const BodyId body : solid) {
    if (!occupants[body].fixed) lists_[body].assign(search(body, homes_[body]));
  }
}

/// The other bodies whose homes overlap `home`. Valid until the next search.
std::span<const BodyId> Neighbours::search(BodyId body, const Home& home) {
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
  std::size_t kept = 0;
  BodyId* const found = found_.data();
  for (std::size_t k = 0; k < count; ++k) {
    const BodyId other = found[k];
    found[kept] = other;
    kept += static_cast<std::size_t>(overlap(home, homes_[other])) & (other != body ? 1U : 0U);
  }
  return {found, kept};
}

void Neighbours::rehome(BodyId body, Vec2 position) {
  if (everyone_) return;
  const Home old = homes_[body];
  List& list = lists_[body];
  // A body alone in the void widens its skin, and narrows it again where it finds company.
  const double radius = old.reach - old.skin * kSkinWithMargin;
  double skin = list.size() == 0 ? std::min(2 * old.skin, most_skin_) : old.skin;
  Home home = old;
  home.centre = position;
  if (skin != old.skin || skin < max_norm(position) * kLeastRelativeSkin) {
    home = make_home(position, radius, skin);
  }
  std::span<const BodyId> found = search(body, home);
  while (skin > usual_skin_ && static_cast<double>(found.size()) > kWantedNeighbours / 2) {
    skin = std::max(usual_skin_, skin / 4);
    home = make_home(position, radius, skin);
    found = search(body, home);
  }

  // Most neighbours stay, so only the lists of those that come or go are touched.
  const auto strangers = [this](std::span<const BodyId> others, const Home& to) {
    if (changed_.size() <= others.size()) changed_.resize(2 * others.size() + 1);
    std::size_t count = 0;
    for (const BodyId other : others) {
      changed_[count] = other;
      const bool moves = homes_[other].skin > 0;
      count += static_cast<std::size_t>(!overlap(to, homes_[other])) & (moves ? 1U : 0U);
    }
    for (std::size_t k = 0; k < count; ++k) __builtin_prefetch(&lists_[changed_[k]]);
    return std::span(changed_).first(count);
  };
  for (const BodyId other : strangers(list.ids(), home)) lists_[other].erase(body);
  for (const BodyId other : strangers(found, old)) lists_[other].push_back(body);
  list.assign(found);
  grid_.erase(body, old.centre, old.reach);
  grid_.insert(body, home.centre, home.reach);
  homes_[body] = home;
}

}  // namespace carom
