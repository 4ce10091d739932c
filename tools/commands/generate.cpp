#include "core/scene/generate.hpp"

#include "core/base/errors.hpp"
#include "format/scene/source.hpp"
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
      {"--format", "course|toml",
       "Gas: a plain-text course file, with weak gravity (default), or TOML without"}};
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
  return generate_gas(gas);
}

Scene make_scene(const std::string& kind, const Arguments& arguments) {
  if (kind == "gas") return make_gas(arguments);
  if (kind != "galaxy" && kind != "billiards") {
    throw InputError("found the kind " + excerpt(kind) + ", expected gas, galaxy or billiards");
  }
  for (const Option& option : gas_options()) {
    if (!arguments.has(option.name) || arguments.text(option.name) == "toml") continue;
    throw InputError("found " + option.name + " with " + kind + ", expected it only with gas");
  }
  return kind == "galaxy" ? generate_galaxy(with_count_and_seed<GalaxyOptions>(arguments))
                          : generate_billiards(with_count_and_seed<BilliardsOptions>(arguments));
}

int run(const Arguments& arguments) {
  const std::string kind = *arguments.text("KIND");
  const double until = arguments.number("--until").value_or(10);
  Scene scene = make_scene(kind, arguments);
  scene.queries = {{.time = until, .body = 0}};
  const bool course = kind == "gas" && arguments.text("--format") != "toml";
  print(course ? scene_to_course(scene) : scene_to_toml(scene));
  return kExitDone;
}

}  // namespace

Command generate_command() {
  const std::vector<Option> own{
      {.name = "KIND", .help = "gas, galaxy or billiards", .required = true},
      {"--count", "N", "The number of bodies (default: 1000, 2000 or 16)"},
      {"--seed", "S", "Which of the possible scenes (default: 1)"},
      {"--until", "T", "The time of the scene's one query, where a recording ends (default: 10)"}};
  return {.name = "generate",
          .summary = "Print a seeded scene",
          .details = "The same options give the same bytes on every platform.",
          .options = own + gas_options(),
          .examples = {{"carom generate gas --count 10000 > gas.txt", "A gas, as a course file"},
                       {"carom generate galaxy | carom view -", "Watch a galaxy"}},
          .run = run};
}

}  // namespace carom
