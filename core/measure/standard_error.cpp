#include "core/measure/standard_error.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numbers/compensated.hpp"

namespace carom {

SeriesMean mean_of_series(std::span<const double> series) {
  const auto count = static_cast<double>(series.size());
  const double mean = std::accumulate(series.begin(), series.end(), 0.0) / count;
  double scale = 0;  // Keeps the squares within the range of doubles.
  for (const double term : series) scale = std::max(scale, std::abs(term - mean));
  if (scale == 0) return {.mean = mean};
  const auto covariance = [&](std::size_t lag) {
    double sum = 0;
    for (std::size_t k = lag; k < series.size(); ++k)
      sum += (series[k] - mean) / scale * ((series[k - lag] - mean) / scale);
    return sum / count;
  };

  // The true sums of two neighbouring lags are positive and fall. Where these do not, it is noise.
  const double variance = covariance(0);
  double total = -variance;
  double pair = kInfinity;
  for (std::size_t lag = 0; lag + 1 < series.size(); lag += 2) {
    pair = std::min(pair, covariance(lag) + covariance(lag + 1));
    if (pair <= 0) break;
    total += 2 * pair;
  }
  const double inefficiency = std::max(1.0, total / variance);
  // The mean itself takes up one independent sample.
  return {mean, scale * std::sqrt(variance * inefficiency / (count - inefficiency)), inefficiency,
          1 / (variance * count)};
}

}  // namespace carom
