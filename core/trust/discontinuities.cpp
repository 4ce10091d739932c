#include "core/trust/discontinuities.hpp"

#include <algorithm>
#include <cmath>

#include "core/audit/contact.hpp"

namespace carom {

NearestCollisions::NearestCollisions(const Scene& scene, std::span<const std::size_t> queries)
    : scene_(scene), bodies_(scene.bodies.size()), offsets_(scene.queries.size(), std::nan("")) {
  for (std::size_t place = queries.size(); place-- > 0;) {
    const auto body = static_cast<BodyId>(scene.queries[queries[place]].body);
    if (!scene.bodies[body].fixed) bodies_[body].queries.push_back(queries[place]);
  }
}

void NearestCollisions::note(const Event& event, double time) {
  if (!is_contact(event.kind())) return;
  collide(event.first, time);
  if (const auto second = event.second(); second && !scene_.bodies[*second].fixed) {
    collide(*second, time);
  }
}

void NearestCollisions::collide(BodyId body, double time) {
  auto& [queries, last_collision] = bodies_[body];
  for (; !queries.empty() && scene_.queries[queries.back()].time < time; queries.pop_back()) {
    const double asked = scene_.queries[queries.back()].time;
    offsets_[queries.back()] =
        (time - asked < asked - last_collision ? time : last_collision) - asked;
  }
  last_collision = time;
}

double NearestCollisions::nearest(std::size_t query) const {
  if (!std::isnan(offsets_[query])) return offsets_[query];
  const auto [time, body] = scene_.queries[query];
  return bodies_[body].last_collision - time;
}

Exposure::Exposure(const Scene& scene)
    : scene_(scene), length_(typical_length(scene)), exposed_(scene.bodies.size()) {
  std::vector<bool> asked(scene.bodies.size());
  for (const Query& query : scene.queries) {
    if (query.body >= 0 && query.body < std::ssize(asked)) asked[query.body] = true;
  }
  for (BodyId id = 0; id < asked.size(); ++id) {
    if (asked[id] && !scene.bodies[id].fixed) safe_.push_back(id);
  }
}

void Exposure::note(std::span<const Vec2> positions, std::span<const double> doubts) {
  std::vector<BodyId> strays;
  for (BodyId id = 0; id < doubts.size(); ++id) {
    if (doubts[id] > length_ && !scene_.bodies[id].fixed) strays.push_back(id);
  }
  std::erase_if(safe_, [&](BodyId body) -> bool {
    return exposed_[body] = std::ranges::any_of(strays, [&](BodyId stray) {
             const Vec2 apart = nearest_image(scene_.world, positions[body] - positions[stray]);
             return max_norm(apart) <= doubts[stray] + bounding_radius(scene_.bodies[body]) +
                                           bounding_radius(scene_.bodies[stray]);
           });
  });
}

}  // namespace carom
