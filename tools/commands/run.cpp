#include <algorithm>
#include <optional>

#include "core/base/errors.hpp"
#include "tools/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/simulation_options.hpp"
#include "tools/viewer_process.hpp"

namespace carom {
namespace {

ViewerProcess show(const Scene& scene, const std::string& path, const Arguments& arguments) {
  std::vector<std::string> words{"view", "-", "--gui-file", path == "-" ? "standard input" : path};
  if (const auto threads = arguments.count("--threads")) {
    words.insert(words.end(), {"--threads", std::to_string(*threads)});
  }
  try {
    return {words, scene_to_toml(scene)};
  } catch (const IoError& error) {
    throw IoError(std::string(error.what()) + "; --no-gui prints the answers alone");
  }
}

Answers answer(const std::shared_ptr<const Scene>& scene, MaxWork limit) {
  ProgressBar bar("simulating");
  return simulate_answers(scene, scene->queries, limit, [&bar](double done) { bar.show(done); });
}

int run(const Arguments& arguments) {
  const std::string path = arguments.text("SCENE").value_or("-");
  const MaxWork limit = max_work(arguments);
  const std::shared_ptr<const Scene> scene = open_scene(path, apply_simulation_options(arguments));
  const bool gui = scene->gui && !arguments.has("--no-gui");
  if (scene->queries.empty() && !gui) {
    tell("there is nothing to answer; `carom view` shows the scene and `carom record` records it");
  }

  std::optional<ViewerProcess> viewer;
  if (gui && viewer_can_open()) viewer = show(*scene, path, arguments);
  const Answers answers = answer(scene, limit);
  print_answers(answers);
  const int status = std::max(answers.status, report_drift(*scene, answers.drift, arguments));
  if (!gui) return status;

  // A viewer that cannot open says why, after the answers.
  if (!viewer) viewer = show(*scene, path, arguments);
  return std::max(status, viewer->wait());
}

}  // namespace

Command run_command() {
  const std::vector<Option> own{
      {.name = "SCENE", .help = "The scene's file (default, or for -: standard input)"},
      {"--no-gui", "", "Do not open the viewer for a gui scene"},
      max_work_option()};
  return {.name = "run",
          .summary = "Simulate a scene and answer its queries",
          .details =
              "A scene is TOML, or a course file: a plain-text list of discs and of queries. An "
              "answer is a line `x y vx vy`, and they come in the order asked. A query that has "
              "none prints `nan nan nan nan` and a message. The word `run` may be left out.",
          .options = own + simulation_options(),
          .examples = {{"carom < examples/sample.txt", "Answer a course file's queries"},
                       {"carom run gas.txt --gravity-constant 0", "The same without gravity"}},
          .run = run};
}

}  // namespace carom
