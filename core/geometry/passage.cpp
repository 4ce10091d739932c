#include "core/geometry/passage.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

/// A path that has passed through an obstacle this often on one arc is followed no further.
constexpr int kMostPassages = 64;

// An obstacle is the union of a disc about each corner and one convex polygon. These two tell how
// long a path stays in such a piece: 0 if it starts outside, and infinity if up to `horizon`.

double stay_in_disc(const Curve& path, Vec2 centre, double radius, double horizon) {
  Curve local = path;
  local.move(-centre);
  std::array<double, 2 * (kMaxTerms + 2)> room{radius * radius};
  for (int i = 0; i < local.size(); ++i) {
    for (int j = 0; j < local.size(); ++j) room[i + j] -= dot(local[i], local[j]);
  }
  return room[0] > 0 ? first_fall(std::span(room).first(2 * local.size() - 1), horizon) : 0;
}

double stay_in_polygon(const Curve& path, const Obstacle& obstacle, double margin, double horizon) {
  double stay = kInfinity;
  const auto keep_behind = [&](Vec2 point, Vec2 normal, double distance) {
    std::array<double, kMaxTerms + 2> room{distance - dot(normal, path[0] - point)};
    for (int k = 1; k < path.size(); ++k) room[k] = -dot(normal, path[k]);
    stay =
        room[0] > 0 ? std::min(stay, first_fall(std::span(room).first(path.size()), horizon)) : 0;
  };
  const double radius = obstacle.radius() + margin;
  for (int face = 0; face < obstacle.faces(); ++face) {
    const Vec2 normal = obstacle.normal(face);
    keep_behind(obstacle.corner(face), normal, radius);
    if (obstacle.radius() == 0) continue;
    // A round corner is cut off along its chord.
    const Vec2 turn = normal - obstacle.normal(face - 1);
    const Vec2 outward = -perpendicular(turn) / length(turn);
    keep_behind(obstacle.corner(face), outward, radius * dot(outward, normal));
  }
  return stay;
}

double longest_stay(const Curve& path, const Obstacle& obstacle, double margin, double horizon) {
  double stay = obstacle.is_disc() ? 0 : stay_in_polygon(path, obstacle, margin, horizon);
  if (!obstacle.is_disc() && obstacle.radius() == 0) return stay;
  for (int corner = 0; corner < std::max(obstacle.faces(), 1); ++corner) {
    stay = std::max(
        stay, stay_in_disc(path, obstacle.corner(corner), obstacle.radius() + margin, horizon));
  }
  return stay;
}

}  // namespace

double curve_exit(const Curve& path, const Obstacle& obstacle, double margin, double horizon,
                  std::span<const Vec2> shifts) {
  // `first_fall` stops short where it has too far to go, and is then asked again from there.
  constexpr int kMostPieces = 4096;
  double time = 0;
  for (int piece = 0; piece < kMostPieces; ++piece) {
    double stay = 0;
    for (const Vec2 shift : shifts) {
      Curve local = path;
      local.shift(time);
      local.move(shift);
      // Half the margin keeps rounding from finding it inside the piece that it has just left.
      if (obstacle.separation(local[0]).gap >= margin / 2) continue;
      stay = std::max(stay, longest_stay(local, obstacle, margin, horizon - time));
    }
    if (stay == kInfinity) return stay;
    if (!(time + stay > time)) break;
    time += stay;
  }
  return time;
}

double one_way_contact(Curve path, const Obstacle& obstacle, ContactSearch search, double depth) {
  double time = 0;
  const auto pass = [&](double duration) {
    path.shift(duration);
    time += duration;
    search.horizon -= duration;
    search.wanted_by -= duration;
  };
  for (int passage = 0; passage < kMostPassages; ++passage) {
    if (obstacle.separation(path[0]).gap >= -depth) {
      const double wait = curve_contact(path, obstacle, search);
      if (wait == kInfinity) return wait;
      const BodyState there = path.at(wait);
      const Separation separation = obstacle.separation(there.position);
      if (is_on_top(separation, depth) && dot(separation.normal, there.velocity) <= 0)
        return time + wait;
      pass(wait);
    }
    const double stay =
        curve_exit(path, obstacle, 8 * search.slop, search.horizon, std::array{Vec2{}});
    if (stay == kInfinity) return stay;
    pass(stay);
  }
  return kInfinity;
}

}  // namespace carom
