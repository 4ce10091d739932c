#pragma once

#include "core/history/chunk.hpp"

namespace carom {

/// The work that an audit may spend on samples, counted in multiplications. It grows with each
/// record, so the samples are spread over the run and are the same every time. A short run can
/// afford all.
class WorkAllowance {
 public:
  /// What it costs to place one body, find what it touches and state its forces.
  static constexpr double kPerBody = 2000;

  /// `all` is the progress of the whole run.
  explicit WorkAllowance(const Progress& all)
      : income_(kPerRecord + kFree / static_cast<double>(all.events + all.epochs + 1)) {}

  void earn() { balance_ += income_; }
  void spend(double work) { balance_ -= work; }
  [[nodiscard]] bool has_some() const { return balance_ > 0; }

 private:
  static constexpr double kPerRecord = 400;
  static constexpr double kFree = 2e8;

  double income_;
  double balance_ = 0;
};

}  // namespace carom
