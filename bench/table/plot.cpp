#include "bench/table/plot.hpp"

#include <fmt/core.h>

#include "bench/table/process.hpp"

namespace carom::bench {

void plot_costs(const ScratchFolder& folder, std::span<const Curve> curves,
                const std::string& path) {
  std::string table = "bodies";
  for (const Curve& curve : curves) table += "\t" + curve.name;
  for (std::size_t size = 0; size < kPlotSizes.size(); ++size) {
    table += fmt::format("\n{}", kPlotSizes[size]);
    for (const Curve& curve : curves) table += fmt::format("\t{}", curve.seconds.at(size) * 1e9);
  }
  const std::string script = CAROM_SOURCE_DIR "/bench/cost.gp";
  run_process(folder, {"gnuplot", "-c", script, folder.write("cost.tsv", table + "\n"), path});
}

}  // namespace carom::bench
