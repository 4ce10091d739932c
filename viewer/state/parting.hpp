#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "viewer/source/feed.hpp"

namespace carom {

/// A moment at which two runs part in some way.
struct PartingPoint {
  double time = 0;
  std::uint64_t number = 0;  ///< Of the first run's listed event at that time, or 0.
  std::optional<BodyId> body{};
  std::string description;
};

/// Compares two runs as `carom diff` does, on a thread of its own, which ends with this.
class PartingSearch {
 public:
  PartingSearch(std::unique_ptr<Feed> first, std::unique_ptr<Feed> second);

  /// The other two may be called once this is true.
  [[nodiscard]] bool done() const { return done_; }

  /// At rising times, those of these that there are: the first bit that differs, the first event
  /// that differs, and a difference large enough to see.
  [[nodiscard]] const std::vector<PartingPoint>& points() const { return points_; }

  /// Why there are no points, if there are none.
  [[nodiscard]] const std::string& remark() const { return remark_; }

 private:
  void compare(const ChunkSource& first, const ChunkSource& second);
  void add(PartingPoint point);

  std::vector<PartingPoint> points_;
  std::string remark_;
  std::atomic<bool> done_ = false;
  std::jthread thread_;
};

}  // namespace carom
