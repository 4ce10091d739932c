#pragma once

#include "format/trace/capnp_shim.hpp"

#include <capnp/message.h>

#include <bit>
#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/base/errors.hpp"
#include "core/numbers/vec2.hpp"
#include "core/scene/ids.hpp"
#include "format/trace/payload.hpp"
#include "trace.capnp.h"

// What the encoders and decoders of messages share. A `field` is a member pointer or a function
// that gives an item's double, integer or vector.

namespace carom {

/// Builds one message, as a single segment in the order of the calls, so that its bytes repeat.
class MessageWriter {
 public:
  /// `max_words` bounds the message, less a few KiB for its structs. What stays unused is free.
  explicit MessageWriter(std::size_t max_words);

  template <class Root>
  [[nodiscard]] typename Root::Builder root() {
    return builder_.initRoot<Root>();
  }

  void column(wire::Column::Builder column, std::span<const std::uint64_t> values);

  template <class Items, class Field>
  void column(wire::Column::Builder target, const Items& items, Field field) {
    values_.resize(std::size(items));
    std::uint64_t* value = values_.data();
    for (const auto& item : items) *value++ = to_bits(std::invoke(field, item));
    column(target, values_);
  }

  template <class Items, class Field = std::identity>
  void vectors(wire::Vectors::Builder target, const Items& items, Field field = {}) {
    column(target.initX(), items, [&](const auto& item) { return std::invoke(field, item).x; });
    column(target.initY(), items, [&](const auto& item) { return std::invoke(field, item).y; });
  }

  /// Fills `target`, which has a byte for each item.
  template <class Items, class Field>
  void bytes(capnp::Data::Builder target, const Items& items, Field field) {
    std::uint8_t* byte = target.begin();
    for (const auto& item : items) *byte++ = static_cast<std::uint8_t>(std::invoke(field, item));
    mark_planes({target.begin(), target.size()}, target.size());
  }

  /// Fills `target`, which is as long as `source`.
  void stream(capnp::Data::Builder target, ByteView source) {
    bytes(target, source, std::identity{});
  }

  [[nodiscard]] Payload pack(Packer& packer);

 private:
  template <class Value>
  static std::uint64_t to_bits(Value value) {
    if constexpr (!std::is_floating_point_v<Value>) {
      return value;
    } else {
      return std::bit_cast<std::uint64_t>(value);
    }
  }

  void mark_planes(ByteView planes, std::size_t plane_size);

  capnp::MallocMessageBuilder builder_;
  std::vector<std::uint64_t> values_;
  std::vector<const std::uint8_t*> cuts_;
};

/// Reads the columns of one message.
class ColumnReader {
 public:
  /// The `count` values of a column, valid until the next call.
  [[nodiscard]] std::span<const std::uint64_t> values(wire::Column::Reader column,
                                                      std::size_t count);

  /// Sets a field of each item. An integer must fit its field.
  template <class Items, class Field>
  void column(wire::Column::Reader source, Items& items, Field field) {
    const std::uint64_t* value = values(source, std::size(items)).data();
    for (auto& item : items) set(std::invoke(field, item), *value++);
  }

  template <class Items, class Field = std::identity>
  void vectors(wire::Vectors::Reader source, Items& items, Field field = {}) {
    column(source.getX(), items, [&](auto& item) -> double& { return std::invoke(field, item).x; });
    column(source.getY(), items, [&](auto& item) -> double& { return std::invoke(field, item).y; });
  }

 private:
  static void set(double& field, std::uint64_t bits) { field = std::bit_cast<double>(bits); }
  static void set(std::uint64_t& field, std::uint64_t bits) { field = bits; }
  static void set(std::uint32_t& field, std::uint64_t bits) {
    field = static_cast<std::uint32_t>(bits);
    if (field != bits) throw DamageError("found an integer of over 32 bits");
  }
  static void set(BodyId& field, std::uint64_t bits) {
    std::uint32_t index = 0;
    set(index, bits);
    field = BodyId(index);
  }

  std::vector<std::uint64_t> values_;
};

/// Throws `Error` if there are more than `limit` of `things`.
template <class Error>
void check_count(std::uint64_t count, std::uint64_t limit, const char* things) {
  if (count <= limit) return;
  throw Error("found " + std::to_string(count) + " " + things + ", expected at most " +
              std::to_string(limit));
}

template <class Enum>
[[nodiscard]] Enum read_enum(unsigned value, Enum last, const char* what) {
  check_count<DamageError>(value, static_cast<unsigned>(last), what);
  return static_cast<Enum>(value);
}

[[nodiscard]] inline ByteView view_of(capnp::Data::Reader data) {
  return {data.begin(), data.size()};
}

/// Returns `decode(root)` of a message, with Cap'n Proto's own errors as DamageError. `decode` must
/// get each pointer once: to read more words than the message has is such an error.
template <class Root, class Decode>
auto read_message(Words message, Decode decode) {
  try {
    const kj::ArrayPtr<const capnp::word> segment(
        reinterpret_cast<const capnp::word*>(message.data()), message.size());
    capnp::SegmentArrayMessageReader reader({&segment, 1},
                                            {.traversalLimitInWords = message.size() + 64});
    return decode(reader.getRoot<Root>());
  } catch (const kj::Exception& error) {
    throw DamageError(std::string("found a malformed message: ") + error.getDescription().cStr());
  }
}

}  // namespace carom
