#pragma once

#include <memory>
#include <vector>

#include "core/engine/event_loop.hpp"
#include "core/engine/input_queue.hpp"
#include "core/engine/parallel_loop.hpp"
#include "core/engine/simulator.hpp"
#include "core/motion/integrator.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// The simulator's workings: it opens an epoch, runs its events, and closes it.
///
/// An instant goes: its events, the removal of what they have spent, its inputs, and then all of
/// the first two that those set off. So a run that is stopped at a time and given an input there is
/// the run of a scene that has that input.
///
/// The parts of a copy point to those of its original, so it serves only to be assigned back.
class Simulator::Engine {
 public:
  Engine(std::shared_ptr<const Scene> scene, const Keyframe* keyframe, ChunkSink* sink,
         SimulatorOptions options);

  // After a start from a keyframe, one of these.
  void resume(const Keyframe& keyframe);
  void take_over(double elapsed);

  Stop advance(const Goal& goal);
  void add_input(const Input& input);
  void give(const Input& input);
  [[nodiscard]] bool has_open_inputs() const { return has_open_inputs_; }
  [[nodiscard]] bool takes_inputs() const { return has_open_inputs_ || inputs_at_ < time_; }
  void finish() { state_.finish(time_); }

  [[nodiscard]] double time() const { return time_; }
  /// That of `time()`.
  [[nodiscard]] double offset() const;

  [[nodiscard]] const Bodies& bodies() const { return state_.bodies(); }
  [[nodiscard]] bool is_present(BodyId id) const {
    return id < bodies().size() && bodies().is_present(bodies().slot_of(id));
  }
  [[nodiscard]] RunState& run_state() { return state_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }
  [[nodiscard]] const Recorder& recorder() const { return state_.recorder(); }
  [[nodiscard]] const SplitReport& split_report() const { return parallel_.report(); }

 private:
  Stop run_to(const Goal& goal);
  [[nodiscard]] DoubleDouble epoch_start() const { return state_.bodies().frame().start; }
  [[nodiscard]] double latest_event_time() const;
  [[nodiscard]] DoubleDouble now() const;
  [[nodiscard]] bool take(const Input& input);
  void remove_spent();
  void prepare_to_recast();
  void follow_up();
  void open_epoch();
  void renew_arcs(double offset);
  void close_epoch();
  void transfer(Archive& archive);

  std::shared_ptr<const Scene> scene_;
  SimulatorOptions options_;
  RunState state_;
  Responder responder_;
  AnyIntegrator integrator_;
  EpochEnd epoch_end_;
  Pace pace_;
  ParallelLoop parallel_;
  InputQueue inputs_;
  double inputs_at_ = -kInfinity;  ///< The time of the latest.
  bool has_open_inputs_ = false;   ///< What those set off has yet to happen.
  bool is_recast_ = false;         ///< Under mutual gravity, the integrator knows of other bodies.
  bool is_rescaled_ = false;       ///< The epoch was planned for other scales.

  bool epoch_open_ = false;
  bool owes_keyframe_ = true;  ///< This engine has yet to write its first.
  PastEpoch past_;
  std::uint64_t events_passed_ = 0;  ///< Those before the open epoch, and its renewals.
  double time_ = -kInfinity;
  std::uint64_t work_ = 0;
};

}  // namespace carom
