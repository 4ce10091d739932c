#include "tools/cli/command.hpp"

#include <charconv>
#include <cmath>
#include <sstream>

#include "core/base/errors.hpp"
#include "format/text/number.hpp"

namespace carom {
namespace {

/// Keeps digits that a double would round away.
std::optional<std::uint64_t> read_whole(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::uint64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return whole;
}

}  // namespace

std::vector<std::string> Option::choices() const {
  std::vector<std::string> result;
  if (value.find('|') == std::string::npos) return result;
  std::istringstream list(value);
  for (std::string choice; std::getline(list, choice, '|');) result.push_back(choice);
  return result;
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::span<const std::string> Arguments::texts(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::span<const std::string>{} : found->second;
}

std::optional<std::string> Arguments::text(std::string_view name) const {
  const std::span<const std::string> all = texts(name);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::optional<double> Arguments::number(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  const std::optional<double> value = read_number(*text(name));
  if (!value || !std::isfinite(*value) || *value < 0) refuse(name, "a number, 0 or more");
  return *value + 0.0;  // Turns -0 into 0.
}

std::optional<double> Arguments::positive_number(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  const std::optional<double> value = read_number(*text(name));
  if (!value || !std::isfinite(*value) || *value <= 0) refuse(name, "a number above 0");
  return value;
}

std::optional<std::uint64_t> Arguments::count(std::string_view name, std::uint64_t least) const {
  if (!has(name)) return std::nullopt;
  std::optional<std::uint64_t> whole = read_whole(*text(name));
  if (const std::optional<double> value = read_number(*text(name));
      !whole && value && *value >= 0 && *value < 0x1p64 && *value == std::floor(*value)) {
    whole = static_cast<std::uint64_t>(*value);
  }
  if (!whole || *whole < least) {
    refuse(name, "a whole number from " + std::to_string(least) + " to 1e19");
  }
  return whole;
}

void Arguments::refuse(std::string_view name, const std::string& expected) const {
  throw InputError(std::string(name) + ": found \"" + *text(name) + "\", expected " + expected);
}

std::string Command::synopsis(const std::string& program) const {
  std::string line = program + " " + name;
  bool has_optional = false;
  for (const Option& option : options) {
    if (option.is_positional()) {
      line += option.required ? " " + option.name : " [" + option.name + "]";
      if (option.repeats) line += "...";
    } else if (option.required) {
      line += " " + (option.letter != 0 ? std::string{'-', option.letter} : option.name);
      line += " " + option.value;
    } else {
      has_optional = true;
    }
  }
  return has_optional ? line + " [OPTIONS]" : line;
}

}  // namespace carom
