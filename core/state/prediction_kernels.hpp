#pragma once

#include "core/schedule/event_queue.hpp"
#include "core/state/predictor.hpp"

namespace carom {

/// `Predictor::predict` with a shortcut: discs that fall alike are tested a vector at a time. The
/// events are the same, bit for bit, though a skin may be left at another time.
struct PredictionKernels {
  Prediction (*predict)(const Predictor& predictor, Slot body);

  /// Predicts two discs that fall alike and whose arcs begin now, and files both. Returns false
  /// instead if either may touch something else.
  bool (*predict_pair)(const Predictor& predictor, EventQueue& queue, Slot a, Slot b);
};

/// The kernels for this processor's instruction set.
[[nodiscard]] PredictionKernels vector_kernels(Boundary boundary);

/// The same with no shortcut.
[[nodiscard]] PredictionKernels general_kernels();

}  // namespace carom
