#pragma once

#include <cstdint>
#include <vector>

#include "core/contact/joint.hpp"

namespace carom {

/// Solves a `ContactProblem` of impulses among any number of bodies, nearly. It sweeps over the
/// joints and meets each in turn (Gauss and Seidel), and between sweeps goes on along a conjugate
/// direction (Silcowitz-Hansen and others, 2010). So a pile takes about as many sweeps as it is
/// deep, and not the square of that.
class PileSolver {
 public:
  struct Effort {
    double tolerance = 0;  ///< It stops once a sweep changes no rate by more than this.
    int sweeps = 0;        ///< Or after this many, unless the change is above `needed`.
    double needed = 0;
    int most_sweeps = 0;
  };

  struct Result {
    double error = 0;  ///< The largest change of a rate in the last sweep.
    int sweeps = 0;
  };

  /// `solution.forces` is the guess to start from. The joints are contacts, motors and brakes.
  Result solve(const ContactProblem& problem, const Effort& effort, ContactSolution& solution);

 private:
  struct Mover {
    Twist change{};
    Mobility mobility{};
  };

  struct Constraint {
    std::uint32_t first = 0;
    std::uint32_t second = 0;  ///< The ground is a mover after the last, which nothing moves.
    Vec2 normal{};
    std::array<double, 2> levers{};
    Axes rate{};
    Axes inertia{};  ///< The impulse that changes each rate by 1.
    double friction = 0;
    double rolling = 0;
  };

  struct Change {
    double largest = 0;
    double energy = 0;
  };

  void arrange(const ContactProblem& problem, const ContactSolution& solution);
  [[nodiscard]] Change sweep(const ContactProblem& problem);
  void extrapolate(double share);

  std::vector<Mover> movers_;
  std::vector<std::uint32_t> order_;  ///< The joint of each constraint. Contacts come first.
  std::size_t contact_count_ = 0;
  std::vector<Constraint> constraints_;
  std::vector<Axes> impulses_;
  // As they were before the latest sweep, and the conjugate direction.
  std::vector<Axes> impulses_before_;
  std::vector<Twist> changes_before_;
  std::vector<Axes> impulse_direction_;
  std::vector<Twist> change_direction_;
};

}  // namespace carom
