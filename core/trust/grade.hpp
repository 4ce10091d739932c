#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "core/trust/possible.hpp"
#include "core/trust/reference.hpp"

namespace carom {

enum class Verdict : std::uint8_t { right, wrong, ungradable, missing };

/// What decided a verdict, where that is more than the size of the error.
enum class Grounds : std::uint8_t {
  none,
  not_a_number,
  outside_walls,
  too_fast,
  standard,  ///< It is carom's own answer, which its tolerance has spoilt.
};

/// What would explain a wrong answer.
struct Hints {
  bool right_as_printed = false;
  bool without_gravity = false;
  std::optional<double> within{};  ///< An allowed error, of one digit, at which it is right.
};

struct Grade {
  static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

  Verdict verdict = Verdict::missing;
  double error = kNone;  ///< As `ReferenceAnswer::error` measures it.
  Grounds grounds = Grounds::none;
  Hints hints{};
};

/// Judges other programs' answers to the queries of a scene.
class Grader {
 public:
  /// `scene` and its `reference` must outlive this.
  Grader(const Scene& scene, const Reference& reference, double within)
      : scene_(scene), reference_(reference), within_(within), possible_(scene) {}

  /// An answer is right if the query is gradable and the error is `within`. It is wrong if it is
  /// impossible, or further off than that and the query's allowance together; else ungradable. To
  /// a query that has no answer, only not-a-number is right. `rounding` is the most that printing
  /// can have changed each number by.
  [[nodiscard]] Grade grade(std::size_t query, const BodyState& answer,
                            const BodyState& rounding = {}) const;

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Reference& reference() const { return reference_; }
  [[nodiscard]] double within() const { return within_; }

 private:
  [[nodiscard]] Grounds impossibility(Query query, const BodyState& answer,
                                      const BodyState& rounding) const;

  const Scene& scene_;
  const Reference& reference_;
  double within_;
  Possible possible_;
};

}  // namespace carom
