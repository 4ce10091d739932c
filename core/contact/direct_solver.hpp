#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/active_set.hpp"
#include "core/contact/joint.hpp"
#include "core/contact/mode.hpp"

namespace carom {

/// Solves a `ContactProblem` of a few dozen bodies to rounding, whatever their masses and however
/// redundant their contacts.
///
/// A contact's force is a sum of the edges of its friction cone. Finding their amounts is a convex
/// problem with a unique motion, but one in which slipping contacts part. De Saxcé's remedy is to
/// allow each contact to close by as much as its slip would part it. That allowance is found by
/// Newton's method, from that of the motion without friction.
class DirectSolver {
 public:
  enum class Outcome : std::uint8_t {
    solved,
    /// Coulomb's law was not met. The forces lie within their cones, and no contact closes.
    relaxed,
    failed,
  };

  /// It may turn the normals of brakes.
  Outcome solve(ContactProblem& problem);

  // The rest is of the latest problem.

  [[nodiscard]] const ContactSolution& solution() const { return solution_; }
  [[nodiscard]] const Weighting& weighting() const { return weighting_; }

  /// The forces that are not at a bound, with what each holds.
  [[nodiscard]] std::span<const ForceRow> rows() const { return rows_; }

  /// The part of a joint's force that is at a bound.
  [[nodiscard]] const Axes& bound_force(std::size_t joint) const { return states_[joint].bound; }

  /// The sign of a joint's motion along each axis, or 0 where there is none beyond rounding.
  [[nodiscard]] const std::array<int, 3>& sense(std::size_t joint) const {
    return states_[joint].sense;
  }

  /// Whether a joint is one of several that cannot all have the rates that they ask for.
  [[nodiscard]] bool is_jammed(std::size_t joint) const { return states_[joint].is_jammed; }

 private:
  struct Edge {
    std::uint32_t joint = 0;
    Axes force{};
    double length = 0;  ///< In the weighted coordinates.
  };

  struct State {
    double allowance = 0;
    Axes rate{};
    Axes bound{};
    std::array<int, 3> sense{};
    double noise = 0;  ///< Of its rates.
    bool is_jammed = false;
  };

  Outcome solve_in_frame(const ContactProblem& problem);
  [[nodiscard]] bool turn_brakes(ContactProblem& problem) const;
  void lay_edges(const ContactProblem& problem, bool with_friction);
  void add_edge(const ContactProblem& problem, std::uint32_t joint, Axes force, double low,
                double high);
  [[nodiscard]] bool solve_convex(const ContactProblem& problem);
  [[nodiscard]] bool obeys_coulomb(const ContactProblem& problem) const;
  void allow_present_slip(const ContactProblem& problem);
  [[nodiscard]] bool allow_slip_of_mode(const ContactProblem& problem);

  Weighting weighting_;
  ActiveSet active_;
  Mode mode_;
  std::vector<Edge> edges_;
  std::vector<State> states_;
  std::vector<ForceRow> rows_;
  ContactSolution solution_;
  std::vector<Twist> motions_;
  std::vector<double> wanted_;
  std::vector<double> amounts_;
};

}  // namespace carom
