#pragma once

#include <memory>
#include <span>

#include "core/motion/integrator.hpp"
#include "core/state/bodies.hpp"

namespace carom {

/// Keeps a body at a speed along x, with a force that has a limit.
struct Motor {
  double speed = 0;
  double acceleration = 0;  ///< The most that it can give the body alone.
};

/// What the laws of contact need to know of the bodies that drive themselves.
class Motors {
 public:
  virtual ~Motors() = default;

  /// -1 or 1 if the body drives that way along x, and then has no friction; else 0.
  [[nodiscard]] virtual int heading(Slot body) const = 0;

  /// That of a body with a heading, which touches things whose normals towards it are these.
  [[nodiscard]] virtual Motor motor(Slot body, std::span<const Vec2> normals) const = 0;
};

/// What acts on the bodies apart from their contacts.
class Loads {
 public:
  /// Both must outlive this.
  Loads(const Bodies& bodies, const Motors& motors) : bodies_(&bodies), motors_(&motors) {}

  void open_epoch(Attraction attraction);

  /// In place of that, for a part of the bodies of `whole`.
  void take_over(const Loads& whole) {
    attraction_ = whole.attraction_;
    kick_speed_ = whole.kick_speed_;
  }

  /// Whether anything in this scene could press one body onto another.
  [[nodiscard]] bool can_press() const;

  [[nodiscard]] const Motors& motors() const { return *motors_; }
  [[nodiscard]] const Attraction& attraction() const { return *attraction_; }

  struct OnBody {
    Vec2 pull{};      ///< The acceleration of gravity, unless kicks stand for it.
    double size = 0;  ///< Of all that may press the body onto another, as an acceleration.
  };
  [[nodiscard]] OnBody on(Slot body) const;

  /// Where kicks stand for mutual gravity, a bound on the speed that they give a pair; else 0.
  [[nodiscard]] double kick_speed() const { return kick_speed_; }

 private:
  [[nodiscard]] Vec2 attraction_on(Slot body) const;

  const Bodies* bodies_;
  const Motors* motors_;
  std::shared_ptr<const Attraction> attraction_ = std::make_shared<const Attraction>();
  double kick_speed_ = 0;
};

}  // namespace carom
