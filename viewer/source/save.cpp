#include "viewer/source/save.hpp"

#include <filesystem>

#include "format/trace/trace_writer.hpp"

namespace carom {

void save_trace(const ChunkSource& source, const std::string& path) {
  TraceWriter writer(path, std::make_shared<const Scene>(source.scene()));
  const std::span<const ChunkInfo> chunks = source.chunks();
  for (std::size_t index = 0; index < chunks.size(); ++index) {
    if (chunks[index].kind == ChunkKind::keyframe) {
      writer.write(*source.keyframe(index));
    } else {
      writer.write(*source.stretch(index));
    }
  }
  writer.finish();
}

std::string unused_trace_name(const std::string& name) {
  std::string stem = std::filesystem::path(name).stem().string();
  if (stem.empty() || stem.front() == '<' || stem == "standard input") stem = "scene";
  std::string path = stem + ".carom";
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(path, ignored); ++number) {
    path = stem + "-" + std::to_string(number) + ".carom";
  }
  return path;
}

}  // namespace carom
