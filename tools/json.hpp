#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace carom {

/// A number that is not finite is written as null.
using Json = nlohmann::ordered_json;

template <typename Value>
[[nodiscard]] Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// Indented, with a line end. Bytes that are not UTF-8, as in a file's name, become U+FFFD.
[[nodiscard]] inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace carom
