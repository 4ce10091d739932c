#pragma once

#include <optional>
#include <string>

#include "core/scene/scene.hpp"

namespace carom {

/// "body 3 is not in the world at t=2: it has vanished", for a body that is not.
[[nodiscard]] std::string absence_text(const Scene& scene, BodyId body, double time);

/// How the scene's expectation at `index` fails, if it does. `centre` is where its body is at its
/// time, and unset if that is not in the world.
[[nodiscard]] std::optional<std::string> expectation_fault(const Scene& scene, std::size_t index,
                                                           std::optional<Vec2> centre);

}  // namespace carom
