#include "core/scene/placement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/numbers/compensated.hpp"
#include "core/scene/overlaps.hpp"

namespace carom {
namespace {

/// Discs that push each other apart as soft ones would, with momentum for as long as that leads
/// downhill. They are a little larger than the real ones, which so come clear before these do.
class SoftDiscs {
 public:
  /// The first `pinned` stay where they are.
  SoftDiscs(std::vector<Body>& discs, std::size_t pinned, const World& world)
      : discs_(discs),
        pinned_(pinned),
        world_(world),
        skin_(discs.back().radius / 2),
        pushes_(discs.size()),
        contacts_(discs.size()),
        steps_(discs.size()),
        moved_(discs.size()) {}

  /// Finds the pushes, and returns their energy; 0 once the real discs are clear.
  double weigh() {
    if (must_list_) list_pairs();
    std::ranges::fill(pushes_, Vec2{});
    std::ranges::fill(contacts_, 0);
    double energy = 0;
    bool is_clear = true;
    const auto push = [&](std::size_t disc, Vec2 direction, double depth, double reach) {
      if (depth <= 0) return;
      pushes_[disc] += depth * direction;
      ++contacts_[disc];
      energy += depth * depth;
      is_clear &= depth < kSwelling / 2 * reach;
    };
    for (const Overlap& pair : pairs_) {
      const Vec2 apart = between(discs_[pair.first].position, discs_[pair.second].position);
      const double reach = discs_[pair.first].radius + discs_[pair.second].radius;
      const double distance = length(apart);
      const Vec2 direction = distance > 0 ? apart / distance : Vec2{1, 0};
      push(pair.first, -direction, (1 + kSwelling) * reach - distance, reach);
      push(pair.second, direction, (1 + kSwelling) * reach - distance, reach);
    }
    for (std::size_t k = pinned_; k < discs_.size() && world_.boundary != Boundary::wrap; ++k) {
      const double radius = discs_[k].radius;
      for (const Wall wall : kWalls) {
        const int axis = axis_of(wall);
        const double place = discs_[k].position[axis];
        Vec2 inward{};
        inward[axis] = is_far(wall) ? -1 : 1;
        push(k, inward,
             (1 + kSwelling) * radius - (is_far(wall) ? world_.size[axis] - place : place), radius);
      }
    }
    return is_clear ? 0 : energy;
  }

  void step() {
    double power = 0;
    for (std::size_t k = pinned_; k < discs_.size(); ++k) power += dot(pushes_[k], steps_[k]);
    downhill_ = power > 0 ? downhill_ + 1 : 0;
    const double momentum = downhill_ / (downhill_ + 3);
    for (std::size_t k = pinned_; k < discs_.size(); ++k) {
      steps_[k] = momentum * steps_[k] + pushes_[k] / (contacts_[k] + 1);
      Vec2& position = discs_[k].position;
      position += steps_[k];
      if (world_.boundary == Boundary::wrap) position = wrapped(position, world_.size);
      moved_[k] += steps_[k];
      must_list_ |= length_squared(moved_[k]) > skin_ * skin_;
    }
  }

 private:
  static constexpr double kSwelling = 2e-3;

  [[nodiscard]] Vec2 between(Vec2 from, Vec2 to) const {
    if (world_.boundary != Boundary::wrap) return to - from;
    return wrapped(to - from + world_.size / 2, world_.size) - world_.size / 2;
  }

  void list_pairs() {
    std::vector<Body> wider = discs_;
    for (Body& disc : wider) disc.radius += kSwelling * disc.radius + skin_;
    pairs_ = find_overlaps(world_, wider);
    std::ranges::fill(moved_, Vec2{});
    must_list_ = false;
  }

  std::vector<Body>& discs_;
  std::size_t pinned_;
  const World& world_;
  double skin_;
  std::vector<Overlap> pairs_;  ///< Those that may touch until some disc has moved by the skin.
  bool must_list_ = true;
  double downhill_ = 0;  ///< Steps in a row.
  std::vector<Vec2> pushes_;
  std::vector<double> contacts_;
  std::vector<Vec2> steps_;
  std::vector<Vec2> moved_;
};

}  // namespace

Vec2 wrapped(Vec2 position, Vec2 size) {
  for (const int axis : {0, 1}) {
    const double turns = std::floor(position[axis] / size[axis]);
    position[axis] = std::clamp(position[axis] - turns * size[axis], 0.0, size[axis]);
  }
  return position;
}

bool place_on_square_lattice(std::span<Body> discs, double side, double giant_radius,
                             Random& random) {
  if (discs.empty()) return true;
  const double free_part = 1 - std::numbers::pi * giant_radius * giant_radius / (side * side);
  const double least_columns = std::sqrt(static_cast<double>(discs.size()) / free_part);
  for (auto columns = static_cast<std::size_t>(least_columns);; ++columns) {
    const double pitch = side / static_cast<double>(columns);
    if (pitch < 2 * discs.front().radius) return false;
    const auto centre = [&](std::size_t cell) {
      const std::size_t row = cell / columns;
      return pitch *
             Vec2{static_cast<double>(cell % columns) + 0.5, static_cast<double>(row) + 0.5};
    };
    const auto is_free = [&](std::size_t cell) {
      const double distance = length(centre(cell) - Vec2{side, side} / 2);
      return giant_radius == 0 || distance > giant_radius + 0.71 * pitch;
    };
    std::size_t cells_left = 0;
    for (std::size_t cell = 0; cell < columns * columns; ++cell) cells_left += is_free(cell);
    if (cells_left < discs.size()) continue;

    // Sizes are mixed, while indices of equal discs follow the lattice.
    std::vector<Body*> order;
    for (Body& disc : discs) order.push_back(&disc);
    if (discs.front().radius != discs.back().radius) {
      for (std::size_t k = order.size(); k > 1; --k)
        std::swap(order[k - 1], order[random.bits() % k]);
    }
    for (std::size_t cell = 0, placed = 0; placed < discs.size(); ++cell) {
      if (!is_free(cell) || random.bits() % cells_left-- >= discs.size() - placed) continue;
      Body& disc = *order[placed++];
      const double play = 0.9 * (pitch / 2 - disc.radius);
      disc.position = centre(cell) + Vec2{random.uniform(-play, play), random.uniform(-play, play)};
    }
    return true;
  }
}

bool place_at_random(std::vector<Body>& discs, std::size_t first, double side, Random& random) {
  constexpr int kMostRounds = 2000;
  constexpr int kMostRoundsWithoutGain = 200;
  if (2 * discs[first].radius > side) return false;
  const auto scatter = [&](Body& disc) {
    const double far = side - disc.radius;
    disc.position = {random.uniform(disc.radius, far), random.uniform(disc.radius, far)};
  };
  std::ranges::for_each(std::span(discs).subspan(first), scatter);
  std::size_t fewest = discs.size() * discs.size();
  for (int round = 0, gained = 0; round < std::min(kMostRounds, gained + kMostRoundsWithoutGain);
       ++round) {
    const std::vector<Overlap> overlaps = find_overlaps({}, discs);
    if (overlaps.empty()) return true;
    for (const Overlap& overlap : overlaps) scatter(discs[overlap.second]);
    if (overlaps.size() < fewest) gained = round;
    fewest = std::min(fewest, overlaps.size());
  }
  return false;
}

bool place_by_pushing(std::vector<Body>& discs, std::size_t first, const World& world,
                      Random& random) {
  constexpr int kMostStepsWithoutGain = 1000;
  constexpr double kGain = 0.9;
  if (2 * discs.front().radius >= std::min(world.size.x, world.size.y)) return false;
  const auto is_inside_giant = [&](Vec2 position) {
    return first > 0 && length(position - discs.front().position) < discs.front().radius;
  };
  for (Body& disc : std::span(discs).subspan(first)) {
    do {
      disc.position = {random.uniform(0, world.size.x), random.uniform(0, world.size.y)};
    } while (is_inside_giant(disc.position));
  }
  SoftDiscs soft(discs, first, world);
  double least = kInfinity;
  for (int step = 0, gained = 0; step < gained + kMostStepsWithoutGain; ++step) {
    const double energy = soft.weigh();
    if (energy == 0) return true;
    if (energy < kGain * least) {
      least = energy;
      gained = step;
    }
    soft.step();
  }
  return false;
}

}  // namespace carom
