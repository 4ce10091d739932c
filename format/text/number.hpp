#pragma once

#include <optional>
#include <string_view>

namespace carom {

/// The double nearest to `text`, which may be infinite or `nan`; nullopt unless all of it is a
/// number. The locale plays no part.
[[nodiscard]] std::optional<double> read_number(std::string_view text);

}  // namespace carom
