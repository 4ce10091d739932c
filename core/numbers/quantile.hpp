#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace carom {

/// The value that `fraction` of one or more `values` lie below, for a fraction under 1. It reorders
/// them.
[[nodiscard]] inline double quantile(std::span<double> values, double fraction) {
  const auto rank = static_cast<std::size_t>(fraction * static_cast<double>(values.size()));
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
  return values[rank];
}

}  // namespace carom
