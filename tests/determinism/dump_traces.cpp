// usage: dump_traces DUMP TRACE...
// Writes the scenes of the traces to DUMP, for hash_runs, and prints the hash of each stored run.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>

#include "format/trace/trace_reader.hpp"
#include "tests/determinism/scene_dump.hpp"

int main(int count, char** words) try {
  using namespace carom;
  if (count < 3) throw std::invalid_argument("usage: dump_traces DUMP TRACE...");
  std::ofstream dump(words[1], std::ios::binary);
  for (const char* path : std::span(words + 2, words + count)) {
    const TraceReader trace(path);
    RunHash hash;
    for (std::size_t index = 0; index < trace.chunks().size(); ++index) {
      if (trace.chunks()[index].kind == ChunkKind::stretch) hash.write(*trace.stretch(index));
    }
    const std::string name = std::filesystem::path(path).stem();
    std::cout << name << ' ' << hash.value() << '\n';
    Scene scene = trace.scene();
    scene.until = trace.end_time();
    write_scene(dump << name << '\n', scene);
  }
  return dump.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
