#pragma once

#include <cassert>
#include <cstdint>

#include "core/history/event.hpp"
#include "core/history/slot.hpp"
#include "core/numbers/compensated.hpp"

namespace carom {

using SlotPartner = BasicPartner<Slot>;

/// What a body comes to next: a body, a side of the world, the end of its arc, or the edge of its
/// skin. It is one word, so that the event queue can compare and copy it without a branch.
class Target {
 public:
  constexpr Target() = default;
  constexpr Target(Slot body) : code_(number_of(body)) {}
  constexpr Target(Wall wall) : code_(SlotPartner(wall).code()) {}

  [[nodiscard]] static constexpr Target arc_end() { return from_code(kArcEnd); }
  [[nodiscard]] static constexpr Target skin_exit() { return {}; }

  /// Bodies come first, by slot, then walls, then the end of an arc.
  [[nodiscard]] constexpr std::uint32_t code() const { return code_; }
  [[nodiscard]] static constexpr Target from_code(std::uint32_t code) { return Slot{code}; }

  [[nodiscard]] constexpr bool is_body() const { return code_ < SlotPartner::kFirstWallCode; }
  [[nodiscard]] constexpr Slot body() const {
    assert(is_body());
    return Slot{code_};
  }

  /// Whether it is a body or a side of the world.
  [[nodiscard]] constexpr bool is_partner() const { return code_ < kArcEnd; }
  [[nodiscard]] constexpr SlotPartner partner() const {
    assert(is_partner());
    return SlotPartner::from_code(code_);
  }

  friend constexpr bool operator==(Target, Target) = default;

 private:
  static constexpr std::uint32_t kArcEnd = SlotPartner::kFirstWallCode + kWalls.size();

  std::uint32_t code_ = kArcEnd + 1;
};

/// The next thing that will happen to a body, unless an arc changes first.
struct Prediction {
  double offset = kInfinity;
  Slot body{};
  Target target{};

  friend bool operator==(const Prediction&, const Prediction&) = default;
};

}  // namespace carom
