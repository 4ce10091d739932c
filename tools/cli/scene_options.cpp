#include "tools/cli/scene_options.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"

namespace carom {

std::vector<Option> simulation_options() {
  return {
      {"--threads", "N", "Use at most N threads; the results are the same (default: all cores)"},
      {"--gravity-constant", "G", "Use G for mutual gravity, whatever the scene says; 0 is off"},
      {"--softening", "L",
       "Soften mutual gravity within L metres, whatever the scene says, so that point masses can "
       "pass through each other; 0 is none"},
      {"--tolerance", "E",
       "The error that one step may add to a position, as a fraction of a typical radius "
       "(default: rounding, which loosens gradually to 1e-10 for thousands of bodies)"},
      {"--strict", "", "Make each warning an error"},
  };
}

SceneOptions apply_simulation_options(const Arguments& arguments) {
  // oneTBB allocates for as many threads as it is allowed, whatever the machine has.
  constexpr std::uint64_t kMostThreads = 4096;
  if (const auto threads = arguments.count("--threads", 1)) {
    limit_threads(std::min(*threads, kMostThreads));
  }
  return {.gravity_constant = arguments.number("--gravity-constant"),
          .softening = arguments.number("--softening"),
          .tolerance = arguments.positive_number("--tolerance"),
          .strict = arguments.has("--strict")};
}

}  // namespace carom
