#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/probes.hpp"
#include "core/engine/simulator.hpp"
#include "core/history/replay.hpp"

namespace carom {

/// A run that a program steers as it goes. It is the run of its scene with the added bodies and the
/// inputs written in, however its time is cut up and however often it is rolled back.
///
/// Whatever a call throws, it leaves the world as it was, unless the sink has failed. A bad
/// argument or a wedged run throws InputError.
class LiveWorld {
 public:
  /// Returns whether to go on.
  using Listener = std::function<bool(const ReplayedEvent&)>;

  /// Called many times a second in a long `advance`, with the time that it has come to. It may
  /// throw, but not use the world.
  using OnProgress = std::function<void(double)>;

  struct Snapshot;

  /// Runs the instant of time 0. It adds to the bodies and names of `scene`, which must be valid.
  /// `sink` may be null, and otherwise outlives this.
  LiveWorld(std::shared_ptr<Scene> scene, RewindableSink* sink);

  /// Runs up to and with `until`. `listener`, if it is set, hears each listed event but for the
  /// caller's own inputs. The world then stands at the end of that event's instant, where it may be
  /// given inputs. If the listener stops the run, the next call begins with any events that are
  /// left.
  void advance(double until, const Listener& listener = {}, const OnProgress& on_progress = {});

  [[nodiscard]] double time() const { return told_.time; }
  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const Simulator& simulator() const { return simulator_; }

  /// The index of a body that is in the world.
  [[nodiscard]] BodyId present(std::size_t index) const;

  /// `name` may be empty.
  BodyId add(Body body, const std::string& name = {});

  /// Of any kind but `add`. Its time is ignored.
  void give(Input input);

  [[nodiscard]] std::optional<Sighting> cast_ray(Vec2 from, Vec2 to);

  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();
  void restore(const std::shared_ptr<const Snapshot>& snapshot);

  /// Lets the latest inputs take effect, and hands the rest of the run to the sink. The world can
  /// only be looked at afterwards. It does so even if they wedge the run, and then throws.
  void finish();
  [[nodiscard]] bool is_finished() const { return is_finished_; }

 private:
  /// What the caller has been told, beside the state of the run.
  struct Told {
    double time = 0;
    std::list<ReplayedEvent> waiting{};  ///< For a listener.
    double nudged_to = -1;     ///< The latest time that `reach_input_time` has gone on to.
    std::uint32_t nudges = 0;  ///< In a row, up to there.
  };

  /// An input since the checkpoint, with the body and its name if it adds one.
  struct Step {
    Input input{};
    Body body{};
    std::string name{};
  };

  template <class Action>
  void or_undo(Action action);
  void run_to(double until, const Listener& listener, const OnProgress& on_progress);
  void reach_input_time();
  void require_room_for(const Body& body);
  void require_open(const char* call) const;
  void apply(const Step& step);
  void take(Step step);
  void go_back_to(const Snapshot& snapshot);
  void keep_checkpoint_near();

  std::shared_ptr<Scene> scene_;
  std::size_t own_bodies_;  ///< How many the scene came with.
  RewindableSink* sink_;
  Simulator simulator_;
  Told told_;
  bool is_listening_ = false;  ///< A listener is being called.
  bool is_finished_ = false;

  // A call that fails is undone by running again from here. That costs nothing until one does.
  std::shared_ptr<const Snapshot> checkpoint_;
  std::vector<Step> steps_;
};

}  // namespace carom
