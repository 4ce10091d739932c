#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/contact_graph.hpp"
#include "core/contact/direct_solver.hpp"
#include "core/contact/island_gravity.hpp"

namespace carom {

/// Bodies in lasting contact, with the problem of their forces.
struct Island {
  /// What a joint needs beside the problem.
  struct Detail {
    Axes velocity{};      ///< Along its axes; a motor's is measured from the speed that it wants.
    double stopped = 0;   ///< A slower speed is none.
    double skimming = 0;  ///< As `ContactGraph::skimming_speed`.
  };

  std::vector<Member> members;
  std::vector<Contact> contacts;  ///< Of the first joints. Motors and brakes follow.
  ContactProblem problem;
  std::vector<Detail> details;  ///< Of each joint.
  std::vector<bool> coasts;     ///< For each member, whether `deceleration` acts on it in full.
};

/// The paths of an island's members, for as long as each contact goes on pushing, sticking or
/// slipping as it does now. Flat contacts under steady forces give parabolas. Anything else gives
/// Taylor series, each order of which solves the same linear equations.
class IslandSeries {
 public:
  /// Both must outlive this.
  IslandSeries(const Bodies& bodies, const Loads& loads) : bodies_(&bodies), loads_(&loads) {}

  /// `solver` has solved the island's problem. False if that leaves some force undetermined.
  /// `is_abrupt` says that the bodies outside do not know of this motion yet.
  [[nodiscard]] bool expand(const Island& island, const DirectSolver& solver, bool is_abrupt);

  /// How long the paths hold; infinite if for the rest of the epoch.
  [[nodiscard]] double duration() const { return duration_; }

  [[nodiscard]] std::size_t degree() const { return degree_; }
  [[nodiscard]] const Series<Vec2>& path(std::size_t member) const { return paths_[member]; }
  [[nodiscard]] const Series<double>& angle(std::size_t member) const { return angles_[member]; }

  /// Whether nothing moves, and the forces balance.
  [[nodiscard]] bool is_balanced() const { return is_balanced_; }

  /// As `Simulator::work` counts.
  [[nodiscard]] std::uint64_t work() const;

 private:
  [[nodiscard]] bool follows_gravity() const {
    return loads_->attraction().form == Attraction::Form::series;
  }
  [[nodiscard]] Twist velocity_term(std::uint32_t member, std::size_t order) const;
  [[nodiscard]] Vec2 relative_term(const Joint& joint, std::size_t power) const;
  [[nodiscard]] Vec2 turned_normal(std::size_t joint, std::size_t order) const;
  [[nodiscard]] Axes rate_term(std::size_t index, std::size_t order) const;
  [[nodiscard]] Vec2 heading_term(std::uint32_t member, std::size_t order);
  void start();
  void add_order(std::size_t order);
  void clear_rounding();
  [[nodiscard]] bool is_steady() const;
  [[nodiscard]] double reach(bool is_abrupt) const;
  void watch(std::span<const double> height);
  void watch_forces();
  void watch_velocities(std::size_t index);
  void watch_gap(std::size_t index);
  void watch_feature(std::size_t index);
  void watch_coasting(std::uint32_t member);
  void close_gaps(double time);
  void round_terms(double time);

  const Bodies* bodies_;
  const Loads* loads_;
  const Island* island_ = nullptr;
  const DirectSolver* solver_ = nullptr;
  Mode mode_;
  IslandGravity gravity_;
  std::size_t degree_ = 2;
  double duration_ = 0;
  double limit_ = 0;  ///< Up to here events are looked for.
  bool is_balanced_ = false;
  bool is_steady_ = false;  ///< No normal or heading turns.
  std::vector<Series<Vec2>> paths_;
  std::vector<Series<double>> angles_;
  std::vector<Series<Vec2>> attractions_;
  std::vector<Series<double>> slownesses_;  ///< Of the members that coast: 1 / speed.
  std::vector<Series<double>> amounts_;     ///< Of each row.
  std::vector<double> radii_;               ///< Of each joint's turning; infinite if it is flat.
  std::vector<Twist> accelerations_;
  std::vector<Vec2> pulls_;
  std::vector<double> wanted_;
  std::vector<double> found_;
};

}  // namespace carom
