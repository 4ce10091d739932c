#include "format/scene/toml_reader.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <memory>
#include <numbers>
#include <utility>

#include "core/numbers/compensated.hpp"
#include "format/scene/toml_table.hpp"

namespace carom {
namespace {

/// A parsed file, and the table that each part of the scene came from.
struct Document {
  toml::table root;
  std::array<std::vector<TomlTable>, 6> parts;

  std::vector<TomlTable>& operator[](ScenePart part) {
    return parts[static_cast<std::size_t>(part)];
  }
};

void read_world(const TomlTable& table, Scene& scene) {
  table.allow_only({"size", "until", "boundary", "gravity", "gravity_constant", "softening",
                    "tolerance", "drag", "restitution", "soft_speed", "friction", "rotation",
                    "rolling_resistance", "deceleration"});
  World& world = scene.world;
  world.boundary = static_cast<Boundary>(table.choice("boundary", kBoundaryNames).value_or(0));
  if (world.boundary != Boundary::open) table.require({"size"});
  world.size = table.pair("size").value_or(Vec2{});
  world.gravity = table.pair("gravity").value_or(Vec2{});
  world.gravity_constant = table.number("gravity_constant").value_or(0);
  world.softening = table.number("softening").value_or(0);
  world.tolerance = table.number("tolerance");
  world.drag = table.number("drag").value_or(0);
  world.restitution = table.number("restitution").value_or(1);
  world.soft_speed = table.number("soft_speed").value_or(0);
  world.friction = table.number("friction").value_or(0);
  world.rotation = table.flag("rotation").value_or(false);
  world.rolling_resistance = table.number("rolling_resistance").value_or(0);
  world.deceleration = table.number("deceleration").value_or(0);
  scene.until = table.number("until");
}

Color read_color(const TomlTable& table) {
  const std::optional<std::string> text = table.text("color");
  if (!text) return {};
  std::uint32_t rgb = 0;
  const char* const end = text->data() + text->size();
  if (text->size() != 7 || text->front() != '#' ||
      std::from_chars(text->data() + 1, end, rgb, 16).ptr != end) {
    table.refuse("color", "\"#rrggbb\", as in \"#5a8cdc\"");
  }
  return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
          static_cast<std::uint8_t>(rgb)};
}

void read_shape(const TomlTable& table, Body& body) {
  const std::size_t shape = table.choice("shape", kShapeNames).value_or(0);
  body.shape = static_cast<Shape>(shape);
  constexpr std::array<std::pair<std::string_view, Shape>, 4> kOwners{{{"radius", Shape::disc},
                                                                       {"size", Shape::box},
                                                                       {"from", Shape::segment},
                                                                       {"to", Shape::segment}}};
  for (const auto& [key, owner] : kOwners) {
    if (owner == body.shape || !table.has(key)) continue;
    table.refuse(key, "it only with shape = \"" +
                          std::string(kShapeNames[static_cast<std::size_t>(owner)]) +
                          "\", not on a " + std::string(kShapeNames[shape]));
  }
  if (body.shape == Shape::segment) {
    if (table.has("position")) table.refuse("position", "only `from` and `to` on a segment");
    table.require({"from", "to"});
    body.from = *table.pair("from");
    body.to = *table.pair("to");
    body.position = (body.from + body.to) / 2;
    return;
  }
  table.require({"position", body.shape == Shape::disc ? "radius" : "size"});
  body.position = *table.pair("position");
  body.radius = table.number("radius").value_or(0);
  body.size = table.pair("size").value_or(Vec2{});
  if (body.shape == Shape::disc && body.radius == 0 && !table.has("mass")) {
    table.refuse("radius", "a `mass` with it: a point mass has no area to take one from");
  }
}

Body read_body(const TomlTable& table, const World& world) {
  table.allow_only({"shape",    "radius",      "size",      "from",
                    "to",       "position",    "velocity",  "mass",
                    "color",    "name",        "fixed",     "falls",
                    "collides", "restitution", "friction",  "rolling_resistance",
                    "spin",     "inertia",     "kinematic", "one_way",
                    "sensor",   "removes",     "appears",   "hits"});
  Body body;
  read_shape(table, body);
  body.velocity = table.pair("velocity").value_or(Vec2{});
  body.mass = table.number("mass").value_or(default_mass(body));
  body.color = read_color(table);
  body.kinematic = table.flag("kinematic").value_or(false);
  body.fixed = table.flag("fixed").value_or(body.shape == Shape::segment && !body.kinematic);
  body.one_way = table.flag("one_way").value_or(false);
  body.sensor = table.flag("sensor").value_or(false);
  body.removes = table.flag("removes").value_or(false);
  if (const std::optional<std::int64_t> hits = table.whole("hits")) {
    if (*hits < 1 || *hits > std::numeric_limits<std::uint32_t>::max()) {
      table.refuse(
          "hits",
          "a number of collisions from 1 to 4294967295, or no `hits` for a body that lasts");
    }
    body.hits = static_cast<std::uint32_t>(*hits);
  }
  body.falls = table.flag("falls").value_or(true);
  body.collides = table.flag("collides").value_or(true);
  body.restitution = table.number("restitution").value_or(world.restitution);
  body.friction = table.number("friction").value_or(world.friction);
  body.rolling_resistance = table.number("rolling_resistance").value_or(world.rolling_resistance);
  body.spin = table.number("spin").value_or(0);
  body.inertia = table.number("inertia").value_or(0);
  if (body.inertia == 0 && table.has("inertia")) {
    table.refuse("inertia", "a number above 0, or no `inertia` for a uniform disc");
  }
  return body;
}

BodyId read_body_id(const TomlTable& table) {
  const std::int64_t id = table.whole("body").value_or(0);
  if (id < 0 || id >= kMaxBodies) table.refuse("body", "the index of a body, from 0");
  return static_cast<BodyId>(id);
}

Input read_input(const Source& source, const TomlTable& table) {
  constexpr std::array kActions{"kick",     "run", "jump",
                                "velocity", "add", "remove"};  // By `InputKind`.
  table.allow_only({"time", "body", "kick", "run", "jump", "velocity", "add", "remove"});
  table.require({"time", "body"});
  const auto has = [&](std::string_view key) { return table.has(key); };
  if (const auto actions = std::ranges::count_if(kActions, has); actions != 1) {
    source.refuse(table.line(), "[[input]] with " + std::to_string(actions) + " actions",
                  "exactly one of `kick`, `run`, `jump`, `velocity`, `add` and `remove`");
  }
  const auto* const action = std::ranges::find_if(kActions, has);
  Input input{.time = *table.number("time"),
              .body = read_body_id(table),
              .kind = static_cast<InputKind>(action - kActions.begin())};
  if (input.kind == InputKind::kick) {
    input.kick = *table.pair("kick");
  } else if (input.kind == InputKind::velocity) {
    input.velocity = *table.pair("velocity");
  } else if (input.kind == InputKind::run) {
    const std::int64_t run = *table.whole("run");
    if (run < -1 || run > 1) table.refuse("run", "-1, 0 or 1");
    input.run = static_cast<int>(run);
  } else if (!*table.flag(*action)) {
    table.refuse(*action, "true");
  }
  return input;
}

/// The bodies that `appear` at some time are added before its other inputs.
void read_inputs(const Source& source, const TomlTable& root, Document& document, Scene& scene) {
  std::vector<std::pair<Input, TomlTable>> inputs;
  for (BodyId id = 0; id < scene.bodies.size(); ++id) {
    const TomlTable& table = document[ScenePart::body][id];
    const double time = table.number("appears").value_or(0);
    if (!(time >= 0 && time < kInfinity)) table.refuse("appears", "a finite time of 0 or more");
    if (time > 0) inputs.emplace_back(Input{time, id, InputKind::add}, table);
  }
  for (const TomlTable& table : root.tables("input", "[[input]]")) {
    inputs.emplace_back(read_input(source, table), table);
  }
  std::ranges::stable_sort(inputs, {}, [](const auto& entry) { return entry.first.time; });
  for (const auto& [input, table] : inputs) {
    scene.inputs.push_back(input);
    document[ScenePart::input].push_back(table);
    if (input.kind == InputKind::add && input.body < scene.bodies.size())
      scene.bodies[input.body].late = true;
  }
}

Expectation read_expectation(const Source& source, const TomlTable& table) {
  table.allow_only({"time", "body", "inside", "gone"});
  table.require({"time", "body"});
  if (table.has("inside") == table.has("gone")) {
    source.refuse(
        table.line(),
        table.has("gone") ? "[[expect]] with two conditions" : "[[expect]] with no condition",
        "exactly one of `inside` and `gone`");
  }
  return {*table.number("time"), read_body_id(table), table.region("inside"),
          table.flag("gone").value_or(false)};
}

Player read_player(const TomlTable& table) {
  table.allow_only({"body", "kick", "window", "run_speed", "jump_speed"});
  return {.body = read_body_id(table),
          .kick = table.pair("kick").value_or(Vec2{}),
          .window = table.number("window"),
          .run_speed = table.number("run_speed").value_or(0),
          .jump_speed = table.number("jump_speed").value_or(0)};
}

}  // namespace

Vec2 size_around(const std::vector<Body>& bodies) {
  double side = 0;
  for (const Body& body : bodies) {
    side = std::max(side, max_norm(body.position) + max_norm(half_extent(body)));
  }
  side = side > 0 ? std::clamp(side, kMinMagnitude, kMaxMagnitude) : 1;
  return {side, side};
}

double default_mass(const Body& body) {
  return body.shape == Shape::disc ? std::numbers::pi * body.radius * body.radius
                                   : body.size.x * body.size.y;
}

Draft read_toml_scene(const Source& source) {
  const auto kept = std::make_shared<Document>(Document{parse_toml(source), {}});
  Document& document = *kept;
  const TomlTable root(source, document.root, "the scene");
  root.allow_only({"world", "body", "input", "query", "player", "expect"});
  const std::optional<TomlTable> world = root.table("world", "[world]");
  if (!world) source.refuse(1, "no [world] table", "one with at least `size`");

  Scene scene;
  read_world(*world, scene);
  document[ScenePart::world] = {*world};

  document[ScenePart::body] = root.tables("body", "[[body]]");
  for (const TomlTable& table : document[ScenePart::body]) {
    scene.bodies.push_back(read_body(table, scene.world));
    if (auto name = table.text("name")) scene.names.emplace(scene.bodies.size() - 1, *name);
  }
  if (!world->has("size")) scene.world.size = size_around(scene.bodies);

  if (const auto table = root.table("player", "[player]")) {
    scene.player = read_player(*table);
    document[ScenePart::player] = {*table};
  }
  read_inputs(source, root, document, scene);

  document[ScenePart::expectation] = root.tables("expect", "[[expect]]");
  for (const TomlTable& table : document[ScenePart::expectation]) {
    scene.expectations.push_back(read_expectation(source, table));
  }

  document[ScenePart::query] = root.tables("query", "[[query]]");
  for (const TomlTable& table : document[ScenePart::query]) {
    table.allow_only({"time", "body"});
    table.require({"time", "body"});
    scene.queries.push_back({*table.number("time"), *table.whole("body")});
  }

  return {{std::move(scene), {}, {}},
          [kept](ScenePart part, std::size_t index, std::string_view key) {
            return (*kept)[part].at(part == ScenePart::player ? 0 : index).line(key);
          }};
}

}  // namespace carom
