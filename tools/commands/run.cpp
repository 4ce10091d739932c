#include <fmt/format.h>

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

std::vector<std::string> viewer_words(const std::string& path, const Arguments& arguments) {
  std::vector<std::string> words{"view", "-", "--gui-file", path == "-" ? "standard input" : path};
  if (const auto threads = arguments.count("--threads")) {
    words.insert(words.end(), {"--threads", std::to_string(*threads)});
  }
  return words;
}

/// Prints the answers as they are found. `viewer` may be null.
Answers answer(const std::shared_ptr<const Scene>& scene, MaxWork limit, ViewerProcess* viewer) {
  ProgressBar bar("simulating");
  AnswerPrinter printer;
  Answers answers =
      simulate_answers(scene, scene->queries, limit, [&](const Answers& so_far, double done) {
        printer.print_settled(so_far);
        const std::size_t left = so_far.states.size() - so_far.settled;
        if (viewer != nullptr && left > 0 && viewer->was_closed()) {
          tell(
              fmt::format("the window is closed; {} of {} answers are still to come (Ctrl-C stops)",
                          left, so_far.states.size()));
          bar.show_anywhere();
          viewer = nullptr;
        }
        bar.show(done);
      });
  printer.print_rest(answers);
  for (const std::string& fault : answers.unmet) tell(fault);
  return answers;
}

int run(const Arguments& arguments) {
  const std::string path = arguments.text("SCENE").value_or("-");
  const MaxWork limit = max_work(arguments);
  const std::shared_ptr<const Scene> scene = open_scene(path, apply_simulation_options(arguments));
  const bool gui = scene->gui && !arguments.has("--no-gui");
  if (scene->queries.empty() && scene->expectations.empty() && !gui) {
    tell("there is nothing to answer; `carom view` shows the scene and `carom record` records it");
  }

  std::optional<ViewerProcess> viewer;
  if (gui) viewer.emplace(viewer_words(path, arguments), scene_to_toml(*scene));
  const Answers answers = answer(scene, limit, viewer ? &*viewer : nullptr);
  const int status = std::max(answers.status, report_drift(*scene, answers.drift, arguments));
  try {
    return viewer ? std::max(status, viewer->wait()) : status;
  } catch (const IoError& error) {
    throw IoError(std::string(error.what()) + "; --no-gui prints the answers alone");
  }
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
              "none prints `nan nan nan nan` and a message. The exit status is 1 if an [[expect]] "
              "fails. The word `run` may be left out.",
          .options = own + simulation_options(),
          .examples = {{"carom < examples/sample.txt", "Answer a course file's queries"},
                       {"carom run gas.txt --gravity-constant 0", "The same without gravity"}},
          .run = run};
}

}  // namespace carom
