#include "format/trace/framer.hpp"

#include <algorithm>
#include <utility>

#include "core/history/check_chunk.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/chunk_measures.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom {

/// A chunk of a live run. Rollbacks make a tree of them, of which the file holds one path. The
/// others last as long as a `Place` leads to them.
struct Framer::Frame {
  Frame(std::shared_ptr<Frame> before, const IndexEntry& own)
      : previous(std::move(before)), entry(own) {}
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  /// By a loop, since a long path would overflow the stack.
  ~Frame() {
    while (previous && previous.use_count() == 1)
      previous = std::exchange(previous->previous, nullptr);
  }

  std::shared_ptr<Frame> previous;
  IndexEntry entry;
  Bytes bytes;  ///< Empty while the file holds them.
};

Framer::Framer(std::unique_ptr<OutputFile> file, std::shared_ptr<const Scene> scene, bool is_live)
    : file_(std::move(file)),
      live_scene_(is_live ? std::make_shared<Scene>(*scene) : nullptr),
      scene_(is_live ? live_scene_ : std::move(scene)),
      header_bodies_(static_cast<std::uint32_t>(scene_->bodies.size())),
      stored_bodies_(header_bodies_) {}

void Framer::begin(const Provenance& provenance) {
  file_->append(encode_preamble(kFormatVersion));
  run_id_ = append({}, encode_header(*scene_, provenance, packer_)).checksum;
}

void Framer::carry_on(const TraceReader& trace, std::size_t kept) {
  const Catalog& catalog = trace.catalog();
  stored_bodies_ = trace.bodies_in_header();
  if (kept > 0) {
    const std::shared_ptr<const Keyframe> keyframe = trace.keyframe(kept - 1);
    context().start_from(*keyframe);
    stored_bodies_ = std::max(stored_bodies_, keyframe->roster());
  }
  run_id_ = catalog.run_id();
  for (const ChunkPlace& place : catalog.places().first(kept)) index_.push_back(place.entry);
  file_->carry_on_from(kept == 0 ? catalog.first_offset() : catalog.places()[kept - 1].end());
}

void Framer::grow(const AddedBodies& added) {
  added.add_to(*live_scene_);
  context().grow();
}

void Framer::write(Keyframe keyframe) {
  const FrameLabel label = next_label(FrameKind::keyframe, keyframe.progress, 0);
  context().start_from(keyframe);
  append_chunk(label, encode_keyframe(std::move(keyframe), *scene_, packer_));
}

void Framer::write(const Stretch& stretch) {
  const std::uint64_t inputs = count_inputs(stretch);
  const std::uint32_t stored_before = stored_bodies_;
  for (std::size_t k = 0; k < stretch.events.size() && inputs > 0; ++k) {
    const Event& event = stretch.events[k];
    if (event.as<Addition>() != nullptr) stored_bodies_ = std::max(stored_bodies_, event.first + 1);
  }
  append_chunk(next_label(FrameKind::stretch, stretch.progress, inputs),
               encode_stretch(stretch, context(), packer_,
                              AddedBodies::of(*scene_, stored_before, stored_bodies_)));
}

Framer::Place Framer::mark() const {
  const auto known = static_cast<std::uint32_t>(scene_->bodies.size());
  return {last_, context_, AddedBodies::of(*scene_, header_bodies_, known), stored_bodies_};
}

void Framer::rewind(const Place& place) {
  const auto count_to = [](const Frame* frame) {
    return frame != nullptr ? frame->entry.label.number + 1 : 0;
  };
  std::vector<Frame*> missing;
  for (Frame* wanted = place.last.get(); wanted != last_.get();) {
    if (count_to(wanted) > count_to(last_.get())) {
      missing.push_back(wanted);
      wanted = wanted->previous.get();
    } else {
      last_->bytes = file_->take_back(kHeadSize + last_->entry.stored_size);
      last_ = std::shared_ptr(last_->previous);
      index_.pop_back();
    }
  }
  for (; !missing.empty(); missing.pop_back()) {
    file_->append(std::exchange(missing.back()->bytes, {}));
    index_.push_back(missing.back()->entry);
  }
  last_ = place.last;
  live_scene_->bodies.resize(header_bodies_);
  live_scene_->names.erase(live_scene_->names.lower_bound(BodyId(header_bodies_)),
                           live_scene_->names.end());
  place.added.add_to(*live_scene_);
  context_ = place.context;
  stored_bodies_ = place.stored_bodies;
}

void Framer::finish() {
  const std::uint64_t offset = file_->position();
  const Progress last = index_.empty() ? kBeforeRun.progress : index_.back().label.progress;
  append(next_label(FrameKind::index, last, 0), encode_index(index_, packer_));
  file_->append(encode_footer(offset));
  file_->close();
}

/// It is made late, so that a writer's own thread does that work.
StretchContext& Framer::context() { return context_ ? *context_ : context_.emplace(*scene_); }

FrameLabel Framer::next_label(FrameKind kind, const Progress& progress,
                              std::uint64_t inputs) const {
  return {kind, index_.size(), progress,
          inputs + (index_.empty() ? 0 : index_.back().label.inputs)};
}

FrameHead Framer::append(const FrameLabel& label, const Payload& payload) {
  const FrameHead head = payload.head(label);
  file_->append(encode_head(head, run_id_), payload.bytes);
  return head;
}

void Framer::append_chunk(const FrameLabel& label, const Payload& payload) {
  index_.push_back({label, append(label, payload).stored_size});
  if (live_scene_) last_ = std::make_shared<Frame>(last_, index_.back());
}

}  // namespace carom
