#include "core/history/check_chunk.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/base/errors.hpp"
#include "core/history/inputs.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/roster.hpp"

namespace carom {
namespace {

bool is_time(DoubleDouble time) {
  return std::isfinite(time.high) && time.high >= 0 && time.high + time.low == time.high;
}

bool is_earlier(DoubleDouble a, DoubleDouble b) {
  return a.high < b.high || (a.high == b.high && a.low < b.low);
}

void check_equal(std::uint64_t found, std::uint64_t expected, const char* things) {
  if (found == expected) return;
  throw DamageError("found " + std::to_string(found) + " " + things + ", expected " +
                    std::to_string(expected));
}

void check_vectors(std::span<const Vec2> vectors, std::size_t count, const char* things) {
  check_equal(vectors.size(), count, things);
  if (!std::ranges::all_of(vectors, [](Vec2 vector) { return is_finite(vector); })) {
    throw DamageError(std::string("found ") + things + " that are not finite");
  }
}

/// `added` is what the chunk holds.
void check_progress(const Progress& progress, const Progress& added, const ChunkInfo& before) {
  if (!can_follow(progress, before.progress)) {
    throw DamageError("found a time or a count below that of the chunk before");
  }
  if (before.kind == ChunkKind::lost) return;
  check_equal(added.listed, progress.listed - before.progress.listed, "listed events");
  check_equal(added.events, progress.events - before.progress.events, "events");
  check_equal(added.epochs, progress.epochs - before.progress.epochs, "epochs");
}

/// Whether such an event can happen to a body.
bool can_be_first(const Scene& scene, BodyId id, EventKind kind) {
  if (id >= scene.bodies.size()) return false;
  const Body& body = scene.bodies[id];
  if (is_dynamic(body) || adds_or_removes(kind)) return true;
  return body.kinematic && (is_input(kind) || kind == EventKind::wrap || kind >= EventKind::enter);
}

bool has_lawful_second(const Scene& scene, const Event& event) {
  if (const auto* run = event.as<RunInput>()) return run->direction >= -1 && run->direction <= 1;
  const std::optional<BodyId> second = event.second();
  if (!second) return event.term_count() <= kMaxTerms;
  if (*second == event.first || *second >= scene.bodies.size()) return false;
  return event.as<Bounce>() == nullptr || is_dynamic(scene.bodies[*second]);
}

bool has_finite_numbers(const Event& event) {
  if (const auto* bounce = event.as<Bounce>()) return std::isfinite(bounce->push);
  if (const auto* arc = event.as<NewArc>()) return is_finite(arc->velocity);
  if (const auto* input = event.as<VelocityInput>()) return is_finite(input->velocity);
  return is_finite(event.velocity_change().value_or(Vec2{}));
}

bool has_lawful_spin_count(const Scene& scene, const Event& event) {
  if (event.spin_count == 0) return true;
  if (!scene.world.rotation) return false;
  if (event.as<Impact>() != nullptr) return event.spin_count == 2;
  return event.as<NewArc>() != nullptr && event.spin_count <= 1 + kMaxTerms;
}

/// What is wrong with an event that comes after `last_offset` in its epoch, or null.
const char* fault_of(const Scene& scene, const Event& event, double last_offset) {
  if (!(event.offset >= last_offset && event.offset < kInfinity)) return "an offset out of order";
  if (!has_finite_numbers(event)) return "a change that is not finite";
  if (!can_be_first(scene, event.first, event.kind()))
    return "a first body that is fixed or does not exist";
  if (!has_lawful_second(scene, event)) return "a second body or number that its kind cannot have";
  if (!has_lawful_spin_count(scene, event)) return "spins that its kind or its world cannot have";
  return nullptr;
}

/// What `fault_of` comes to for most events of a scene with no fixed body, without a look at the
/// bodies.
bool is_lawful_bounce(const Event& event, std::size_t bodies, double last_offset) {
  const auto* bounce = event.as<Bounce>();
  return bounce != nullptr && event.offset >= last_offset && event.offset < kInfinity &&
         std::isfinite(bounce->push) && event.first < bounce->second && bounce->second < bodies &&
         event.spin_count == 0;
}

/// Checks the events of one epoch, `begin` to `end`. Returns the last offset.
double check_events(const Scene& scene, const Stretch& stretch, std::size_t begin, std::size_t end,
                    bool all_move) {
  double last_offset = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const bool is_plain =
        all_move && is_lawful_bounce(stretch.events[i], scene.bodies.size(), last_offset);
    if (const char* fault = is_plain ? nullptr : fault_of(scene, stretch.events[i], last_offset)) {
      throw DamageError("found event " + std::to_string(i) + " with " + fault);
    }
    last_offset = stretch.events[i].offset;
  }
  return last_offset;
}

/// The size of a roster, as far as the scene allows it.
std::size_t possible_roster(const Scene& scene, std::size_t size) {
  return std::clamp<std::size_t>(size, first_roster(scene), scene.bodies.size());
}

void check_arcs(const Scene& scene, const Epoch& epoch) {
  const std::size_t bodies = possible_roster(scene, epoch.roster());
  check_vectors(epoch.kicks, epoch.kicks.empty() ? 0 : bodies, "kicks");
  check_vectors(epoch.terms, bodies * std::min(epoch.terms_each, kMaxTerms), "terms of an epoch");
}

void check_order(const Scene& scene, const Stretch& stretch, bool all_move) {
  if (!is_time(stretch.epoch_start)) throw DamageError("found a stretch with no lawful start");
  DoubleDouble start = stretch.epoch_start;
  std::size_t checked = 0;
  for (const Epoch& epoch : stretch.epochs) {
    if (epoch.events_before < checked || epoch.events_before > stretch.events.size()) {
      throw DamageError("found an epoch after event " + std::to_string(epoch.events_before) +
                        ", expected " + std::to_string(checked) + " to " +
                        std::to_string(stretch.events.size()));
    }
    const double last_offset = check_events(scene, stretch, checked, epoch.events_before, all_move);
    if (!is_time(epoch.start) || is_earlier(epoch.start, start) ||
        !(epoch.elapsed >= last_offset && epoch.elapsed < kInfinity)) {
      throw DamageError("found an epoch at time " + number_text(epoch.start.high) +
                        " that starts before what it follows");
    }
    start = epoch.start;
    checked = epoch.events_before;
  }
  check_events(scene, stretch, checked, stretch.events.size(), all_move);
}

}  // namespace

bool can_follow(const Progress& after, const Progress& before) {
  return after.covers >= before.covers && after.listed >= before.listed &&
         after.events >= before.events && after.epochs >= before.epochs;
}

void check_chunk(const Scene& scene, const Keyframe& keyframe, const ChunkInfo& before) {
  check_progress(keyframe.progress, {}, before);
  if (!is_time(keyframe.time) || keyframe.progress.covers != just_before(round_up(keyframe.time))) {
    throw DamageError("found a keyframe at time " + number_text(keyframe.time.high) +
                      ", expected one just after " + number_text(keyframe.progress.covers));
  }
  const std::size_t bodies = possible_roster(scene, keyframe.roster());
  check_vectors(keyframe.positions, bodies, "positions");
  check_vectors(keyframe.residues, bodies, "residues");
  check_vectors(keyframe.velocities, bodies, "velocities");
  check_vectors(keyframe.velocity_residues, keyframe.velocity_residues.empty() ? 0 : bodies,
                "residues of velocities");
  check_equal(keyframe.absent.size(), keyframe.absent.empty() ? 0 : bodies, "marks of absence");
  check_equal(keyframe.rotations.size(), scene.world.rotation ? bodies : 0, "rotations");
  if (!std::ranges::all_of(keyframe.rotations, [](Rotation rotation) {
        return std::isfinite(rotation.angle) && std::isfinite(rotation.spin);
      })) {
    throw DamageError("found rotations that are not finite");
  }
}

void check_chunk(const Scene& scene, const Stretch& stretch, const ChunkInfo& before,
                 bool all_move) {
  if (before.kind == ChunkKind::keyframe &&
      (stretch.epochs.empty() || stretch.epochs.front().events_before != 0)) {
    throw DamageError("found no epoch at the start of the stretch after a keyframe");
  }
  check_order(scene, stretch, all_move);
  for (const Epoch& epoch : stretch.epochs) check_arcs(scene, epoch);
  Progress added{.events = stretch.events.size(), .epochs = stretch.epochs.size()};
  std::size_t terms = 0;
  std::size_t spins = 0;
  for (const Event& event : stretch.events) {
    added.listed += is_listed(event.kind()) ? 1 : 0;
    terms += event.term_count();
    spins += event.spin_count;
  }
  check_equal(stretch.spins.size(), spins, "spins of events");
  if (!std::ranges::all_of(stretch.spins, [](double spin) { return std::isfinite(spin); })) {
    throw DamageError("found spins of events that are not finite");
  }
  check_vectors(stretch.terms, terms, "terms of events");
  check_progress(stretch.progress, added, before);
}

void check_inputs(const Scene& scene, std::span<const Input> inputs) {
  double last_time = 0;
  for (const Input& input : inputs) {
    if (!(input.time >= last_time && input.time < kInfinity) ||
        !can_be_first(scene, input.body, kind_of(input.kind)) || !is_finite(input.kick) ||
        !is_finite(input.velocity) || input.run < -1 || input.run > 1) {
      throw DamageError("found an input that no run can have");
    }
    last_time = input.time;
  }
}

}  // namespace carom
