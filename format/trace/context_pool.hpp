#pragma once

#include <functional>
#include <list>
#include <span>

#include "format/trace/stretch_context.hpp"

namespace carom {

/// The contexts in which the stretches of one trace are decoded. A context only goes forwards from
/// a keyframe, so the pool keeps a few: one for each reader that goes on from a place of its own,
/// and copies on the way for one that goes backwards.
class ContextPool {
 public:
  /// How the pool reads the trace. Each throws DamageError.
  struct Chunks {
    std::span<const ChunkInfo> infos;
    std::function<std::shared_ptr<const Keyframe>(std::size_t index)> keyframe;
    std::function<Stretch(std::size_t index, StretchContext&)> decode;
  };

  /// `scene` must outlive this.
  explicit ContextPool(const Scene& scene);

  /// The arcs before the stretch at `index`, valid until the next call. `keyframe` is the last
  /// chunk before it that is not a stretch.
  [[nodiscard]] const Arcs& arcs_before(const Chunks& chunks, std::size_t keyframe,
                                        std::size_t index);

  [[nodiscard]] Stretch stretch(const Chunks& chunks, std::size_t keyframe, std::size_t index);

  void clear() { places_.clear(); }

 private:
  struct Place {
    std::size_t keyframe = 0;
    std::size_t next = 0;  ///< The stretch that `context` is ready for.
    StretchContext context;
  };

  void start(const Chunks& chunks, std::size_t keyframe);
  void copy_front();
  Stretch step(const Chunks& chunks);

  const Scene* scene_;
  std::size_t capacity_;
  std::list<Place> places_;  ///< The one used last comes first.
};

}  // namespace carom
