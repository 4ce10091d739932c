#pragma once

#include <cstddef>
#include <vector>

#include "core/history/replay.hpp"

namespace carom {

/// A Replay that also moves backwards cheaply. On the way from a keyframe it leaves copies of
/// itself at halving distances from its goal, so the next small step back starts close by.
class Cursor {
 public:
  /// The checkpoints of one cursor take at most this much memory, or else there is just one.
  static constexpr std::size_t kCheckpointBytes = std::size_t{48} << 20;

  /// `source` must outlive this.
  explicit Cursor(const ChunkSource& source);

  /// As `Replay::seek`, with the same result bit for bit. The caller may step the replay onwards.
  Replay& seek(double time);

  /// As `Replay::rewind`.
  Replay& rewind(double time);

  [[nodiscard]] std::size_t checkpoints() const { return checkpoints_.size(); }

 private:
  void prepare_to_go_back(double time);

  const ChunkSource* source_;
  Replay replay_;
  std::vector<Replay> checkpoints_;  ///< By time.
  std::size_t capacity_;
};

}  // namespace carom
