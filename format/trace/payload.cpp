#include "format/trace/payload.hpp"

#include <fmt/format.h>
#define ZSTD_STATIC_LINKING_ONLY  // For the name of one parameter; no unstable function is used.
#include <zstd.h>

#include <algorithm>
#include <new>

#include "core/base/errors.hpp"

namespace carom {
namespace {

/// zstd can expand 32,768 times, so without this a small file could claim gigabytes.
std::uint64_t max_message_size(std::uint64_t stored_size) {
  return std::min(kMaxMessageSize, (std::uint64_t{1} << 28) + 256 * stored_size);
}

/// In a large message, a match is sought only at steps of this many bytes: enough to find runs.
constexpr int kMatchStep = 256;
constexpr std::size_t kLargeMessage = 1U << 17;

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw IoError(fmt::format("could not compress: {}", ZSTD_getErrorName(result)));
  }
  return result;
}

}  // namespace

Packer::Packer() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  if (!context_) throw std::bad_alloc();
  // The gain is in the entropy code. Short matches in a plane are chance, and cost time and bytes.
  constexpr int kAlwaysCodeLiterals = 1;
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1));
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, 7));
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, 8));
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, 17));
  checked(
      ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_literalCompressionMode, kAlwaysCodeLiterals));
}

Payload Packer::pack(ByteView message, std::span<const std::size_t> cuts) {
  checked(ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only));
  const int step = message.size() < kLargeMessage ? 0 : kMatchStep;
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_targetLength, step));
  checked(ZSTD_CCtx_setPledgedSrcSize(context_.get(), message.size()));
  Payload payload{.bytes = {}, .message_size = message.size()};
  payload.bytes.reserve(ZSTD_compressBound(message.size()));
  ZSTD_inBuffer input{message.data(), 0, 0};
  std::size_t written = 0;
  const auto compress_up_to = [&](std::size_t end, ZSTD_EndDirective directive) {
    input.size = end;
    std::size_t pending = 0;
    do {
      payload.bytes.resize(written + ZSTD_compressBound(input.size - input.pos) + pending);
      ZSTD_outBuffer output{payload.bytes.data(), payload.bytes.size(), written};
      pending = checked(ZSTD_compressStream2(context_.get(), &output, &input, directive));
      written = output.pos;
    } while (pending != 0);
  };
  for (const std::size_t cut : cuts) compress_up_to(cut, ZSTD_e_flush);
  compress_up_to(message.size(), ZSTD_e_end);
  payload.bytes.resize(written);
  if (written > kMaxMessageSize || message.size() > max_message_size(written)) {
    throw IoError("found more data than one frame of a trace can hold");
  }
  return payload;
}

Unpacker::Unpacker() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
  if (!context_) throw std::bad_alloc();
}

Words Unpacker::unpack(const FrameHead& head, ByteView payload) {
  if (const std::uint64_t found = checksum(payload); found != head.checksum) {
    throw DamageError(
        fmt::format("found checksum {:016x}, expected {:016x}", found, head.checksum));
  }
  const std::uint64_t size = head.message_size;
  const std::uint64_t limit = max_message_size(payload.size());
  if (size > limit || size % sizeof(std::uint64_t) != 0 ||
      size != ZSTD_getFrameContentSize(payload.data(), payload.size())) {
    throw DamageError(fmt::format(
        "found a claim of {} bytes, expected the size of the compressed message, at most {}", size,
        limit));
  }
  const std::size_t count = size / sizeof(std::uint64_t);
  if (words_.size() < count) words_ = std::vector<std::uint64_t>(count);
  const std::size_t result =
      ZSTD_decompressDCtx(context_.get(), words_.data(), size, payload.data(), payload.size());
  if (result != size) {
    throw DamageError(
        fmt::format("found a payload that does not decompress: {}", ZSTD_getErrorName(result)));
  }
  return {words_.data(), count};
}

}  // namespace carom
