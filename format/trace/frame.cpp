#include "format/trace/frame.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "core/base/errors.hpp"

namespace carom {
namespace {

using Magic = std::array<std::uint8_t, 8>;
constexpr Magic kMagic = {0x89, 'c', 'a', 'r', 'o', 'm', '\r', '\n'};
constexpr Magic kEndMagic = {0x89, 'c', 'a', 'r', 'e', 'n', 'd', '\n'};

struct StoredPreamble {
  Magic magic;
  std::uint32_t version;
  std::uint32_t inverse;  ///< Tells a changed byte from a later version.
};

struct StoredHead {
  std::array<std::uint8_t, 4> mark;
  FrameKind kind;
  std::uint64_t number;
  std::uint64_t stored_size;
  std::uint64_t message_size;
  double covers;
  std::uint64_t listed;
  std::uint64_t events;
  std::uint64_t epochs;
  std::uint64_t inputs;
  std::uint64_t payload_checksum;
  std::uint64_t head_checksum;
};

struct StoredFooter {
  std::uint64_t index_offset;
  Magic magic;
};

template <class Stored>
auto to_bytes(const Stored& stored) {
  return std::bit_cast<std::array<std::uint8_t, sizeof(Stored)>>(stored);
}

template <class Stored>
Stored from_bytes(ByteView bytes) {
  Stored stored;
  std::memcpy(&stored, bytes.data(), sizeof(Stored));
  return stored;
}

std::uint64_t checksum_of_head(ByteView head, std::uint64_t run_id) {
  return checksum(head.first(offsetof(StoredHead, head_checksum)), run_id);
}

}  // namespace

std::uint64_t checksum(ByteView bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::array<std::uint8_t, kPreambleSize> encode_preamble(std::uint32_t version) {
  return to_bytes(StoredPreamble{kMagic, version, ~version});
}

bool looks_like_trace(ByteView start) {
  const auto begins_with = [](ByteView bytes, ByteView prefix) {
    return std::ranges::equal(bytes.first(std::min(bytes.size(), prefix.size())), prefix);
  };
  if (start.size() < kMagic.size()) return !start.empty() && begins_with(kMagic, start);
  return begins_with(start, kMagic) ||
         (start.size() > kPreambleSize && begins_with(start.subspan(kPreambleSize), kFrameMark));
}

std::uint32_t decode_preamble(ByteView start) {
  if (!start.empty() && !looks_like_trace(start)) {
    throw InputError("found another kind of file, expected a trace as `carom record` writes");
  }
  if (start.size() < kPreambleSize) {
    throw DamageError(fmt::format("found {} bytes, expected a trace's preamble of {}", start.size(),
                                  kPreambleSize));
  }
  const auto preamble = from_bytes<StoredPreamble>(start);
  if (preamble.magic != kMagic) throw DamageError("found a changed magic number");
  if (preamble.inverse != ~preamble.version) {
    throw DamageError(fmt::format("found format version {} with a wrong check, expected version {}",
                                  preamble.version, kFormatVersion));
  }
  if (preamble.version < 1 || preamble.version > kFormatVersion) {
    throw InputError(
        fmt::format("found format version {}, expected 1 to {}; a newer carom may read it",
                    preamble.version, kFormatVersion));
  }
  return preamble.version;
}

std::array<std::uint8_t, kHeadSize> encode_head(const FrameHead& head, std::uint64_t run_id) {
  const FrameLabel& label = head.label;
  StoredHead stored{.mark = kFrameMark,
                    .kind = label.kind,
                    .number = label.number,
                    .stored_size = head.stored_size,
                    .message_size = head.message_size,
                    .covers = label.progress.covers,
                    .listed = label.progress.listed,
                    .events = label.progress.events,
                    .epochs = label.progress.epochs,
                    .inputs = label.inputs,
                    .payload_checksum = head.checksum,
                    .head_checksum = 0};
  stored.head_checksum = checksum_of_head(to_bytes(stored), run_id);
  return to_bytes(stored);
}

std::optional<FrameHead> decode_head(ByteView bytes, std::uint64_t run_id) {
  if (bytes.size() < kHeadSize) return std::nullopt;
  const auto stored = from_bytes<StoredHead>(bytes);
  if (stored.mark != kFrameMark || stored.head_checksum != checksum_of_head(bytes, run_id) ||
      stored.kind > FrameKind::index || stored.stored_size > kMaxMessageSize) {
    return std::nullopt;
  }
  const Progress progress{stored.covers, stored.listed, stored.events, stored.epochs};
  return FrameHead{.label = {stored.kind, stored.number, progress, stored.inputs},
                   .stored_size = stored.stored_size,
                   .message_size = stored.message_size,
                   .checksum = stored.payload_checksum};
}

std::array<std::uint8_t, kFooterSize> encode_footer(std::uint64_t index_offset) {
  return to_bytes(StoredFooter{index_offset, kEndMagic});
}

std::optional<std::uint64_t> decode_footer(ByteView bytes) {
  if (bytes.size() != kFooterSize) return std::nullopt;
  const auto footer = from_bytes<StoredFooter>(bytes);
  if (footer.magic != kEndMagic) return std::nullopt;
  return footer.index_offset;
}

}  // namespace carom
