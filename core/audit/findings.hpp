#pragma once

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
  std::uint64_t turn = 0;  ///< It orders the findings of one time.
};

/// Keeps the earliest findings, in order of time, and counts them all.
class Findings {
 public:
  static constexpr std::size_t kMaxKept = 20;

  /// A place in the order of adding, for findings that are made later.
  enum class Turn : std::uint64_t {};
  [[nodiscard]] Turn take_turn() { return Turn{++turns_}; }

  void add(Turn turn, double time, std::string message);
  void add(double time, std::string message) { add(take_turn(), time, std::move(message)); }

  /// Names the event, and adds `fault` to that.
  void add(const ReplayedEvent& replayed, const std::string& fault);

  [[nodiscard]] const std::vector<Finding>& earliest() const { return earliest_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  std::vector<Finding> earliest_;
  std::uint64_t count_ = 0;
  std::uint64_t turns_ = 0;
};

}  // namespace carom
