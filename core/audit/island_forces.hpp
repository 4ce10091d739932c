#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/audit/force_balance.hpp"
#include "core/audit/islands.hpp"
#include "core/audit/pairing.hpp"

namespace carom {

/// What the members of an island need, and the forces that may give it. It serves for impulses too.
class IslandForces {
 public:
  /// The member that lacks the most, where no lawful forces will do.
  struct Lack {
    BodyId body{};
    Vec2 force{};
    double torque = 0;

    /// "(0, 9.81) N", with the torque if there is one. `unit` is that of the force.
    [[nodiscard]] std::string text(const std::string& unit) const;
  };

  /// `members` are in order.
  IslandForces(const Scene& scene, std::vector<BodyId> members);

  void require(BodyId body, Vec2 force, double torque = 0);

  /// Lets the balance of one member be off by `error`. Such errors add in their squares.
  void tolerate(double error) { squared_error_ += error * error; }

  /// Allows `force` times anything from 0 to `most`.
  void allow(BodyId body, Vec2 force, double most);

  /// Allows a force of up to `most` in any direction, and by half a percent more in some.
  void allow_any_direction(BodyId body, double most);

  /// Allows any force along x.
  void allow_motor(BodyId body);

  /// Allows a push with friction and rolling resistance. Each is anywhere within its bound if its
  /// sign is 0, and else at the bound against the slip or the relative spin of that sign.
  void allow_contact(const PushDirection& touch, const Pairing& pairing, int slip_sign,
                     int spin_sign);

  /// Adds what it costs to `work`.
  [[nodiscard]] std::optional<Lack> solve(double& work) const;

  [[nodiscard]] std::uint64_t hash() const { return balance_.hash(); }

 private:
  /// The first of a member's rows: the force along x and y, and the torque over the radius.
  [[nodiscard]] std::optional<std::uint32_t> row_of(Partner body) const;

  const Scene* scene_;
  std::vector<BodyId> members_;
  std::uint32_t rows_each_;
  ForceBalance balance_;
  double squared_error_ = 0;
};

}  // namespace carom
