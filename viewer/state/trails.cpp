#include "viewer/state/trails.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/errors.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostSamples = 1U << 14;
constexpr std::size_t kSpareCorners = 32;

std::vector<BodyId> choose_bodies(const Scene& scene, std::optional<BodyId> favourite) {
  std::vector<BodyId> moving;
  for (BodyId body = 0; body < scene.bodies.size(); ++body) {
    if (!scene.bodies[body].fixed) moving.push_back(body);
  }
  const std::size_t every = (moving.size() + Trails::kMostBodies - 1) / Trails::kMostBodies;
  std::vector<BodyId> chosen;
  for (std::size_t rank = 0; rank < moving.size(); ++rank) {
    if (rank % every == 0 || moving[rank] == favourite) chosen.push_back(moving[rank]);
  }
  return chosen;
}

}  // namespace

Trails::Trails(const ChunkSource& source, double duration, std::optional<BodyId> favourite)
    : source_(&source),
      cursor_(source),
      duration_(duration),
      favourite_(favourite),
      bodies_(choose_bodies(source.scene(), favourite)) {
  const std::size_t intervals =
      std::clamp<std::size_t>(kMostSamples / (bodies_.size() + 1), 16, 256);
  interval_ = duration / static_cast<double>(intervals);
  slots_.resize(intervals + 3);
}

std::int64_t Trails::slot_at(double time) const {
  const auto index = static_cast<std::int64_t>(std::max(time, 0.0) / interval_);
  return index > 0 && start_of(index) > time ? index - 1 : index;
}

void Trails::update(double time) {
  time_ = time;
  // So late that doubles cannot tell the grid's times apart, there are no trails.
  const bool resolved = time / interval_ < 1e14;
  first_ = resolved ? slot_at(time - duration_) : 0;
  last_ = resolved ? slot_at(time) : -1;
  for (std::int64_t index = first_; index <= last_; ++index) {
    Slot& slot = slots_[static_cast<std::size_t>(index) % slots_.size()];
    try {
      fill(slot, index);
    } catch (const IoError&) {
      slot = {.index = index, .reached = kInfinity, .starts = {}, .corners = {}};
    }
  }
}

void Trails::fill(Slot& slot, std::int64_t index) {
  if (slot.index != index) {
    slot.index = index;
    slot.reached = start_of(index);
    slot.starts.clear();
    slot.corners.clear();
    const Replay& replay = cursor_.seek(slot.reached);
    for (const BodyId body : bodies_) {
      slot.starts.push_back((replay.is_present(body) ? replay.state(body) : kAbsent).position);
    }
  }
  const double end = std::min(start_of(index + 1), source_->end_time());
  if (slot.reached >= end) return;
  Replay& replay = cursor_.seek(slot.reached);
  while (const std::optional<ReplayedEvent> step = replay.step(end)) {
    const Event& event = step->event;
    // These come too often, and bend a path too little, to be corners.
    if (event.kind() == EventKind::step || event.kind() == EventKind::hop) continue;
    const BodyState& there =
        event.kind() == EventKind::add ? step->first_after : step->first_before;
    add_corner(slot, event.first, step->time, there.position);
    if (event.kind() == EventKind::wrap) {
      add_corner(slot, event.first, step->time, step->first_after.position);
    } else if (event.second()) {
      add_corner(slot, *event.second(), step->time, step->second_before.position);
    }
  }
  slot.reached = end;
}

void Trails::add_corner(Slot& slot, BodyId body, double time, Vec2 position) const {
  if (slot.corners.size() >= 2 * bodies_.size() + kSpareCorners) return;
  const auto track = std::ranges::lower_bound(bodies_, body);
  if (track == bodies_.end() || *track != body) return;
  slot.corners.push_back({time, position, static_cast<std::uint32_t>(track - bodies_.begin())});
}

void Trails::visit(std::span<const BodyState> now,
                   const std::function<void(const TrailPiece&)>& visitor) const {
  const World& world = source_->scene().world;
  std::vector<Vec2> ends;  // Of each track so far.
  const auto extend = [&](std::size_t track, double time, Vec2 position) {
    const Vec2 way = position - ends[track];
    const bool wraps = world.boundary == Boundary::wrap &&
                       (std::abs(way.x) > world.size.x / 2 || std::abs(way.y) > world.size.y / 2);
    const double age = (time_ - time) / duration_;
    // The way to or from an absent body is not a number.
    if (!wraps && age < 1 && is_finite(way) && way != Vec2{}) {
      visitor({bodies_[track], ends[track], position, age});
    }
    ends[track] = position;
  };

  for (std::int64_t index = first_; index <= last_; ++index) {
    const Slot& slot = slots_[static_cast<std::size_t>(index) % slots_.size()];
    if (ends.empty() || slot.starts.empty()) ends = slot.starts;
    for (std::size_t track = 0; track < ends.size(); ++track) {
      extend(track, start_of(index), slot.starts[track]);
    }
    for (const Corner& corner : slot.corners) {
      if (corner.time <= time_) extend(corner.track, corner.time, corner.position);
    }
  }
  for (std::size_t track = 0; track < ends.size(); ++track) {
    extend(track, time_, now[bodies_[track]].position);
  }
}

}  // namespace carom
