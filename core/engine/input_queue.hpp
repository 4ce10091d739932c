#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "core/scene/scene.hpp"
#include "core/state/archive.hpp"

namespace carom {

/// The inputs that are still to come: those of a script, and at each time after them those that
/// were added during the run.
class InputQueue {
 public:
  /// `script` must outlive this.
  explicit InputQueue(std::span<const Input> script) : script_(script) {}

  void add(const Input& input) {
    added_.insert(std::ranges::upper_bound(added_, input.time, {}, &Input::time), input);
  }

  /// Infinite if there is none.
  [[nodiscard]] double next_time() const {
    return std::min(next_scripted_time(), added_.empty() ? kInfinity : added_.front().time);
  }

  [[nodiscard]] bool is_next_scripted() const { return next_scripted_time() == next_time(); }

  [[nodiscard]] Input take() {
    if (is_next_scripted()) return script_[taken_++];
    const Input input = added_.front();
    added_.erase(added_.begin());
    return input;
  }

  /// Counts an input that is not the script's, and has been recorded.
  void count_live() { ++live_; }

  /// Drops the script up to and with `time`.
  void skip_to(double time) {
    taken_ = std::ranges::upper_bound(script_, time, {}, &Input::time) - script_.begin();
  }

  /// A run is resumed with a script that holds its live inputs too.
  void transfer(Archive& archive) {
    std::size_t count = taken_ + live_;
    archive.transfer(count, 0, script_.size() + live_);
    taken_ = count - live_;
  }

 private:
  [[nodiscard]] double next_scripted_time() const {
    return taken_ < script_.size() ? script_[taken_].time : kInfinity;
  }

  std::span<const Input> script_;
  std::size_t taken_ = 0;
  std::size_t live_ = 0;
  std::vector<Input> added_;
};

}  // namespace carom
