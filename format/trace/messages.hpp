#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/history/chunk.hpp"
#include "core/history/era.hpp"
#include "format/trace/frame.hpp"
#include "format/trace/payload.hpp"

// Between the structs of core/ and the messages of trace.capnp, without loss. Encoding throws
// IoError for what is past the format's limits. Decoding throws DamageError, checks every size
// before it allocates, and leaves the meaning of the values to `check_scene` and `check_chunk`.

namespace carom {

/// How a run was made.
struct Provenance {
  std::uint32_t stretch_size = 0;  ///< It is stored so that a resumed run cuts its chunks alike.
  std::uint32_t engine_version = 0;
  std::vector<Era> eras{};
  bool is_live = false;  ///< A program steered it, and may have added bodies.
};

struct Header {
  Provenance provenance{};
  Scene scene{};
};

struct IndexEntry {
  FrameLabel label{};
  std::uint64_t stored_size = 0;

  friend bool operator==(const IndexEntry&, const IndexEntry&) = default;
};

[[nodiscard]] Payload encode_header(const Scene& scene, const Provenance& provenance,
                                    Packer& packer);
[[nodiscard]] Header decode_header(Words message);

/// Frees the keyframe before it compresses, which lowers the peak of memory in a large scene.
/// A chunk's `progress` is not in its message but in its frame's head.
[[nodiscard]] Payload encode_keyframe(Keyframe keyframe, const Scene& scene, Packer& packer);
[[nodiscard]] Keyframe decode_keyframe(Words message, const Scene& scene);

/// stretch_codec.hpp has the stretches of version 2.
[[nodiscard]] Stretch decode_stretch_of_version_1(Words message, std::size_t bodies);

[[nodiscard]] Payload encode_index(std::span<const IndexEntry> entries, Packer& packer);

/// Refuses more than `max_entries`.
[[nodiscard]] std::vector<IndexEntry> decode_index(Words message, std::uint64_t max_entries);

}  // namespace carom
