#pragma once

#include <string>

#include "core/measure/measure.hpp"

// Plots are drawn by gnuplot, so that carom links no graphics library.

namespace carom {

/// Finds what would keep a plot from being written there, before a long run is spent on it. Throws
/// InputError or IoError.
void require_plottable(const std::string& path);

/// Writes a PNG, whole or not at all. Throws IoError.
void write_plot(const std::string& path, Quantity quantity, const Measured& measured);

}  // namespace carom
