#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/engine/work_limit.hpp"
#include "core/scene/scene.hpp"
#include "format/scene/scene_file.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/scene_options.hpp"

namespace carom {

/// How messages advise a softening or a tolerance on the command line.
inline constexpr GravitySettings kGravityOptions{"--softening", "--tolerance"};

[[nodiscard]] Option max_work_option();
[[nodiscard]] MaxWork max_work(const Arguments& arguments);

/// `load_scene`, with its notes and warnings told to the user.
[[nodiscard]] std::shared_ptr<const Scene> open_scene(const std::string& path,
                                                      const SceneOptions& options);

/// Warns if the relative `drift` of a run's energy is above 1%, and names the options that help.
/// Returns the exit status, which is that of an error under --strict.
[[nodiscard]] int report_drift(const Scene& scene, std::optional<double> drift,
                               const Arguments& arguments);

}  // namespace carom
