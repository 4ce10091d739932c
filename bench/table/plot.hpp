#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "bench/scratch_folder.hpp"
#include "core/numbers/vec2.hpp"

namespace carom::bench {

struct Curve {
  std::string name;
  std::vector<Vec2> points{};
};

/// The curves of each panel of a picture, under the name by which its script knows the panel.
using Plot = std::map<std::string, std::vector<Curve>>;

/// Draws a PNG file with gnuplot, by the script `bench/plots/<name>.gp`. Throws IoError.
void draw(const ScratchFolder& folder, const std::string& name, const Plot& plot,
          const std::string& path);

/// The numbers of bodies in the plot of cost against size.
inline constexpr std::array kPlotSizes{1e3, 1e4, 1e5, 1e6};

/// The costs at 100,000 and at 1,000,000 bodies, of a curve with a point for each of `kPlotSizes`.
[[nodiscard]] inline std::pair<double, double> last_tenfold(const Curve& curve) {
  return {curve.points.at(kPlotSizes.size() - 2).y, curve.points.at(kPlotSizes.size() - 1).y};
}

}  // namespace carom::bench
