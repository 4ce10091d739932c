#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "viewer/source/live_run.hpp"

namespace carom {

/// How long ago a body in free flight with this velocity was at the peak of its bounce; negative
/// if the peak is still to come. 0 where it does not fall.
[[nodiscard]] double time_past_peak(const World& world, const Body& body, Vec2 velocity);

/// Live play, recorded. Each input is stamped with the next whole millisecond of simulated time and
/// becomes an event of the trace, so frames play no part in the run.
class Game {
 public:
  /// `scene` has a player. Throws as TraceWriter does.
  Game(const std::shared_ptr<const Scene>& scene, const std::string& path,
       std::optional<double> until);

  [[nodiscard]] std::unique_ptr<Feed> feed() const { return watch(run_); }
  [[nodiscard]] const Player& player() const { return *scene_->player; }

  /// Simulates towards `time`, for no longer than suits one frame. A run that cannot go on is over;
  /// its feed says why, and `finish` throws that.
  void advance(double time);

  /// Whether a click counts while the player's body has this velocity.
  [[nodiscard]] bool in_window(Vec2 velocity) const;

  /// Kicks if the click counts, and else counts a miss. `velocity` is that of the present moment.
  void click(Vec2 velocity);

  /// Holds `direction`, -1, 0 or 1, from now on. Nothing stops a kinematic player, so the game lets
  /// go
  /// for it just short of a wall.
  void run(int direction);

  void jump();

  /// Lets the last inputs happen, and closes the trace. Throws InputError or IoError.
  void finish();

  [[nodiscard]] bool over() const { return over_; }
  [[nodiscard]] int kicks() const { return kicks_; }
  [[nodiscard]] int misses() const { return misses_; }
  [[nodiscard]] int inputs() const { return inputs_; }

 private:
  /// False if the run ends before the input's time, or the player is not in the world.
  bool add(Input input);

  /// The last tick before a kinematic player that sets off at the next one would meet a wall.
  [[nodiscard]] double last_tick_inside(int direction) const;
  void simulate(double until);

  std::shared_ptr<const Scene> scene_;
  std::shared_ptr<LiveRun> run_;
  double until_;
  std::string path_;
  std::exception_ptr failure_;
  bool over_ = false;
  double last_input_ = 0;
  double last_kick_ = 0;
  double halt_ = kInfinity;  ///< When the game lets go of `direction_`.
  int direction_ = 0;
  int kicks_ = 0;
  int misses_ = 0;
  int inputs_ = 0;
};

}  // namespace carom
