#include <iterator>
#include <utility>

#include "core/audit/contact.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"
#include "format/scene/toml_reader.hpp"
#include "format/text/utf8.hpp"

// Last: see there.
#include "library/bridge.hpp"

namespace carom::api {

Event to_public(const carom::Scene& scene, const ReplayedEvent& replayed) {
  const carom::Event& event = replayed.event;
  const std::optional<Partner> partner = event.partner();
  const EventContact contact = contact_of(scene, replayed);
  return {.number = replayed.number,
          .time = replayed.time,
          .kind = kind_name(event.kind()),
          .first = event.first,
          .second = event.second(),
          .wall = partner && partner->is_wall() ? wall_name(partner->wall()) : "",
          .point = to_public(contact.point),
          .impulse = to_public(contact.impulse)};
}

Scene::Body to_public(const carom::Scene& scene, BodyId id) {
  const carom::Body& body = scene.bodies[id];
  const auto name = scene.names.find(id);
  return {.shape = static_cast<Scene::Body::Shape>(body.shape),
          .position = to_public(body.position),
          .radius = body.radius,
          .size = to_public(body.size),
          .from = to_public(body.from),
          .to = to_public(body.to),
          .velocity = to_public(body.velocity),
          .spin = body.spin,
          .mass = body.mass,
          .inertia = body.inertia > 0 ? std::optional(body.inertia) : std::nullopt,
          .restitution = body.restitution,
          .friction = body.friction,
          .rolling_resistance = body.rolling_resistance,
          .fixed = body.fixed,
          .kinematic = body.kinematic,
          .one_way = body.one_way,
          .sensor = body.sensor,
          .removes = body.removes,
          .falls = body.falls,
          .collides = body.collides,
          .hits = body.hits,
          .color = static_cast<std::uint32_t>(body.color.red << 16 | body.color.green << 8 |
                                              body.color.blue),
          .name = name == scene.names.end() ? "" : name->second};
}

carom::Body to_engine(const Scene::Body& body, const carom::World& world) {
  for (std::string_view rest = body.name; !rest.empty();) {
    if (take_code_point(rest) == kNotUtf8)
      throw Error(Error::Kind::input, "found a body's name that is not UTF-8");
  }
  const bool is_segment = body.shape == Scene::Body::Shape::segment;
  const auto channel = [&](int shift) { return static_cast<std::uint8_t>(body.color >> shift); };
  carom::Body made{
      .position = to_engine(body.position),
      .velocity = to_engine(body.velocity),
      .radius = to_engine(body.radius),
      .size = to_engine(body.size),
      .from = to_engine(body.from),
      .to = to_engine(body.to),
      .restitution = to_engine(body.restitution.value_or(world.restitution)),
      .friction = to_engine(body.friction.value_or(world.friction)),
      .rolling_resistance = to_engine(body.rolling_resistance.value_or(world.rolling_resistance)),
      .spin = to_engine(body.spin),
      .inertia = to_engine(body.inertia.value_or(0)),
      .hits = body.hits,
      .color = {channel(16), channel(8), channel(0)},
      .shape = static_cast<Shape>(body.shape),
      .fixed = body.fixed || (is_segment && !body.kinematic),
      .falls = body.falls,
      .collides = body.collides,
      .kinematic = body.kinematic,
      .one_way = body.one_way,
      .sensor = body.sensor,
      .removes = body.removes};
  if (is_segment) made.position = (made.from + made.to) / 2;
  made.mass = to_engine(body.mass.value_or(default_mass(made)));
  return made;
}

MaxWork checked_max_work(std::optional<double> max_work) {
  if (max_work && !(*max_work > 0)) {
    throw Error(Error::Kind::input,
                "found max_work = " + number_text(*max_work) + ", expected a number above 0");
  }
  return {max_work.value_or(kDefaultMaxWork)};
}

MeasureRequest to_engine(std::string_view what, const Measurement::Options& options) {
  return {.quantity = quantity_named(what),
          .from = to_engine(options.from),
          .until = options.until,
          .every = options.every,
          .bins = options.bins,
          .range = options.range,
          .max_work = checked_max_work(options.max_work),
          .on_progress = tell_progress};
}

Measurement to_public(Measured measured) {
  return {
      {measured.values.begin(), measured.values.end()},
      {std::move_iterator(measured.columns.begin()), std::move_iterator(measured.columns.end())},
      std::move(measured.warnings)};
}

BodyId checked_id(const carom::Scene& scene, std::size_t body) {
  if (body < scene.bodies.size()) return static_cast<BodyId>(body);
  throw Error(Error::Kind::input, "found body " + std::to_string(body) + ", expected one below " +
                                      std::to_string(scene.bodies.size()));
}

}  // namespace carom::api
