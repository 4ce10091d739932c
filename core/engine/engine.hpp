#pragma once

#include <memory>
#include <vector>

#include "core/engine/event_loop.hpp"
#include "core/engine/simulator.hpp"
#include "core/motion/integrator.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// The simulator's workings: it opens an epoch, runs its events, and closes it.
class Simulator::Engine {
 public:
  Engine(std::shared_ptr<const Scene> scene, const Keyframe* keyframe, ChunkSink* sink,
         SimulatorOptions options);

  // After a start from a keyframe, one of these.
  void resume(const Keyframe& keyframe);
  void take_over(double elapsed);

  Stop advance(const Goal& goal);
  void add_input(const Input& input);
  void finish() { state_.finish(time_); }

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] BodyState state(BodyId id) const;
  [[nodiscard]] std::uint64_t work() const { return work_; }
  [[nodiscard]] const Recorder& recorder() const { return state_.recorder(); }

 private:
  Stop run_to(const Goal& goal);
  [[nodiscard]] DoubleDouble epoch_start() const { return state_.bodies().frame().start; }
  [[nodiscard]] double latest_event_time() const;
  [[nodiscard]] double next_input_time() const;
  void open_epoch();
  void renew_arcs(double offset);
  void close_epoch(EpochEnd::Verdict end);
  void transfer(Archive& archive);

  std::shared_ptr<const Scene> scene_;
  SimulatorOptions options_;
  RunState state_;
  Responder responder_;
  std::unique_ptr<Integrator> integrator_;
  EpochEnd epoch_end_;
  Pace pace_;
  std::vector<Input> inputs_;
  std::size_t inputs_taken_ = 0;

  bool epoch_open_ = false;
  bool owes_keyframe_ = true;  ///< This engine has yet to write its first.
  PastEpoch past_;
  std::uint64_t events_passed_ = 0;  ///< Those before the open epoch, and its renewals.
  double time_ = -kInfinity;
  std::uint64_t work_ = 0;
};

}  // namespace carom
