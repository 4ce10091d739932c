#pragma once

#include <optional>
#include <string>
#include <vector>

#include "format/scene/scene_file.hpp"
#include "tools/cli/command.hpp"
#include "viewer/source/simulation.hpp"
#include "viewer/state/session.hpp"

namespace carom {

enum class ViewerCommand : std::uint8_t { view, render, play };

enum class Framing : std::uint8_t { world, bodies };

/// The command line of carom-view. docs/viewer.md says what each means.
struct ViewerOptions {
  ViewerCommand command = ViewerCommand::view;
  std::vector<std::string> files;
  std::string output;
  std::string report;
  std::optional<std::string> gui_file;  ///< The name of a `gui` scene that carom has handed over.
  std::optional<double> at;
  std::optional<double> from;
  std::optional<double> to;
  std::optional<double> speed;
  std::optional<double> frame_rate;
  std::optional<Vec2> size;
  std::optional<BodyId> follow;
  std::optional<Framing> framing;
  std::optional<Rectangle> region;
  bool paused = false;
  bool full_screen = false;
  bool clock = false;
  Look look;
  SimulationLimits limits;
  SceneOptions scene;
};

/// Reads the options of tools/cli/viewer_commands.hpp, and applies --threads. Throws InputError.
[[nodiscard]] ViewerOptions read_viewer_options(ViewerCommand command, const Arguments& given);

}  // namespace carom
