#include "core/contact/loads.hpp"

#include <algorithm>
#include <utility>

#include "core/contact/island_gravity.hpp"
#include "core/geometry/curve.hpp"

namespace carom {

void Loads::open_epoch(Attraction attraction) {
  attraction_ = std::make_shared<const Attraction>(std::move(attraction));
  kick_speed_ = 0;
  if (attraction_->form != Attraction::Form::kicks) return;
  for (const Vec2 each : attraction_->field) kick_speed_ = std::max(kick_speed_, max_norm(each));
  kick_speed_ *= 4 * bodies_->frame().horizon;
}

bool Loads::can_press() const {
  const World& world = bodies_->world();
  return world.gravity != Vec2{} || world.deceleration > 0 || bodies_->has_mutual_gravity() ||
         bodies_->scene().player;
}

Vec2 Loads::attraction_on(Slot body) const {
  if (attraction_->form == Attraction::Form::none) return {};
  if (attraction_->form != Attraction::Form::series)
    return attraction_->field[bodies_->id_of(body)];
  // The terms of a body in flight tell it, unless a collision has put their drag out of date.
  if (bodies_->support(body).motion != Motion::flying || bodies_->world().drag > 0) {
    return attraction_now(*bodies_, body);
  }
  const double age = bodies_->now() - bodies_->line(body).since;
  return acceleration_at(bodies_->arcs().terms(body), age) - bodies_->pull(body);
}

Loads::OnBody Loads::on(Slot body) const {
  const Vec2 uniform = bodies_->pull(body);
  const Vec2 mutual = attraction_on(body);
  double size = length(uniform) + length(mutual) + bodies_->world().deceleration;
  if (motors_->heading(body) != 0) size = std::max(size, motors_->motor(body, {}).acceleration);
  return {attraction_->form == Attraction::Form::kicks ? uniform : uniform + mutual, size};
}

}  // namespace carom
