#pragma once

#include <exception>
#include <string>

#include "core/scene/softening.hpp"

namespace carom {

/// Why a simulation has stopped, with any advice in terms of the viewer's options.
[[nodiscard]] inline std::string failure_text(const std::exception& error) {
  const auto* singularity = dynamic_cast<const SingularityError*>(&error);
  return singularity != nullptr ? singularity->message_for({.softening = "--softening"})
                                : error.what();
}

}  // namespace carom
