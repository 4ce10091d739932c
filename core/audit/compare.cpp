#include "core/audit/compare.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/roster.hpp"

namespace carom {
namespace {

/// Relative differences up to this are put down to rounding.
constexpr double kRounding = 1e-9;

/// How many events of a run are searched for one that the other run has in another place.
constexpr std::size_t kLookAhead = 64;

/// Keeps the first of the fields that it is shown whose values differ.
class FieldComparison {
 public:
  template <class Value>
  void operator()(const char* name, const Value& a, const Value& b) {
    if (a != b && !found) found = std::string(name) + " is " + text(a) + " against " + text(b);
  }

  std::optional<std::string> found;

 private:
  static std::string text(double value) { return number_text(value); }
  static std::string text(Vec2 value) { return vector_text(value); }
  static std::string text(bool value) { return value ? "true" : "false"; }
  static std::string text(std::size_t value) { return std::to_string(value); }
  static std::string text(Boundary value) {
    return value == Boundary::walls ? "walls" : value == Boundary::wrap ? "wrap" : "open";
  }
  static std::string text(Shape value) {
    return value == Shape::disc ? "disc" : value == Shape::box ? "box" : "segment";
  }
};

std::optional<std::string> body_difference(const Body& a, const Body& b) {
  FieldComparison compare;
  compare("shape", a.shape, b.shape);
  compare("from", a.from, b.from);
  compare("to", a.to, b.to);
  compare("position", a.position, b.position);
  compare("velocity", a.velocity, b.velocity);
  compare("radius", a.radius, b.radius);
  compare("size", a.size, b.size);
  compare("mass", a.mass, b.mass);
  compare("restitution", a.restitution, b.restitution);
  compare("friction", a.friction, b.friction);
  compare("rolling_resistance", a.rolling_resistance, b.rolling_resistance);
  compare("spin", a.spin, b.spin);
  compare("inertia", moment_of_inertia(a), moment_of_inertia(b));
  compare("fixed", a.fixed, b.fixed);
  compare("falls", a.falls, b.falls);
  compare("collides", a.collides, b.collides);
  compare("kinematic", a.kinematic, b.kinematic);
  compare("one_way", a.one_way, b.one_way);
  compare("sensor", a.sensor, b.sensor);
  compare("removes", a.removes, b.removes);
  compare("hits", std::size_t{a.hits}, std::size_t{b.hits});
  return compare.found;
}

/// The next record up to `end` that is not a later keyframe, which only repeats what came before.
std::optional<Record> next_record(RecordCursor& cursor, double end) {
  std::optional<Record> record = cursor.next(end);
  while (record && record->is_keyframe() && record->time() > 0) record = cursor.next(end);
  return record;
}

/// At the first body for which `is_same` fails, if any.
template <class Same>
std::optional<Parting> path_difference(std::size_t bodies, double time, Same is_same) {
  for (BodyId body = 0; body < bodies; ++body) {
    if (!is_same(body)) return Parting{Parting::Cause::path, time, body};
  }
  return std::nullopt;
}

std::optional<Parting> rotation_difference(const Keyframe& a, const Keyframe& b, double time) {
  const auto differing = std::ranges::mismatch(a.rotations, b.rotations).in1;
  if (differing == a.rotations.end()) return std::nullopt;
  return Parting{Parting::Cause::spin, time, static_cast<BodyId>(differing - a.rotations.begin())};
}

bool is_same_but_for_spins(const Record& a, const Record& b) {
  return a.event != nullptr && b.event != nullptr && a.event->offset == b.event->offset &&
         a.event->first == b.event->first && a.event->contents == b.event->contents &&
         std::ranges::equal(a.terms, b.terms);
}

Parting parting_at(const Record& record) {
  if (record.event == nullptr) return {Parting::Cause::path, record.time()};
  return {is_listed(record.event->kind()) ? Parting::Cause::event : Parting::Cause::path,
          record.time(), record.event->first};
}

/// `a` and `b` are what the two cursors have just passed.
std::optional<Parting> record_difference(const Record& a, const RecordCursor& cursor_a,
                                         const Record& b, const RecordCursor& cursor_b,
                                         std::size_t bodies) {
  if (a.is_keyframe() && b.is_keyframe()) {
    const auto in_a = cursor_a.keyframe();
    const auto in_b = cursor_b.keyframe();
    const std::optional<Parting> parting = path_difference(bodies, a.time(), [&](BodyId body) {
      if (!in_a->holds(body) || !in_b->holds(body)) return in_a->holds(body) == in_b->holds(body);
      return in_a->positions[body] == in_b->positions[body] &&
             in_a->residues[body] == in_b->residues[body] &&
             in_a->velocities[body] == in_b->velocities[body];
    });
    return parting ? parting : rotation_difference(*in_a, *in_b, a.time());
  }
  if (a.epoch != nullptr && b.epoch != nullptr && a.epoch->start == b.epoch->start &&
      a.epoch->elapsed == b.epoch->elapsed && a.epoch->compensated == b.epoch->compensated) {
    return path_difference(
        std::max(a.epoch->roster(), b.epoch->roster()), a.time(), [&](BodyId body) {
          return a.epoch->kicks.empty() == b.epoch->kicks.empty() &&
                 a.epoch->kick_of(body) == b.epoch->kick_of(body) &&
                 std::ranges::equal(a.epoch->terms_of(body), b.epoch->terms_of(body));
        });
  }
  if (is_same_but_for_spins(a, b)) {
    if (std::ranges::equal(a.spins, b.spins)) return std::nullopt;
    if (!is_listed(a.event->kind())) return Parting{Parting::Cause::spin, a.time(), a.event->first};
  }
  return parting_at(a.time() <= b.time() ? a : b);
}

std::optional<ReplayedEvent> next_listed(Replay& replay, double until) {
  std::optional<ReplayedEvent> event = replay.step(until);
  while (event && !is_listed(event->event.kind())) event = replay.step(until);
  return event;
}

/// The same kind of thing happens to the same bodies. Both events are listed.
bool is_alike(const Event& a, const Event& b) {
  if (a.first != b.first || a.partner() != b.partner()) return false;
  if (is_contact(a.kind()) && is_contact(b.kind())) return true;
  const auto* run = a.as<RunInput>();
  return a.kind() == b.kind() && (run == nullptr || run->direction == b.as<RunInput>()->direction);
}

bool share_a_body(const Event& a, const Event& b) {
  return b.involves(a.first) || (a.second() && b.involves(*a.second()));
}

double relative_difference(Vec2 a, Vec2 b, double scale = 0) {
  return a == b ? 0 : max_norm(a - b) / std::max({scale, max_norm(a), max_norm(b)});
}

double time_difference(const ReplayedEvent& a, const ReplayedEvent& b) {
  return relative_difference({a.time, 0}, {b.time, 0});
}

/// The speeds at which the rims of an event's two bodies turn, as one vector.
Vec2 rim_speeds(const Scene& scene, const Event& event, const std::array<double, 2>& spins) {
  const std::optional<BodyId> second = event.second();
  return {spins[0] * scene.bodies[event.first].radius,
          second ? spins[1] * scene.bodies[*second].radius : 0};
}

/// The events are alike, and `scene` is that of `a`.
double value_difference(const Scene& scene, const ReplayedEvent& a, const ReplayedEvent& b) {
  const auto rims = [&](const auto& spins) { return rim_speeds(scene, a.event, spins); };
  const double speed = max_norm(a.first_before.velocity) + max_norm(a.second_before.velocity) +
                       max_norm(rims(a.spins_before));
  const double distance = max_norm(a.first_after.position) + max_norm(a.second_after.position);
  return std::max({time_difference(a, b),
                   relative_difference(a.first_after.position, b.first_after.position, distance),
                   relative_difference(a.second_after.position, b.second_after.position, distance),
                   relative_difference(a.first_after.velocity, b.first_after.velocity, speed),
                   relative_difference(a.second_after.velocity, b.second_after.velocity, speed),
                   relative_difference(rims(a.spins_after), rims(b.spins_after), speed)});
}

/// Whether `event` is among the next events of another run, at about its time.
bool comes_soon(const ReplayedEvent& event, Replay& other) {
  for (std::size_t count = 0; count < kLookAhead; ++count) {
    const std::optional<ReplayedEvent> next = next_listed(other, event.time * (1 + kRounding));
    if (!next) break;
    if (is_alike(event.event, next->event) && time_difference(event, *next) <= kRounding)
      return true;
  }
  return false;
}

EventDifference::Kind kind_of_mismatch(const ReplayedEvent& a, Replay& rest_of_a,
                                       const ReplayedEvent& b, Replay& rest_of_b) {
  using Kind = EventDifference::Kind;
  const bool b_has_both = comes_soon(a, rest_of_b);
  const bool a_has_both = comes_soon(b, rest_of_a);
  if (a_has_both || b_has_both) {
    return !b_has_both ? Kind::only_in_a : !a_has_both ? Kind::only_in_b : Kind::order;
  }
  // A body that misses its partner does reach a wall in the end, which is no change of partner.
  const bool is_swap = (a.event.second() && b.event.second()) || time_difference(a, b) <= kRounding;
  if (is_swap && is_contact(a.event.kind()) && is_contact(b.event.kind()) &&
      share_a_body(a.event, b.event)) {
    return Kind::partner;
  }
  return a.time <= b.time ? Kind::only_in_a : Kind::only_in_b;
}

}  // namespace

std::optional<std::string> scene_difference(const Scene& a, const Scene& b) {
  FieldComparison compare;
  compare("the number of bodies", std::size_t{first_roster(a)}, std::size_t{first_roster(b)});
  compare("the world's size", a.world.size, b.world.size);
  compare("boundary", a.world.boundary, b.world.boundary);
  compare("gravity", a.world.gravity, b.world.gravity);
  compare("gravity_constant", a.world.gravity_constant, b.world.gravity_constant);
  compare("softening", a.world.softening, b.world.softening);
  compare("drag", a.world.drag, b.world.drag);
  compare("restitution", a.world.restitution, b.world.restitution);
  compare("soft_speed", a.world.soft_speed, b.world.soft_speed);
  compare("friction", a.world.friction, b.world.friction);
  compare("rotation", a.world.rotation, b.world.rotation);
  compare("rolling_resistance", a.world.rolling_resistance, b.world.rolling_resistance);
  compare("deceleration", a.world.deceleration, b.world.deceleration);
  for (BodyId body = 0; body < first_roster(a) && !compare.found; ++body) {
    if (const auto field = body_difference(a.bodies[body], b.bodies[body])) {
      return party_text(body) + "'s " + *field;
    }
  }
  return compare.found;
}

std::optional<std::string> added_difference(const Scene& a, const Scene& b, const Event& event) {
  if (event.as<Addition>() == nullptr) return std::nullopt;
  const std::optional<std::string> field =
      body_difference(a.bodies[event.first], b.bodies[event.first]);
  return field ? std::optional(party_text(event.first) + "'s " + *field) : std::nullopt;
}

std::optional<Parting> first_difference(const ChunkSource& a, const ChunkSource& b) {
  if (scene_difference(a.scene(), b.scene())) return Parting{Parting::Cause::scene};
  const double end = std::min(a.end_time(), b.end_time());
  const std::size_t bodies = first_roster(a.scene());
  RecordCursor cursor_a(a);
  RecordCursor cursor_b(b);
  while (true) {
    const std::optional<Record> in_a = next_record(cursor_a, end);
    const std::optional<Record> in_b = next_record(cursor_b, end);
    if (!in_a && !in_b) break;
    if (!in_a || !in_b) return parting_at(in_a ? *in_a : *in_b);
    if (auto parting = record_difference(*in_a, cursor_a, *in_b, cursor_b, bodies)) return parting;
    if (in_a->event != nullptr && added_difference(a.scene(), b.scene(), *in_a->event))
      return parting_at(*in_a);
  }
  if (a.end_time() == b.end_time()) return std::nullopt;
  return Parting{Parting::Cause::end, end};
}

std::optional<EventDifference> first_event_difference(const ChunkSource& a, const ChunkSource& b,
                                                      double from) {
  using Kind = EventDifference::Kind;
  const double end = std::min(a.end_time(), b.end_time());
  Replay replay_a(a);
  Replay replay_b(b);
  replay_a.rewind(from);
  replay_b.rewind(from);
  while (true) {
    EventDifference found{.a = next_listed(replay_a, end), .b = next_listed(replay_b, end)};
    if (!found.a && !found.b) return std::nullopt;
    // Its twin may be just past the shorter run's end.
    if (!found.a) found.a = next_listed(replay_a, a.end_time());
    if (!found.b) found.b = next_listed(replay_b, b.end_time());
    if (!found.a || !found.b) {
      found.kind = found.a ? Kind::only_in_a : Kind::only_in_b;
    } else if (!is_alike(found.a->event, found.b->event)) {
      found.kind = kind_of_mismatch(*found.a, replay_a, *found.b, replay_b);
    } else {
      found.error = added_difference(a.scene(), b.scene(), found.a->event)
                        ? 1
                        : value_difference(a.scene(), *found.a, *found.b);
      if (found.error == 0 && found.a->event.kind() == found.b->event.kind()) continue;
      found.kind = found.error <= kRounding ? Kind::rounding : Kind::values;
    }
    return found;
  }
}

}  // namespace carom
