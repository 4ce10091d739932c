#include "core/scene/check_scene.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "core/base/errors.hpp"
#include "core/numbers/number_text.hpp"
#include "core/scene/contact_bounds.hpp"
#include "core/scene/overlaps.hpp"

namespace carom {
namespace {

struct Range {
  double low;
  double high;
  const char* text;

  /// False for NaN.
  [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
  [[nodiscard]] bool holds(Vec2 value) const { return holds(value.x) && holds(value.y); }
};

constexpr double kLargest = std::numeric_limits<double>::max();
constexpr Range kSigned{-kMaxMagnitude, kMaxMagnitude, "a magnitude of at most 1e70"};
constexpr Range kPositive{kMinMagnitude, kMaxMagnitude, "a number above 0 (from 1e-70 to 1e70)"};
constexpr Range kNotNegative{0, kMaxMagnitude, "a number from 0 to 1e70"};
constexpr Range kFraction{0, 1, "a number from 0 to 1"};
constexpr Range kTolerance{std::numeric_limits<double>::denorm_min(), 1,
                           "a number above 0 and at most 1"};
constexpr Range kTime{0, kLargest, "a finite time of 0 or more"};
constexpr Range kFinite{-kLargest, kLargest, "a finite number"};

/// Of a moment of inertia over mass * radius^2. Below it, rounding swamps the forces at the rim.
constexpr Range kInertiaRatio{1e-9, 1e30, "from 1e-9 to 1e30 times mass * radius^2"};

std::string text_of(double value) { return number_text(value); }
std::string text_of(Vec2 value) {
  return std::string("[").append(number_text(value.x) + ", " + number_text(value.y) + "]");
}

/// Walks a scene and keeps the first violation.
class Checker {
 public:
  explicit Checker(const Scene& scene) : scene_(scene), world_(scene.world) {}

  std::optional<Violation> run() && {
    check_world();
    part_ = ScenePart::body;
    for (index_ = 0; index_ < scene_.bodies.size() && !first_; ++index_) {
      check_body(scene_.bodies[index_]);
    }
    // Apart, since the depth allowed in a wall depends on the sizes of all bodies.
    for (index_ = 0; index_ < scene_.bodies.size() && !first_; ++index_) {
      check_inside_walls(scene_.bodies[index_]);
    }
    if (!scene_.names.empty()) check_exists("name", scene_.names.rbegin()->first);
    part_ = ScenePart::player;
    if (scene_.player) check_player(*scene_.player);
    part_ = ScenePart::input;
    for (index_ = 0; index_ < scene_.inputs.size() && !first_; ++index_) {
      check_input(scene_.inputs[index_]);
      if (!first_) check_turn(scene_.inputs[index_]);
    }
    part_ = ScenePart::body;
    for (index_ = 0; index_ < scene_.bodies.size() && !first_; ++index_) {
      if (scene_.bodies[index_].late && !added_.contains(BodyId(index_))) {
        refuse("appears", "a body that never appears", "a time for it");
      }
    }
    part_ = ScenePart::expectation;
    for (index_ = 0; index_ < scene_.expectations.size() && !first_; ++index_) {
      check_expectation(scene_.expectations[index_]);
    }
    part_ = ScenePart::query;
    for (index_ = 0; index_ < scene_.queries.size() && !first_; ++index_) {
      check("time", scene_.queries[index_].time, kFinite);
    }
    return std::move(first_);
  }

  std::optional<Violation> run(const Body& body) && {
    part_ = ScenePart::body;
    index_ = scene_.bodies.size();
    if (index_ >= kMaxBodies) refuse("body", "one body more", "at most " + body_limit_text());
    check_body(body);
    typical_length_ = 0;  // No run has left it in a wall.
    check_inside_walls(body);
    return std::move(first_);
  }

  std::optional<Violation> run(const Input& input) && {
    part_ = ScenePart::input;
    check_input(input);
    return std::move(first_);
  }

 private:
  void refuse(const char* key, const std::string& found, const std::string& expected) {
    if (!first_) first_ = {part_, index_, key, "found " + found + ", expected " + expected};
  }

  template <typename Value>
  void refuse_value(const char* key, Value value, const std::string& expected) {
    refuse(key, key + (" = " + text_of(value)), expected);
  }

  template <typename Value>
  void check(const char* key, Value value, const Range& range) {
    if (!range.holds(value)) [[unlikely]] {
      refuse_value(key, value, range.text);
    }
  }

  void check_world() {
    check("size", world_.size, kPositive);
    if (world_.boundary > Boundary::open) refuse("boundary", "an unknown boundary", "a known one");
    check("gravity", world_.gravity, kSigned);
    check("gravity_constant", world_.gravity_constant, kNotNegative);
    check("softening", world_.softening, kNotNegative);
    if (world_.tolerance) check("tolerance", *world_.tolerance, kTolerance);
    check("drag", world_.drag, kNotNegative);
    check("restitution", world_.restitution, kFraction);
    check("soft_speed", world_.soft_speed, kNotNegative);
    check("friction", world_.friction, kNotNegative);
    check_rolling_resistance(world_.rolling_resistance);
    check("deceleration", world_.deceleration, kNotNegative);
    if (scene_.until) check("until", *scene_.until, kTime);
    if (world_.boundary == Boundary::wrap && world_.gravity_constant != 0) {
      refuse_value("gravity_constant", world_.gravity_constant,
                   "0 with boundary = \"wrap\": mutual gravity is not defined on a torus");
    }
    if (scene_.bodies.size() > kMaxBodies) {
      refuse("body", std::to_string(scene_.bodies.size()) + " bodies",
             "at most " + body_limit_text());
    }
  }

  void check_body(const Body& body) {
    check_shape(body);
    check("position", body.position, kSigned);
    check("velocity", body.velocity, kSigned);
    check_mass(body);
    check("restitution", body.restitution, kFraction);
    check("friction", body.friction, kNotNegative);
    check_rolling_resistance(body.rolling_resistance);
    if (body.spin != 0) check_spin(body);
    if (body.inertia != 0) check_inertia(body);
    if (body.fixed && body.velocity != Vec2{}) {
      refuse_value("velocity", body.velocity, "none: a fixed body never moves");
    }
    check_roles(body);
    if (world_.boundary == Boundary::wrap) check_inside_torus(body);
  }

  void check_roles(const Body& body) {
    if (body.kinematic && body.fixed) {
      refuse("kinematic", "kinematic = true on a fixed body", "only one of the two");
    }
    if (body.one_way && is_dynamic(body)) {
      refuse("one_way", "one_way = true", "it only with fixed = true or kinematic = true");
    }
    if (body.one_way && !is_solid(body)) {
      refuse("one_way", "one_way = true on a body that collides with nothing", "it on a solid one");
    }
    if (body.removes && !body.sensor)
      refuse("removes", "removes = true", "it only with sensor = true");
    if (body.hits > 0 && !is_solid(body) && !body.sensor) {
      refuse("hits", "`hits` on a body that collides with nothing",
             "it on a solid one or a sensor");
    }
  }

  void require_rotation(const char* key, double value) {
    if (!world_.rotation) refuse_value(key, value, "it only with rotation = true in [world]");
  }

  void check_rolling_resistance(double value) {
    check("rolling_resistance", value, kNotNegative);
    if (value != 0) require_rotation("rolling_resistance", value);
  }

  void require_turning(const char* key, double value, const Body& body) {
    if (body.shape == Shape::box) refuse_value(key, value, "none: a box never turns");
    if (body.shape == Shape::segment) refuse_value(key, value, "none: a segment never turns");
    if (body.radius == 0) refuse_value(key, value, "none: a point mass never turns");
    if (body.fixed) refuse_value(key, value, "none: a fixed body never turns");
    if (body.kinematic) refuse_value(key, value, "none: a kinematic body never turns");
    require_rotation(key, value);
  }

  void check_spin(const Body& body) {
    require_turning("spin", body.spin, body);
    check("spin", body.spin, kSigned);
    if (!kSigned.holds(body.spin * body.radius)) {
      refuse_value("spin", body.spin, "a speed of at most 1e70 at the rim");
    }
  }

  void check_inertia(const Body& body) {
    require_turning("inertia", body.inertia, body);
    const double of_ring = body.mass * body.radius * body.radius;
    if (!kInertiaRatio.holds(body.inertia / of_ring)) {
      refuse_value("inertia", body.inertia,
                   std::string("a number above 0, ") + kInertiaRatio.text + ", which is " +
                       number_text(of_ring));
    }
  }

  void check_mass(const Body& body) {
    if (kPositive.holds(body.mass) || (!is_dynamic(body) && body.mass == 0)) return;
    if (body.shape != Shape::disc || body.radius != 0) {
      const char* reason = body.mass < 0 ? ": only a point mass, of radius 0, may be negative" : "";
      refuse_value("mass", body.mass, std::string(kPositive.text) + reason);
    } else if (!kPositive.holds(-body.mass)) {
      refuse_value("mass", body.mass, "a number other than 0 (of magnitude 1e-70 to 1e70)");
    }
  }

  void check_shape(const Body& body) {
    if (body.shape == Shape::disc) {
      if (body.radius != 0) check("radius", body.radius, kPositive);
    } else if (body.radius != 0) {
      refuse_value("radius", body.radius, "none: only a disc has one");
    }
    if (body.shape == Shape::box) {
      check("size", body.size, kPositive);
    } else if (body.size != Vec2{}) {
      refuse_value("size", body.size, "none: only a box has one");
    }
    if (body.shape == Shape::segment) {
      check_segment(body);
    } else if (body.from != Vec2{} || body.to != Vec2{}) {
      refuse("from", "the ends of a segment", "none on another shape");
    }
    if (body.shape > Shape::segment) refuse("shape", "an unknown shape", "a known one");
  }

  void check_segment(const Body& body) {
    check("from", body.from, kSigned);
    check("to", body.to, kSigned);
    if (max_norm(body.to - body.from) < kMinMagnitude) {
      refuse_value("to", body.to, "a point other than `from`");
    }
    if (is_dynamic(body)) {
      refuse("fixed", "fixed = false", "true: a segment cannot move, unless it is kinematic");
    }
    if (body.position != (body.from + body.to) / 2) {
      refuse_value("position", body.position, "the middle of the segment");
    }
  }

  /// A body may start as deep in a wall as a run can leave it.
  void check_inside_walls(const Body& body) {
    for (const Wall wall : kWalls) {
      const double depth = depth_in_wall(world_, body, wall);
      if (depth == 0) continue;
      const Vec2 half = half_extent(body);
      const int axis = axis_of(wall);
      const double side = world_.size[axis];
      const double centre = body.position[axis];
      if (2 * half[axis] > side) {
        refuse(body.shape == Shape::disc ? "radius" : "size",
               "a body " + number_text(2 * half[axis]) + " across",
               "one that fits between walls " + number_text(side) + " apart");
      }
      if (!typical_length_) typical_length_ = typical_length(scene_);
      if (depth <= kPileOverlap * contact_size(body, *typical_length_) + kStartRoundings * side) {
        continue;
      }
      const std::string name = axis == 0 ? "x" : "y";
      refuse("position", "a body outside the walls at " + name + " = " + number_text(centre),
             name + " from " + number_text(half[axis]) + " to " + number_text(side - half[axis]));
    }
  }

  void check_inside_torus(const Body& body) {
    const Vec2 across = 2 * half_extent(body);
    const bool segment = body.shape == Shape::segment;
    for (const int axis : {0, 1}) {
      if (across[axis] > world_.size[axis]) {
        constexpr std::array kSizeKeys{"radius", "size", "to"};
        refuse(kSizeKeys[static_cast<std::size_t>(body.shape) % kSizeKeys.size()],
               "a body " + number_text(across[axis]) + " across",
               "at most the wrapped world's " + number_text(world_.size[axis]));
      }
      if (body.position[axis] < 0 || body.position[axis] > world_.size[axis]) {
        refuse(segment ? "from" : "position", "a centre at " + text_of(body.position),
               "one inside the wrapped world, from [0, 0] to " + text_of(world_.size));
      }
    }
  }

  bool check_exists(const char* key, BodyId id) {
    const std::size_t count = scene_.bodies.size();
    if (id < count) return true;
    refuse(key, "body = " + std::to_string(id),
           count == 0 ? "a scene with bodies" : "an index from 0 to " + std::to_string(count - 1));
    return false;
  }

  void check_movable(BodyId id) {
    if (check_exists("body", id) && scene_.bodies[id].fixed) {
      refuse("body", "body = " + std::to_string(id) + ", which is fixed", "one that can move");
    }
  }

  void check_player(const Player& player) {
    check_movable(player.body);
    check("kick", player.kick, kSigned);
    if (player.window) check("window", *player.window, kTime);
    check("run_speed", player.run_speed, kNotNegative);
    check("jump_speed", player.jump_speed, kNotNegative);
  }

  void check_input(const Input& input) {
    check("time", input.time, kTime);
    if (input.kind == InputKind::add || input.kind == InputKind::remove) {
      check_exists("body", input.body);
    } else {
      check_movable(input.body);
    }
    check("kick", input.kick, kSigned);
    check("velocity", input.velocity, kSigned);
    if (input.run < -1 || input.run > 1) {
      refuse("run", "run = " + std::to_string(input.run), "-1, 0 or 1");
    }
    if (input.kind > InputKind::remove) refuse("kick", "an unknown kind of input", "a known one");
    const Player player = scene_.player.value_or(Player{});
    if (input.kind == InputKind::run && player.run_speed == 0) {
      refuse("run", "`run` without a speed", "run_speed above 0 in [player]");
    }
    if (input.kind == InputKind::jump && player.jump_speed == 0) {
      refuse("jump", "`jump` without a speed", "jump_speed above 0 in [player]");
    }
    if (input.kind == InputKind::jump && !first_ && scene_.bodies[input.body].kinematic) {
      refuse("jump", "`jump` of a kinematic body", "`velocity`: it stands on nothing");
    }
  }

  /// Holds an input to those before it.
  void check_turn(const Input& input) {
    if (index_ > 0 && input.time < scene_.inputs[index_ - 1].time) {
      refuse_value("time", input.time, "inputs in order of time");
    }
    const bool has_joined = !scene_.bodies[input.body].late || added_.contains(input.body);
    const auto found = [&](const char* what) {
      return what + std::to_string(input.body) + " at t=" + number_text(input.time);
    };
    if (input.kind != InputKind::add) {
      if (!has_joined) refuse("time", found("an input for body "), "none before it appears");
    } else if (has_joined) {
      refuse("add", found("the addition of body "), "a body that has not been in the world yet");
    } else {
      added_.insert(input.body);
    }
  }

  void check_expectation(const Expectation& expected) {
    check("time", expected.time, kTime);
    check_exists("body", expected.body);
    if (!expected.inside) return;
    const auto [low, high] = *expected.inside;
    if (!(low.x <= high.x && low.y <= high.y)) {
      refuse("inside", "corners " + text_of(low) + " and " + text_of(high),
             "[x0, y0, x1, y1] with x0 <= x1 and y0 <= y1");
    }
  }

  const Scene& scene_;
  const World& world_;
  ScenePart part_ = ScenePart::world;
  std::size_t index_ = 0;
  std::optional<double> typical_length_;  ///< Computed when first needed.
  std::set<BodyId> added_;                ///< By the inputs so far.
  std::optional<Violation> first_;
};

}  // namespace

std::optional<Violation> find_violation(const Scene& scene) { return Checker(scene).run(); }

std::optional<Violation> find_violation(const Scene& scene, const Body& body) {
  return Checker(scene).run(body);
}

std::optional<Violation> find_violation(const Scene& scene, const Input& input) {
  return Checker(scene).run(input);
}

std::string describe(const Violation& violation) {
  constexpr std::array kNames{"world", "body", "input", "query", "player", "expectation"};
  std::string place = kNames.at(static_cast<std::size_t>(violation.part));
  if (violation.part != ScenePart::world && violation.part != ScenePart::player) {
    place += ' ';
    place += std::to_string(violation.index);
  }
  return place + ": " + violation.message;
}

std::string body_limit_text() {
  return std::to_string(kAssuredBodies) + ", or " + std::to_string(kMaxBodies) +
         " if they fit a trace";
}

void check_scene(const Scene& scene) {
  if (const auto violation = find_violation(scene)) throw InputError(describe(*violation));
}

}  // namespace carom
