#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "core/base/huge_pages.hpp"
#include "core/base/prefetch.hpp"
#include "core/history/slot.hpp"

namespace carom {

/// Many unordered lists of distinct bodies. Each is a row of `Words` words, the last its size, and
/// moves to a shared pool while it is too long for that.
///
/// A list can be read on past its end, up to a multiple of `Words`. What stands there is 0 or the
/// list's size. A change to any list may move the others.
template <std::uint32_t Words>
class SlotLists {
 public:
  static constexpr std::uint32_t kInline = Words - 1;

  /// Makes `count` empty lists.
  void reset(std::size_t count) {
    reserve_table(rows_, count);
    rows_.assign(count, Row{});
    pool_.clear();
    for (std::vector<std::uint32_t>& blocks : free_blocks_) blocks.clear();
  }

  /// Adds empty lists, up to `count`.
  void grow(std::size_t count) { rows_.resize(count); }

  [[nodiscard]] std::span<const Slot> operator[](std::size_t list) const {
    const Row& row = rows_[list];
    return {row.is_pooled() ? pool_.data() + row.pool_start() : row.words.data(), row.size()};
  }

  /// Writes `count` lists from `first` on, one after the other, and returns the end of them. It may
  /// write up to `Words` words beyond that.
  [[nodiscard]] Slot* copy_out(std::size_t first, std::size_t count, Slot* to) const {
    for (const Row& row : std::span(rows_).subspan(first, count)) {
      const std::uint32_t size = row.size();
      if (row.is_pooled()) [[unlikely]] {
        std::copy_n(pool_.data() + row.pool_start(), size, to);
      } else {
        std::memcpy(to, &row, sizeof row);  // A copy of constant size has no branch.
      }
      to += size;
    }
    return to;
  }

  [[nodiscard]] std::size_t pool_words() const { return pool_.size(); }

  void prefetch_row(std::size_t list) const { prefetch(rows_[list]); }

  /// Asks for the start and the end of a list. Its row should have come.
  void prefetch_pooled(std::size_t list) const {
    const Row& row = rows_[list];
    const std::size_t pooled = row.is_pooled() ? ~std::size_t{0} : 0;
    const Slot* const start = pool_.data() + (row.pool_start() & pooled);
    prefetch_at(start);
    prefetch_at(start + (row.size() & pooled));
  }

  void push_back(std::size_t list, Slot slot) {
    Row& row = rows_[list];
    if (row.size() < kInline) [[likely]] {
      row.words[row.size()] = slot;
    } else {
      if (!row.is_pooled() || row.size() == row.pool_room()) enlarge(row);
      pool_[row.pool_start() + row.size()] = slot;
    }
    ++row.words.back();
  }

  /// Erases `slot` if it is in the list, else adds it. A short list does so without a branch.
  void toggle(std::size_t list, Slot slot) {
    Row& row = rows_[list];
    const std::uint32_t size = row.size();
    if (size >= kInline) [[unlikely]] {
      toggle_in_long_list(list, slot);
      return;
    }
    const std::uint32_t place = std::min(find_in_row(row.words.data(), slot), size);
    const std::uint32_t adds = 0U - (place == size ? 1U : 0U);  // A mask.
    const std::uint32_t last = ((size - 1) | adds) % Words;  // When it adds, the word of the size.
    row.words[place] = Slot{(number_of(slot) & adds) | (number_of(row.words[last]) & ~adds)};
    row.words[last] = {};
    row.set_size(size - 1 + (2 & adds));
  }

  /// `slots` must not be one of these lists.
  void assign(std::size_t list, std::span<const Slot> slots) {
    Row& row = rows_[list];
    if (row.is_pooled()) release(row);
    const auto size = static_cast<std::uint32_t>(slots.size());
    row = size > kInline ? pooled_row(std::bit_ceil(size)) : Row{};
    row.set_size(size);
    std::ranges::copy(slots, row.is_pooled() ? pool_.data() + row.pool_start() : row.words.data());
  }

 private:
  struct alignas(Words * sizeof(Slot)) Row {
    std::array<Slot, Words> words{};

    [[nodiscard]] std::uint32_t size() const { return number_of(words.back()); }
    void set_size(std::uint32_t size) { words.back() = Slot{size}; }
    [[nodiscard]] bool is_pooled() const { return size() > kInline; }
    [[nodiscard]] std::size_t pool_start() const {
      return std::size_t{number_of(words[0])} * Words;
    }
    [[nodiscard]] std::uint32_t pool_room() const { return number_of(words[1]); }
  };

  /// The first place of `slot` among `Words` words, or `Words`. It has no branch, so that compilers
  /// turn it into vector code.
  [[nodiscard]] static std::uint32_t find_in_row(const Slot* words, Slot slot) {
    static constexpr auto kBits = [] {
      std::array<std::uint32_t, Words> bits{};
      for (std::uint32_t k = 0; k < Words; ++k) bits[k] = 1U << k;
      return bits;
    }();
    std::uint32_t matches = 0;
#pragma GCC unroll 4
    for (std::uint32_t k = 0; k < Words; ++k) matches |= kBits[k] & (words[k] == slot ? ~0U : 0U);
    return static_cast<std::uint32_t>(std::countr_zero(matches | 1U << Words));
  }

  [[gnu::noinline]] void toggle_in_long_list(std::size_t list, Slot slot) {
    Row& row = rows_[list];
    const bool pooled = row.is_pooled();
    Slot* const slots = pooled ? pool_.data() + row.pool_start() : row.words.data();
    std::uint32_t place = 0;
    for (std::uint32_t found = Words; found == Words && place < row.size(); place += found) {
      found = find_in_row(slots + place, slot);
    }
    if (place >= row.size()) {
      push_back(list, slot);
      return;
    }
    const std::uint32_t last = row.size() - 1;
    row.set_size(last);
    slots[place] = slots[last];
    slots[last] = {};
    if (pooled && last == kInline) {
      release(row);
      std::copy_n(slots, kInline, row.words.data());
    }
  }

  /// A row that refers to a block of zeros. `room` is a power of two.
  [[nodiscard]] Row pooled_row(std::uint32_t room) {
    std::vector<std::uint32_t>& blocks = free_blocks_[std::countr_zero(room)];
    if (blocks.empty()) {
      blocks.push_back(static_cast<std::uint32_t>(pool_.size() / Words));
      pool_.resize(pool_.size() + room);
    }
    const Row row{{Slot{blocks.back()}, Slot{room}}};
    blocks.pop_back();
    std::fill_n(pool_.data() + row.pool_start(), room, Slot{});
    return row;
  }

  void release(const Row& row) {
    free_blocks_[std::countr_zero(row.pool_room())].push_back(number_of(row.words[0]));
  }

  /// Makes room in the pool for one more.
  [[gnu::noinline]] void enlarge(Row& row) {
    const Row old = row;
    row = pooled_row(std::bit_ceil(old.size() + 2));
    row.set_size(old.size());
    std::copy_n(old.is_pooled() ? pool_.data() + old.pool_start() : old.words.data(), old.size(),
                pool_.data() + row.pool_start());
    if (old.is_pooled()) release(old);
  }

  std::vector<Row> rows_;
  std::vector<Slot> pool_;
  std::array<std::vector<std::uint32_t>, 32> free_blocks_;  ///< By the logarithm of their room.
};

}  // namespace carom
