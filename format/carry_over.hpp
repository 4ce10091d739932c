#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/history/era.hpp"
#include "core/history/handover.hpp"

namespace carom {

class TraceReader;

/// How the history in a trace passes to the present engine, which cannot simulate it again.
class CarryOver {
 public:
  /// The first `good` chunks of `trace` are free of damage. `scene` is its scene with all inputs.
  /// Throws DamageError if damage has taken any of that history, and InputError if it has no end.
  CarryOver(const TraceReader& trace, std::size_t good, std::shared_ptr<const Scene> scene);

  /// Unset if the trace holds no history yet.
  [[nodiscard]] const std::optional<Handover>& handover() const { return handover_; }

  /// For the header of the new trace.
  [[nodiscard]] const std::vector<Era>& eras() const { return eras_; }

  /// For the simulator.
  [[nodiscard]] const std::shared_ptr<const Scene>& scene() const { return scene_; }

  /// How many chunks the history has.
  [[nodiscard]] std::size_t size() const { return size_; }
  void write_chunk(std::size_t index, ChunkSink& sink) const;

 private:
  void require_whole(std::size_t good) const;
  void list_eras();
  void repeat_held_runs();

  const TraceReader& trace_;
  std::shared_ptr<const Scene> scene_;
  std::size_t size_;
  std::optional<Handover> handover_;
  std::vector<Era> eras_;
};

}  // namespace carom
