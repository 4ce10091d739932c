#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/scene/scene.hpp"

namespace carom {

/// The range of lengths, speeds and masses. Contact times need their fourth powers, which must
/// neither overflow nor vanish. Times are only required to be finite.
inline constexpr double kMaxMagnitude = 1e70;
inline constexpr double kMinMagnitude = 1e-70;

enum class ScenePart : std::uint8_t { world, body, input, query, player, expectation };

/// A value that the engine cannot run with, placed so that a reader can find its line.
struct Violation {
  ScenePart part = ScenePart::world;
  std::size_t index = 0;   ///< Of the body, input, query or expectation.
  std::string_view key{};  ///< As TOML scenes spell it.
  std::string message{};   ///< "found radius = -1, expected ..."
};

/// The first thing in `scene` that breaks what the engine assumes. Overlaps are not among them.
[[nodiscard]] std::optional<Violation> find_violation(const Scene& scene);

/// The same for a body, or for an input to a body that is in the world, that is to join a valid
/// scene. The cost does not depend on the scene's size.
[[nodiscard]] std::optional<Violation> find_violation(const Scene& scene, const Body& body);
[[nodiscard]] std::optional<Violation> find_violation(const Scene& scene, const Input& input);

/// "body 3: found radius = -1, expected ..."
[[nodiscard]] std::string describe(const Violation& violation);

/// The limit on bodies, as a refusal states it.
[[nodiscard]] std::string body_limit_text();

/// Throws InputError that describes the first violation, if there is one.
void check_scene(const Scene& scene);

}  // namespace carom
