#pragma once

#include <span>
#include <vector>

#include "format/trace/stretch_context.hpp"

// The encoder replays the run, to find what it need not store. Events that share no body can be
// replayed in any order, so those of a large gas fall into a few waves that threads can share.

namespace carom {

/// What the arcs before an event imply of it.
struct Implication {
  double offset = 0;
  double push = 0;         ///< Of a bounce.
  ImpliedImpact impact{};  ///< Of an impact.
};

/// Whether the run is so large that its simulator waits for the encoder, and leaves threads idle.
[[nodiscard]] bool is_worth_sharing(std::span<const Event> events, std::uint32_t bodies);

/// Whether that holds, the events are all collisions and wraps, and there are threads enough.
[[nodiscard]] bool suits_waves(std::span<const Event> events, std::uint32_t bodies);

/// Applies such events of one epoch to the context's arcs, and returns what each was implied to be
/// on the grid of `span`. There is one of `heads` for each, and `spins` begins with theirs.
[[nodiscard]] std::vector<Implication> replay_in_waves(StretchContext& context,
                                                       std::span<const EventHead> heads,
                                                       std::span<const Event> events,
                                                       std::span<const double> spins, double span);

}  // namespace carom
