#pragma once

#include <array>
#include <string_view>

#include "format/scene/source.hpp"

namespace carom {

/// How TOML scenes spell `Boundary` and `Shape`, by value.
inline constexpr std::array<std::string_view, 3> kBoundaryNames{"walls", "wrap", "open"};
inline constexpr std::array<std::string_view, 3> kShapeNames{"disc", "box", "segment"};

/// The mass of a body that is given none: its area.
[[nodiscard]] double default_mass(const Body& body);

/// The size of an open world that states none. It only scales views and comparisons.
[[nodiscard]] Vec2 size_around(const std::vector<Body>& bodies);

/// Reads a TOML scene. Throws InputError.
[[nodiscard]] Draft read_toml_scene(const Source& source);

}  // namespace carom
