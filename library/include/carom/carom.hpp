#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// carom as a library: load or build a scene, run it live or record it, ask the trace for states and
// events, and measure a gas.
// Needs C++17. Units are SI, the y axis points up, and bodies are numbered from 0.

#pragma GCC visibility push(default)

namespace carom {
namespace api {

/// What every function here throws, but for std::bad_alloc. The message names place and cause.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    input,   ///< A bad scene or argument, a wedged run, or work past the limit.
    io,      ///< A file could not be read or written.
    damage,  ///< A trace is cut or damaged where it was needed.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

struct Vector {
  double x = 0;
  double y = 0;
};

struct State {
  Vector position;
  Vector velocity;
};

/// A row of `carom events`. Its kind is that of a collision, "bounce", "reflect" or "impact"; of an
/// input, "kick", "run", "jump", "velocity", "add" or "remove"; "enter" or "leave", where `second`
/// is the sensor; or "vanish", for a body that its `hits` or a sensor has taken out of the world.
struct Event {
  std::uint64_t number = 0;  ///< From 1.
  double time = 0;           ///< A query at this time sees the state after the event.
  std::string_view kind;
  std::size_t first = 0;
  std::optional<std::size_t> second;  ///< The other body, if there is one.
  std::string_view wall;              ///< "left", "right", "bottom" or "top"; else empty.
  Vector point;    ///< Where the two of a collision touch; else the centre of `first`.
  Vector impulse;  ///< The momentum that `first` gains.
};

/// While it lives, `record`, `measure`, `advance` and `walk_events` on this thread call `tell` many
/// times a second, with the fraction of their work that is done. What it throws ends the call and
/// passes through; `record` first closes its trace there. It must not use the object that is at
/// work.
class ProgressHook {
 public:
  explicit ProgressHook(std::function<void(double)> tell);
  ProgressHook(const ProgressHook&) = delete;
  ProgressHook& operator=(const ProgressHook&) = delete;
  ~ProgressHook();

 private:
  std::function<void(double)> tell_;
  const std::function<void(double)>* outer_;  ///< The one that it stands in for.
};

/// What `carom measure --json` prints, under the same names. What is not known is not-a-number.
struct Measurement {
  /// The options of that command, with their defaults.
  struct Options {
    double from = 0;
    std::optional<double> until{};
    std::optional<double> every{};
    std::optional<std::size_t> bins{};
    std::optional<double> range{};
    std::optional<double> max_work{};
  };

  std::map<std::string, double> values;
  std::map<std::string, std::vector<double>> columns;
  std::vector<std::string> warnings;  ///< Such as that the run is too short for an honest error.
};

/// A valid scene, from code or in any format that `carom` reads. It never changes, and copies are
/// cheap.
class Scene {
 public:
  /// The keys of `[world]` and `[player]` in a scene file, with their defaults.
  struct Settings {
    enum class Boundary : std::uint8_t { walls, wrap, open };

    /// The speeds are those of every body that runs or jumps.
    struct Player {
      std::size_t body = 0;
      double run_speed = 0;
      double jump_speed = 0;
    };

    Vector size{};  ///< The world is [0, size.x] x [0, size.y]. An open one needs none.
    Boundary boundary = Boundary::walls;
    Vector gravity{};
    double gravity_constant = 0;
    double softening = 0;
    std::optional<double> tolerance{};
    double drag = 0;
    double restitution = 1;
    double soft_speed = 0;
    double friction = 0;
    bool rotation = false;
    double rolling_resistance = 0;
    double deceleration = 0;
    std::optional<Player> player{};
  };

  /// The keys of a `[[body]]`. Start from `disc`, `box` or `segment`, and set what else you need.
  struct Body {
    enum class Shape : std::uint8_t { disc, box, segment };

    [[nodiscard]] static Body disc(Vector position, double radius);
    [[nodiscard]] static Body box(Vector position, Vector size);
    [[nodiscard]] static Body segment(Vector from, Vector to);

    Shape shape = Shape::disc;
    Vector position{};  ///< The centre.
    double radius = 0;  ///< Of a disc.
    Vector size{};      ///< Of a box.
    Vector from{};      ///< The ends of a segment, which take the place of `position`.
    Vector to{};
    Vector velocity{};
    double spin = 0;
    std::optional<double> mass{};     ///< Unset, its area.
    std::optional<double> inertia{};  ///< Unset, that of a uniform disc.
    // Unset, these three are the world's.
    std::optional<double> restitution{};
    std::optional<double> friction{};
    std::optional<double> rolling_resistance{};
    bool fixed = false;      ///< Never moves. So is every segment that is not kinematic.
    bool kinematic = false;  ///< Nothing pushes it, and it moves at its velocity.
    bool one_way = false;    ///< Stops only what comes from above.
    bool sensor = false;     ///< Collides with nothing, and tells what enters and leaves it.
    bool removes = false;    ///< A sensor that takes what enters it out of the world.
    bool falls = true;
    bool collides = true;
    std::uint32_t hits = 0;          ///< It vanishes after so many collisions; 0 for never.
    std::uint32_t color = 0x5a8cdc;  ///< 0xrrggbb.
    std::string name{};
  };

  [[nodiscard]] static Scene build(const Settings& settings, const std::vector<Body>& bodies = {});

  /// The options of `carom generate gas`, with their defaults.
  struct Gas {
    std::size_t count = 1000;
    double area_fraction = 0.3;
    Settings::Boundary boundary = Settings::Boundary::walls;
    double restitution = 1;
    double radius_spread = 1;
    double giant = 0;
    double occupied = 1;
    std::uint64_t seed = 1;
  };

  /// The scene that the command prints as TOML, without its query.
  [[nodiscard]] static Scene gas(const Gas& options);

  [[nodiscard]] static Scene load(const std::string& path);

  /// From the text of a file. `name` stands in messages.
  [[nodiscard]] static Scene parse(std::string_view text, const std::string& name = "scene");

  [[nodiscard]] std::size_t body_count() const;

  /// What was odd about the file, such as discs that overlap.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// Simulates up to and with the time `until`, into a trace at `path`. A file there that is not a
  /// trace is never replaced. A run that would take more than `max_work`, in units of about one
  /// collision, is refused; the default is about a day's computing.
  void record(const std::string& path, double until,
              std::optional<double> max_work = std::nullopt) const;

  /// Simulates and measures, with no trace and in fixed memory. `what` is "pressure",
  /// "temperature", "speeds", "rdf" or "msd".
  [[nodiscard]] Measurement measure(std::string_view what,
                                    const Measurement::Options& options = {}) const;

 private:
  friend class World;
  struct Data;
  explicit Scene(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

/// A recorded run. One thread at a time may use it; open the file again for another.
class Trace {
 public:
  /// How a body turns, anticlockwise. Both are 0 for one that cannot.
  struct Rotation {
    double angle = 0;  ///< In radians since time 0, with whole turns counted.
    double spin = 0;   ///< In radians a second.
  };

  explicit Trace(const std::string& path);
  Trace(Trace&&) noexcept;
  Trace& operator=(Trace&&) noexcept;
  ~Trace();

  [[nodiscard]] std::size_t body_count() const;
  [[nodiscard]] std::uint64_t event_count() const;

  /// The last time that has an answer.
  [[nodiscard]] double end_time() const;

  /// False for a trace that was cut, or was still being written when it was opened.
  [[nodiscard]] bool finished() const;

  /// Any order of times will do. Rising times are the cheapest. For a body that is not in the world
  /// then, `states` has not-a-number, and `state` and `rotation` throw.
  [[nodiscard]] bool contains(double time, std::size_t body);
  [[nodiscard]] State state(double time, std::size_t body);
  [[nodiscard]] std::vector<State> states(double time);
  [[nodiscard]] Rotation rotation(double time, std::size_t body);

  /// Calls `visit` with each event from the time `from` to the time `to`, both included, for as
  /// long as it returns true. It may call `state`, `states` and `rotation`.
  void walk_events(const std::function<bool(const Event&)>& visit, double from = 0,
                   double to = std::numeric_limits<double>::infinity());

  /// The same as `Scene::measure` of the scene that was recorded.
  [[nodiscard]] Measurement measure(std::string_view what,
                                    const Measurement::Options& options = {});

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

/// A live run. How its time is cut into frames never changes it. A call that throws, for whatever
/// reason but a failed write, leaves the world as it was. One thread at a time may use it.
class World {
 public:
  /// All of a world at one moment. It may be restored any number of times, and copies are cheap.
  class Snapshot {
    friend class World;
    std::shared_ptr<const void> data_;
  };

  /// What a ray meets first.
  struct Hit {
    std::optional<std::size_t> body;
    std::string_view wall;  ///< Where there is no body.
    Vector point;
    Vector normal;  ///< Of length 1, out of what was hit.
    double distance = 0;
  };

  /// Starts at time 0. The scene's own inputs happen as their times come, and its `until` is no
  /// limit.
  explicit World(const Scene& scene);

  /// Also records the run, as `Scene::record` would. What `restore` takes back leaves no trace.
  World(const Scene& scene, const std::string& path);

  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Runs up to and with the time `until`, and calls `visit` with each event but for your own
  /// inputs. The world then stands at the event's instant: `visit` may read it, give inputs, and
  /// return false to stop there. What it throws passes through, and undoes this whole call.
  void advance(double until, const std::function<bool(const Event&)>& visit = {});

  [[nodiscard]] double time() const;

  /// A body keeps its index for good, so this counts those that are gone or still to come too.
  [[nodiscard]] std::size_t body_count() const;
  [[nodiscard]] bool contains(std::size_t body) const;

  /// A body as it was when it joined the world, or will be, with its defaults filled in.
  [[nodiscard]] Scene::Body body(std::size_t body) const;

  /// For a body that is not in the world, `states` has not-a-number and the others throw.
  [[nodiscard]] State state(std::size_t body) const;
  [[nodiscard]] std::vector<State> states() const;
  [[nodiscard]] Trace::Rotation rotation(std::size_t body) const;

  /// The first solid body or wall on the way. A body that holds `from` does not count.
  [[nodiscard]] std::optional<Hit> cast_ray(Vector from, Vector to) const;

  // The inputs act now. The collisions that they set off come with the next `advance`.

  /// Returns its index. Its place must be free.
  std::size_t add(const Scene::Body& body);
  void remove(std::size_t body);
  void set_velocity(std::size_t body, Vector velocity);
  void kick(std::size_t body, Vector change_of_velocity);
  /// Holds `direction`, -1, 0 or 1, from now on.
  void run(std::size_t body, int direction);
  /// Does nothing unless the body stands on something.
  void jump(std::size_t body);

  [[nodiscard]] Snapshot snapshot() const;

  /// Goes back, or forward, to a snapshot of this world. Not from within `visit`.
  void restore(const Snapshot& snapshot);

  /// Ends the run and finishes its trace. The destructor does so too, but cannot report a failure.
  void close();

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace api

// The inner namespace keeps these names apart from the library's own.
using namespace api;

}  // namespace carom

#pragma GCC visibility pop
