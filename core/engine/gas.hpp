#pragma once

#include "core/engine/detector.hpp"
#include "core/engine/stage.hpp"
#include "core/schedule/agenda.hpp"
#include "core/schedule/neighbours.hpp"

namespace carom {

/// The parts of an engine whose scene is plain, whose arcs are lines and whose world does not wrap.
struct Gas {
  Stage& stage;
  const Neighbours& neighbours;
  const Detector& detector;
  Agenda& agenda;
};

/// What the general engine comes to in a gas, at a fraction of its cost and with the same bits.
/// They are compiled for each instruction set.
struct GasKernels {
  /// `Detector::next_event`.
  Forecast (*next_event)(const Gas& gas, BodyId body, double now);

  /// Bounces two discs at the offset `now`, records that, and appoints both anew. Returns the
  /// largest component of their velocities.
  double (*bounce)(const Gas& gas, BodyId a, BodyId b, double now);
};

/// The kernels for this processor.
[[nodiscard]] GasKernels gas_kernels();

}  // namespace carom
