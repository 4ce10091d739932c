#include "core/schedule/skin_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/numbers/compensated.hpp"

#include "core/numbers/quantile.hpp"

namespace carom {
namespace {

/// The lengths of list to aim at. Longer lists cost more to test, and shorter ones more to keep up,
/// except in a dense gas, where bodies hardly get anywhere.
constexpr double kDenseNeighbours = 8;
constexpr double kThinNeighbours = 10.5;

/// The finest grid has about three neighbourhoods in a cell. It takes those a little above the
/// usual size too, which spares a search of the next grid where the sizes end there.
constexpr double kCellInRooms = 3.2;
constexpr double kUsualReachMargin = 1.25;

/// A body is slow below this share of the speed that nine in ten stay under.
constexpr double kBriskShare = 0.3;
constexpr double kLeastSkinShare = 0.1;

/// A giant is the neighbour of few, so it counts as no larger than this in sizing the skins.
constexpr double kMostRadiusInRooms = 3;

/// A slow body seldom leaves even a thin skin, which leaves more of each list to the fast ones.
double skin_share(double speed, double brisk_speed) {
  return speed < brisk_speed ? std::max(kLeastSkinShare, std::sqrt(speed / brisk_speed)) : 1;
}

/// About a thousand of `bodies`, taken evenly.
std::vector<Proxy> sample_of(const BySlot<Proxy>& proxies, std::span<const Slot> bodies) {
  std::vector<Proxy> sample;
  const std::size_t stride = bodies.size() / 1021 + 1;
  for (std::size_t k = 0; k < bodies.size(); k += stride) sample.push_back(proxies[bodies[k]]);
  return sample;
}

/// The value that `fraction` of the sample's values lie below.
template <class Value>
double quantile_of(std::span<const Proxy> sample, double fraction, Value value) {
  std::vector<double> values;
  for (const Proxy& proxy : sample) values.push_back(value(proxy));
  return quantile(values, fraction);
}

/// The skin that gives a brisk body of `radius` the `wanted` number of neighbours: the mean square
/// of its range to the others is then `wanted` times that of the `room` per body.
double skin_for_list(std::span<const Proxy> sample, double wanted, double room, double radius,
                     double brisk_speed) {
  double square = 0;
  double linear = 0;
  double constant = 0;
  for (const Proxy& other : sample) {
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
double room_per_body(const BySlot<Proxy>& proxies, std::span<const Slot> solid,
                     std::span<const Slot> moving) {
  constexpr std::size_t kRank = 24;
  std::array<double, 21> distances{};
  for (std::size_t sample = 0; sample < distances.size(); ++sample) {
    const Slot middle = moving[(2 * sample + 1) * moving.size() / (2 * distances.size())];
    const auto pick =
        static_cast<std::size_t>(std::ranges::lower_bound(solid, middle) - solid.begin());
    const Vec2 centre = proxies[middle].position;
    std::array<double, kRank> nearest{};  // A heap, with the farthest on top.
    nearest.fill(kInfinity);
    // Outwards from the sample, which in spatial order meets the nearest first.
    for (std::size_t k = 0, at = pick; k < solid.size();
         ++k, at = at + 1 < solid.size() ? at + 1 : 0) {
      const double squared = length_squared(proxies[solid[at]].position - centre);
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

double SkinPlan::skin_for(double speed) const {
  return usual_skin * skin_share(speed, brisk_speed);
}

SkinPlan plan_skins(const BySlot<Proxy>& proxies, std::span<const Slot> solid,
                    std::span<const Slot> moving, double least_skin) {
  const std::vector<Proxy> sample = sample_of(proxies, moving);
  const auto radius = [](const Proxy& proxy) { return proxy.radius; };
  const auto speed = [](const Proxy& proxy) { return length(proxy.velocity); };
  const double room = room_per_body(proxies, solid, moving);
  const double usual_radius = quantile_of(sample, 0.5, radius);
  const bool dense = room < 1.4 * usual_radius;

  SkinPlan plan;
  if (!dense) {
    plan.lead = room * room / (3 * quantile_of(sample, 0.65, radius));
    plan.brisk_speed = kBriskShare * quantile_of(sample, 0.9, speed);
  }
  const double wanted = dense ? kDenseNeighbours : kThinNeighbours;
  plan.usual_skin =
      std::max(least_skin, skin_for_list(sample, wanted, room, usual_radius, plan.brisk_speed));
  const double reach = quantile_of(sample, 0.9, [&](const Proxy& proxy) {
    return proxy.radius + std::max(least_skin, plan.skin_for(speed(proxy)));
  });
  plan.usual_reach = kUsualReachMargin * reach;
  plan.cell_width = std::clamp(kCellInRooms * room, reach, 2 * reach);
  for (const int axis : {0, 1}) {
    const auto coordinate = [axis](const Proxy& proxy) { return proxy.position[axis]; };
    plan.extent[axis] =
        1.1 * (quantile_of(sample, 0.98, coordinate) - quantile_of(sample, 0.02, coordinate));
  }
  return plan;
}

}  // namespace carom
