#pragma once

#include <map>
#include <string>
#include <vector>

#include "format/trace/payload.hpp"
#include "format/trace/stretch_context.hpp"

// Between a `Stretch` and its message in format 2, without loss. Each record is stored against the
// context, which both sides carry from a keyframe through the stretches after it, in order. A
// stretch's `progress` is not in its message but in its frame's head.

namespace carom {

/// The bodies that a stretch of a live trace adds to the scene.
struct AddedBodies {
  std::uint32_t first = 0;  ///< An index.
  std::vector<Body> bodies{};
  std::map<BodyId, std::string> names{};

  /// Those of `scene` from the index `from` to before `to`.
  [[nodiscard]] static AddedBodies of(const Scene& scene, std::uint32_t from, std::uint32_t to) {
    return {from,
            {scene.bodies.begin() + from, scene.bodies.begin() + to},
            {scene.names.lower_bound(BodyId(from)), scene.names.lower_bound(BodyId(to))}};
  }

  /// `scene` must have `first` bodies.
  void add_to(Scene& scene) const {
    scene.bodies.insert(scene.bodies.end(), bodies.begin(), bodies.end());
    scene.names.insert(names.begin(), names.end());
  }
};

/// The stretch must be one that `check_chunk` passes. Throws IoError past the format's limits.
[[nodiscard]] Payload encode_stretch(const Stretch& stretch, StretchContext& context,
                                     Packer& packer, const AddedBodies& added = {});

/// Throws DamageError, after which the context is of no use until it starts from a keyframe again.
/// It checks what it needs to go on, and leaves the rest to `check_chunk`.
[[nodiscard]] Stretch decode_stretch(Words message, StretchContext& context);

/// The inputs among a stretch's events. They are stored a second time, apart from the context, so
/// that damage to an earlier chunk does not take them.
[[nodiscard]] std::vector<Input> decode_inputs(Words message);

/// They too are apart from the context.
[[nodiscard]] AddedBodies decode_added_bodies(Words message);

}  // namespace carom
