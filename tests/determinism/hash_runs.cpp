// usage: hash_runs DUMP
// Runs the dumped scenes and some crowds, on each Highway target with one thread and two, and
// prints the hash of each run. Fails if a run's hash is not the same every time.

#include <fstream>
#include <iostream>
#include <utility>

#include "core/numbers/targets.hpp"

#include <hwy/targets.h>

#include "core/base/parallel.hpp"
#include "core/engine/simulator.hpp"
#include "core/gravity/multipole.hpp"
#include "core/scene/generate.hpp"
#include "tests/determinism/scene_dump.hpp"

namespace carom {
namespace {

struct Run {
  std::string name;
  std::shared_ptr<const Scene> scene;
  SimulatorOptions options{};
};

/// Runs whose traces would be too large for golden/.
void add_crowds(std::vector<Run>& runs) {
  Scene gas = generate_gas({.count = 4200, .radius_spread = 4});
  gas.until = 2;
  runs.push_back({"crowd-gas", std::make_shared<const Scene>(gas)});

  Scene torus = generate_gas({.count = 200, .radius_spread = 4});
  torus.world.boundary = Boundary::wrap;
  torus.world.gravity = {0.01, -0.1};
  for (Body& body : torus.bodies) body.restitution = 0.95;
  torus.until = 20;
  runs.push_back({"crowd-falling-on-a-torus", std::make_shared<const Scene>(torus)});

  Scene split = generate_gas({.count = 900, .boundary = Boundary::wrap});
  split.until = 3;
  runs.push_back(
      {"crowd-in-parts", std::make_shared<const Scene>(split), {.split = ForcedSplit{.parts = 4}}});

  Scene attracting = generate_gas({.count = 600});
  attracting.world.gravity_constant = 1e-3;
  attracting.world.tolerance = 1e-6;
  attracting.until = 0.5;
  runs.push_back({"crowd-direct-sum", std::make_shared<const Scene>(attracting)});

  Scene cluster = generate_gas({.count = 70, .area_fraction = 0.01});
  cluster.world.gravity_constant = 1;
  cluster.until = 2;
  runs.push_back({"crowd-individual-series", std::make_shared<const Scene>(cluster)});

  // Enough bodies for the multipole method at any precision that this tolerance asks for.
  Scene galaxy = generate_galaxy({.count = plan_multipole(1e-6).least_count});
  galaxy.world.tolerance = 1e-4;
  galaxy.until = 0.01;
  runs.push_back({"crowd-multipoles", std::make_shared<const Scene>(galaxy)});
}

std::string hashes_of(const std::vector<Run>& runs) {
  std::string lines;
  for (const auto& [name, scene, options] : runs) {
    RunHash hash;
    Simulator simulator(scene, &hash, options);
    simulator.advance({.until = *scene->until});
    simulator.finish();
    lines += name + " " + std::to_string(hash.value()) + "\n";
  }
  return lines;
}

/// The hashes under each name of a way to run.
std::vector<std::pair<std::string, std::string>> run_every_way(const std::vector<Run>& runs) {
#ifdef HWY_COMPILE_ONLY_STATIC
  return {{hwy::TargetName(HWY_STATIC_TARGET), hashes_of(runs)}};
#else
  std::vector<std::pair<std::string, std::string>> results;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const std::size_t threads : {1U, 2U}) {
      limit_threads(threads);
      results.emplace_back(hwy::TargetName(target) + ("/" + std::to_string(threads)),
                           hashes_of(runs));
    }
  }
  return results;
#endif
}

}  // namespace
}  // namespace carom

int main(int count, char** words) try {
  using namespace carom;
  std::ifstream dump(count == 2 ? words[1] : "", std::ios::binary);
  std::vector<Run> runs;
  for (std::string name; std::getline(dump, name);)
    runs.push_back({name, std::make_shared<const Scene>(read_scene(dump))});
  if (runs.empty()) throw std::invalid_argument("usage: hash_runs DUMP");
  add_crowds(runs);

  const auto results = run_every_way(runs);
  std::cout << results.front().second;
  for (const auto& [way, hashes] : results) {
    std::cerr << ' ' << way;
    if (hashes != results.front().second) throw std::runtime_error(" differs:\n" + hashes);
  }
  std::cerr << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
