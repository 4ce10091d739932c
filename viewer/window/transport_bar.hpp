#pragma once

#include <vector>

#include "viewer/window/ui.hpp"

namespace carom {

/// The bar along the bottom: the timeline, the buttons that move time, and the time itself.
class TransportBar {
 public:
  /// Whether its buttons and fields fit side by side. If not, it takes a row more.
  [[nodiscard]] static bool fits_one_row(float width);
  [[nodiscard]] static float height(float width);

  void draw(Session& session, Ui& ui, const Area& area);

 private:
  void timeline(Session& session, Ui& ui);
  void draw_density(const Session& session, const Area& area);

  std::vector<float> density_;
  std::uint64_t density_events_ = 0;  ///< These two say what `density_` was made of.
  double density_end_ = 0;
};

}  // namespace carom
