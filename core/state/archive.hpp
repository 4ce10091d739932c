#pragma once

#include <cmath>
#include <span>
#include <type_traits>
#include <vector>

#include "core/base/errors.hpp"
#include "core/numbers/compensated.hpp"
#include "core/numbers/vec2.hpp"

namespace carom {

/// Moves the engine's own state into a keyframe's `engine_state`, or back. Each part of the engine
/// lists its state once, in one function that serves both ways.
class Archive {
 public:
  [[nodiscard]] static Archive saving(std::vector<double>& numbers) { return {&numbers, {}}; }
  [[nodiscard]] static Archive loading(std::span<const double> numbers) {
    return {nullptr, numbers};
  }

  /// Throws DamageError, when loading, if the numbers have run out.
  void transfer(double& value) {
    if (saved_ != nullptr) {
      saved_->push_back(value);
      return;
    }
    require(!unread_.empty() && std::isfinite(unread_.front()));
    value = unread_.front();
    unread_ = unread_.subspan(1);
  }
  void transfer(Vec2& value) {
    transfer(value.x);
    transfer(value.y);
  }
  void transfer(DoubleDouble& value) {
    transfer(value.high);
    transfer(value.low);
  }

  /// An integer, a flag or an enumerator, which must lie in [least, most].
  template <class T>
  void transfer(T& value, std::type_identity_t<T> least, std::type_identity_t<T> most) {
    const auto as_double = [](T whole) {
      return static_cast<double>(static_cast<long long>(whole));
    };
    double number = as_double(value);
    transfer(number);
    require(number >= as_double(least) && number <= as_double(most));
    value = static_cast<T>(static_cast<long long>(number));
  }

  /// Throws DamageError if numbers are left over.
  void finish() const { require(unread_.empty()); }

 private:
  Archive(std::vector<double>* saved, std::span<const double> unread)
      : saved_(saved), unread_(unread) {}

  static void require(bool fits) {
    if (!fits) throw DamageError("found a keyframe whose engine state does not fit the scene");
  }

  std::vector<double>* saved_;
  std::span<const double> unread_;
};

}  // namespace carom
