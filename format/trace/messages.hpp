#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/history/chunk.hpp"
#include "format/trace/frame.hpp"
#include "format/trace/payload.hpp"

// Between the structs of core/ and the messages of trace.capnp, without loss. Encoding throws
// IoError for what is past the format's limits. Decoding throws DamageError, checks every size
// before it allocates, and leaves the meaning of the values to `check_scene` and `check_chunk`.

namespace carom {

struct Header {
  std::uint32_t engine_version = 0;
  std::uint32_t stretch_size = 0;
  Scene scene{};
};

struct IndexEntry {
  FrameLabel label{};
  std::uint64_t stored_size = 0;

  friend bool operator==(const IndexEntry&, const IndexEntry&) = default;
};

[[nodiscard]] Payload encode_header(const Scene& scene, std::uint32_t engine_version,
                                    std::uint32_t stretch_size, Packer& packer);
[[nodiscard]] Header decode_header(Words message);

/// Frees the keyframe before it compresses, which lowers the peak of memory in a large scene.
/// A chunk's `progress` is not in its message but in its frame's head.
[[nodiscard]] Payload encode_chunk(Keyframe keyframe, std::size_t bodies, Packer& packer);
[[nodiscard]] Payload encode_chunk(const Stretch& stretch, std::size_t bodies, Packer& packer);
[[nodiscard]] Keyframe decode_keyframe(Words message, std::size_t bodies);
[[nodiscard]] Stretch decode_stretch(Words message, std::size_t bodies);

[[nodiscard]] Payload encode_index(std::span<const IndexEntry> entries, Packer& packer);

/// Refuses more than `max_entries`.
[[nodiscard]] std::vector<IndexEntry> decode_index(Words message, std::uint64_t max_entries);

}  // namespace carom
