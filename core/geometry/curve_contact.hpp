#pragma once

#include "core/geometry/curve.hpp"
#include "core/geometry/obstacle.hpp"

namespace carom {

struct ContactSearch {
  double horizon = 0;  ///< The path holds up to here.
  double slop = 0;     ///< A few roundings of the coordinates. A shallower overlap is no contact.
  double noise = 0;    ///< A slower approach is none.
  /// The search may give up on contacts after this. It changes no contact that is found.
  double wanted_by = kInfinity;
};

/// The first t at which `path` enters `obstacle`, or infinity. A path that starts inside has
/// contact as soon as it heads deeper. One that only skims the surface, as over the joint of two
/// segments, has none.
///
/// The search never steps past a contact: each step is as long as a bound on the acceleration
/// allows. If it runs out of steps it returns the time that it has reached, which is harmless,
/// since an event of a pair that does not approach changes no velocity.
[[nodiscard]] double curve_contact(const Curve& path, const Obstacle& obstacle,
                                   const ContactSearch& search);

}  // namespace carom
