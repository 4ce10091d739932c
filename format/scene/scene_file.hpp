#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scene/scene.hpp"

namespace carom {

/// What the command line changes about a scene as it is read.
struct SceneOptions {
  std::optional<double> gravity_constant{};
  std::optional<double> softening{};
  std::optional<double> tolerance{};
  bool strict = false;  ///< Each warning is an error.
};

struct LoadedScene {
  Scene scene;
  std::vector<std::string> warnings;  ///< Each begins with the file's name, and the line if any.
  std::vector<std::string> notes;     ///< Assumptions and advice. Never errors, even when strict.
};

/// Reads a valid scene from the bytes of a file of any supported format and encoding. `name`
/// stands in messages. Throws InputError with the line, what was found and what was expected.
[[nodiscard]] LoadedScene parse_scene(std::string bytes, const std::string& name,
                                      const SceneOptions& options = {});

/// `parse_scene` of a file, or of standard input for `-`. Also throws IoError.
[[nodiscard]] LoadedScene load_scene(const std::string& path, const SceneOptions& options = {});

/// The scene as TOML that reads back to the same run, bit for bit.
[[nodiscard]] std::string scene_to_toml(const Scene& scene);

/// The discs and queries of a scene in a square, as a course file. That format has no room for the
/// rest: it always means walls, elastic collisions and its own constant of gravity.
[[nodiscard]] std::string scene_to_course(const Scene& scene);

}  // namespace carom
