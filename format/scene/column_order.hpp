#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace carom {

/// The order of a table's first columns, which a heading may change.
class ColumnOrder {
 public:
  ColumnOrder() = default;

  /// The names of the columns in their usual order and in lower case. Those that one column may go
  /// by are parted by `|`.
  ColumnOrder(std::initializer_list<std::string_view> names) : names_(names) {}

  [[nodiscard]] static ColumnOrder of_queries() { return {"time|t", "body|disc|index|id"}; }

  /// Whether a line starts with all the names, in any order and case, and with or without units in
  /// brackets. If so, that order holds from now on.
  bool read_heading(std::string_view line);

  /// Brings the fields or numbers of a row into the usual order, unless they are too few.
  void arrange(std::span<std::string> fields) const { swap_into_order(fields); }
  void arrange(std::span<double> numbers) const { swap_into_order(numbers); }

 private:
  template <typename Value>
  void swap_into_order(std::span<Value> values) const {
    if (values.size() < names_.size()) return;
    for (const auto& [first, second] : swaps_) std::swap(values[first], values[second]);
  }

  std::vector<std::string_view> names_;
  std::vector<std::pair<std::size_t, std::size_t>> swaps_;
};

}  // namespace carom
