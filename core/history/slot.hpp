#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/base/huge_pages.hpp"

namespace carom {

/// A body's place in the tables of a run. Slots are kept in spatial order for the cache's sake, so
/// a body's slot changes between epochs. Whatever decides an order of events or of sums goes by
/// `BodyId`, and slots never show.
enum class Slot : std::uint32_t {};

[[nodiscard]] constexpr std::uint32_t number_of(Slot slot) {
  return static_cast<std::uint32_t>(slot);
}

constexpr Slot& operator++(Slot& slot) { return slot = Slot{number_of(slot) + 1}; }

/// A value for each body, which only a `Key` can look up: a `Slot` or a `BodyId`.
template <class Key, class T>
class Table {
 public:
  Table() = default;
  explicit Table(std::size_t count, const T& value = {}) { assign(count, value); }

  void assign(std::size_t count, const T& value = {}) {
    reserve_table(values_, count);
    values_.assign(count, value);
  }

  /// Adds values up to `count`, which is no less than the size.
  void grow(std::size_t count, const T& value = {}) {
    if (count > values_.capacity()) reserve_table(values_, std::max(count, 2 * values_.size()));
    values_.resize(count, value);
  }

  /// The same for a table that stays empty until it is needed.
  void grow_if_used(std::size_t count, const T& value = {}) {
    if (!empty()) grow(count, value);
  }

  [[nodiscard]] T& operator[](Key key) { return values_[position_of(key)]; }
  [[nodiscard]] const T& operator[](Key key) const { return values_[position_of(key)]; }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }
  /// The key after the last, for loops.
  [[nodiscard]] Key end_key() const { return static_cast<Key>(size()); }
  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] const T* data() const { return values_.data(); }
  [[nodiscard]] auto begin() const { return values_.begin(); }
  [[nodiscard]] auto end() const { return values_.end(); }

  /// A table with the value of `keys[i]` in place i. That of an empty table is empty.
  [[nodiscard]] Table select(std::span<const Key> keys) const {
    Table selected;
    if (empty()) return selected;
    reserve_table(selected.values_, keys.size());
    for (const Key key : keys) selected.values_.push_back((*this)[key]);
    return selected;
  }

  /// Moves the value of `order[i]` to place i.
  void reorder(std::span<const Key> order) { *this = select(order); }

 private:
  [[nodiscard]] std::size_t position_of(Key key) const {
    assert(static_cast<std::uint32_t>(key) < values_.size());
    return static_cast<std::uint32_t>(key);
  }

  std::vector<T> values_;
};

template <class T>
using BySlot = Table<Slot, T>;

}  // namespace carom
