#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/engine/work_limit.hpp"
#include "core/trust/deviation.hpp"

namespace carom {

/// What most limits how well the answer to a query is known.
enum class Doubt : std::uint8_t {
  chaos,
  tolerance,   ///< That of the reference, which could be tightened no further.
  collision,   ///< Another right program may have it on the other side of the query.
  neighbours,  ///< A body within reach may be anywhere in another right program's run.
};

/// What the answers to one query are judged by.
struct ReferenceAnswer {
  bool exists = false;  ///< False unless the query is of a body in the world, from time 0 on.
  /// Not known where chaos had already taken every answer still to come.
  std::optional<BodyState> state{};
  double typical_speed = 0;  ///< The largest root-mean-square speed up to its time.
  // These two are measured as `error` is.
  double uncertainty = kInfinity;  ///< Of `state`.
  double allowance = kInfinity;    ///< How far off another right program in doubles can be.
  int digits = 0;                  ///< That `state` keeps, as in `TrustedAnswer`.
  Doubt doubt = Doubt::chaos;
  double collision = 0;  ///< With that doubt, its time less the query's.
  /// carom's own answer at its default tolerance, or at the scene's if that is looser.
  std::optional<BodyState> standard{};
  std::optional<BodyState> without_gravity{};

  /// The larger of the position's over the world's size and the velocity's over the typical
  /// speed. Requires a `state`.
  [[nodiscard]] double error(const World& world, Deviation apart) const;

  /// Whether it is known well enough to tell right from wrong at an error of `within`.
  [[nodiscard]] bool is_gradable(double within) const;

  friend bool operator==(const ReferenceAnswer&, const ReferenceAnswer&) = default;
};

struct Reference {
  std::vector<ReferenceAnswer> answers;  ///< One for each query of the scene.
  std::optional<double> tolerance{};     ///< The tightest that was used, under mutual gravity.

  friend bool operator==(const Reference&, const Reference&) = default;
};

struct ReferenceOptions {
  static constexpr double kUsualWithin = 1e-6;

  double within = kUsualWithin;  ///< The error that answers will be allowed.
  MaxWork max_work{};            ///< Of each run at the scene's own tolerance.
  double budget = 1e8;           ///< The work that tightening may take in all: about half a minute.
  std::function<void(double)> on_progress{};
};

/// Answers the queries of a valid scene. While some query is ungradable for the tolerance alone,
/// and the budget lasts, it does so again at a tighter one. Throws what the scene's own run throws.
[[nodiscard]] Reference make_reference(const Scene& scene, const ReferenceOptions& options = {});

}  // namespace carom
