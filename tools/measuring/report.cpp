#include "tools/measuring/report.hpp"

#include <cmath>
#include <vector>

#include "core/numbers/number_text.hpp"
#include "tools/json.hpp"

namespace carom {

std::string csv_numbers(std::span<const double> numbers) {
  std::string text;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (k > 0) text += ',';
    if (!std::isnan(numbers[k])) append_number(text, numbers[k]);
  }
  return text;
}

std::string measured_csv(Quantity quantity, const Measured& measured) {
  std::vector<Measured::Column> of_values;
  of_values.reserve(measured.values.size());
  for (const auto& [name, value] : measured.values)
    of_values.emplace_back(name, std::vector{value});
  const auto& columns = quantity == Quantity::pressure ? of_values : measured.columns;

  std::string text;
  for (const auto& [name, numbers] : columns) text.append(name).append(",");
  text.back() = '\n';
  std::vector<double> row(columns.size());
  for (std::size_t index = 0; index < columns.front().second.size(); ++index) {
    for (std::size_t k = 0; k < row.size(); ++k) row[k] = columns[k].second[index];
    text.append(csv_numbers(row)).append("\n");
  }
  return text;
}

std::string measured_json(const Measured& measured) {
  Json json;
  for (const auto& [name, value] : measured.values) json[name] = value;
  for (const auto& [name, numbers] : measured.columns) json[name] = numbers;
  json["warnings"] = measured.warnings;
  return json_text(json);
}

}  // namespace carom
