#include "bench/table/ias15.hpp"

namespace carom::bench {

std::optional<Ias15Run> run_ias15(const Session& session, const Scene& scene, double epsilon,
                                  std::size_t stops) {
  const auto numbers = session.ask_peer(
      "rebound_orbit", {scene.queries.at(0).time, epsilon, static_cast<double>(stops)}, scene);
  if (!numbers) return std::nullopt;
  std::size_t read = 0;
  const auto next = [&] { return numbers->at(read++); };
  Ias15Run run{next(), std::vector(stops, std::vector<BodyState>(scene.bodies.size()))};
  for (std::vector<BodyState>& states : run.states) {
    for (BodyState& state : states) state = {{next(), next()}, {next(), next()}};
  }
  return run;
}

}  // namespace carom::bench
