#pragma once

#include <optional>
#include <string>

#include "viewer/state/energy_watch.hpp"
#include "viewer/window/ui.hpp"

namespace carom {

/// The panel on the right: the selected body, the current event, totals and speeds.
class SidePanel {
 public:
  [[nodiscard]] static float width();

  void draw(Session& session, Ui& ui, const Area& area);

 private:
  void totals(Session& session, Ui& ui);

  std::optional<EnergyWatch> energy_;  ///< Started when it is first shown.
  std::string energy_problem_;
  bool conserves_ = false;  ///< Any change of energy is an error of the simulation.
};

}  // namespace carom
