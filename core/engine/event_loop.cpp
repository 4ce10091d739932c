// The part of the engine that runs the events of one epoch.

#include <algorithm>
#include <string>

#include "core/engine/engine.hpp"
#include "core/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "core/schedule/prefetch.hpp"

namespace carom {
namespace {

/// Work, in collisions of a gas, of an event on curves or among other shapes.
constexpr std::uint64_t kGeneralWork = 6;

/// A move to a new home ages the neighbour lists as much as this many other events.
constexpr std::uint64_t kRehomeWear = 16;

/// A batch of events has stalled if the clock has moved fewer ticks than this for each.
constexpr double kStalledTicks = 64;

/// The run is wedged after so many stalled events. Lawful bursts are long: touching discs with a
/// mass ratio of 10^10 collide 314,159 times in one instant.
constexpr std::uint64_t kWedgedEvents = 1U << 21;
constexpr std::uint64_t kWedgedBatches = 16;

/// With fewer bodies, their data stays in the cache by itself.
constexpr std::uint32_t kPrefetchFrom = 2048;

std::string name_of(const Stage& stage, BodyId partner) {
  constexpr std::array<const char*, 4> kWalls{"left", "right", "bottom", "top"};
  if (is_wall(partner)) return std::string("the ") + kWalls[partner - kLeftWall] + " wall";
  return partner < kLeftWall ? "body " + std::to_string(stage.ids()[partner]) : "what it stands on";
}

}  // namespace

bool Simulator::Engine::run_events(double limit, const Goal& goal) {
  const Progress& progress = stage_.journal.progress();
  const bool prefetches = stage_.size() >= kPrefetchFrom;
  Appointment next;
  while (agenda_.pop(limit, next)) {
    now_ = next.offset;
    ++work_;
    ++wear_;
    if (prefetches) look_ahead();
    if (next.partner == kLeavesSkin) {
      rehome(next.body);
      foresee(next.body);
      if (neighbours_.is_outgrown()) [[unlikely]] {
        relist_within_epoch();
      }
    } else if (agenda_.is_stale(next)) {
      foresee(next.body);
    } else {
      if (is_gas_ && next.has_body_partner()) {
        if (kernels_.bounce(gas_, next.body, next.partner, now_) > speed_limit_) end_ = now_;
      } else {
        resolve(next);
      }
      if (progress.events >= pace_.events_at) [[unlikely]] {
        review_pace(next);
      }
    }
    if (end_ < limit || progress.listed >= goal.listed || work_ >= goal.work) [[unlikely]] {
      return false;
    }
  }
  return true;
}

// The agenda knows the next few events, so their data can be on its way while this one runs:
// first the bodies' own, and once that has come, their neighbours'.
inline void Simulator::Engine::look_ahead() const {
  const Line* const lines = stage_.arcs.lines().data();
  const auto bodies_after = [this](std::size_t distance) {
    const Appointment& coming = agenda_.upcoming(distance);
    return std::array{coming.body, coming.has_body_partner() ? coming.partner : coming.body};
  };
  for (const BodyId body : bodies_after(5)) {
    prefetch(lines[body]);
    prefetch(stage_.arcs.inertia(body));
    prefetch(stage_.ids()[body]);
    neighbours_.prefetch_body(body);
    agenda_.prefetch_entry(body);
  }
  if (neighbours_.has_long_lists()) {
    for (const BodyId body : bodies_after(3)) neighbours_.prefetch_long_list(body);
  }
  for (const BodyId body : bodies_after(1)) {
    const std::span<const BodyId> list = neighbours_.of(body);
    const auto prefetch_batch = [&](const BodyId* others) {
      for (std::uint32_t k = 0; k < kLineBatch; ++k) prefetch(lines[others[k]]);
    };
    prefetch_batch(list.data());
    if (list.size() > kLineBatch) prefetch_batch(&list[kLineBatch]);
  }
}

inline Occupant Simulator::Engine::occupant_of(BodyId slot) const {
  const Line& line = stage_.arcs.line(slot);
  const BodyState state =
      stage_.arcs.terms(slot).empty()
          ? BodyState{line.position + line.velocity * (now_ - line.since), line.velocity}
          : stage_.arcs.state_at(slot, now_);
  Occupant occupant{state.position, state.velocity, line.radius};
  if (stage_.is_plain()) return occupant;
  const Body& body = stage_.body(slot);
  if (body.shape != Shape::disc) occupant.radius = length(half_extent(body));
  if (!is_solid(body)) occupant.radius = 0;
  occupant.fixed = body.fixed;
  return occupant;
}

void Simulator::Engine::rebuild_neighbours(std::span<const BodyId> order) {
  std::vector<Occupant> occupants(stage_.size());
  for (BodyId slot = 0; slot < stage_.size(); ++slot) occupants[slot] = occupant_of(slot);
  neighbours_.rebuild(occupants, order);
}

void Simulator::Engine::rehome(BodyId body) {
  wear_ += kRehomeWear;
  neighbours_.rehome(body, occupant_of(body), stage_.arcs.lines());
}

/// A cloud that flies apart has few collisions, so its epoch may last while its density changes
/// without limit.
void Simulator::Engine::relist_within_epoch() {
  rebuild_neighbours();
  for (BodyId body = 0; body < stage_.size(); ++body) {
    if (!stage_.is_fixed(body)) foresee(body);
  }
}

void Simulator::Engine::resolve(const Appointment& appointment) {
  const BodyId body = appointment.body;
  if (appointment.partner == kArcEnds) {
    rules_.end_arc(body, now_);
  } else if (is_wall(appointment.partner) && stage_.world().boundary == Boundary::wrap) {
    rules_.wrap(body, appointment.partner, now_);
    if (is_solid(stage_.body(body))) rehome(body);
  } else if (is_gas_) {
    stage_.apply({now_, {}, body, appointment.partner, EventKind::reflect});
  } else {
    rules_.collide(body, appointment.partner, now_);
    end_ = std::min(end_, std::max(now_, rules_.review_due()));
  }
  if (!detector_.is_straight()) work_ += kGeneralWork;
  review_changes();
  std::vector<Stage::Changed>& changed = stage_.changed;
  std::ranges::sort(changed, {}, &Stage::Changed::body);
  changed.erase(std::ranges::unique(changed, {}, &Stage::Changed::body).begin(), changed.end());
  for (const Stage::Changed& change : changed) {
    agenda_.mark_changed(change.body);
    detector_.note_change(change.body);
  }
  for (const Stage::Changed& change : changed) foresee(change.body);
  changed.clear();
}

/// Ends the epoch early where the changes have outrun its forces or the grid of its times.
void Simulator::Engine::review_changes() {
  for (const Stage::Changed& change : stage_.changed) {
    const bool too_fast = max_norm(stage_.arcs.line(change.body).velocity) > speed_limit_;
    end_ = std::min(end_, too_fast && change.speed_change > 0
                              ? now_
                              : now_ + dynamics_->lasts_after(stage_, change));
  }
}

void Simulator::Engine::review_pace(const Appointment& latest) {
  const DoubleDouble time = stage_.frame.start + now_;
  const double duration = (time - pace_.since).high;
  const bool stalled =
      duration < kStalledTicks * static_cast<double>(batch_size_) * stage_.frame.grid.tick();
  pace_ = {.since = time,
           .events_at = stage_.journal.progress().events + batch_size_,
           .stalled_events = stalled ? pace_.stalled_events + batch_size_ : 0};
  rules_.note_pace(duration);
  if (!stalled) end_ = now_;
  if (pace_.stalled_events <= kWedgedEvents + kWedgedBatches * batch_size_) return;
  throw WedgedError("the clock cannot advance past t=" + number_text(round_up(time)) + ": " +
                    name_of(stage_, latest.body) + " is wedged against " +
                    name_of(stage_, latest.partner) + ", with " +
                    std::to_string(pace_.stalled_events) +
                    " collisions in no time; leave it some room");
}

}  // namespace carom
