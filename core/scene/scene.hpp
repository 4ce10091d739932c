#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/numbers/vec2.hpp"
#include "core/scene/ids.hpp"

namespace carom {

enum class Boundary : std::uint8_t { walls, wrap, open };

/// The rectangle [0, size.x] x [0, size.y], y up, and the laws inside it. SI units throughout.
struct World {
  Vec2 size{};
  Boundary boundary = Boundary::walls;
  Vec2 gravity{};               ///< Uniform acceleration.
  double gravity_constant = 0;  ///< Of mutual gravity; 0 is off.
  double softening = 0;         ///< Plummer length of mutual gravity.
  /// The error that one step may add to a position, over `typical_length`, and about that which it
  /// may add to a velocity, over the speed. Unset, the engine chooses by the number of bodies.
  std::optional<double> tolerance{};
  double drag = 0;                ///< dv/dt = -drag * v.
  double restitution = 1;         ///< Of the walls.
  double soft_speed = 0;          ///< Below this speed of impact, restitution falls in proportion.
  double friction = 0;            ///< Of the walls.
  bool rotation = false;          ///< Discs turn, and friction acts at their rims.
  double rolling_resistance = 0;  ///< Of the walls.
  double deceleration = 0;        ///< Against each body's velocity, until it stops.

  friend bool operator==(const World&, const World&) = default;
};

enum class Shape : std::uint8_t { disc, box, segment };

struct Color {
  std::uint8_t red = 90;
  std::uint8_t green = 140;
  std::uint8_t blue = 220;

  friend bool operator==(Color, Color) = default;
};

/// A body as it joins the world, with every default filled in.
struct Body {
  Vec2 position{};  ///< The centre; of a segment, `(from + to) / 2`.
  Vec2 velocity{};
  double radius = 0;  ///< Of a disc, where 0 makes a point mass. 0 for the other shapes.
  double mass = 1;    ///< Positive, but a fixed body's may be 0 and a point mass's negative.
  Vec2 size{};        ///< Width and height of a box.
  Vec2 from{};        ///< One end of a segment.
  Vec2 to{};          ///< Its other end.
  double restitution = 1;
  double friction = 0;
  double rolling_resistance = 0;
  double spin = 0;         ///< In rad/s, anticlockwise.
  double inertia = 0;      ///< The moment of inertia; 0 stands for that of a uniform disc.
  std::uint32_t hits = 0;  ///< It vanishes after so many collisions; 0 for never.
  Color color{};
  Shape shape = Shape::disc;
  bool fixed = false;  ///< Never moves. A segment is fixed or kinematic.
  bool falls = true;   ///< Feels the world's uniform gravity.
  bool collides = true;
  bool kinematic = false;  ///< Nothing pushes it, and it keeps its velocity.
  bool one_way = false;    ///< Stops only what comes from above. It is fixed or kinematic.
  bool sensor = false;     ///< Collides with nothing, and tells what enters and leaves it.
  bool removes = false;    ///< A sensor that takes what enters it out of the world.
  bool late = false;       ///< It is not in the world until its input of the kind `add`.

  friend bool operator==(const Body&, const Body&) = default;
};

enum class InputKind : std::uint8_t { kick, run, jump, velocity, add, remove };

/// What a player, a script or a game does to a body. A fixed one can only be added or removed.
struct Input {
  double time = 0;
  BodyId body{};
  InputKind kind = InputKind::kick;
  Vec2 kick{};      ///< Added to the velocity.
  int run = 0;      ///< -1, 0 or 1, held from then on.
  Vec2 velocity{};  ///< Takes the place of the body's own.

  friend bool operator==(const Input&, const Input&) = default;
};

/// "Where is this body at this time?" Either may be out of range; it then has no answer.
struct Query {
  double time = 0;
  std::int64_t body = 0;

  friend bool operator==(const Query&, const Query&) = default;
};

/// A rectangle, with its edges.
struct Region {
  Vec2 low{};
  Vec2 high{};

  friend bool operator==(const Region&, const Region&) = default;
};

/// What must hold of a body at some time, if the run is to pass.
struct Expectation {
  double time = 0;
  BodyId body{};
  std::optional<Region> inside{};  ///< Holds its centre. Unset, it is `gone` that is checked.
  bool gone = false;               ///< It has vanished; or else it is in the world.

  friend bool operator==(const Expectation&, const Expectation&) = default;
};

/// What the mouse and keys do in live play. The speeds also serve scripted inputs.
struct Player {
  BodyId body{};
  Vec2 kick{};
  std::optional<double> window{};  ///< A click counts within this time of a bounce's peak.
  double run_speed = 0;
  double jump_speed = 0;

  friend bool operator==(const Player&, const Player&) = default;
};

struct Scene {
  World world{};
  std::vector<Body> bodies{};
  std::map<BodyId, std::string> names{};  ///< Of the bodies that have one.
  std::vector<Input> inputs{};            ///< By time; those of one time apply in this order.
  std::vector<Query> queries{};           ///< In the order asked.
  std::optional<Player> player{};
  std::optional<double> until{};
  bool gui = false;  ///< The file asks for the viewer.
  std::vector<Expectation> expectations{};

  friend bool operator==(const Scene&, const Scene&) = default;
};

/// Where a body is and how it moves, at some time.
struct BodyState {
  Vec2 position{};
  Vec2 velocity{};

  friend bool operator==(const BodyState&, const BodyState&) = default;
};

/// In a list of states, that of a body which is not in the world.
inline constexpr BodyState kAbsent{
    {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()},
    {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()}};

[[nodiscard]] inline bool is_absent(const BodyState& state) { return std::isnan(state.position.x); }

/// How far a body has turned since time 0, and how fast it turns. Both are anticlockwise.
struct Rotation {
  double angle = 0;  ///< In radians, with whole turns counted.
  double spin = 0;

  friend bool operator==(Rotation, Rotation) = default;
};

/// Whether forces and collisions move a body.
[[nodiscard]] inline bool is_dynamic(const Body& body) { return !body.fixed && !body.kinematic; }

/// Whether a body can turn. Boxes stay aligned with the axes.
[[nodiscard]] inline bool turns(const World& world, const Body& body) {
  return world.rotation && body.shape == Shape::disc && body.radius > 0 && is_dynamic(body);
}

/// Of a body that `turns`.
[[nodiscard]] inline double moment_of_inertia(const Body& body) {
  return body.inertia > 0 ? body.inertia : body.mass * body.radius * body.radius / 2;
}

/// Half the width and height of the smallest axis-aligned box around a body.
[[nodiscard]] inline Vec2 half_extent(const Body& body) {
  if (body.shape == Shape::disc) return {body.radius, body.radius};
  if (body.shape == Shape::box) return body.size / 2;
  return Vec2{std::abs(body.to.x - body.from.x), std::abs(body.to.y - body.from.y)} / 2;
}

/// The radius of the smallest circle about a body's centre that holds it.
[[nodiscard]] inline double bounding_radius(const Body& body) {
  return body.shape == Shape::disc ? body.radius : length(half_extent(body));
}

/// Whether a body takes part in collisions. A point mass does not, even with the walls.
[[nodiscard]] inline bool is_solid(const Body& body) {
  return body.collides && !body.sensor && (body.shape != Shape::disc || body.radius > 0);
}

/// Whether sensors tell of a body. They do of a point mass.
[[nodiscard]] inline bool is_sensed(const Body& body) {
  return body.collides && !body.sensor && !body.fixed && body.shape != Shape::segment;
}

/// The shifts to the copies of a wrapped world that touch it. The first is zero, and in any other
/// world the only one.
[[nodiscard]] std::vector<Vec2> world_images(const World& world);

/// The distance between neighbours, from the middle half of the bodies so that strays do not count.
[[nodiscard]] double typical_spacing(std::span<const Body> bodies);

/// The length that tolerances are fractions of: the median radius of the bodies that move, or the
/// spacing of the bodies where most are point masses. Positive.
[[nodiscard]] double typical_length(const World& world, std::span<const Body> bodies);

/// The largest that a run of the scene goes by at any time; see `Roster`.
[[nodiscard]] double typical_length(const Scene& scene);

/// Whether restitution, friction, drag or the like can take energy out of the scene.
[[nodiscard]] bool is_dissipative(const World& world, std::span<const Body> bodies);
[[nodiscard]] inline bool is_dissipative(const Scene& scene) {
  return is_dissipative(scene.world, scene.bodies);
}

/// Whether anything but its laws may move the scene's bodies, add one or take one away.
[[nodiscard]] bool is_driven(const Scene& scene);

/// The latest time that a query or an expectation asks about, of those that a run can reach.
[[nodiscard]] std::optional<double> last_query_time(const Scene& scene);

/// Where a recording or a movie ends by default: at the scene's `until`, else at its last query.
[[nodiscard]] inline std::optional<double> default_end(const Scene& scene) {
  return scene.until ? scene.until : last_query_time(scene);
}

}  // namespace carom
