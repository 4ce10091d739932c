#include "bench/table/plot.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace carom::bench {
namespace {

constexpr double kLeft = 70, kRight = 480, kTop = 20, kBottom = 300;
constexpr std::array kColors{"#0072b2", "#56b4e9", "#d55e00", "#e69f00"};
constexpr std::array kSizeNames{"1,000", "10,000", "100,000", "1,000,000"};

std::string label(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     text);
}

std::string line(double x1, double y1, double x2, double y2, const char* color, int width) {
  return fmt::format(
      "<line x1='{:.1f}' y1='{:.1f}' x2='{:.1f}' y2='{:.1f}' stroke='{}' stroke-width='{}'/>\n", x1,
      y1, x2, y2, color, width);
}

/// 1, 2 or 5 times a power of ten, such that six steps reach `most`.
double tick_step(double most) {
  const double decade = std::pow(10, std::floor(std::log10(most / 6)));
  for (const double factor : {1, 2, 5}) {
    if (6 * factor * decade >= most) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace

std::string plot_costs(std::span<const Curve> curves) {
  double most = 1;
  for (const Curve& curve : curves) most = std::max(most, std::ranges::max(curve.seconds) * 1e9);
  const double step = tick_step(most);
  const int ticks = static_cast<int>(std::ceil(most / step));
  const auto y_of = [&](double nanoseconds) {
    return kBottom - (kBottom - kTop) * nanoseconds / (ticks * step);
  };
  const auto x_of = [](std::size_t size) {
    return kLeft + (kRight - kLeft) * static_cast<double>(size) / (kPlotSizes.size() - 1);
  };

  std::string svg =
      "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='350' font-family='sans-serif' "
      "font-size='13'>\n<rect width='760' height='350' fill='white'/>\n";
  for (int tick = 0; tick <= ticks; ++tick) {
    const double y = y_of(tick * step);
    svg += line(kLeft, y, kRight, y, "#dddddd", 1);
    svg += label(kLeft - 10, y + 4, "end", fmt::format("{}", tick * step));
  }
  for (std::size_t size = 0; size < kPlotSizes.size(); ++size) {
    svg += label(x_of(size), kBottom + 20, "middle", kSizeNames.at(size));
  }
  svg += label((kLeft + kRight) / 2, kBottom + 40, "middle", "bodies");
  svg += "<g transform='rotate(-90)'>" + label(-(kTop + kBottom) / 2, 18, "middle", "nanoseconds") +
         "</g>\n";
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const char* color = kColors.at(i % kColors.size());
    const std::vector<double>& seconds = curves[i].seconds;
    for (std::size_t size = 0; size < seconds.size(); ++size) {
      const double y = y_of(seconds[size] * 1e9);
      svg +=
          fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4' fill='{}'/>\n", x_of(size), y, color);
      if (size > 0)
        svg += line(x_of(size - 1), y_of(seconds[size - 1] * 1e9), x_of(size), y, color, 2);
    }
    const double y = kTop + 10 + 22 * static_cast<double>(i);
    svg += line(kRight + 25, y, kRight + 50, y, color, 3);
    svg += label(kRight + 58, y + 4, "start", curves[i].name);
  }
  return svg + "</svg>\n";
}

}  // namespace carom::bench
