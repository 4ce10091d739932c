#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "core/engine/simulator.hpp"

namespace carom {

/// A sink that passes on each event of a run once, with its time, and keeps none.
class EventWatch final : public ChunkSink {
 public:
  using Listener = std::function<void(const Event& event, double time)>;

  /// Short stretches keep `catch_up` cheap.
  static constexpr SimulatorOptions kOptions{.stretch_size = 1024};

  explicit EventWatch(Listener listener) : listener_(std::move(listener)) {}

  void write(Keyframe /*keyframe*/) override {}
  void write(Stretch stretch) override;

  /// Passes on the events that `simulator`, whose sink this is, has not written yet.
  void catch_up(const Simulator& simulator);

 private:
  Listener listener_;
  std::uint64_t passed_ = 0;
};

}  // namespace carom
