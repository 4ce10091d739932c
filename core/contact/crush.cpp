#include "core/contact/crush.hpp"

#include "core/base/errors.hpp"
#include "core/history/wording.hpp"
#include "core/numbers/number_text.hpp"

namespace carom {
namespace {

/// A streak lasts while the kinematic body travels this share of the contact's size.
constexpr double kStreakTravel = 1e-4;
constexpr std::uint32_t kLongestStreak = 1U << 14;

}  // namespace

void CrushWatch::note(const Bodies& bodies, const Touch& touch, std::uint32_t impacts) {
  const Contact& contact = touch.contact;
  const double speed = dot(touch.ground_velocity, contact.separation.normal);
  if (!(speed > 0)) return;
  const std::pair pair(bodies.id_of(contact.body), bodies.id_of(contact.other.body()));
  Streak& streak = streaks_[pair];
  const double time = time_at(bodies.frame().start, bodies.now());
  if (speed * (time - streak.since) > kStreakTravel * contact.size) streak = {time};
  streak.impacts += impacts;
  if (streak.impacts <= kLongestStreak) return;
  throw WedgedError(
      "the run cannot go on past t=" + number_text(time) + ": " + party_text(pair.first) +
      " is crushed by " + party_text(pair.second) +
      ", which is kinematic; leave it some room, or stop or remove one of them in time");
}

}  // namespace carom
