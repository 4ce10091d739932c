#include "core/scene/generate.hpp"

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/trust/exam.hpp"
#include "format/scene/source.hpp"
#include "format/scene/table_reader.hpp"
#include "format/scene/toml_reader.hpp"
#include "tools/cli/console.hpp"
#include "tools/commands/commands.hpp"

namespace carom {
namespace {

std::vector<Option> gas_options() {
  return {
      {"--area-fraction", "F", "Gas: the share of its space that the discs fill (default: 0.3)"},
      {"--radius-spread", "R", "Gas: the largest radius over the smallest (default: 1)"},
      {"--giant", "R", "Gas: make disc 0 this many times as wide as the smallest"},
      {"--occupied", "F", "Gas: start in this share of the box, in its middle (default: 1)"},
      {"--boundary", "walls|wrap|open",
       "Gas: a box (default), a torus with no total momentum, or open space"},
      {"--restitution", "E", "Gas: of the discs and the walls (default: 1)"},
      {"--format", "course|toml",
       "Gas: a plain-text course file, with weak gravity (the default where that can hold the "
       "gas), or TOML without"}};
}

/// Refuses the options of other kinds, but for a --format that names what `kind` prints anyway.
void check_options(const std::string& kind, const Arguments& arguments) {
  const auto refuse = [&](const std::string& name, const char* expected) {
    if (!arguments.has(name)) return;
    throw InputError("found " + name + " with " + kind + ", expected " + expected);
  };
  if (kind != "gas" && kind != "exam" && kind != "galaxy" && kind != "billiards") {
    throw InputError("found the kind " + excerpt(kind) +
                     ", expected gas, exam, galaxy or billiards");
  }
  if (kind == "exam") {
    refuse("--until", "none: an exam ends while its queries are still gradable");
  } else {
    refuse("--queries", "it only with exam");
  }
  for (const Option& option : gas_options()) {
    const bool changes_nothing =
        arguments.text(option.name) == (kind == "exam" ? "course" : "toml");
    if (kind != "gas" && !changes_nothing) refuse(option.name, "it only with gas");
  }
}

template <typename Options>
Options with_count_and_seed(const Arguments& arguments) {
  Options options;
  options.count = arguments.count("--count", 1).value_or(options.count);
  options.seed = arguments.count("--seed").value_or(options.seed);
  return options;
}

Scene make_gas(const Arguments& arguments) {
  auto gas = with_count_and_seed<GasOptions>(arguments);
  gas.area_fraction = arguments.number("--area-fraction").value_or(gas.area_fraction);
  gas.radius_spread = arguments.number("--radius-spread").value_or(gas.radius_spread);
  gas.giant = arguments.number("--giant").value_or(gas.giant);
  gas.occupied = arguments.number("--occupied").value_or(gas.occupied);
  gas.restitution = arguments.number("--restitution").value_or(gas.restitution);
  const std::string boundary = arguments.text("--boundary").value_or("walls");
  gas.boundary =
      static_cast<Boundary>(std::ranges::find(kBoundaryNames, boundary) - kBoundaryNames.begin());
  return generate_gas(gas);
}

/// Whether a gas is to be printed as a course file, which holds only elastic discs in a square box.
bool is_for_course(const Scene& gas, const Arguments& arguments) {
  const World& world = gas.world;
  const bool is_square = world.size.x == world.size.y;
  const bool fits = is_square && world.boundary == Boundary::walls && world.restitution == 1;
  if (!fits && arguments.text("--format") == "course") {
    arguments.refuse("--format",
                     "toml: a course file holds only elastic discs in a square with walls");
  }
  if (!is_square) {
    tell("note: these discs fit no square, so the world is " + rough_text(world.size.x) + " by " +
         rough_text(world.size.y));
  }
  return fits && arguments.text("--format") != "toml";
}

Scene make_exam(const Arguments& arguments) {
  ProgressBar bar("choosing queries");
  auto exam = with_count_and_seed<ExamOptions>(arguments);
  exam.queries = arguments.count("--queries", 1).value_or(exam.queries);
  exam.gravity_constant = kCourseGravityConstant;
  exam.on_progress = [&](double done) { bar.show(done); };
  return generate_exam(exam);
}

Scene make_scene(const std::string& kind, const Arguments& arguments) {
  if (kind == "exam") return make_exam(arguments);
  const double until = arguments.number("--until").value_or(10);
  Scene scene = kind == "gas" ? make_gas(arguments)
                : kind == "galaxy"
                    ? generate_galaxy(with_count_and_seed<GalaxyOptions>(arguments))
                    : generate_billiards(with_count_and_seed<BilliardsOptions>(arguments));
  scene.queries = {{.time = until, .body = 0}};
  return scene;
}

int run(const Arguments& arguments) {
  const std::string kind = *arguments.text("KIND");
  check_options(kind, arguments);
  const Scene scene = make_scene(kind, arguments);
  const bool course = kind == "exam" || (kind == "gas" && is_for_course(scene, arguments));
  print(course ? scene_to_course(scene) : scene_to_toml(scene));
  return kExitDone;
}

}  // namespace

Command generate_command() {
  const std::vector<Option> own{
      {.name = "KIND", .help = "gas, exam, galaxy or billiards", .required = true},
      {"--count", "N", "The number of bodies (default: 1000, 100, 2000 or 16)"},
      {"--seed", "S", "Which of the possible scenes (default: 1)"},
      {"--until", "T", "The time of the scene's one query, where a recording ends (default: 10)"},
      {"--queries", "N", "Exam: the number of queries, all gradable (default: 30)"}};
  return {.name = "generate",
          .summary = "Print a seeded scene",
          .details = "The same options give the same bytes on every platform.",
          .options = own + gas_options(),
          .examples = {{"carom generate gas --count 10000 > gas.txt", "A gas, as a course file"},
                       {"carom generate gas --boundary wrap --area-fraction 0.7 > torus.toml",
                        "A dense gas on a torus"},
                       {"carom generate exam --seed 7 > exam.txt", "A course file to grade by"},
                       {"carom generate galaxy | carom view -", "Watch a galaxy"}},
          .run = run};
}

}  // namespace carom
