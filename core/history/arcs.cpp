#include "core/history/arcs.hpp"

#include <algorithm>

#include "core/huge_pages.hpp"

namespace carom {
namespace {

template <class T>
void permute(std::vector<T>& values, std::span<const BodyId> order) {
  std::vector<T> moved;
  reserve_table(moved, values.size());
  for (const BodyId from : order) moved.push_back(values[from]);
  values = std::move(moved);
}

}  // namespace

Arcs::Arcs(const Scene& scene) : scene_(&scene) {
  reserve_table(lines_, scene.bodies.size());
  reserve_table(inertias_, scene.bodies.size());
  for (const Body& body : scene.bodies) {
    lines_.push_back({.position = body.position, .velocity = body.velocity, .radius = body.radius});
    inertias_.push_back(body.fixed ? kInfinity : body.mass);
  }
}

void Arcs::follow_curve(Line& line, std::span<const Vec2> terms, double duration) {
  Vec2 bend{};
  Vec2 turn{};
  for (std::size_t k = terms.size(); k-- > 0;) {
    bend = (bend + terms[k]) * duration;
    turn = (turn + terms[k] * static_cast<double>(k + 2)) * duration;
  }
  for (const int axis : {0, 1}) {
    shift(line, axis, two_product(line.velocity[axis], duration) + bend[axis] * duration);
  }
  line.velocity += turn;
}

BodyState Arcs::state_at(BodyId body, double offset) const {
  Line line = lines_[body];
  const std::span<const Vec2> higher = terms(body);
  if (offset != line.since) {
    if (higher.empty()) {
      drift(line, offset - line.since);
    } else {
      follow_curve(line, higher, offset - line.since);
    }
  }
  return {line.position, line.velocity};
}

void Arcs::advance_curve(BodyId body, double duration) {
  const std::span<Vec2> higher(terms_.data() + std::size_t{body} * stride_, term_counts_[body]);
  follow_curve(lines_[body], higher, duration);
  // Horner's scheme for the expansion about the new time. Pass p finishes the term of t^p.
  for (std::size_t pass = 0; pass <= higher.size(); ++pass) {
    const std::size_t lowest = pass < 2 ? 0 : pass - 2;
    for (std::size_t k = higher.size() - 1; k > lowest; --k) higher[k - 1] += higher[k] * duration;
  }
}

void Arcs::load(const Keyframe& keyframe) {
  for (BodyId body = 0; body < size(); ++body) {
    Line& line = lines_[body];
    line.position = keyframe.positions[body];
    line.residue = keyframe.residues[body];
    line.velocity = keyframe.velocities[body];
    line.since = 0;
  }
  stride_ = 0;
}

void Arcs::close_epoch(double elapsed) {
  for (BodyId body = 0; body < size(); ++body) {
    Line& line = lines_[body];
    if (const std::span<const Vec2> higher = terms(body); higher.empty()) {
      advance(body, elapsed);
    } else if (elapsed != line.since) {
      follow_curve(line, higher, elapsed - line.since);
    }
    line.since = 0;
  }
  stride_ = 0;
}

void Arcs::open_epoch(std::span<const Vec2> kicks, std::span<const Vec2> terms) {
  for (std::size_t body = 0; body < kicks.size(); ++body) lines_[body].velocity += kicks[body];
  stride_ = terms.empty() ? 0 : static_cast<std::uint32_t>(terms.size() / lines_.size());
  if (stride_ == 0) return;
  terms_.assign(terms.begin(), terms.end());
  term_counts_.assign(lines_.size(), static_cast<std::uint8_t>(stride_));
}

void Arcs::apply(const Event& event, std::span<const Vec2> terms) {
  advance(event.first, event.offset);
  Line& line = lines_[event.first];
  switch (event.kind) {
    case EventKind::bounce:
      advance(event.second, event.offset);
      bounce(event.first, event.second, event.change.x);
      break;
    case EventKind::reflect:
      reflect(event.first, event.second);
      break;
    case EventKind::impact:
    case EventKind::hop:
      exchange_impulse(event);
      break;
    case EventKind::kick:
    case EventKind::run:
    case EventKind::jump:
      line.velocity += event.change;
      break;
    case EventKind::wrap: {
      const int axis = wall_axis(event.second);
      const double period = scene_->world.size[axis];
      shift(line, axis, {is_far_wall(event.second) ? -period : period, 0});
      break;
    }
    case EventKind::fly:
    case EventKind::slide:
    case EventKind::rest:
    case EventKind::sleep:
    case EventKind::drive:
      line.velocity = event.change;
      replace_terms(event.first, terms);
      break;
  }
}

// The event's time is rounded, so the body is a little short of the wall or past it. Mirroring
// the position puts it where a bounce at the true time would have, and nothing piles up.
void Arcs::reflect(BodyId body, BodyId wall) {
  Line& line = lines_[body];
  const int axis = wall_axis(wall);
  const double half = line.radius > 0 ? line.radius : half_extent(scene_->bodies[body])[axis];
  const DoubleDouble mirror =
      is_far_wall(wall) ? two_sum(scene_->world.size[axis], -half) : DoubleDouble{half, 0};
  line.position[axis] = -line.position[axis];
  line.residue[axis] = -line.residue[axis];
  shift(line, axis, {2 * mirror.high, 2 * mirror.low});
  line.velocity[axis] = -line.velocity[axis];
}

void Arcs::exchange_impulse(const Event& event) {
  lines_[event.first].velocity += event.change;
  if (is_wall(event.second) || inertias_[event.second] == kInfinity) return;
  advance(event.second, event.offset);
  lines_[event.second].velocity -=
      event.change * (inertias_[event.first] / inertias_[event.second]);
}

void Arcs::replace_terms(BodyId body, std::span<const Vec2> terms) {
  if (terms.size() > stride_) {
    std::vector<Vec2> wider(lines_.size() * terms.size());
    if (stride_ == 0) term_counts_.assign(lines_.size(), 0);
    for (BodyId other = 0; other < size(); ++other) {
      std::ranges::copy(this->terms(other), wider.data() + other * terms.size());
    }
    terms_ = std::move(wider);
    stride_ = static_cast<std::uint32_t>(terms.size());
  }
  if (stride_ == 0) return;
  std::ranges::copy(terms, terms_.data() + std::size_t{body} * stride_);
  term_counts_[body] = static_cast<std::uint8_t>(terms.size());
}

void Arcs::reorder(std::span<const BodyId> order) {
  permute(lines_, order);
  permute(inertias_, order);
}

}  // namespace carom
