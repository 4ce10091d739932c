#include "format/trace/context_pool.hpp"

#include <algorithm>

namespace carom {
namespace {

/// The contexts take about this much memory at most, or else there are two.
constexpr std::size_t kPoolBytes = std::size_t{64} << 20;
constexpr std::size_t kMostContexts = 12;

}  // namespace

ContextPool::ContextPool(const Scene& scene)
    : scene_(&scene),
      capacity_(std::clamp<std::size_t>(kPoolBytes / StretchContext::memory_for(scene), 2,
                                        kMostContexts)) {}

const Arcs& ContextPool::arcs_before(const Chunks& chunks, std::size_t keyframe,
                                     std::size_t index) {
  auto nearest = places_.end();
  bool goes_back = false;
  for (auto place = places_.begin(); place != places_.end(); ++place) {
    if (place->keyframe != keyframe) continue;
    if (place->next > index) {
      goes_back = true;
    } else if (nearest == places_.end() || place->next > nearest->next) {
      nearest = place;
    }
  }
  if (nearest == places_.end()) {
    start(chunks, keyframe);
  } else {
    places_.splice(places_.begin(), places_, nearest);
  }

  // Copies at halving distances let the next step back start close by.
  for (std::size_t copy_at = places_.front().next; places_.front().next < index;) {
    const std::size_t next = places_.front().next;
    if (goes_back && next == copy_at) {
      const bool is_far =
          replay_work(chunks.infos[next - 1].progress, chunks.infos[index - 1].progress,
                      scene_->bodies.size()) > scene_->bodies.size() / 2;
      if (is_far && next > keyframe + 1) copy_front();
      copy_at = (next + index + 1) / 2;
    }
    step(chunks);
  }
  return places_.front().context.arcs;
}

Stretch ContextPool::stretch(const Chunks& chunks, std::size_t keyframe, std::size_t index) {
  (void)arcs_before(chunks, keyframe, index);
  return step(chunks);
}

/// Puts a context at the keyframe first: the one that has come to it from before, if there is one.
void ContextPool::start(const Chunks& chunks, std::size_t keyframe) {
  const std::shared_ptr<const Keyframe> state = chunks.keyframe(keyframe);
  auto spare = std::ranges::find(places_, keyframe, &Place::next);
  if (spare == places_.end() && places_.size() == capacity_) --spare;
  if (spare == places_.end()) {
    places_.push_front({.context = StretchContext(*scene_)});
  } else {
    places_.splice(places_.begin(), places_, spare);
  }
  Place& place = places_.front();
  place.keyframe = keyframe;
  place.next = keyframe + 1;
  place.context.start_from(*state);
}

void ContextPool::copy_front() {
  if (places_.size() < capacity_) {
    places_.push_front(places_.front());
    return;
  }
  places_.back() = places_.front();
  places_.splice(places_.begin(), places_, std::prev(places_.end()));
}

Stretch ContextPool::step(const Chunks& chunks) {
  Place& place = places_.front();
  try {
    return chunks.decode(place.next++, place.context);
  } catch (...) {
    places_.pop_front();
    throw;
  }
}

}  // namespace carom
