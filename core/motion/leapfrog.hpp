#pragma once

#include <cstdint>
#include <vector>

#include "core/gravity/field.hpp"
#include "core/motion/error_budget.hpp"
#include "core/motion/integrator.hpp"

namespace carom {

/// Mutual gravity at second order, from one field an epoch that any number of collisions share.
///
/// On lines, the kick at an epoch's start stands for the attraction from the middle of the last
/// epoch to the middle of this one. On parabolas, it corrects the last epoch's velocity to the mean
/// of the accelerations at its ends, and its work to the path that collisions made the body take.
class Leapfrog {
 public:
  struct Step {
    double length = 0;
    bool straight = false;
    double field_error = 0;  ///< The relative error of the field that would not show.
  };

  /// The field between two epochs, and the step that it allows.
  struct Survey {
    Field field;
    Step step;
  };

  /// `budget` must outlive this.
  explicit Leapfrog(const ErrorBudget& budget);

  /// For a copy, which is to go by another budget.
  void use(const ErrorBudget& budget) { budget_ = &budget; }

  [[nodiscard]] Survey survey(const Bodies& bodies, double longest) const;

  /// As `Integrator::plan`.
  [[nodiscard]] EpochPlan plan(const Bodies& bodies, Survey survey, double longest, double elapsed);

  /// The same for an epoch that is one step of the piles, whatever the tolerance.
  [[nodiscard]] EpochPlan plan_step(const Bodies& bodies, double longest, double elapsed);

  /// As `Integrator::heed`, for one body in an epoch of parabolas.
  [[nodiscard]] double heed(const Bodies& bodies, const ChangedBody& change);

  [[nodiscard]] bool owes_kicks() const { return last_ != Last::none; }

  /// The kicks that give the bodies their true velocities, so that another method can take over.
  /// None if the last epoch was not its own.
  [[nodiscard]] std::vector<Vec2> hand_over(const Bodies& bodies, const Survey& survey,
                                            double elapsed);

  void transfer(Archive& archive);

 private:
  enum class Last : std::uint8_t { none, lines, parabolas };

  [[nodiscard]] EpochPlan plan_surveyed(const Bodies& bodies, Survey survey, double elapsed);
  void refine(const Bodies& bodies, Survey& taken, double longest);
  [[nodiscard]] Field field_of(const Bodies& bodies) const;
  [[nodiscard]] Step choose_step(const Bodies& bodies, const Field& field, double longest) const;
  [[nodiscard]] double precision_of(const Field& field, BodyId id) const;
  [[nodiscard]] std::vector<Vec2> kicks(const Bodies& bodies, const Survey& survey, double elapsed,
                                        double ahead);
  [[nodiscard]] std::vector<Vec2> terms(const Bodies& bodies, const Field& field,
                                        const EpochPlan& plan);

  const ErrorBudget* budget_;
  Last last_ = Last::none;
  double kicked_ahead_ = 0;  ///< How far into the last epoch its kick reached.
  double field_error_;
  std::vector<Vec2> previous_;  ///< The accelerations of the last epoch's parabolas.
  /// How far each body has ended from where it would, had its collisions come as that epoch began.
  std::vector<Vec2> detours_;
};

}  // namespace carom
