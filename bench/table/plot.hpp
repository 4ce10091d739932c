#pragma once

#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bench/scratch_folder.hpp"

namespace carom::bench {

inline constexpr std::array kPlotSizes{1e3, 1e4, 1e5, 1e6};

/// The cost of something at each of `kPlotSizes` bodies.
struct Curve {
  std::string name;
  std::vector<double> seconds{};
};

/// The costs at 100,000 and at 1,000,000 bodies.
[[nodiscard]] inline std::pair<double, double> last_tenfold(const Curve& curve) {
  return {curve.seconds.at(kPlotSizes.size() - 2), curve.seconds.at(kPlotSizes.size() - 1)};
}

/// Draws cost against size into a PNG file, with gnuplot. Throws IoError.
void plot_costs(const ScratchFolder& folder, std::span<const Curve> curves,
                const std::string& path);

}  // namespace carom::bench
