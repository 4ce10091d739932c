#pragma once

#include <cstdint>
#include <span>

namespace carom {

/// Under drag an arc has this many higher terms, and is good to rounding for `kDragSpan / drag`.
inline constexpr std::uint32_t kDragTerms = 14;
inline constexpr double kDragSpan = 0.5;

/// The higher terms of a body that starts at `velocity` under a constant `pull` and linear drag.
template <class T>
void fill_flight_terms(std::span<T> terms, T velocity, T pull, double drag) {
  T term = (pull - velocity * drag) / 2;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    terms[k] = term;
    term = term * (-drag / static_cast<double>(k + 3));
  }
}

}  // namespace carom
