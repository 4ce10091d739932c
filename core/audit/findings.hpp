#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/history/replay.hpp"

namespace carom {

/// Something in a run that the laws of its scene forbid.
struct Finding {
  double time = 0;
  std::string message;
};

/// Keeps the earliest findings, in order of time, and counts them all.
class Findings {
 public:
  static constexpr std::size_t kMaxKept = 20;

  void add(double time, std::string message) {
    ++count_;
    earliest_.insert(std::ranges::upper_bound(earliest_, time, {}, &Finding::time),
                     {time, std::move(message)});
    if (earliest_.size() > kMaxKept) earliest_.pop_back();
  }

  /// Names the event, and adds `fault` to that.
  void add(const ReplayedEvent& replayed, const std::string& fault);

  [[nodiscard]] const std::vector<Finding>& earliest() const { return earliest_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  std::vector<Finding> earliest_;
  std::uint64_t count_ = 0;
};

}  // namespace carom
