#include "tools/measuring/plot.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "core/base/errors.hpp"
#include "format/scene/rows.hpp"
#include "tools/child_process.hpp"
#include "tools/replace_file.hpp"

namespace carom {
namespace {

constexpr std::string_view kStyle =
    R"(set terminal pngcairo size 1000,600 font "DejaVu Sans,14" noenhanced
set border 3 linecolor "#666666"
set tics nomirror
set grid linetype 1 linewidth 0.5 linecolor "#e4e4e4"
set key outside top center horizontal
set linetype 1 linecolor "#2f6fc0" linewidth 2 pointtype 7 pointsize 0.7
set linetype 2 linecolor "#e0802b" linewidth 2 pointtype 5 pointsize 0.7
set linetype 3 linecolor "#777777" linewidth 1 dashtype 2
)";

/// What gnuplot prints for a script. No text of the user's gets into one.
std::string draw(const std::string& script) {
  ChildProcess gnuplot({"gnuplot", "--default-settings"}, std::string(kStyle) + script,
                       ChildProcess::Errors::dropped);
  if (gnuplot.start_error() != 0) {
    throw IoError(std::string("--plot needs gnuplot, which cannot be started: ") +
                  std::strerror(gnuplot.start_error()) +
                  "; Debian calls it gnuplot-nox, and conda-forge gnuplot");
  }
  std::string picture;
  if (gnuplot.wait([&](std::string_view part) { picture += part; }) != 0)
    throw IoError("--plot: gnuplot has failed; it needs its pngcairo terminal");
  return picture;
}

double value_of(const Measured& measured, std::string_view name) {
  return std::ranges::find(measured.values, name, &Measured::Value::first)->second;
}

/// From 0 to a little above the highest point. gnuplot finds no range for a flat curve by itself.
std::string ranges_of(const Measured& measured) {
  double top = 0;
  for (const auto& [name, numbers] : std::span(measured.columns).subspan(1)) {
    for (const double number : numbers) top = std::isfinite(number) ? std::max(top, number) : top;
  }
  const std::vector<double>& along = measured.columns.front().second;
  return fmt::format(
      "set yrange [0:{}]\nset xrange [{}:{}]\n", top > 0 ? 1.05 * top : 1,
      along.front() < along.back() / 50 || along.front() == along.back() ? 0 : along.front(),
      along.back() > 0 ? along.back() : 1);
}

std::string curves_of(Quantity quantity, const Measured& measured) {
  const auto axes = [](std::string_view across, std::string_view up) {
    return fmt::format("set xlabel '{}'\nset ylabel '{}'\n", across, up);
  };
  switch (quantity) {
    case Quantity::pressure: {
      const double error = value_of(measured, "pressure_error");
      return axes("time (s)", "pressure (N/m)") +
             fmt::format(
                 "set autoscale y\nplot $data with points title 'blocks of time', {0} title 'mean: "
                 "{0:.7g}{1}'",
                 value_of(measured, "pressure"),
                 std::isnan(error) ? "" : fmt::format(" +/- {:.2g}", error));
    }
    case Quantity::temperature:
      return axes("time (s)", "kT (J)") + "plot $data with linespoints title 'motion'" +
             (measured.columns.size() > 2 ? ", '' using 1:3 with linespoints title 'spin'" : "");
    case Quantity::speeds:
      return axes("speed (m/s)", "density (s/m)") +
             "plot $data with points title 'measured', '' using 1:3 with lines title 'Maxwell'";
    case Quantity::rdf:
      return axes("r (m)", "g(r)") + "plot $data with linespoints notitle, 1 linetype 3 notitle";
    case Quantity::msd:
      return axes("time (s)", "mean squared displacement (m^2)") +
             "plot $data with linespoints notitle";
  }
  return {};
}

}  // namespace

void require_plottable(const std::string& path) {
  const std::filesystem::path file(path);
  if (lower_case(file.extension()) != ".png")
    throw InputError("--plot: found \"" + path + "\", expected a name that ends in .png");
  if (access((file.parent_path() / ".").c_str(), W_OK) != 0)
    throw IoError(path + ": " + std::strerror(errno));
  draw("");
}

void write_plot(const std::string& path, Quantity quantity, const Measured& measured) {
  std::string script = "$data << END\n";
  for (std::size_t row = 0; row < measured.columns.front().second.size(); ++row) {
    for (const auto& [name, numbers] : measured.columns) script += fmt::format("{} ", numbers[row]);
    script += '\n';
  }
  script += "END\n" + ranges_of(measured) + curves_of(quantity, measured) + "\n";
  replace_file(path, draw(script), std::to_string(getpid()));
}

}  // namespace carom
