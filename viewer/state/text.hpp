#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace carom {

/// The double nearest to what a user has typed, if that is one finite number.
[[nodiscard]] std::optional<double> typed_number(std::string_view text);

/// "3,301,542".
[[nodiscard]] std::string count_text(std::uint64_t count);

/// Metres in a unit that suits them: "500 km".
[[nodiscard]] std::string length_text(double metres);

/// Seconds to four digits: "92.5 s".
[[nodiscard]] std::string duration_text(double seconds);

/// The digits of `time` that can be read while it runs at `speed`.
[[nodiscard]] std::string running_time_text(double time, double speed);

}  // namespace carom
