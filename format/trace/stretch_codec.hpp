#pragma once

#include <vector>

#include "format/trace/payload.hpp"
#include "format/trace/stretch_context.hpp"

// Between a `Stretch` and its message in format 2, without loss. Each record is stored against the
// context, which both sides carry from a keyframe through the stretches after it, in order. A
// stretch's `progress` is not in its message but in its frame's head.

namespace carom {

/// The stretch must be one that `check_chunk` passes. Throws IoError past the format's limits.
[[nodiscard]] Payload encode_stretch(const Stretch& stretch, StretchContext& context,
                                     Packer& packer);

/// Throws DamageError, after which the context is of no use until it starts from a keyframe again.
/// It checks what it needs to go on, and leaves the rest to `check_chunk`.
[[nodiscard]] Stretch decode_stretch(Words message, StretchContext& context);

/// The inputs among a stretch's events. They are stored a second time, apart from the context, so
/// that damage to an earlier chunk does not take them.
[[nodiscard]] std::vector<Input> decode_inputs(Words message);

}  // namespace carom
