#pragma once

#include <string>

#include "core/trust/trust.hpp"

namespace carom {

/// What `carom trust` prints.
[[nodiscard]] std::string trust_text(const Scene& scene, const TrustReport& report);
[[nodiscard]] std::string trust_json(const Scene& scene, const TrustReport& report);

}  // namespace carom
