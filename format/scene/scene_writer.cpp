#include <fmt/format.h>

#include <map>
#include <utility>

#include "core/numbers/number_text.hpp"
#include "format/scene/scene_file.hpp"
#include "format/scene/toml_reader.hpp"

namespace carom {
namespace {

/// Builds TOML a key at a time.
class TomlText {
 public:
  void table(std::string_view heading) {
    text_.append(text_.empty() ? "" : "\n").append(heading).append("\n");
  }

  template <typename Value>
  void key(std::string_view name, const Value& value) {
    text_.append(name).append(" = ");
    append(value);
    text_ += '\n';
  }

  template <typename Value>
  void key_unless(std::string_view name, const Value& value, const Value& usual) {
    if (value != usual) key(name, value);
  }

  std::string take() && { return std::move(text_); }

 private:
  void append(double number) { append_number(text_, number); }
  void append(std::int64_t number) { text_ += std::to_string(number); }
  void append(bool flag) { text_ += flag ? "true" : "false"; }
  void append(Color color) {
    text_ += fmt::format("\"#{:02x}{:02x}{:02x}\"", color.red, color.green, color.blue);
  }
  void append(Vec2 pair) {
    text_ += fmt::format("[{}, {}]", number_text(pair.x), number_text(pair.y));
  }
  void append(Region region) {
    text_ += fmt::format("[{}, {}, {}, {}]", number_text(region.low.x), number_text(region.low.y),
                         number_text(region.high.x), number_text(region.high.y));
  }
  void append(std::string_view words) {
    text_ += '"';
    while (!words.empty()) {
      const std::string_view before = words;
      const char32_t code = take_code_point(words);
      if (code < ' ' || code == 0x7F || code == kNotUtf8) {
        text_ += fmt::format("\\u{:04X}", static_cast<unsigned char>(before.front()));
      } else {
        if (code == '"' || code == '\\') text_ += '\\';
        text_ += before.substr(0, before.size() - words.size());
      }
    }
    text_ += '"';
  }

  std::string text_;
};

void write_world(TomlText& toml, const Scene& scene) {
  const World& world = scene.world;
  toml.table("[world]");
  toml.key("size", world.size);
  if (scene.until) toml.key("until", *scene.until);
  toml.key_unless("boundary", kBoundaryNames.at(static_cast<std::size_t>(world.boundary)),
                  kBoundaryNames[0]);
  toml.key_unless("gravity", world.gravity, {});
  toml.key_unless("gravity_constant", world.gravity_constant, 0.0);
  toml.key_unless("softening", world.softening, 0.0);
  if (world.tolerance) toml.key("tolerance", *world.tolerance);
  toml.key_unless("drag", world.drag, 0.0);
  toml.key_unless("restitution", world.restitution, 1.0);
  toml.key_unless("soft_speed", world.soft_speed, 0.0);
  toml.key_unless("friction", world.friction, 0.0);
  toml.key_unless("rotation", world.rotation, false);
  toml.key_unless("rolling_resistance", world.rolling_resistance, 0.0);
  toml.key_unless("deceleration", world.deceleration, 0.0);
}

void write_body(TomlText& toml, const Body& body, const World& world) {
  toml.key_unless("shape", kShapeNames.at(static_cast<std::size_t>(body.shape)), kShapeNames[0]);
  if (body.shape == Shape::segment) {
    toml.key("from", body.from);
    toml.key("to", body.to);
  } else {
    toml.key("position", body.position);
  }
  if (body.shape == Shape::disc) toml.key("radius", body.radius);
  if (body.shape == Shape::box) toml.key("size", body.size);
  toml.key_unless("velocity", body.velocity, {});
  toml.key_unless("spin", body.spin, 0.0);
  const bool point = body.shape == Shape::disc && body.radius == 0;
  if (point || body.mass != default_mass(body)) toml.key("mass", body.mass);
  toml.key_unless("inertia", body.inertia, 0.0);
  toml.key_unless("color", body.color, {});
  toml.key_unless("fixed", body.fixed, body.shape == Shape::segment && !body.kinematic);
  toml.key_unless("kinematic", body.kinematic, false);
  toml.key_unless("one_way", body.one_way, false);
  toml.key_unless("sensor", body.sensor, false);
  toml.key_unless("removes", body.removes, false);
  toml.key_unless("hits", std::int64_t{body.hits}, std::int64_t{0});
  toml.key_unless("falls", body.falls, true);
  toml.key_unless("collides", body.collides, true);
  toml.key_unless("restitution", body.restitution, world.restitution);
  toml.key_unless("friction", body.friction, world.friction);
  toml.key_unless("rolling_resistance", body.rolling_resistance, world.rolling_resistance);
}

void write_player(TomlText& toml, const Player& player) {
  toml.table("[player]");
  toml.key("body", std::int64_t{player.body});
  toml.key_unless("kick", player.kick, {});
  if (player.window) toml.key("window", *player.window);
  toml.key_unless("run_speed", player.run_speed, 0.0);
  toml.key_unless("jump_speed", player.jump_speed, 0.0);
}

void write_input(TomlText& toml, const Input& input) {
  toml.table("[[input]]");
  toml.key("time", input.time);
  toml.key("body", std::int64_t{input.body});
  if (input.kind == InputKind::kick) toml.key("kick", input.kick);
  if (input.kind == InputKind::run) toml.key("run", std::int64_t{input.run});
  if (input.kind == InputKind::jump) toml.key("jump", true);
  if (input.kind == InputKind::velocity) toml.key("velocity", input.velocity);
  if (input.kind == InputKind::add) toml.key("add", true);
  if (input.kind == InputKind::remove) toml.key("remove", true);
}

void write_expectation(TomlText& toml, const Expectation& expected) {
  toml.table("[[expect]]");
  toml.key("time", expected.time);
  toml.key("body", std::int64_t{expected.body});
  if (expected.inside) {
    toml.key("inside", *expected.inside);
  } else {
    toml.key("gone", expected.gone);
  }
}

/// The times of the bodies whose addition `appears` can stand for: those that lead the inputs of a
/// time after 0, in the order of their indices.
std::map<BodyId, double> appearances_of(const Scene& scene) {
  std::map<BodyId, double> times;
  Input before;
  bool leads = false;
  for (const Input& input : scene.inputs) {
    leads = input.kind == InputKind::add &&
            (input.time > before.time || (leads && input.body > before.body));
    if (leads) times[input.body] = input.time;
    before = input;
  }
  return times;
}

}  // namespace

std::string scene_to_toml(const Scene& scene) {
  TomlText toml;
  write_world(toml, scene);
  if (scene.player) write_player(toml, *scene.player);
  const std::map<BodyId, double> appearances = appearances_of(scene);
  for (BodyId id = 0; id < scene.bodies.size(); ++id) {
    toml.table("[[body]]");
    if (scene.names.contains(id)) toml.key("name", std::string_view(scene.names.at(id)));
    write_body(toml, scene.bodies[id], scene.world);
    if (appearances.contains(id)) toml.key("appears", appearances.at(id));
  }
  for (const Input& input : scene.inputs) {
    if (input.kind != InputKind::add || !appearances.contains(input.body)) write_input(toml, input);
  }
  for (const Expectation& expected : scene.expectations) write_expectation(toml, expected);
  for (const Query& query : scene.queries) {
    toml.table("[[query]]");
    toml.key("time", query.time);
    toml.key("body", query.body);
  }
  return std::move(toml).take();
}

std::string scene_to_course(const Scene& scene) {
  std::string text = fmt::format("{}\n{}\n{}\n", scene.gui ? "gui" : "terminal",
                                 number_text(scene.world.size.x), scene.bodies.size());
  for (const Body& body : scene.bodies) {
    for (const double number : {body.position.x, body.position.y, body.velocity.x, body.velocity.y,
                                body.radius, body.mass}) {
      append_number(text, number);
      text += ' ';
    }
    text += fmt::format("{} {} {}\n", body.color.red, body.color.green, body.color.blue);
  }
  text += fmt::format("{}\n", scene.queries.size());
  for (const Query& query : scene.queries) {
    text += fmt::format("{} {}\n", number_text(query.time), query.body);
  }
  return text;
}

}  // namespace carom
