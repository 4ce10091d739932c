#pragma once

#include <span>
#include <string>

#include "core/measure/measure.hpp"

namespace carom {

/// The columns, with their names. Of a pressure, its values instead.
[[nodiscard]] std::string measured_csv(Quantity quantity, const Measured& measured);

/// The values, the columns and the warnings.
[[nodiscard]] std::string measured_json(const Measured& measured);

/// A row of numbers, without a line end. One that is not known is left empty.
[[nodiscard]] std::string csv_numbers(std::span<const double> numbers);

}  // namespace carom
