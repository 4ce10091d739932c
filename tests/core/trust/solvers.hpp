#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "core/scene/scene.hpp"

// Programs such as students hand in, which share no code with the engine. Each answers queries in
// order of time, about elastic discs in a square box.

namespace carom {

template <typename Real>
class PlainDiscs {
 protected:
  using Pair = std::array<Real, 2>;
  struct Disc {
    Pair at, velocity;
    Real radius, mass;
  };

  explicit PlainDiscs(const Scene& scene) : side_(scene.world.size.x) {
    for (const Body& body : scene.bodies) {
      discs_.push_back({{body.position.x, body.position.y},
                        {body.velocity.x, body.velocity.y},
                        body.radius,
                        body.mass});
    }
  }

  static Pair minus(Pair a, Pair b) { return {a[0] - b[0], a[1] - b[1]}; }
  static Real times(Pair a, Pair b) { return a[0] * b[0] + a[1] * b[1]; }

  static void collide(Disc& a, Disc& b) {
    const Pair r = minus(a.at, b.at);
    const Real push = 2 * times(r, minus(a.velocity, b.velocity)) / times(r, r) / (a.mass + b.mass);
    for (const int axis : {0, 1}) {
      a.velocity[axis] -= push * b.mass * r[axis];
      b.velocity[axis] += push * a.mass * r[axis];
    }
  }

  [[nodiscard]] BodyState state_of(std::size_t body) const {
    const auto rounded = [](Pair pair) {
      return Vec2{static_cast<double>(pair[0]), static_cast<double>(pair[1])};
    };
    return {rounded(discs_[body].at), rounded(discs_[body].velocity)};
  }

  Real side_;
  Real now_ = 0;
  std::vector<Disc> discs_;
};

/// Without gravity: it moves every disc to each collision.
template <typename Real>
class PlainGas : PlainDiscs<Real> {
  using Base = PlainDiscs<Real>;
  using Base::discs_, Base::minus, Base::now_, Base::side_, Base::times;
  using typename Base::Disc, typename Base::Pair;

 public:
  explicit PlainGas(const Scene& scene) : Base(scene) {}

  BodyState state_at(double time, std::size_t body) {
    while (now_ < time) step(time);
    return Base::state_of(body);
  }

 private:
  void step(Real until) {
    Real wait = until - now_;
    Real* reflected = nullptr;
    std::array<Disc*, 2> pair{};
    for (Disc& a : discs_) {
      for (const int axis : {0, 1}) {
        const Real wall = a.velocity[axis] > 0 ? side_ - a.radius : a.radius;
        const Real t = (wall - a.at[axis]) / a.velocity[axis];
        if (t < wait) wait = t, reflected = &a.velocity[axis], pair = {};
      }
      for (Disc* b = discs_.data(); b != &a; ++b) {
        const Pair r = minus(a.at, b->at);
        const Pair v = minus(a.velocity, b->velocity);
        const Real gap = times(r, r) - (a.radius + b->radius) * (a.radius + b->radius);
        const Real square = times(r, v) * times(r, v) - times(v, v) * gap;
        if (times(r, v) >= 0 || square < 0) continue;
        const Real t = gap / (std::sqrt(square) - times(r, v));
        if (t < wait) wait = t, reflected = nullptr, pair = {&a, b};
      }
    }
    for (Disc& disc : discs_) {
      for (const int axis : {0, 1}) disc.at[axis] += disc.velocity[axis] * wait;
    }
    now_ = reflected || pair[0] ? now_ + wait : until;
    if (reflected) *reflected = -*reflected;
    if (pair[0]) Base::collide(*pair[0], *pair[1]);
  }
};

/// With gravity: Runge-Kutta steps, and bisection of a step that ends in an overlap.
class SteppedGas : PlainDiscs<double> {
 public:
  explicit SteppedGas(const Scene& scene, bool discs_collide = true)
      : PlainDiscs(scene), gravity_(scene.world.gravity_constant), discs_collide_(discs_collide) {}

  BodyState state_at(double time, std::size_t body) {
    constexpr double kStep = 1.0 / 512;
    while (now_ < time) {
      double step = std::min(kStep, time - now_);
      Discs next = after(step);
      if (bounce(next)) {
        double clear = 0;
        for (int halving = 0; halving < 44; ++halving) {
          Discs trial = after((clear + step) / 2);
          (bounce(trial) ? step : clear) = (clear + step) / 2;
        }
        bounce(next = after(step));
      }
      discs_ = next;
      now_ = step == time - now_ ? time : now_ + step;
    }
    return state_of(body);
  }

 private:
  using Discs = std::vector<Disc>;

  /// Adds to `sum` what `discs` would change by in `step`, at their present rates.
  [[nodiscard]] Discs moved(Discs sum, const Discs& discs, double step) const {
    for (std::size_t i = 0; i < discs.size(); ++i) {
      for (const int axis : {0, 1}) sum[i].at[axis] += step * discs[i].velocity[axis];
      for (std::size_t j = 0; j < i; ++j) {
        const Pair r = minus(discs[j].at, discs[i].at);
        const double pull = step * gravity_ / (times(r, r) * std::sqrt(times(r, r)));
        for (const int axis : {0, 1}) {
          sum[i].velocity[axis] += pull * discs[j].mass * r[axis];
          sum[j].velocity[axis] -= pull * discs[i].mass * r[axis];
        }
      }
    }
    return sum;
  }

  [[nodiscard]] Discs after(double step) const {
    const Discs second = moved(discs_, discs_, step / 2);
    const Discs third = moved(discs_, second, step / 2);
    const Discs fourth = moved(discs_, third, step);
    return moved(moved(moved(moved(discs_, discs_, step / 6), second, step / 3), third, step / 3),
                 fourth, step / 6);
  }

  /// Bounces what overlaps and closes in. Returns whether anything did.
  bool bounce(Discs& discs) const {
    bool any = false;
    for (Disc& a : discs) {
      for (const int axis : {0, 1}) {
        if (a.velocity[axis] > 0 ? a.at[axis] > side_ - a.radius : a.at[axis] < a.radius) {
          a.velocity[axis] = -a.velocity[axis];
          any = true;
        }
      }
      for (Disc* b = discs.data(); discs_collide_ && b != &a; ++b) {
        const Pair r = minus(a.at, b->at);
        const bool overlap = std::sqrt(times(r, r)) < a.radius + b->radius;
        if (!overlap || times(r, minus(a.velocity, b->velocity)) >= 0) continue;
        collide(a, *b);
        any = true;
      }
    }
    return any;
  }

  double gravity_;
  bool discs_collide_;
};

}  // namespace carom
