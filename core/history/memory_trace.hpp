#pragma once

#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "core/history/chunk.hpp"

namespace carom {

/// A run kept in memory. It grows with the run, so it suits short ones. Not thread-safe.
class MemoryTrace final : public ChunkSink, public ChunkSource {
 public:
  explicit MemoryTrace(std::shared_ptr<const Scene> scene) : scene_(std::move(scene)) {}

  void write(Keyframe keyframe) override {
    infos_.push_back({ChunkKind::keyframe, keyframe.progress});
    chunks_.emplace_back(std::make_shared<const Keyframe>(std::move(keyframe)));
  }
  void write(Stretch stretch) override {
    infos_.push_back({ChunkKind::stretch, stretch.progress});
    chunks_.emplace_back(std::make_shared<const Stretch>(std::move(stretch)));
  }

  [[nodiscard]] const Scene& scene() const override { return *scene_; }
  [[nodiscard]] std::span<const ChunkInfo> chunks() const override { return infos_; }
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t index) const override {
    return std::get<std::shared_ptr<const Keyframe>>(chunks_.at(index));
  }
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(std::size_t index) const override {
    return std::get<std::shared_ptr<const Stretch>>(chunks_.at(index));
  }

 private:
  std::shared_ptr<const Scene> scene_;
  std::vector<ChunkInfo> infos_;
  std::vector<std::variant<std::shared_ptr<const Keyframe>, std::shared_ptr<const Stretch>>>
      chunks_;
};

}  // namespace carom
