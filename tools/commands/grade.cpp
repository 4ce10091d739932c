#include "core/base/errors.hpp"
#include "format/scene/source.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"
#include "tools/simulation_options.hpp"
#include "tools/trust_report.hpp"

namespace carom {
namespace {

constexpr double kDefaultWithin = 1e-6;

int run(const Arguments& arguments) {
  const std::string scene_path = *arguments.text("SCENE");
  const std::string answers_path = *arguments.text("ANSWERS");
  const double within = arguments.positive_number("--within").value_or(kDefaultWithin);
  if (scene_path == "-" && answers_path == "-") {
    throw InputError("found - twice, expected at most one of SCENE and ANSWERS on standard input");
  }
  const auto scene = open_scene(scene_path, apply_simulation_options(arguments));
  if (scene->queries.empty()) throw InputError(scene_path + ": found no queries to grade");
  const std::vector<AnswerLine> lines =
      parse_answers(read_bytes(answers_path), answers_path, scene->queries.size());

  ProgressBar bar("rerunning");
  const TrustReport report = assess_trust(
      *scene,
      {.max_work = max_work(arguments), .on_progress = [&](double done) { bar.show(done); }});
  const std::vector<Mark> marks = mark_lines(*scene, report, lines, within);
  print(arguments.has("--json") ? marks_json(marks, within) : marks_text(marks));
  return passes(marks) ? kExitDone : kExitDifferent;
}

}  // namespace

Command grade_command() {
  const std::vector<Option> own{
      {.name = "SCENE", .help = "The scene, with its queries", .required = true},
      {.name = "ANSWERS",
       .help = "A line `x y vx vy` for each query; - is standard input",
       .required = true},
      {"--within", "E",
       "The error allowed, as a fraction of the world's size and of the typical speed (default: "
       "1e-6)"},
      {"--json", "", "Print JSON"},
      max_work_option()};
  return {
      .name = "grade",
      .summary = "Mark somebody's answers right, wrong or ungradable",
      .details =
          "An answer is ungradable where chaos leaves too few digits to tell, as `carom trust` "
          "finds. The exit status is 1 if any is wrong or missing.",
      .options = own + simulation_options(),
      .examples = {{"java Main < gas.txt | carom grade gas.txt -", "Grade a program"},
                   {"carom grade gas.txt out.txt --within 1e-3 --json", "More kindly, as JSON"}},
      .gives_verdict = true,
      .run = run};
}

}  // namespace carom
