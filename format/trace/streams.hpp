#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "core/base/errors.hpp"
#include "format/trace/bytes.hpp"

// Streams of small integers, as a stretch stores them. The readers throw DamageError at the end.

namespace carom {

/// 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
[[nodiscard]] constexpr std::uint64_t zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
}
[[nodiscard]] constexpr std::int64_t unzigzag(std::uint64_t code) {
  return static_cast<std::int64_t>(code >> 1 ^ (0 - (code & 1)));
}

/// Appends seven bits a byte, the lowest first. The top bit says that more follow.
inline void put_varint(Bytes& stream, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) stream.push_back(static_cast<std::uint8_t>(value | 0x80));
  stream.push_back(static_cast<std::uint8_t>(value));
}

[[noreturn]] inline void fail_at_end_of_stream() {
  throw DamageError("found the end of a stream, expected another value");
}

class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(ByteView bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

  /// How many bytes are left.
  [[nodiscard]] std::uint64_t size() const { return end_ - next_; }

  [[nodiscard]] std::uint8_t byte() {
    if (next_ == end_) fail_at_end_of_stream();
    return *next_++;
  }

  /// Of up to 28 bits, so that sums of a few stay within an `int`.
  [[nodiscard]] int varint() {
    int value = 0;
    for (int shift = 0; shift < 28; shift += 7) {
      const int part = byte();
      value |= (part & 0x7F) << shift;
      if (part < 0x80) return value;
    }
    throw DamageError("found a varint of over four bytes");
  }

  [[nodiscard]] int signed_varint() { return static_cast<int>(unzigzag(varint())); }

 private:
  const std::uint8_t* next_ = nullptr;
  const std::uint8_t* end_ = nullptr;
};

/// Fields of 0 to 64 bits, each with its lowest bit first, from the lowest bit of each byte.
class BitWriter {
 public:
  /// `value` has no more than `width` bits.
  void put(std::uint64_t value, int width) {
    const std::size_t word = position_ / 64;
    const std::size_t used = position_ % 64;
    if (word + 2 > words_.size()) words_.resize(2 * word + 16);
    // Whether a field spills into the next word could not be predicted.
    words_[word] |= value << used;
    words_[word + 1] = value >> 1 >> (63 - used);
    position_ += width;
  }

  /// With zeros up to a whole byte.
  [[nodiscard]] ByteView bytes() const {
    return {reinterpret_cast<const std::uint8_t*>(words_.data()), (position_ + 7) / 8};
  }

 private:
  std::vector<std::uint64_t> words_;
  std::size_t position_ = 0;
};

class BitReader {
 public:
  BitReader() = default;
  explicit BitReader(ByteView bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t take(int width) {
    if (width <= 56) return take_short(width);
    const std::uint64_t low = take_short(32);
    return low | take_short(width - 32) << 32;
  }

 private:
  [[nodiscard]] std::uint64_t take_short(int width) {
    const std::size_t at = position_ / 8;
    std::uint64_t word = 0;
    if (at + sizeof word <= bytes_.size()) [[likely]] {
      std::memcpy(&word, &bytes_[at], sizeof word);
    } else {
      if (position_ + width > 8 * bytes_.size()) fail_at_end_of_stream();
      std::ranges::copy(bytes_.subspan(at), reinterpret_cast<std::uint8_t*>(&word));
    }
    word >>= position_ % 8;
    position_ += width;
    return word & ((std::uint64_t{1} << width) - 1);
  }

  ByteView bytes_;
  std::size_t position_ = 0;
};

}  // namespace carom
