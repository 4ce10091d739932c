#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "core/history/chunk.hpp"
#include "format/trace/columns.hpp"
#include "format/trace/streams.hpp"

// Series of doubles or of vectors, each stored against a prediction and without loss. A series has
// at most `kMaxTerms` values. Its prediction may be shorter, and then goes on with zeros.

namespace carom {

/// The widths of the first terms of a series have a stream each, and all the rest share one.
inline constexpr std::size_t kWidthStreams = 4;

[[nodiscard]] inline bool same_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}
[[nodiscard]] inline bool same_bits(Vec2 a, Vec2 b) {
  return same_bits(a.x, b.x) && same_bits(a.y, b.y);
}

/// The exponent of the largest power of two of which a finite number is a multiple. Above that of
/// any double for 0.
[[nodiscard]] inline int lowest_bit(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number) << 1 >> 1;
  if (bits == 0) return 1 << 12;
  return std::max(static_cast<int>(bits >> 52), 1) - 1075 + std::countr_zero(bits | 1ULL << 52);
}

/// 2 to the power of -1022 to 1023.
[[nodiscard]] inline double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// A power of two for each value of a series, on a line in their exponents. The engine rounds terms
/// to about such multiples.
struct Quanta {
  static constexpr int kSlopeShift = 3;

  int exponent = 0;  ///< Of the first value.
  int slope = 0;     ///< From one value to the next, in eighths.

  [[nodiscard]] int exponent_of(std::size_t k) const {
    return exponent + (static_cast<int>(k) * slope >> kSlopeShift);
  }
};

template <class Value>
class NumberEncoder {
 public:
  void put(std::span<const Value> values, std::span<const Value> predicted);
  void put(const Value& value, const Value& predicted);

  [[nodiscard]] bool empty() const { return heads_.empty(); }

  void write(wire::Numbers::Builder target, MessageWriter& writer);

 private:
  [[nodiscard]] bool put_scaled(std::span<const Value> values, std::span<const Value> predicted);

  Bytes heads_;
  Bytes slopes_;
  std::array<Bytes, kWidthStreams> widths_;
  BitWriter bits_;
  std::array<std::vector<std::uint64_t>, 2> exact_;
  Quanta quanta_;
  std::vector<Value> last_;
};

/// Throws DamageError.
template <class Value>
class NumberDecoder {
 public:
  /// The message must outlive this.
  NumberDecoder(wire::Numbers::Reader source, std::uint64_t max_values, ColumnReader& reader);

  void take(std::span<Value> values, std::span<const Value> predicted);
  [[nodiscard]] Value take(const Value& predicted);

 private:
  void take_scaled(std::span<Value> values, std::span<const Value> predicted, int head);

  ByteReader heads_;
  ByteReader slopes_;
  std::array<ByteReader, kWidthStreams> widths_;
  BitReader bits_;
  std::vector<Value> exact_;
  std::size_t exact_taken_ = 0;
  Quanta quanta_;
  std::array<Value, kMaxTerms> last_{};
  std::size_t last_count_ = 0;
};

}  // namespace carom
