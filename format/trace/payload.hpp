#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "format/trace/bytes.hpp"
#include "format/trace/frame.hpp"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace carom {

/// A message, which Cap'n Proto needs aligned.
using Words = std::span<const std::uint64_t>;

/// A message in compressed form.
struct Payload {
  Bytes bytes;
  std::uint64_t message_size = 0;

  /// The head of a frame that holds this.
  [[nodiscard]] FrameHead head(const FrameLabel& label) const {
    return {label, bytes.size(), message_size, checksum(bytes)};
  }
};

/// Compresses messages, each into one zstd frame. The same message gives the same bytes.
class Packer {
 public:
  Packer();

  /// A block ends at each of the rising offsets `cuts`, so that each byte plane gets an entropy
  /// code of its own, or is passed through if none helps.
  [[nodiscard]] Payload pack(ByteView message, std::span<const std::size_t> cuts = {});

 private:
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
};

class Unpacker {
 public:
  Unpacker();

  /// The message of a frame, valid until the next call. Throws DamageError for a wrong checksum,
  /// and for a size that is not lawful before it allocates anything.
  [[nodiscard]] Words unpack(const FrameHead& head, ByteView payload);

 private:
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
  std::vector<std::uint64_t> words_;
};

}  // namespace carom
