#include "format/scene/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "format/text/number.hpp"

namespace carom {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// The ASCII character that stands for `code` in a number or between two; 0 if there is none.
char plain_form(char32_t code) {
  if (code >= 0xFF01 && code <= 0xFF5E)
    return static_cast<char>(code - 0xFF01 + '!');  // Fullwidth.
  if (code >= 0x2000 && code <= 0x200A) return ' ';
  if (std::u32string_view(U"\t\v\f\u00A0\u202F\u205F\u3000").find(code) != kNone) return ' ';
  if (std::u32string_view(U"\u2212\u2010\u2011\u2012\u2013\uFE63").find(code) != kNone) return '-';
  if (code == U'\u201C' || code == U'\u201D') return '"';
  return code < 0x80 ? static_cast<char>(code) : '\0';
}

bool is_invisible(char32_t code) { return code == 0xFEFF || (code >= 0x200B && code <= 0x200F); }

/// A cell such as `#N/A` stands where a number should, and must not pass for a comment.
bool is_spreadsheet_error(std::string_view after_hash) {
  constexpr std::array kErrors{"N/A", "DIV/0!", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"};
  return std::ranges::any_of(kErrors,
                             [&](const char* error) { return after_hash.starts_with(error); });
}

/// A line in plain characters, without its comment and the separators at either end.
std::string tidy(std::string_view line) {
  std::string text;
  while (!line.empty()) {
    const std::string_view before = line;
    const char32_t code = take_code_point(line);
    const char plain = code >= ' ' && code < 0x80 ? static_cast<char>(code) : plain_form(code);
    if (plain == '#' && !is_spreadsheet_error(line)) break;
    if (plain != '\0') {
      text += plain;
    } else if (!is_invisible(code)) {
      text += before.substr(0, before.size() - line.size());
    }
  }
  const std::size_t first = text.find_first_not_of(" ,;\"");
  if (first == kNone) return {};
  // An opening quote stays, and so does the comma of `,5` before a blank.
  std::size_t start = first;
  const std::size_t after = text.find_first_of(" ,;", first);
  const bool bare_decimal = is_digit(text[first]) && after != kNone && text[after] != ',';
  if (first > 0 && (text[first - 1] == '"' || (text[first - 1] == ',' && bare_decimal))) --start;
  return text.substr(start, text.find_last_not_of(" ,;\"") + 1 - start);
}

/// Whether each comma of a tidy line parts two fields. Otherwise only those beside a blank do.
bool commas_separate(std::string_view text, bool lone_comma_separates) {
  if (text.find(';') != kNone || text.starts_with(',')) return false;
  int words = 0;
  bool crowded = false;  // Some word has too many marks for one number.
  bool padded = false;
  bool comma_before = true;
  while (!text.empty()) {
    std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (word.empty()) continue;
    if (!comma_before && !word.starts_with(',')) return false;
    // With a comma in every gap, `3 ,5 ,1` is a padded list and not 3, 0.5 and 0.1.
    padded |= !comma_before && word != ",";
    comma_before = word.ends_with(',');
    if (comma_before) word.remove_suffix(1);
    const auto commas = std::ranges::count(word, ',');
    crowded |= commas > 1 || (commas == 1 && word.find_first_of(".\"") != kNone);
    ++words;
  }
  return crowded || padded || (words == 1 && lone_comma_separates);
}

/// Whether `mark` could be grouping thousands, as in `1,250`.
bool could_group(std::string_view field, char mark) {
  if (field.starts_with('-') || field.starts_with('+')) field.remove_prefix(1);
  const std::size_t at = field.find(mark);
  return at >= 1 && at <= 3 && field.size() == at + 4 && field.front() != '0' &&
         std::ranges::count_if(field, is_digit) + 1 == std::ssize(field);
}

/// Takes a comma for the decimal point.
std::optional<double> parse_number(std::string_view field) {
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  return read_number(text);
}

}  // namespace

std::optional<Row> Rows::next() {
  while (!rest_.empty()) {
    std::string_view text = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(rest_.size(), text.size() + 1));
    ++line_;
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    if (text.empty()) continue;
    if (is_digit(text.front()) || !tidy(text).empty()) return Row{text, line_};
  }
  return {};
}

std::vector<std::string> split_fields(std::string_view line, bool lone_comma_separates) {
  const std::string text = tidy(line);
  const bool one_quoted_field = text.starts_with('"') && text.find('"', 1) == kNone;
  const bool commas = !one_quoted_field && commas_separate(text, lone_comma_separates);
  std::vector<std::string> fields;
  bool in_quotes = false;
  bool in_field = false;
  int marks = 0;  // Commas and semicolons since the last field.
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char c = text[k];
    const bool parts = c == ';' || (c == ',' && (commas || text[k + 1] == ' '));
    if (c == '"') {
      in_quotes = !in_quotes;
    } else if (c == ' ' || (parts && !in_quotes)) {
      in_field = false;
      if (c != ' ' && ++marks > 1) fields.emplace_back();
    } else {
      if (!in_field) fields.emplace_back();
      fields.back() += c;
      in_field = true;
      marks = 0;
    }
  }
  return fields;
}

std::string lower_case(std::string field) {
  for (char& c : field) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return field;
}

bool looks_numeric(std::string_view field) {
  const bool grouped = !field.empty() && is_digit(field.back()) &&
                       field.find_first_not_of("0123456789,.", 1) == kNone &&
                       field.find(',') != kNone;
  return grouped || parse_number(field);
}

void FieldReader::learn(std::string_view text) {
  if (text.find(',') == kNone && text.find("\uFF0C") == kNone) return;
  const auto is_proof = [](const std::string& field) {
    return field.find(',') != kNone && !could_group(field, ',') && parse_number(field);
  };
  Rows rows(text);
  for (auto row = rows.next(); row && !decimal_commas_; row = rows.next()) {
    const auto fields = split_fields(row->text, /*lone_comma_separates=*/true);
    decimal_commas_ =
        std::ranges::any_of(fields, is_proof) && std::ranges::all_of(fields, looks_numeric);
  }
}

std::vector<std::string> FieldReader::split(const Row& row, std::size_t wanted) const {
  return split_fields(row.text, wanted > 1 && !decimal_commas_);
}

bool FieldReader::is_prose(const Row& row, std::size_t least_words) const {
  const auto fields = split(row, 2);
  const auto is_value = [](const std::string& field) {
    return field.starts_with('#') || looks_numeric(field);
  };
  return fields.size() >= least_words && !is_value(fields.front()) &&
         2 * std::ranges::count_if(fields, is_value) < std::ssize(fields);
}

void FieldReader::refuse(const Row& row, std::string_view found, std::string_view expected) const {
  const auto error = [&](std::string_view what, std::string_view instead) {
    return RowError(fmt::format("{}:{}: ", name_, row.line),
                    fmt::format("found {}, expected {}", what, instead));
  };
  const std::string text = tidy(row.text);
  if (find_not_utf8(text) != kNone || text.find('\0') != kNone) {
    throw error(excerpt(text), kExpectedEncoding);
  }
  throw error(found, expected);
}

double FieldReader::number(const Row& row, std::string_view field, std::string_view what) const {
  const auto expect = [&](std::string_view expected) {
    const std::string found = field.empty() ? "an empty field" : excerpt(field);
    refuse(row, found + " for " + std::string(what), expected);
  };
  if (could_group(field, decimal_commas_ ? '.' : ',')) {
    expect(decimal_commas_
               ? "a decimal comma as elsewhere in this file: the point is ambiguous, as it may "
                 "group thousands"
               : "a decimal point or no mark: the comma is ambiguous, as it may group thousands");
  }
  const std::optional<double> value = parse_number(field);
  if (!value) {
    expect(looks_numeric(field) ? "one number without thousands separators, and one kind of "
                                  "separator between the numbers of a row"
                                : "a number");
  }
  if (!std::isfinite(*value)) expect("a finite number in the range of a double");
  return *value + 0.0;
}

std::int64_t FieldReader::whole(const Row& row, std::string_view field,
                                std::string_view what) const {
  const double value = number(row, field, what);
  if (value != std::floor(value) || std::abs(value) > 0x1p53) {
    refuse(row, excerpt(field) + " for " + std::string(what),
           "a whole number of at most 15 digits");
  }
  return static_cast<std::int64_t>(value);
}

std::optional<Query> FieldReader::plain_query(const Row& row, const ColumnOrder& order) const {
  std::array<double, 2> numbers{};
  if (read_plain(row, numbers) != 2) return {};
  order.arrange(numbers);
  const auto [time, body] = numbers;
  if (std::abs(body) > kMaxBodies || body != std::floor(body)) return {};
  return Query{time, static_cast<std::int64_t>(body)};
}

std::size_t FieldReader::read_plain(const Row& row, std::span<double> numbers) const {
  if (decimal_commas_) return 0;
  const char* at = row.text.data();
  const char* const end = at + row.text.size();
  std::size_t count = 0;
  while (at != end) {
    if (count == numbers.size()) return 0;
    // Colours and masses are often short integers, which need no general conversion.
    const char* stop = at;
    int small = 0;
    while (stop != end && stop - at < 4 && is_digit(*stop)) small = small * 10 + (*stop++ - '0');
    double value = small;
    if (stop == at || (stop != end && !is_blank(*stop))) {
      stop = std::find_if(stop, end, is_blank);
      value = read_number({at, stop}).value_or(HUGE_VAL);
      if (!std::isfinite(value)) return 0;
    }
    numbers[count++] = value + 0.0;
    for (at = stop; at != end && is_blank(*at);) ++at;
  }
  return count;
}

}  // namespace carom
