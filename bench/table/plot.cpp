#include "bench/table/plot.hpp"

#include <fmt/format.h>

#include "bench/table/process.hpp"

namespace carom::bench {

void draw(const ScratchFolder& folder, const std::string& name, const Plot& plot,
          const std::string& path) {
  for (const auto& [panel, curves] : plot) {
    std::string table;
    for (const Curve& curve : curves) {
      table += (table.empty() ? "" : "\n\n") + curve.name + "\n";
      for (const Vec2 point : curve.points) table += fmt::format("{}\t{}\n", point.x, point.y);
    }
    write_text_file(folder.path(panel + ".tsv"), table);
  }
  const std::string scripts = CAROM_SOURCE_DIR "/bench/plots/";
  run_process(folder, {"gnuplot", "-c", scripts + "draw.gp", scripts + name + ".gp", path,
                       folder.path("")});
}

}  // namespace carom::bench
