#include "format/scene/answers_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "format/scene/rows.hpp"

namespace carom {
namespace {

constexpr std::array<std::string_view, 4> kNames{"x", "y", "vx", "vy"};

using Numbers = std::array<double, kNames.size()>;

/// Whether a field is how some language prints a number that is not finite.
bool is_not_finite(const std::string& field) {
  std::string word = lower_case(field);
  if (word.starts_with('-') || word.starts_with('+')) word.erase(0, 1);
  return word == "nan" || word == "inf" || word == "infinity";
}

/// Where the digits of a number stand, as powers of ten.
struct Places {
  int last = 0;
  int significant = 0;  ///< How many there are from the first that is not 0.
};

Places places_of(std::string_view field) {
  const std::size_t mark = std::min(field.find_first_of("eE"), field.size());
  std::string_view exponent = field.substr(std::min(mark + 1, field.size()));
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  short power = 0;
  std::from_chars(exponent.data(), exponent.data() + exponent.size(), power);

  Places places{.last = power};
  bool after_point = false;
  for (const char c : field.substr(0, mark)) {
    after_point |= c == '.' || c == ',';
    if (c < '0' || c > '9') continue;
    if (after_point) --places.last;
    if (c != '0' || places.significant > 0) ++places.significant;
  }
  return places;
}

/// Half a unit of the last digit that the program would have printed of each number. Many drop
/// final zeros, so `0.5` beside `0.123456` has six decimals or six significant digits too.
Numbers roundings(const std::array<Places, kNames.size()>& places) {
  const int last = std::ranges::min(places, {}, &Places::last).last;
  const int significant = std::ranges::max(places, {}, &Places::significant).significant;
  constexpr int kLeastRounded = 3;  // Shorter numbers, such as `1 2 0 0.5`, are meant as they are.
  Numbers halves{};
  if (significant < kLeastRounded && last > -2) return halves;
  for (std::size_t k = 0; k < halves.size(); ++k) {
    const int by_significance = places[k].last + places[k].significant - significant;
    const int place = places[k].significant == 0 ? last : std::max(last, by_significance);
    halves[k] = std::pow(10.0, place) / 2;
  }
  return halves;
}

BodyState state_of(const Numbers& numbers) {
  return {{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

AnswerLine read_answer(const FieldReader& reader, const Row& row,
                       const std::vector<std::string>& fields) {
  Numbers numbers{};
  std::array<Places, kNames.size()> places{};
  for (std::size_t k = 0; k < kNames.size(); ++k) {
    const std::string& field = fields[k];
    numbers[k] = is_not_finite(field) ? std::nan("") : reader.number(row, field, kNames[k]);
    places[k] = places_of(field);
  }
  return {.line = row.line, .state = state_of(numbers), .rounding = state_of(roundings(places))};
}

}  // namespace

std::vector<AnswerLine> parse_answers(std::string_view bytes, const std::string& name) {
  const Source source(std::string(bytes), name);
  const FieldReader reader(source);
  std::vector<AnswerLine> lines;
  ColumnOrder order{kNames[0], kNames[1], kNames[2], kNames[3]};
  Rows rows(source.text());
  while (const std::optional<Row> row = rows.next()) {
    if (order.read_heading(row->text)) continue;
    std::vector<std::string> fields = reader.split(*row, kNames.size());
    order.arrange(fields);
    try {
      if (fields.size() != kNames.size()) reader.refuse(*row, excerpt(row->text), "x y vx vy");
      lines.push_back(read_answer(reader, *row, fields));
    } catch (const RowError& error) {
      lines.push_back({.line = row->line, .fault = error.cause()});
    }
  }
  return lines;
}

}  // namespace carom
