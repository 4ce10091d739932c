#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/history/chunk.hpp"
#include "format/trace/bytes.hpp"

// The parts of a trace that have a fixed layout: the preamble, the head of each frame, the footer.

namespace carom {

/// The version that is written. Every earlier one is read too.
inline constexpr std::uint32_t kFormatVersion = 2;

inline constexpr std::size_t kPreambleSize = 16;
inline constexpr std::size_t kHeadSize = 88;
inline constexpr std::size_t kFooterSize = 16;

/// Neither a message nor its compressed form is larger than this.
inline constexpr std::uint64_t kMaxMessageSize = std::uint64_t{1} << 31;

/// Every head begins with these bytes, by which a scan finds its way back after damage.
inline constexpr std::array<std::uint8_t, 4> kFrameMark = {0xCA, 'f', 'r', 'm'};

/// The values are stored.
enum class FrameKind : std::uint32_t { header = 0, keyframe = 1, stretch = 2, index = 3 };

/// What a frame's head says of the run, and the index repeats.
struct FrameLabel {
  FrameKind kind = FrameKind::header;
  std::uint64_t number = 0;  ///< How many chunks come before it.
  Progress progress{};
  std::uint64_t inputs = 0;  ///< Input events so far, by which a loss of any is known.

  friend bool operator==(const FrameLabel&, const FrameLabel&) = default;
};

struct FrameHead {
  FrameLabel label{};
  std::uint64_t stored_size = 0;  ///< Of the payload, which follows the head.
  std::uint64_t message_size = 0;
  std::uint64_t checksum = 0;  ///< Of the payload.
};

[[nodiscard]] std::uint64_t checksum(ByteView bytes, std::uint64_t seed = 0);

[[nodiscard]] std::array<std::uint8_t, kPreambleSize> encode_preamble(std::uint32_t version);

/// How many of a file's first bytes `looks_like_trace` wants.
inline constexpr std::size_t kSniffSize = kPreambleSize + kFrameMark.size();

/// Whether a file that starts so is a trace, if perhaps a cut or damaged one. Not if it is empty.
[[nodiscard]] bool looks_like_trace(ByteView start);

/// The format version of a file that starts so. Throws InputError if it is no trace or one of an
/// unknown version, and DamageError if its preamble is cut or changed.
[[nodiscard]] std::uint32_t decode_preamble(ByteView start);

/// `run_id` seeds the head's own checksum. It is 0 for the header, and for every other frame the
/// checksum of the header's payload, so that no frame of another run passes for one of this.
[[nodiscard]] std::array<std::uint8_t, kHeadSize> encode_head(const FrameHead& head,
                                                              std::uint64_t run_id);

/// Nullopt unless `bytes` begin with a whole head that has a good checksum and lawful values.
[[nodiscard]] std::optional<FrameHead> decode_head(ByteView bytes, std::uint64_t run_id);

[[nodiscard]] std::array<std::uint8_t, kFooterSize> encode_footer(std::uint64_t index_offset);

/// The offset of the index, if `bytes` are a footer.
[[nodiscard]] std::optional<std::uint64_t> decode_footer(ByteView bytes);

}  // namespace carom
