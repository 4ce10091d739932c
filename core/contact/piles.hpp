#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/contact/contact_graph.hpp"
#include "core/contact/crush.hpp"
#include "core/contact/direct_solver.hpp"
#include "core/contact/pile_solver.hpp"
#include "core/contact/strain.hpp"
#include "core/state/change.hpp"

namespace carom {

/// What one step does to the piles.
struct PileStep {
  std::vector<PileLine> lines;
  std::vector<Slot> released;  ///< They leave their piles, and need arcs of their own.
  std::uint64_t work = 0;
};

/// Lasting contact among too many bodies for exact events, by steps (Moreau and Jean). A step adds
/// the gravity of its whole length, and the impulses that keep everything from closing by more than
/// its gap. Each member then flies straight. Whatever is fast, or comes from outside, is still an
/// exact event. All piles step together.
class Piles {
 public:
  /// All must outlive this.
  Piles(const Bodies& bodies, const NeighbourLists& neighbours, const Loads& loads, Strain& strain);

  /// The offset of the next step; infinite if no pile is awake.
  [[nodiscard]] double due() const { return due_; }

  /// What the integrator must allow for in the next epoch.
  [[nodiscard]] double wanted_step() const { return needs_steps_ ? step_length() : kInfinity; }

  /// The approach below which an impact is left to the steps, if there are any under way.
  [[nodiscard]] double slow_speed(const Contact& contact) const;

  /// The line on which a body that is not awake in a pile waits for its first step. `needs_steps`
  /// is false if it might well be solved directly. `speed` is that of what happens to it.
  [[nodiscard]] PileLine enlist(const Member& member, bool needs_steps, double speed);

  /// Counts an impact within a pile. Too many bring the next step forward.
  void note_impact();

  /// Takes the members from the bodies' supports. Unless the epoch `has_steps`, it releases them
  /// all at the step that is due at once.
  void open_epoch(bool has_steps);
  void close_epoch();

  /// When the roster has grown.
  void grow();

  /// At `due`. The result is valid until the next call, and must all be applied.
  [[nodiscard]] const PileStep& step();

  void transfer(Archive& archive);

 private:
  /// The force of a contact in the last step, from which the next starts.
  struct LastForce {
    Partner other{};
    Axes force{};
  };

  struct Record {
    double lead = 0;               ///< The offset up to which its velocity has had its gravity.
    std::uint32_t idle_steps = 0;  ///< In a row, with no impulse.
    std::uint32_t calm_steps = 0;  ///< In a row, with next to no velocity.
    std::uint64_t seen_at = 0;     ///< The number of the last step that came to it.
    bool owes_step = false;        ///< It cannot go on exactly from where it joined.
    std::vector<LastForce> forces{};
  };

  /// Of members that push each other, directly or through others. They sleep together.
  struct Standing {
    bool is_grounded = false;
    bool is_calm = true;
  };

  /// How much of an overlap a step takes out.
  enum class Relief : std::uint8_t { none, gentle, whole };

  /// What the length of a step depends on.
  struct Scales {
    double size = kInfinity;    ///< The smallest.
    double load = 0;            ///< The largest.
    double squared_speeds = 0;  ///< Of the contacts.
    double contacts = 0;
  };

  [[nodiscard]] Record& record_of(Slot body) { return records_[bodies_->id_of(body)]; }
  [[nodiscard]] Motion motion_of(Slot body) const { return bodies_->support(body).motion; }
  [[nodiscard]] bool is_awake(Slot body) const { return motion_of(body) != Motion::asleep; }
  [[nodiscard]] double step_length() const;
  [[nodiscard]] bool takes_part(const Contact& contact) const;
  [[nodiscard]] const LastForce* last_force(const Contact& contact) const;
  void step_pile(Slot first);
  [[nodiscard]] bool may_go_direct() const;
  void kick();
  void pose(Relief relief);
  void guess();
  [[nodiscard]] bool solve_directly(Relief relief);
  [[nodiscard]] bool solve_directly() {
    return solve_directly(Relief::whole) || solve_directly(Relief::none);
  }
  void solve();
  [[nodiscard]] bool has_no_momentum() const;
  void note_forces();
  void add_impulses();
  void conclude();
  void release(const Member& member);

  const Bodies* bodies_;
  const Loads* loads_;
  Strain* strain_;
  std::vector<Record> records_;  ///< By index. Empty until there is a pile.
  std::vector<BodyId> members_;
  Scales scales_;
  bool needs_steps_ = false;
  bool has_steps_ = true;
  double due_ = kInfinity;
  double length_ = kInfinity;  ///< Of the step under way, unless the epoch cuts it short.
  std::uint64_t impacts_ = 0;  ///< Since it began.
  bool is_hurried_ = false;    ///< They have brought the next step forward.
  std::uint32_t haste_ = 0;    ///< How many steps in a row impacts have brought forward.
  std::uint64_t steps_ = 0;

  // One pile in one step.
  ContactGraph graph_;
  CrushWatch crushes_;
  std::vector<Twist> velocities_;
  std::vector<double> kick_times_;
  ContactProblem problem_;
  ContactSolution solution_;
  Components islands_;
  std::vector<Standing> standings_;  ///< At the roots of those.
  PileSolver solver_;
  DirectSolver direct_;
  PileStep step_;
};

}  // namespace carom
