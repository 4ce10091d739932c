#pragma once

#include <array>
#include <string>
#include <vector>

#include "viewer/window/ui.hpp"

namespace carom {

/// The bar along the bottom: the timeline, the buttons that move time, and the time itself.
class TransportBar {
 public:
  /// Its height in a window of this width. In a narrow one it takes a row more.
  [[nodiscard]] static float height(float width);

  void draw(Session& session, Ui& ui, const Area& area);

 private:
  using Text = std::array<char, 64>;

  void timeline(Session& session, Ui& ui);
  void draw_density(const Session& session, const Area& area);
  void time_field(Session& session, Ui& ui, float width);
  void speed_field(Session& session, Ui& ui);

  Text time_text_{};
  Text speed_text_{};

  std::vector<float> density_;
  std::uint64_t density_events_ = 0;  ///< These two say what `density_` was made of.
  double density_end_ = 0;
};

}  // namespace carom
