#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/contact_graph.hpp"
#include "core/contact/direct_solver.hpp"
#include "core/state/change.hpp"

namespace carom {

/// The event of a contact that rebounds at `rebound`, or at more if it is parting already.
[[nodiscard]] Change pair_impact(const Bodies& bodies, const ContactGraph& graph,
                                 const Touch& touch, double rebound);

/// The event of one contact's share in a joint impact.
[[nodiscard]] Change joint_impact(const ContactGraph& graph, const Touch& touch,
                                  const Axes& impulse);

/// The impacts of one instant among bodies that touch. In each round all the contacts that are
/// closing rebound together, until none is left (Smith and others, 2012). That keeps symmetry,
/// energy and Newton's cradle. A contact with no rebound *joins*: it takes part in every later
/// round, which is what ends an inelastic collapse.
class Impacts {
 public:
  /// Both must outlive this.
  Impacts(const Bodies& bodies, ContactGraph& graph) : bodies_(&bodies), graph_(&graph) {}

  /// For the members that the graph has now, and what they touch. If `has_collision`, its first
  /// touch is one that was predicted.
  void begin(bool has_collision);

  /// The events of the next round, which must be applied before another is asked for; none once
  /// nothing closes. Throws WedgedError for an elastic body that has no room to rebound.
  [[nodiscard]] std::span<const Change> next_round();

  /// The speed at which the two would part, were they alone.
  [[nodiscard]] double rebound(const Touch& touch, double approach) const;

  /// Whether too many inelastic bodies are colliding at once, and should be stepped as a pile.
  [[nodiscard]] bool is_overwhelmed() const { return is_overwhelmed_; }

  /// Of the latest round, as `Simulator::work` counts.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct State {
    double loss = 0;  ///< The sum of the shares of its speed that its rebounds have lost.
    bool has_joined = false;
    bool is_closing = false;  ///< In this round.
  };

  [[nodiscard]] double approach(std::uint32_t index) const;
  void find_jams();
  void find_closing();
  [[nodiscard]] bool are_independent(std::span<const std::uint32_t> touches) const;
  void note_rebound(std::uint32_t index, double approach, double rebound);
  void resolve_alone(std::uint32_t index);
  void resolve_singly(std::span<const std::uint32_t> touches);
  [[nodiscard]] bool resolve_jointly(std::span<const std::uint32_t> touches);
  void pose(std::span<const std::uint32_t> touches);
  [[nodiscard]] bool add_stage();
  [[nodiscard]] bool add_rebound(std::span<const double> restitutions);
  [[nodiscard]] bool solve_with_rebound(std::span<const double> restitutions);
  [[nodiscard]] bool gains_energy() const;

  const Bodies* bodies_;
  ContactGraph* graph_;
  bool has_collision_ = false;
  bool is_first_round_ = true;
  bool is_overwhelmed_ = false;
  double residue_ = 0;  ///< An approach that the joint impacts so far may have left over.
  std::uint64_t work_ = 0;
  std::vector<State> states_;       ///< Of each touch.
  std::vector<std::uint32_t> hit_;  ///< The members that the latest round changed.
  std::vector<Change> changes_;
  Components components_;

  // A joint impact, which is the sum of a few stages.
  DirectSolver solver_;
  ContactProblem problem_;
  std::vector<Joint> contacts_;  ///< With the rates before it.
  ContactSolution total_;
};

}  // namespace carom
