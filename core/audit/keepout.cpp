#include "core/audit/keepout.hpp"

#include <algorithm>

#include "core/audit/contact.hpp"
#include "core/numbers/compensated.hpp"

namespace carom {
namespace {

constexpr double kRoundings = 256 * kEpsilon;

/// Of the thinner body. It covers sliding round a curve, which arcs follow only closely.
constexpr double kThicknessFraction = 1e-8;

/// Any direction for a vector of length 0.
Vec2 direction(Vec2 vector) {
  const double size = max_norm(vector);
  if (!(size > 0)) return {1, 0};
  vector = vector / size;
  return vector / length(vector);
}

}  // namespace

Keepout::Keepout(const Scene& scene, BodyId body, Partner other)
    : thickness_(kInfinity), scale_(max_norm(scene.world.size)) {
  const Body& first = scene.bodies[body];
  add(first);
  if (other.is_wall()) {
    inward_.emplace()[axis_of(other.wall())] = is_far(other.wall()) ? -1 : 1;
    starting_place_ = first.position - wall_origin(scene.world, other.wall());
  } else {
    const Body& second = scene.bodies[other.body()];
    add(second);
    starting_place_ = nearest_place(scene.world, first.position - second.position);
  }
}

void Keepout::add(const Body& body) {
  const Vec2 extent = half_extent(body);
  scale_ = std::max(scale_, max_norm(body.position) + max_norm(extent));
  if (body.shape == Shape::segment) {
    along_ = (body.to - body.from) / 2;
    return;
  }
  if (body.shape == Shape::box) half_ += extent;
  radius_ += body.radius;
  thickness_ = std::min({thickness_, extent.x, extent.y});
}

Keepout::Clearances Keepout::clearances(Vec2 place) const {
  Clearances found;
  const auto offer = [&](Vec2 normal) {
    found.all[found.count++] = {normal, gap_along(normal, place)};
  };
  if (inward_ || is_disc()) {
    offer(inward_ ? *inward_ : direction(place));
    return found;
  }
  for (const Vec2 face : {Vec2{1, 0}, Vec2{0, 1}, direction(perpendicular(along_))}) {
    offer(dot(face, place) < 0 ? -face : face);
  }
  for (const Vec2 end : {along_, -along_}) {
    for (const Vec2 corner : {half_, -half_, Vec2{half_.x, -half_.y}, Vec2{-half_.x, half_.y}}) {
      offer(direction(place - end - corner));
      if (half_ == Vec2{}) break;
    }
    if (along_ == Vec2{}) break;
  }
  return found;
}

Clearance Keepout::clearance(Vec2 place) const {
  return std::ranges::max(clearances(place).list(), {}, &Clearance::gap);
}

Vec2 Keepout::nearest_place(const World& world, Vec2 place) const {
  if (world.boundary != Boundary::wrap) return place;
  const Vec2 by_centres = nearest_image(world, place);
  Vec2 nearest = by_centres;
  // The end of a slanted segment may be nearer to another image than its centre is.
  for (int image = 0; image < 9 && along_ != Vec2{}; ++image) {
    const int row = image / 3;
    const Vec2 other = by_centres + Vec2{(image % 3 - 1) * world.size.x, (row - 1) * world.size.y};
    if (clearance(other).gap < clearance(nearest).gap) nearest = other;
  }
  return nearest;
}

double Keepout::rounding(double distance) const { return kRoundings * std::max(scale_, distance); }

double Keepout::leeway(double distance) const {
  return rounding(distance) + kThicknessFraction * thickness_;
}

}  // namespace carom
