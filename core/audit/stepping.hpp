#pragma once

#include <cstdint>

#include "core/audit/holds.hpp"
#include "core/audit/promise.hpp"
#include "core/audit/walk.hpp"

namespace carom {

/// How the arcs of an epoch stand for mutual gravity.
enum class Stepping : std::uint8_t {
  none,       ///< There is no mutual gravity, or the bodies are still.
  lines,      ///< Kicks between the epochs give all of it.
  parabolas,  ///< An arc has that of its start, and a kick after it makes up for the change.
  series,     ///< An arc follows it throughout.
};

/// Tells the stepping of each epoch from its arcs, since a trace does not name the method. Show it
/// only a run with mutual gravity.
class SteppingTracker final : public RunObserver {
 public:
  /// `holds` must see each record before this does.
  SteppingTracker(const Scene& scene, const Promise& promise, const Holds& holds)
      : scene_(scene), promise_(promise), holds_(holds) {}

  void on_epoch(const Epoch& epoch, const Arcs& arcs) override;
  void on_event(const ReplayedEvent& replayed, const Arcs& arcs) override;

  /// Of the epoch that is under way.
  [[nodiscard]] Stepping stepping() const { return stepping_; }

  /// That of the run, or what lasting contact has left of it so far.
  [[nodiscard]] const Promise& promise() const { return promise_; }

  /// Whether a body's arc stands for gravity and drag alone.
  [[nodiscard]] bool is_free(BodyId body) const {
    return promise_.has_hops() || holds_.is_free(body);
  }

  [[nodiscard]] bool has_pile() const { return holds_.count(ArcKind::step) > 0; }

  /// The root mean square of the speeds as that epoch began.
  [[nodiscard]] double typical_speed() const { return typical_speed_; }

 private:
  const Scene& scene_;
  Promise promise_;
  const Holds& holds_;
  Stepping stepping_ = Stepping::none;
  bool asleep_ = false;  ///< Under mutual gravity all bodies become still at once.
  double typical_speed_ = 0;
};

}  // namespace carom
