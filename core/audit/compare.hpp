#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/history/chunk.hpp"
#include "core/history/replay.hpp"

// Exact comparison of two runs. How they are cut into chunks, their keyframes after the first, the
// engine's version, and colours, names and queries play no part. All of it throws DamageError.

namespace carom {

/// Names the first law or property of a body that differs between two scenes, with both values. The
/// bodies after the first roster are left out, since two runs are the same until those are added.
[[nodiscard]] std::optional<std::string> scene_difference(const Scene& a, const Scene& b);

/// The same for the body that an event of both runs adds, if it adds one.
[[nodiscard]] std::optional<std::string> added_difference(const Scene& a, const Scene& b,
                                                          const Event& event);

/// The first thing that two runs store differently.
struct Parting {
  enum class Cause : std::uint8_t {
    scene,  ///< The scenes differ, so the runs do from time 0.
    event,  ///< A collision or an input.
    path,   ///< An arc, an epoch or any other record that is not listed.
    spin,   ///< Such a record, which differs only in how a body turns.
    end,    ///< They agree until the shorter one ends.
  };

  Cause cause = Cause::scene;
  double time = 0;
  std::optional<BodyId> body{};  ///< One whose path or spin differs, where that is known.
};

/// Nullopt if the runs are the same, bit for bit.
[[nodiscard]] std::optional<Parting> first_difference(const ChunkSource& a, const ChunkSource& b);

/// The first two listed events of one number that differ.
struct EventDifference {
  enum class Kind : std::uint8_t {
    rounding,   ///< The same collision, with values that differ in their last digits.
    values,     ///< The same collision, with other values.
    order,      ///< Both runs have both events, close in time, in the other order.
    partner,    ///< A body meets something else.
    only_in_a,  ///< The other run goes on without the event.
    only_in_b,
  };

  Kind kind = Kind::rounding;
  std::optional<ReplayedEvent> a{};  ///< Unset where the run has no more events.
  std::optional<ReplayedEvent> b{};
  double error = 0;  ///< For the same collision, the largest relative difference of a value.
};

/// Looks from time `from`, before which the runs agree, to the end of the shorter.
[[nodiscard]] std::optional<EventDifference> first_event_difference(const ChunkSource& a,
                                                                    const ChunkSource& b,
                                                                    double from = 0);

}  // namespace carom
