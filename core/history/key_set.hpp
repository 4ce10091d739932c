#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace carom {

/// Some of the bodies, by `Slot` or by `BodyId`. Going through it costs next to nothing for those
/// that are not in it.
template <class Key>
class KeySet {
 public:
  KeySet() = default;
  explicit KeySet(std::uint32_t count) { fill(count); }

  /// Holds every key below `count`.
  void fill(std::uint32_t count) {
    words_.assign(count / 64 + 1, ~std::uint64_t{0});
    words_.back() = bit_of(count) - 1;
    size_ = count;
  }

  /// Makes room for the keys below `count`.
  void grow(std::uint32_t count) { words_.resize(count / 64 + 1); }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool contains(Key key) const {
    const auto number = static_cast<std::uint32_t>(key);
    return (words_[number / 64] & bit_of(number)) != 0;
  }

  void set(Key key, bool is_member) {
    if (contains(key) == is_member) return;
    const auto number = static_cast<std::uint32_t>(key);
    words_[number / 64] ^= bit_of(number);
    size_ = is_member ? size_ + 1 : size_ - 1;
  }

  /// In rising order. `visit` may take the key that it is given out of the set.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::uint32_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        visit(static_cast<Key>(64 * word + static_cast<std::uint32_t>(std::countr_zero(bits))));
      }
    }
  }

 private:
  [[nodiscard]] static std::uint64_t bit_of(std::uint32_t number) {
    return std::uint64_t{1} << number % 64;
  }

  std::vector<std::uint64_t> words_;
  std::uint32_t size_ = 0;
};

}  // namespace carom
