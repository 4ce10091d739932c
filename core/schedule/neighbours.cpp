#include "core/schedule/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/huge_pages.hpp"
#include "core/numbers/compensated.hpp"
#include "core/schedule/prefetch.hpp"

namespace carom {
namespace {

/// The lengths of list to aim at. Longer lists cost more to test, and shorter ones more to keep up,
/// except in a dense gas, where bodies hardly get anywhere.
constexpr double kDenseNeighbours = 8;
constexpr double kThinNeighbours = 10.5;

/// The finest grid has about three homes in a cell. It takes those a little above the usual size
/// too, which spares a search of the next grid where the sizes end there.
constexpr double kCellInRooms = 3.2;
constexpr double kUsualReachMargin = 1.25;

/// How far ahead of a body its new home may be, over its skin.
constexpr double kMostLead = 0.9;

/// A body has company if it has more neighbours than this.
constexpr std::size_t kCompany = 5;

using Keep = HomeSieve::Keep;

constexpr double kSkinWithMargin = 1 + Neighbours::kMargin;

/// A skin must dwarf the rounding of the coordinates.
constexpr double kLeastRelativeSkin = 1e-10;

/// A body is slow below this share of the speed that nine in ten stay under.
constexpr double kBriskShare = 0.3;
constexpr double kLeastSkinShare = 0.1;

/// A giant is the neighbour of few, so it counts as no larger than this in sizing the skins.
constexpr double kMostRadiusInRooms = 3;

/// A slow body seldom leaves even a thin skin, which leaves more of each list to the fast ones.
double skin_share(double speed, double brisk_speed) {
  return speed < brisk_speed ? std::max(kLeastSkinShare, std::sqrt(speed / brisk_speed)) : 1;
}

/// About a thousand of the solid occupants, taken evenly.
std::vector<Occupant> sample_of(std::span<const Occupant> occupants,
                                std::span<const BodyId> solid) {
  std::vector<Occupant> sample;
  const std::size_t stride = solid.size() / 1021 + 1;
  for (std::size_t k = 0; k < solid.size(); k += stride) sample.push_back(occupants[solid[k]]);
  return sample;
}

/// The value that `fraction` of the sample's values lie below.
template <class Value>
double quantile_of(std::span<const Occupant> sample, double fraction, Value value) {
  std::vector<double> values;
  for (const Occupant& occupant : sample) values.push_back(value(occupant));
  const auto rank = static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size()));
  std::ranges::nth_element(values, values.begin() + rank);
  return values[static_cast<std::size_t>(rank)];
}

/// The skin that gives a brisk body of `radius` the `wanted` number of neighbours: the mean square
/// of its range to the others is then `wanted` times that of the `room` per body.
double skin_for_list(std::span<const Occupant> sample, double wanted, double room, double radius,
                     double brisk_speed) {
  double square = 0;
  double linear = 0;
  double constant = 0;
  for (const Occupant& other : sample) {
    const double skins = 1 + skin_share(length(other.velocity), brisk_speed);
    const double radii = (radius + std::min(other.radius, kMostRadiusInRooms * room)) / room;
    square += skins * skins;
    linear += skins * radii;
    constant += radii * radii - wanted;
  }
  return constant < 0 ? room * (std::sqrt(linear * linear - square * constant) - linear) / square
                      : 0;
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
      high_corner_(world.boundary == Boundary::open ? Vec2{kInfinity, kInfinity} : world.size),
      low_corner_(world.boundary == Boundary::open ? -high_corner_ : Vec2{}),
      wraps_(world.boundary == Boundary::wrap),
      least_skin_(least_skin),
      everyone_(everyone) {}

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

/// Fits the skins and the grid to the density, the radii and the speeds.
void Neighbours::choose_sizes(std::span<const Occupant> occupants, std::span<const BodyId> solid) {
  const std::vector<Occupant> sample = sample_of(occupants, solid);
  const auto quantile = [&](double fraction, auto value) {
    return quantile_of(sample, fraction, value);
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
  const auto speed = [](const Occupant& occupant) { return length(occupant.velocity); };
  brisk_speed_ = dense ? 0 : kBriskShare * quantile(0.9, speed);
  usual_skin_ =
      std::max(least_skin_, skin_for_list(sample, wanted, room, usual_radius, brisk_speed_));
  most_skin_ = wraps_ ? 4 * usual_skin_ : kInfinity;
  const double usual_reach = quantile(
      0.9, [&](const Occupant& occupant) { return occupant.radius + skin_for(speed(occupant)); });
  grid_.reset(kUsualReachMargin * usual_reach,
              std::clamp(kCellInRooms * room, usual_reach, 2 * usual_reach), extent, solid.size());
}

void Neighbours::rebuild(std::span<const Occupant> occupants) {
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
  choose_sizes(occupants, solid);
  for (const BodyId body : solid) {
    const Occupant& occupant = occupants[body];
    homes_[body] = make_home(occupant.position, occupant.radius,
                             occupant.fixed ? 0 : skin_for(length(occupant.velocity)));
    if (occupant.fixed) homes_[body].skin = 0;
    const std::span<const BodyId> earlier = search(homes_[body]);
    if (!occupant.fixed) lists_.assign(body, earlier);
    for (const BodyId other : earlier) {
      if (homes_[other].skin > 0) lists_.push_back(other, body);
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
  return sieve_.sift(std::span(found_).first(count), Keep::overlapping, home, found_.data());
}

double Neighbours::skin_for(double speed) const {
  return std::max(least_skin_, usual_skin_ * skin_share(speed, brisk_speed_));
}

/// A body that will fly straight on for a while stays longer in a home that lies ahead of it.
Home Neighbours::home_ahead(const Occupant& occupant, double speed, double skin) const {
  Vec2 centre = occupant.position;
  if (speed > 0) centre += occupant.velocity * (std::min(lead_, kMostLead * skin) / speed);
  if (wraps_) {
    centre = {std::clamp(centre.x, 0.0, world_size_.x), std::clamp(centre.y, 0.0, world_size_.y)};
  }
  return make_home(centre, occupant.radius, skin);
}

void Neighbours::rehome(BodyId body, const Occupant& occupant) {
  if (everyone_) return;
  const Home old = homes_[body];
  const std::span<const BodyId> list = lists_[body];
  grid_.erase(body, old.centre, old.reach);
  // A body alone in the void widens its skin, and narrows it again where it finds company.
  const double speed = length(occupant.velocity);
  double skin = old.skin > usual_skin_ ? old.skin : skin_for(speed);
  if (list.size() <= 1) skin = std::max(skin, std::min(2 * old.skin, most_skin_));
  Home home = home_ahead(occupant, speed, skin);
  std::span<const BodyId> found = search(home);
  while (skin > usual_skin_ && found.size() > kCompany) {
    skin = std::max(usual_skin_, skin / 4);
    home = home_ahead(occupant, speed, skin);
    found = search(home);
  }

  // Most neighbours stay, so only the lists of those that come or go are touched.
  const std::size_t room = list.size() + found.size() + HomeSieve::kBatch;
  if (changed_.size() < room) changed_.resize(room);
  const std::size_t gone = sieve_.sift(list, Keep::apart, home, changed_.data()).size();
  const std::size_t come = sieve_.sift(found, Keep::apart, old, &changed_[gone]).size();
  const std::span<const BodyId> changed(changed_.data(), gone + come);
  for (const BodyId other : changed) lists_.prefetch_row(other);
  lists_.assign(body, found);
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
