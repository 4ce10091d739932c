#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/history/event.hpp"
#include "core/numbers/compensated.hpp"

// Two ways in which a small error gives a right program a very different answer.

namespace carom {

/// For each query, the collision of its body that is nearest in time.
class NearestCollisions {
 public:
  /// `queries` are indices into those of `scene`, by time. `scene` must outlive this.
  NearestCollisions(const Scene& scene, std::span<const std::size_t> queries);

  /// Takes the events of a run in order.
  void note(const Event& event, double time);

  /// The collision's time less the query's; infinite if the body has had none.
  [[nodiscard]] double nearest(std::size_t query) const;

 private:
  struct Watched {
    std::vector<std::size_t> queries;  ///< Those since its last collision, latest first.
    double last_collision = -kInfinity;
  };

  void collide(BodyId body, double time);

  const Scene& scene_;
  std::vector<Watched> bodies_;
  std::vector<double> offsets_;  ///< Of the queries that a later collision has settled; else NaN.
};

/// The bodies that a stray may have met: a body whose place is in doubt by more than a typical
/// radius. The reruns show only a few of the paths that a stray can take.
class Exposure {
 public:
  /// `scene` must outlive this.
  explicit Exposure(const Scene& scene);

  /// Takes where each body is at some time, and how far from there it may be. Exposure lasts.
  void note(std::span<const Vec2> positions, std::span<const double> doubts);

  /// Requires a body that some query asks for.
  [[nodiscard]] bool reaches(BodyId body) const { return exposed_[body]; }

 private:
  const Scene& scene_;
  double length_;
  std::vector<BodyId> safe_;  ///< Of the bodies that move and are asked for.
  std::vector<bool> exposed_;
};

}  // namespace carom
