#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/dynamics/dynamics.hpp"
#include "core/engine/detector.hpp"
#include "core/engine/gas.hpp"
#include "core/engine/simulator.hpp"
#include "core/engine/stage.hpp"
#include "core/response/rules.hpp"
#include "core/schedule/agenda.hpp"
#include "core/schedule/neighbours.hpp"

namespace carom {

/// The simulator's workings. epochs.cpp opens and closes epochs; event_loop.cpp runs one.
class Simulator::Engine {
 public:
  Engine(std::shared_ptr<const Scene> scene, const Keyframe* keyframe, ChunkSink* sink,
         SimulatorOptions options);

  Stop advance(const Goal& goal);
  void add_input(const Input& input);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] BodyState state(BodyId id) const;
  [[nodiscard]] std::uint64_t work() const { return work_; }
  [[nodiscard]] Journal& journal() { return stage_.journal; }

 private:
  /// How fast the clock moves, which is looked at after each batch of events.
  struct Pace {
    DoubleDouble since{};
    std::uint64_t events_at = 0;       ///< The count of events at which the batch is full.
    std::uint64_t stalled_events = 0;  ///< Of consecutive batches that took next to no time.
  };

  Stop run_to(const Goal& goal);
  [[nodiscard]] double next_input_time() const;
  void close_epoch(double offset, bool at_input);
  void open_epoch();
  [[nodiscard]] double survey();
  [[nodiscard]] Occupant occupant_of(BodyId slot) const;
  void rebuild_neighbours(std::span<const BodyId> order = {});
  void refresh_neighbours();
  void install(EpochPlan plan);
  void transfer(Carry& carry);

  /// Runs the events up to the offset `limit`, or until `goal` or the epoch's end calls for a look.
  /// Returns whether it got through them all.
  [[nodiscard]] bool run_events(double limit, const Goal& goal);
  void look_ahead() const;
  [[nodiscard]] Forecast next_event(BodyId body) {
    return is_gas_ ? kernels_.next_event(gas_, body, now_) : detector_.next_event(body, now_);
  }
  void foresee(BodyId body) { agenda_.set(body, next_event(body)); }
  void rehome(BodyId body);
  void relist_within_epoch();

  void resolve(const Appointment& appointment);
  void review_changes();
  void review_pace(const Appointment& latest);

  std::shared_ptr<const Scene> scene_;
  Stage stage_;
  Neighbours neighbours_;
  Agenda agenda_;
  Detector detector_;
  Gas gas_{stage_, neighbours_, detector_, agenda_};
  GasKernels kernels_ = gas_kernels();
  Rules rules_;
  std::unique_ptr<Dynamics> dynamics_;
  std::vector<Input> inputs_;
  std::size_t inputs_taken_ = 0;
  std::uint64_t batch_size_;
  Pace pace_;

  bool epoch_open_ = false;
  bool keyframe_written_;  ///< The run resumes from the keyframe that would come next.
  double elapsed_ = 0;     ///< The length of the last closed epoch.
  double now_ = 0;
  double end_ = 0;          ///< The offset at which the epoch ends, unless an input comes first.
  double speed_limit_ = 0;  ///< A faster body would be moved too far by the rounding of a time.
  bool is_gas_ = false;     ///< In this epoch; see `Gas`.
  double time_ = -kInfinity;
  std::uint64_t work_ = 0;
  std::uint64_t wear_;  ///< How far the neighbour lists and the order of slots have aged.
};

}  // namespace carom
