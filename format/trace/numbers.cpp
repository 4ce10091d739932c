#include "format/trace/numbers.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <type_traits>

namespace carom {
namespace {

/// How a series is stored. The values are stored.
enum Head : std::uint8_t {
  kAsPredicted = 0,
  kZeros = 1,
  kAsLast = 2,  ///< As the last series that was exact or scaled.
  kExact = 3,
  kScaled = 4,  ///< And upwards, by the change of the exponent.
};

constexpr int kMostExponent = 1022;
constexpr int kMostSlope = 1 << 15;
constexpr double kMostMultiple = 0x1p62;

/// About what a double takes in a column, and what the width of a scaled value takes.
constexpr int kBitsOfExact = 56;
constexpr int kBitsOfWidth = 3;

template <class Value>
constexpr int kAxes = std::is_same_v<Value, Vec2> ? 2 : 1;

double part(double value, int /*axis*/) { return value; }
double part(Vec2 value, int axis) { return value[axis]; }
void set_part(double& value, int /*axis*/, double number) { value = number; }
void set_part(Vec2& value, int axis, double number) { value[axis] = number; }

template <class Value>
Value at(std::span<const Value> series, std::size_t k) {
  return k < series.size() ? series[k] : Value{};
}

template <class Value>
bool same_series(std::span<const Value> values, std::span<const Value> other) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!same_bits(values[k], at(other, k))) return false;
  }
  return true;
}

/// The nearest multiple of a quantum, as their number; 0 where that is too large.
std::int64_t multiple_of(double number, double per_quantum) {
  const double multiple = number * per_quantum;
  return std::abs(multiple) < kMostMultiple ? std::llrint(multiple) : 0;
}

/// What the choice of quanta needs to know of one value, as exponents.
struct Digits {
  int lowest = 0;   ///< Of its lowest bit.
  int highest = 0;  ///< Of the highest bit by which it differs from the prediction.
};

template <class Value>
Digits digits_of(Value value, Value predicted) {
  Digits digits{std::numeric_limits<int>::max(), std::numeric_limits<int>::min()};
  for (int axis = 0; axis < kAxes<Value>; ++axis) {
    const auto error = std::bit_cast<std::uint64_t>(part(value, axis) - part(predicted, axis));
    digits.lowest = std::min(digits.lowest, lowest_bit(part(value, axis)));
    digits.highest = std::max(digits.highest, static_cast<int>(error << 1 >> 53) - 1023);
  }
  return digits;
}

/// The quanta that divide all values and leave the fewest bits.
Quanta fit_quanta(std::span<const Digits> series, int last_slope) {
  const auto is_zero = [](Digits digits) { return digits.lowest > 2 * kMostExponent; };
  int first = 0;
  int last = static_cast<int>(series.size()) - 1;
  while (first < last && is_zero(series[first])) ++first;
  while (first < last && is_zero(series[last])) --last;
  // A value ends in a few more zeros now and then, which tilts the line through the outer two.
  const int rise = series[last].lowest - series[first].lowest;
  const int guess = first < last ? rise * (1 << Quanta::kSlopeShift) / (last - first) : last_slope;
  const int doubt = first < last ? 1 + (3 << Quanta::kSlopeShift) / (last - first) : 0;

  Quanta best;
  int least_cost = std::numeric_limits<int>::max();
  const int stride = 1 + doubt / 4;  // The shorter a series, the less its slope matters.
  for (int slope = (guess - doubt) / stride * stride; slope <= guess + doubt; slope += stride) {
    const Quanta tilt{0, slope};
    int exponent = std::numeric_limits<int>::max();
    for (int k = first; k <= last; ++k) {
      exponent = std::min(exponent, series[k].lowest - tilt.exponent_of(k));
    }
    int cost = std::abs(slope - last_slope);
    for (std::size_t k = 0; k < series.size(); ++k) {
      cost += 16 * std::max(0, series[k].highest + 2 - exponent - tilt.exponent_of(k));
    }
    if (cost < least_cost) {
      least_cost = cost;
      best = {exponent, slope};
    }
  }
  return best;
}

bool is_lawful(Quanta quanta, std::size_t count) {
  return std::abs(quanta.slope) <= kMostSlope && std::abs(quanta.exponent) <= kMostExponent &&
         std::abs(quanta.exponent_of(count - 1)) <= kMostExponent;
}

}  // namespace

template <class Value>
void NumberEncoder<Value>::put(std::span<const Value> values, std::span<const Value> predicted) {
  assert(values.size() <= kMaxTerms);
  if (values.empty()) return;
  if (same_series(values, predicted)) return heads_.push_back(kAsPredicted);
  if (same_series(values, {})) return heads_.push_back(kZeros);
  if (same_series<Value>(values, last_)) return heads_.push_back(kAsLast);
  last_.assign(values.begin(), values.end());
  if (put_scaled(values, predicted)) return;
  heads_.push_back(kExact);
  for (const Value& value : values) {
    for (int axis = 0; axis < kAxes<Value>; ++axis) {
      exact_[axis].push_back(std::bit_cast<std::uint64_t>(part(value, axis)));
    }
  }
}

// Here and in `take`, flattening lets the compiler drop all that only longer series need.
template <class Value>
[[gnu::flatten]] void NumberEncoder<Value>::put(const Value& value, const Value& predicted) {
  put({&value, 1}, {&predicted, 1});
}

/// Stores nothing, and returns false, if that would lose a bit or gain none.
template <class Value>
bool NumberEncoder<Value>::put_scaled(std::span<const Value> values,
                                      std::span<const Value> predicted) {
  std::size_t count = values.size();
  while (same_bits(values[count - 1], at(predicted, count - 1))) --count;
  std::array<Digits, kMaxTerms> digits;
  for (std::size_t k = 0; k < count; ++k) digits[k] = digits_of(values[k], at(predicted, k));
  const Quanta quanta = count == 1 ? Quanta{digits[0].lowest, quanta_.slope}
                                   : fit_quanta({digits.data(), count}, quanta_.slope);
  if (!is_lawful(quanta, count)) return false;

  std::array<std::array<std::uint64_t, kAxes<Value>>, kMaxTerms> errors;
  std::array<int, kMaxTerms> widths;
  int bits = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const double quantum = power_of_two(quanta.exponent_of(k));
    const double per_quantum = power_of_two(-quanta.exponent_of(k));
    std::uint64_t all = 0;
    for (int axis = 0; axis < kAxes<Value>; ++axis) {
      const double number = part(values[k], axis);
      const std::int64_t multiple = multiple_of(number, per_quantum);
      if (!same_bits(static_cast<double>(multiple) * quantum, number)) return false;
      errors[k][axis] = zigzag(multiple - multiple_of(part(at(predicted, k), axis), per_quantum));
      all |= errors[k][axis];
    }
    widths[k] = 64 - std::countl_zero(all);
    bits += kBitsOfWidth + kAxes<Value> * widths[k];
  }
  if (bits > kBitsOfExact * kAxes<Value> * static_cast<int>(values.size())) return false;

  put_varint(heads_, kScaled + zigzag(quanta.exponent - quanta_.exponent));
  if (count > 1) put_varint(slopes_, zigzag(quanta.slope - quanta_.slope));
  quanta_ = quanta;
  for (std::size_t k = 0; k < count; ++k) {
    const bool ends_early = k + 1 == count && count < values.size();
    const std::uint64_t code = k == 0 ? widths[0] : zigzag(widths[k] - widths[k - 1]);
    put_varint(widths_[std::min(k, kWidthStreams - 1)], 2 * code + (ends_early ? 1 : 0));
    for (const std::uint64_t error : errors[k]) bits_.put(error, widths[k]);
  }
  return true;
}

template <class Value>
void NumberEncoder<Value>::write(wire::Numbers::Builder target, MessageWriter& writer) {
  writer.stream(target.initHeads(heads_.size()), heads_);
  if (!slopes_.empty()) writer.stream(target.initSlopes(slopes_.size()), slopes_);
  if (const std::size_t used = std::ranges::find(widths_, true, &Bytes::empty) - widths_.begin()) {
    auto list = target.initWidths(used);
    for (unsigned k = 0; k < used; ++k) writer.stream(list.init(k, widths_[k].size()), widths_[k]);
  }
  if (const ByteView bits = bits_.bytes(); !bits.empty()) {
    writer.stream(target.initBits(bits.size()), bits);
  }
  if (exact_[0].empty()) return;
  target.setExactCount(exact_[0].size());
  auto exact = target.initExact();
  writer.column(exact.initX(), exact_[0]);
  if (kAxes<Value> > 1) writer.column(exact.initY(), exact_[1]);
}

template <class Value>
NumberDecoder<Value>::NumberDecoder(wire::Numbers::Reader source, std::uint64_t max_values,
                                    ColumnReader& reader)
    : heads_(view_of(source.getHeads())),
      slopes_(view_of(source.getSlopes())),
      bits_(view_of(source.getBits())) {
  const auto widths = source.getWidths();
  for (unsigned k = 0; k < std::min<std::size_t>(widths.size(), kWidthStreams); ++k) {
    widths_[k] = ByteReader(view_of(widths[k]));
  }
  const std::size_t count = source.getExactCount();
  if (count == 0) return;
  check_count<DamageError>(count, std::min(max_values, kMaxTerms * heads_.size()), "exact values");
  exact_.resize(count);
  if constexpr (kAxes<Value> > 1) {
    reader.vectors(source.getExact(), exact_);
  } else {
    reader.column(source.getExact().getX(), exact_, std::identity{});
  }
}

template <class Value>
void NumberDecoder<Value>::take(std::span<Value> values, std::span<const Value> predicted) {
  assert(values.size() <= kMaxTerms);
  if (values.empty()) return;
  const int head = heads_.varint();
  if (head < kExact) {
    if (head == kZeros) predicted = {};
    if (head == kAsLast) predicted = {last_.data(), last_count_};
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = at(predicted, k);
    return;
  }
  if (head == kExact) {
    if (values.size() > exact_.size() - exact_taken_) fail_at_end_of_stream();
    for (Value& value : values) value = exact_[exact_taken_++];
  } else {
    take_scaled(values, predicted, head);
  }
  for (last_count_ = 0; last_count_ < values.size(); ++last_count_) {
    last_[last_count_] = values[last_count_];
  }
}

template <class Value>
[[gnu::flatten]] Value NumberDecoder<Value>::take(const Value& predicted) {
  Value value{};
  take({&value, 1}, {&predicted, 1});
  return value;
}

template <class Value>
void NumberDecoder<Value>::take_scaled(std::span<Value> values, std::span<const Value> predicted,
                                       int head) {
  quanta_.exponent += static_cast<int>(unzigzag(head - kScaled));
  int width = 0;
  bool has_ended = false;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (has_ended) {
      values[k] = at(predicted, k);
      continue;
    }
    if (k == 1) quanta_.slope += slopes_.signed_varint();
    const int code = widths_[std::min(k, kWidthStreams - 1)].varint();
    has_ended = code % 2 != 0;
    width += static_cast<int>(k == 0 ? code / 2 : unzigzag(code / 2));
    if (width < 0 || width > 64) throw DamageError("found a width out of range");
    if (!is_lawful(quanta_, k + 1)) throw DamageError("found a quantum out of range");
    const int exponent = quanta_.exponent_of(k);
    for (int axis = 0; axis < kAxes<Value>; ++axis) {
      const auto base = static_cast<std::uint64_t>(
          multiple_of(part(at(predicted, k), axis), power_of_two(-exponent)));
      const auto multiple = static_cast<std::int64_t>(base + unzigzag(bits_.take(width)));
      set_part(values[k], axis, static_cast<double>(multiple) * power_of_two(exponent));
    }
  }
}

template class NumberEncoder<double>;
template class NumberEncoder<Vec2>;
template class NumberDecoder<double>;
template class NumberDecoder<Vec2>;

}  // namespace carom
