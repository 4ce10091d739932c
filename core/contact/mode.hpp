#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/basis.hpp"
#include "core/contact/joint.hpp"

namespace carom {

/// Coordinates in which the kinetic energy is half the squared length: three for each body.
class Weighting {
 public:
  void reset(std::span<const Mobility> bodies);

  [[nodiscard]] std::size_t dimension() const { return roots_.size(); }

  /// Sets `unit` to the direction in which a force of a joint moves the bodies. Returns how far.
  double direction_of(const Joint& joint, const Axes& force, SparseVector& unit) const;

  void to_motions(std::span<const double> weighted, std::vector<Twist>& motions) const;
  void from_motions(std::span<const Twist> motions, std::vector<double>& weighted) const;

 private:
  std::vector<double> roots_;  ///< Of the mobilities.
};

/// One unknown force of a joint, with the motion that it prevents. The two differ where a contact
/// slips: its force leans against the slip, but only the motion along the normal is held.
struct ForceRow {
  std::uint32_t joint = 0;
  Axes force{};  ///< For an amount of 1.
  Axes holds{};
};

/// The equations of an island once it is known which contacts push, stick and slip. They are
/// linear, and the same for every order of a series.
class Mode {
 public:
  /// False if the rows do not settle the forces. `weighting` must outlive the use of this.
  [[nodiscard]] bool factor(const ContactProblem& problem, const Weighting& weighting,
                            std::span<const ForceRow> rows);

  /// Adds to `motions` what the rows' forces do, so that each row holds its `wanted` rate. Sets
  /// their `amounts`.
  void solve(std::span<const double> wanted, std::vector<Twist>& motions,
             std::span<double> amounts);

  /// Adds the least change to `motions` after which each row holds its `wanted` rate.
  void project(std::span<const double> wanted, std::vector<Twist>& motions);

 private:
  /// Sets `coordinates_` to those in `basis_` that `weighted_` lacks.
  void find_shortfall(std::span<const double> wanted);

  struct Scaled {
    SparseVector unit{};
    double length = 0;
  };

  const Weighting* weighting_ = nullptr;
  std::vector<Scaled> holds_;
  std::vector<Scaled> forces_;
  Basis basis_;             ///< Of `holds_`.
  std::vector<double> lu_;  ///< Of the forces' coordinates in it, row by row.
  std::vector<std::size_t> pivots_;
  std::vector<double> weighted_;
  std::vector<double> coordinates_;
};

}  // namespace carom
