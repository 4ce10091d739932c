#pragma once

#include <cstdint>

#include "core/engine/epoch_end.hpp"
#include "core/engine/pace.hpp"
#include "core/engine/responder.hpp"
#include "core/engine/simulator.hpp"
#include "core/state/run_state.hpp"

namespace carom {

/// The one loop over the events of an epoch.
struct EventLoop {
  /// Runs the events up to the offset `limit`, or until `goal` or the epoch's end calls for a look.
  /// Returns whether it got through them all. Once a body is spent, that is only those of the
  /// instant.
  [[nodiscard]] bool run(double limit, const Goal& goal) const;

  RunState& state;
  Responder& responder;
  EpochEnd& epoch_end;
  Pace& pace;
  std::uint64_t& work;  ///< It adds to this; see `Simulator::work`.
  bool takes_shortcuts = true;
};

}  // namespace carom
