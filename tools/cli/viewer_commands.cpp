#include "tools/cli/viewer_commands.hpp"

#include "tools/cli/scene_options.hpp"

namespace carom {
namespace {

std::vector<Option> compared_files() {
  return {{.name = "FILE", .help = "A trace or a scene; - is standard input", .required = true},
          {.name = "OTHER", .help = "A second one, drawn as outlines on the same timeline"}};
}

Option budget_option() {
  return {"--budget", "MB", "The most disk that a simulated scene may take (default: 1024)"};
}

std::vector<Option> window_options() {
  return {{"--until", "T", "Simulate a scene up to this time"},
          {"--paused", "", "Start paused"},
          {"--fullscreen", "", "Fill the screen"},
          {"--report", "FILE", "Keep what is shown in FILE, as text, for scripts"}};
}

std::vector<Option> picture_options() {
  return std::vector<Option>{
             {"--size", "WxH", "The size of the picture, in pixels"},
             {"--speed", "X", "Simulated seconds for each second shown"},
             {"--color", "scene|speed", "What colours the bodies"},
             {"--theme", "dark|light", "The colours of all else"},
             {"--frame", "world|bodies", "Show the world, or keep the bodies in view"},
             {"--region", "X0,Y0,X1,Y1", "Show this part of the world"},
             {"--labels", "", "Write each body's index"},
             {"--trails", "", "Draw where the bodies have been"},
             {"--arrows", "", "Draw velocities"},
             {"--follow", "BODY", "Keep this body in the middle"}} +
         simulation_options();
}

}  // namespace

Command view_command() {
  const std::vector<Option> own{{"--at", "T", "Start paused at this time"},
                                {"--output", "TRACE", "Where Save writes a simulated scene", 'o'},
                                budget_option()};
  return {.name = "view",
          .summary = "Open a trace or a scene in the viewer",
          .details = "A scene plays at once, while it is simulated. The key ? lists the controls.",
          .options = compared_files() + own + window_options() + picture_options(),
          .examples = {{"carom view run.carom --at 4", "Scrub a trace, from t=4"},
                       {"carom view old.carom new.carom", "See where two runs part"}}};
}

Command render_command() {
  const std::vector<Option> own{
      {"--output", "OUT", "A .png, or a .gif or .mp4, which need ffmpeg", 'o', true},
      {"--at", "T", "The time of a still"},
      {"--from", "T", "The start of a movie"},
      {"--to", "T", "The end of a movie (default: that of the run, or its last query)"},
      {"--clock", "", "Write the time in the picture"},
      {"--fps", "N", "Frames a second of a movie"},
      budget_option()};
  return {.name = "render",
          .summary = "Draw a picture or a movie of a trace",
          .details = "It needs no display.",
          .options = compared_files() + own + picture_options(),
          .examples = {{"carom render run.carom -o still.png --at 4", "One picture"},
                       {"carom render run.carom -o run.gif --from 0 --to 6 --trails", "A movie"}}};
}

Command play_command() {
  const std::vector<Option> own{
      {.name = "SCENE", .help = "A scene with a [player] table", .required = true},
      {"--output", "TRACE", "Where the play is recorded", 'o', true}};
  return {.name = "play",
          .summary = "Play a scene live, and record it",
          .details = "A click kicks, the arrow keys run and space jumps.",
          .options = own + window_options() + picture_options(),
          .examples = {{"carom play level.toml -o mine.carom", "Play, and keep the play-through"}}};
}

}  // namespace carom
