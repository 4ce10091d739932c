#pragma once

#include <span>

namespace carom {

/// The mean of a series whose neighbours may be correlated.
struct SeriesMean {
  double mean = 0;
  double error = 0;  ///< The standard error of the mean.
  /// How many of the series' terms are worth one independent sample; at least 1.
  double inefficiency = 1;
  /// The part of the variance that is due to the one term which lies furthest from the mean.
  double largest_share = 0;
};

/// By the initial monotone sequence of the autocovariances (Geyer, 1992). The error is never less
/// than that of independent terms. The series has at least two.
[[nodiscard]] SeriesMean mean_of_series(std::span<const double> series);

}  // namespace carom
