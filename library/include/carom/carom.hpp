#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// carom as a library: load a scene, record it, open the trace, and ask it for states and events.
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

/// A collision or an input: a row of `carom events`.
struct Event {
  std::uint64_t number = 0;  ///< From 1.
  double time = 0;           ///< A query at this time sees the state after the event.
  std::string_view kind;     ///< "bounce", "reflect", "impact", "kick", "run" or "jump".
  std::size_t first = 0;
  std::optional<std::size_t> second;  ///< The other body, if there is one.
  std::string_view wall;              ///< "left", "right", "bottom" or "top"; else empty.
  Vector point;                       ///< Where the two touch; for an input, the body's centre.
  Vector impulse;                     ///< The momentum that `first` gains.
};

/// A valid scene, in any format that `carom` reads. It never changes, and copies are cheap.
class Scene {
 public:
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

 private:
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

  /// Any order of times will do. Rising times are the cheapest.
  [[nodiscard]] State state(double time, std::size_t body);
  [[nodiscard]] std::vector<State> states(double time);
  [[nodiscard]] Rotation rotation(double time, std::size_t body);

  /// Calls `visit` with each event from the time `from` to the time `to`, both included, for as
  /// long as it returns true. It may call `state`, `states` and `rotation`.
  void walk_events(const std::function<bool(const Event&)>& visit, double from = 0,
                   double to = std::numeric_limits<double>::infinity());

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace api

// The inner namespace keeps these names apart from the library's own.
using namespace api;

}  // namespace carom

#pragma GCC visibility pop
