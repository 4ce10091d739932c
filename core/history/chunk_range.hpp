#pragma once

#include <memory>
#include <utility>

#include "core/history/chunk.hpp"

namespace carom {

/// Some consecutive chunks of a run, of which the first is a keyframe, as a source of their own.
class ChunkRange final : public ChunkSource {
 public:
  /// Those from `begin` to before `end`. `whole` must outlive this, and not grow meanwhile.
  /// `scene`, if it is not null, stands in for the run's own.
  ChunkRange(const ChunkSource& whole, std::size_t begin, std::size_t end,
             std::shared_ptr<const Scene> scene = nullptr)
      : whole_(&whole), begin_(begin), end_(end), scene_(std::move(scene)) {}

  [[nodiscard]] const Scene& scene() const override { return scene_ ? *scene_ : whole_->scene(); }
  [[nodiscard]] std::span<const ChunkInfo> chunks() const override {
    return whole_->chunks().subspan(begin_, end_ - begin_);
  }
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t index) const override {
    return whole_->keyframe(begin_ + index);
  }
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(std::size_t index) const override {
    return whole_->stretch(begin_ + index);
  }
  [[nodiscard]] const BasicArcs<BodyId>* arcs_before(std::size_t index) const override {
    return whole_->arcs_before(begin_ + index);
  }

 private:
  const ChunkSource* whole_;
  std::size_t begin_;
  std::size_t end_;
  std::shared_ptr<const Scene> scene_;
};

}  // namespace carom
