#pragma once

#include <array>
#include <memory>
#include <optional>

#include "core/audit/bookkeeper.hpp"
#include "core/audit/walk.hpp"
#include "core/engine/simulator.hpp"

namespace carom {

/// Measures a run's `EnergyBalance::relative_drift` as it is simulated, to about 1e-4 and with no
/// trace. Only mutual gravity can drift that far, so other scenes cost nothing. An elastic one
/// costs two coarse potentials. Where energy is lawfully lost or added, it follows the run's chunks
/// to book that.
///
///     DriftMeter meter(*scene);
///     Simulator simulator(scene, meter.sink(&writer));
class DriftMeter final : private ChunkSink {
 public:
  /// `scene` must outlive this.
  explicit DriftMeter(const Scene& scene);
  DriftMeter(const DriftMeter&) = delete;
  DriftMeter& operator=(const DriftMeter&) = delete;

  /// For a run that is resumed: takes the first `count` chunks of `past`. Call it before `sink`.
  /// Throws DamageError.
  void catch_up(const ChunkSource& past, std::size_t count);

  /// The sink to give the simulator. Its chunks go on to `next`, which may be null.
  [[nodiscard]] ChunkSink* sink(ChunkSink* next);

  /// The drift, once the simulator has reached its goal and been finished. Call it once. None if
  /// gravity is too weak to matter.
  [[nodiscard]] std::optional<double> measure(const Simulator& simulator);

 private:
  void write(Keyframe keyframe) override;
  void write(Stretch stretch) override;

  const Scene& scene_;
  bool measures_;
  std::optional<Bookkeeper>
      bookkeeper_;  ///< Set, as is `walk_`, if there may be something to book.
  std::array<RunObserver*, 1> observers_{};
  std::unique_ptr<LiveWalk> walk_;
  ChunkSink* next_ = nullptr;
};

}  // namespace carom
