#include "format/scene/toml_table.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/errors.hpp"
#include "core/numbers/compensated.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// The end of the string whose opening quote is at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string_view triple = quote == '"' ? R"(""")" : "'''";
  const bool multiline = text.substr(start).starts_with(triple);
  std::size_t at = start + (multiline ? 3 : 1);
  for (; at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (multiline ? text.substr(at).starts_with(triple) : text[at] == quote) {
      return multiline ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
    }
  }
  return text.size();
}

/// toml++ 3.3 recurses once for each part of a dotted key, and assumes without checking that some
/// characters do not occur outside strings. So it is given only text that has passed here. It would
/// also refuse a comment that is not UTF-8, so the text is returned without comments.
std::string screened(const Source& source) {
  const std::string_view text = source.text();
  const auto refuse = [&](std::size_t at, std::string_view found, std::string_view expected) {
    source.refuse(source.line_at(at), found, expected);
  };
  const auto rest_of_line = [&](std::size_t at) {
    return text.substr(at, text.find('\n', at) - at);
  };
  const auto require_utf8 = [&](std::size_t at, std::string_view part) {
    const std::size_t bad = find_not_utf8(part);
    if (bad == std::string_view::npos) return;
    refuse(at + bad, excerpt(rest_of_line(at + bad)), kExpectedEncoding);
  };
  std::string kept;
  kept.reserve(text.size());
  int brackets = 0;
  int dots = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '#') {
      at += rest_of_line(at).size();
      continue;
    }
    if (c == '"' || c == '\'') {
      const std::string_view quoted = text.substr(at, end_of_string(text, at) - at);
      require_utf8(at, quoted);
      kept += quoted;
      at += quoted.size();
      continue;
    }
    if (static_cast<unsigned char>(c) >= 0x80) {
      require_utf8(at, rest_of_line(at));
      refuse(at, excerpt(rest_of_line(at)),
             "plain ASCII outside strings and comments: no curly quote, dash or no-break space");
    }
    if (c == '[' || c == '{') ++brackets;
    if (c == ']' || c == '}') brackets = std::max(0, brackets - 1);
    if (c == '.') ++dots;
    if (c == ',' || c == '=' || c == '\n') dots = 0;
    if (std::max(brackets, dots) > kMaxNesting) {
      refuse(at, "deeper nesting than the limit",
             "at most " + std::to_string(kMaxNesting) + " levels");
    }
    kept += text[at++];
  }
  return kept;
}

/// Insertions, deletions and changes of a letter; case does not count.
std::size_t edit_distance(std::string_view typed, std::string_view known) {
  std::vector<std::size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t k = 1; k < row.size(); ++k) {
      const bool same = std::tolower(static_cast<unsigned char>(letter)) == known[k - 1];
      const std::size_t best = std::min({diagonal + (same ? 0 : 1), row[k] + 1, row[k - 1] + 1});
      diagonal = std::exchange(row[k], best);
    }
  }
  return row.back();
}

/// "a, b or c (did you mean b?)". An abbreviation counts as near.
std::string suggest(std::string_view typed, std::span<const std::string_view> names) {
  typed = typed.substr(0, 64);
  const auto nearest = std::ranges::min(names, {}, [&](std::string_view name) {
    const std::size_t distance = edit_distance(typed, name);
    return name.starts_with(typed) ? std::min<std::size_t>(distance, 1) : distance;
  });
  std::string text;
  for (const std::string_view& name : names) {
    if (!text.empty()) text += &name == &names.back() ? " or " : ", ";
    text += name;
  }
  return text.append("; did you mean `").append(nearest).append("`?");
}

std::optional<double> number_of(const toml::node& node) {
  if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
  if (const auto* real = node.as_floating_point()) return real->get() + 0.0;
  return {};
}

std::string show(const toml::node& node) {
  if (const auto number = number_of(node)) return number_text(*number);
  if (const auto* text = node.as_string()) return "the text " + excerpt(text->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  const auto* array = node.as_array();
  if (array == nullptr) return node.is_table() ? "a table" : "a date or time";
  if (array->size() > 4) return "a list of " + std::to_string(array->size());
  std::string text = "[";
  for (const toml::node& item : *array) text.append(text.size() > 1 ? ", " : "").append(show(item));
  return text + "]";
}

}  // namespace

toml::table parse_toml(const Source& source) {
  const std::string text = screened(source);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(
        source.at(error.source().begin.line, "not valid TOML: ").append(error.description()));
  }
}

void TomlTable::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : *table_) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    source_->refuse(line(key.str()),
                    "the unknown key " + excerpt(key.str()) + " in " + std::string(title_),
                    suggest(key.str(), keys));
  }
}

void TomlTable::require(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (!has(key)) {
      source_->refuse(line(), std::string(title_) + " without " + excerpt(key), "that key");
    }
  }
}

std::optional<double> TomlTable::number(std::string_view key) const {
  if (!has(key)) return {};
  const std::optional<double> value = number_of(*table_->get(key));
  if (!value || !std::isfinite(*value)) refuse(key, value ? "a finite number" : "a number");
  return value;
}

std::optional<std::int64_t> TomlTable::whole(std::string_view key) const {
  const std::optional<double> value = number(key);
  if (!value) return {};
  if (*value != std::floor(*value) || std::abs(*value) > 0x1p53) {
    refuse(key, "a whole number of at most 15 digits");
  }
  return static_cast<std::int64_t>(*value);
}

std::optional<Vec2> TomlTable::pair(std::string_view key) const {
  if (!has(key)) return {};
  if (const toml::array* array = table_->get(key)->as_array(); array && array->size() == 2) {
    const std::optional<double> x = number_of((*array)[0]);
    const std::optional<double> y = number_of((*array)[1]);
    if (x && y && is_finite({*x, *y})) return Vec2{*x, *y};
  }
  refuse(key, "two finite numbers, as in [3, 4.5]");
}

std::optional<Region> TomlTable::region(std::string_view key) const {
  if (!has(key)) return {};
  if (const toml::array* array = table_->get(key)->as_array(); array && array->size() == 4) {
    const auto at = [array](std::size_t k) { return number_of((*array)[k]).value_or(kInfinity); };
    const Region region{{at(0), at(1)}, {at(2), at(3)}};
    if (is_finite(region.low) && is_finite(region.high)) return region;
  }
  refuse(key, "four finite numbers, [x0, y0, x1, y1]");
}

std::optional<bool> TomlTable::flag(std::string_view key) const {
  if (!has(key)) return {};
  if (const auto* value = table_->get(key)->as_boolean()) return value->get();
  refuse(key, "true or false");
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
  if (!has(key)) return {};
  if (const auto* value = table_->get(key)->as_string()) return value->get();
  refuse(key, "text in quotes");
}

std::optional<std::size_t> TomlTable::choice(std::string_view key,
                                             std::span<const std::string_view> names) const {
  const std::optional<std::string> value = text(key);
  if (!value) return {};
  const auto found = std::ranges::find(names, *value);
  if (found == names.end()) refuse(key, suggest(*value, names));
  return static_cast<std::size_t>(found - names.begin());
}

std::optional<TomlTable> TomlTable::table(std::string_view key, std::string_view title) const {
  if (!has(key)) return {};
  if (const auto* inner = table_->get(key)->as_table()) return TomlTable(*source_, *inner, title);
  refuse(key, "one table, written " + std::string(title));
}

std::vector<TomlTable> TomlTable::tables(std::string_view key, std::string_view title) const {
  std::vector<TomlTable> result;
  if (!has(key)) return result;
  const toml::array* array = table_->get(key)->as_array();
  if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
    refuse(key, "a list of tables, each written " + std::string(title));
  }
  for (const toml::node& item : *array) result.emplace_back(*source_, *item.as_table(), title);
  return result;
}

std::size_t TomlTable::line(std::string_view key) const {
  const toml::node* node = table_->get(key);
  return (node != nullptr ? node : table_)->source().begin.line;
}

void TomlTable::refuse(std::string_view key, std::string_view expected) const {
  source_->refuse(line(key), std::string(key) + " = " + show(*table_->get(key)), expected);
}

}  // namespace carom
