#include "format/trace/trace_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <list>
#include <utility>

#include "core/base/errors.hpp"
#include "core/history/check_chunk.hpp"
#include "core/history/inputs.hpp"
#include "core/scene/check_scene.hpp"
#include "format/trace/catalog.hpp"
#include "format/trace/chunk_measures.hpp"
#include "format/trace/columns.hpp"
#include "format/trace/context_pool.hpp"
#include "format/trace/stretch_codec.hpp"

namespace carom {
namespace {

constexpr std::size_t kDefaultCacheLimit = std::size_t{16} << 20;

/// The chunks that were used last, and always the very last.
class ChunkCache {
 public:
  template <class Decode>
  auto get(std::size_t index, Decode decode) {
    using Chunk = const decltype(decode());
    if (const auto kept = std::ranges::find(items_, index, &Item::index); kept != items_.end()) {
      items_.splice(items_.begin(), items_, kept);
      return std::static_pointer_cast<Chunk>(kept->chunk);
    }
    auto chunk = std::make_shared<Chunk>(decode());
    items_.push_front({index, memory_of(*chunk), chunk});
    bytes_ += items_.front().bytes;
    while (items_.size() > 1 && (bytes_ > limit || items_.size() > kMaxItems)) {
      bytes_ -= items_.back().bytes;
      items_.pop_back();
    }
    return chunk;
  }

  void clear() {
    items_.clear();
    bytes_ = 0;
  }

  std::size_t limit = kDefaultCacheLimit;

 private:
  static constexpr std::size_t kMaxItems = 512;

  struct Item {
    std::size_t index = 0;
    std::size_t bytes = 0;
    std::shared_ptr<const void> chunk;
  };

  std::list<Item> items_;  ///< The one used last comes first.
  std::size_t bytes_ = 0;
};

}  // namespace

class TraceReader::State {
 public:
  explicit State(std::unique_ptr<ByteSource> bytes)
      : source(std::move(bytes)),
        size(source->size()),
        catalog(read_header()),
        contexts(read_scene()) {}

  /// The stretches from `first` on that add bodies or have inputs, as far as they can be read.
  template <class Visit>
  void for_live_parts(std::size_t first, Visit visit) {
    for (std::size_t index = first; index < catalog.chunks().size() && provenance.is_live;
         ++index) {
      if (catalog.chunks()[index].kind != ChunkKind::stretch || catalog.inputs_in(index) == 0)
        continue;
      try {
        with_message(index, visit);
      } catch (const DamageError&) {
        continue;  // Whoever needs the chunk, or a body from it, is told.
      }
    }
  }

  [[nodiscard]] Keyframe read_keyframe(std::size_t index) {
    return read_chunk(index, [this](Words message) { return decode_keyframe(message, *scene); });
  }

  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t index) {
    expect(index, ChunkKind::keyframe);
    return cache.get(index, [&] { return read_keyframe(index); });
  }

  [[nodiscard]] Stretch read_stretch(std::size_t index) {
    if (format_version > 1) return contexts.stretch(chunks(), group_of(index), index);
    return read_chunk(index, [this](Words message) {
      return decode_stretch_of_version_1(message, scene->bodies.size());
    });
  }

  [[nodiscard]] const Arcs& arcs_before(std::size_t index) {
    return contexts.arcs_before(chunks(), group_of(index), index);
  }

  /// Returns `use(message)` of the chunk at `index`. Any damage is reported at that chunk.
  template <class Use>
  auto with_message(std::size_t index, Use use) {
    const ChunkPlace& place = catalog.places()[index];
    try {
      const std::optional<FrameHead> head =
          decode_head(source->read(place.offset, kHeadSize), catalog.run_id());
      if (!head || IndexEntry{head->label, head->stored_size} != place.entry) {
        throw DamageError("found a damaged head");
      }
      return use(read_message(place.offset, *head));
    } catch (const DamageError& error) {
      fail(place.offset, fmt::format("chunk {}: {}", place.entry.label.number, error.what()));
    }
  }

  /// Throws unless the chunk at `index` is of that kind.
  void expect(std::size_t index, ChunkKind kind) const {
    if (index >= catalog.chunks().size()) {
      fail(size, fmt::format("found the end of the trace, expected chunk {}", index));
    }
    const ChunkKind found = catalog.chunks()[index].kind;
    if (found == kind) return;
    fail(catalog.places()[index].offset,
         found == ChunkKind::lost ? "found damage; the trace answers again from its next keyframe"
                                  : "found another kind of chunk than was expected");
  }

  std::unique_ptr<ByteSource> source;
  std::uint64_t size;
  Unpacker unpacker;
  Bytes header_head;
  std::uint32_t format_version = 0;
  Provenance provenance;
  std::shared_ptr<Scene> scene;
  std::uint32_t bodies_in_header = 0;
  Catalog catalog;
  ChunkCache cache;
  ContextPool contexts;
  bool all_move = std::ranges::all_of(scene->bodies, is_dynamic);
  std::vector<bool> decoded;  ///< The chunks that have been decoded, and were good.

 private:
  [[noreturn]] void fail(std::uint64_t offset, const std::string& what) const {
    throw DamageError(damage_at(*source, offset, what).message);
  }

  /// The message of the frame at `offset`.
  Words read_message(std::uint64_t offset, const FrameHead& head) {
    const std::uint64_t present = size - std::min(size, offset + kHeadSize);
    if (head.stored_size > present) {
      throw DamageError(
          fmt::format("found {} bytes, expected {}: the trace is cut", present, head.stored_size));
    }
    return unpacker.unpack(head, source->read(offset + kHeadSize, head.stored_size));
  }

  /// Returns a catalog that has yet to find the chunks.
  Catalog read_header() {
    try {
      format_version = decode_preamble(source->read(0, kSniffSize));
    } catch (const DamageError& error) {
      fail(0, error.what());
    } catch (const InputError& error) {
      throw InputError(source->name() + ": " + error.what());
    }
    header_head = source->read(kPreambleSize, kHeadSize);
    const std::optional<FrameHead> head = decode_head(header_head, 0);
    if (!head || head->label.kind != FrameKind::header) {
      fail(kPreambleSize, "found a cut or damaged header");
    }
    try {
      Header header = decode_header(read_message(kPreambleSize, *head));
      if (const std::optional<Violation> violation = find_violation(header.scene)) {
        throw DamageError(describe(*violation));
      }
      provenance = std::move(header.provenance);
      scene = std::make_shared<Scene>(std::move(header.scene));
      bodies_in_header = static_cast<std::uint32_t>(scene->bodies.size());
    } catch (const DamageError& error) {
      fail(kPreambleSize, std::string("header: ") + error.what());
    }
    return {*source, head->checksum, kPreambleSize + kHeadSize + head->stored_size};
  }

  /// Finds the chunks, and completes the scene of a live trace from them.
  const Scene& read_scene() {
    catalog.update(size, unpacker);
    if (!provenance.is_live) return *scene;
    std::vector<Input> recorded;
    for_live_parts(0, [&](Words message) {
      const AddedBodies added = decode_added_bodies(message);
      const std::vector<Input> inputs = decode_inputs(message);
      if (added.first == scene->bodies.size()) added.add_to(*scene);
      check_count<DamageError>(scene->bodies.size(), kMaxBodies, "bodies");
      std::ranges::copy_if(inputs, std::back_inserter(recorded), [this](const Input& input) {
        return input.body < scene->bodies.size();
      });
    });
    const bool is_in_order =
        std::ranges::is_sorted(recorded, {}, &Input::time) &&
        std::ranges::all_of(recorded, [](const Input& input) { return input.time >= 0; });
    if (!is_in_order) fail(kPreambleSize, "found inputs that are out of order");
    scene->inputs = with_live_inputs(scene->inputs, recorded);
    if (const std::optional<Violation> violation = find_violation(*scene))
      fail(kPreambleSize, describe(*violation));
    return *scene;
  }

  /// The keyframe, or the lost chunk, that the stretch at `index` is decoded from.
  [[nodiscard]] std::size_t group_of(std::size_t index) const {
    while (index > 0 && catalog.chunks()[index].kind == ChunkKind::stretch) --index;
    return index;
  }

  [[nodiscard]] ContextPool::Chunks chunks() {
    return {catalog.chunks(), [this](std::size_t index) { return keyframe(index); },
            [this](std::size_t index, StretchContext& context) {
              return read_chunk(index,
                                [&](Words message) { return decode_stretch(message, context); });
            }};
  }

  template <class Decode>
  std::invoke_result_t<Decode, Words> read_chunk(std::size_t index, Decode decode) {
    return with_message(index, [&](Words message) {
      auto chunk = decode(message);
      chunk.progress = catalog.chunks()[index].progress;
      const ChunkInfo before = index == 0 ? kBeforeRun : catalog.chunks()[index - 1];
      if constexpr (std::is_same_v<decltype(chunk), Stretch>) {
        check_chunk(*scene, chunk, before, all_move);
      } else {
        check_chunk(*scene, chunk, before);
      }
      if (before.kind != ChunkKind::lost && count_inputs(chunk) != catalog.inputs_in(index)) {
        throw DamageError("found another number of inputs than its head gives");
      }
      decoded.resize(catalog.chunks().size());
      decoded[index] = true;
      return chunk;
    });
  }
};

bool is_trace_file(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  try {
    return looks_like_trace(open_file_source(path)->read(0, kSniffSize));
  } catch (const IoError&) {
    return false;
  }
}

TraceReader::TraceReader(const std::string& path) : TraceReader(open_file_source(path)) {}
TraceReader::TraceReader(std::unique_ptr<ByteSource> source)
    : state_(std::make_unique<State>(std::move(source))) {}
TraceReader::~TraceReader() = default;

const Scene& TraceReader::scene() const { return *state_->scene; }
std::shared_ptr<const Scene> TraceReader::shared_scene() const { return state_->scene; }
std::span<const ChunkInfo> TraceReader::chunks() const { return state_->catalog.chunks(); }
const Catalog& TraceReader::catalog() const { return state_->catalog; }
const std::string& TraceReader::path() const { return state_->source->name(); }
std::uint32_t TraceReader::format_version() const { return state_->format_version; }
std::uint32_t TraceReader::engine_version() const { return state_->provenance.engine_version; }
std::uint32_t TraceReader::stretch_size() const { return state_->provenance.stretch_size; }
std::uint32_t TraceReader::bodies_in_header() const { return state_->bodies_in_header; }
std::span<const Era> TraceReader::eras() const { return state_->provenance.eras; }
std::uint64_t TraceReader::file_size() const { return state_->size; }
bool TraceReader::finished() const { return damage().empty(); }
std::span<const Damage> TraceReader::damage() const { return state_->catalog.damage(); }
void TraceReader::set_cache_limit(std::size_t bytes) { state_->cache.limit = bytes; }

std::shared_ptr<const Keyframe> TraceReader::keyframe(std::size_t index) const {
  return state_->keyframe(index);
}

std::shared_ptr<const Stretch> TraceReader::stretch(std::size_t index) const {
  state_->expect(index, ChunkKind::stretch);
  return state_->cache.get(index, [&] { return state_->read_stretch(index); });
}

const Arcs* TraceReader::arcs_before(std::size_t index) const {
  state_->expect(index, ChunkKind::stretch);
  return format_version() > 1 ? &state_->arcs_before(index) : nullptr;
}

std::vector<Input> TraceReader::inputs(std::size_t index) const {
  state_->expect(index, ChunkKind::stretch);
  if (format_version() == 1) return inputs_in(*stretch(index));
  return state_->with_message(index, [this](Words message) {
    std::vector<Input> inputs = decode_inputs(message);
    check_inputs(scene(), inputs);
    return inputs;
  });
}

std::vector<Damage> TraceReader::check() const {
  std::vector<Damage> found(damage().begin(), damage().end());
  bool has_context = false;  // After damage, a stretch can be held to its checksums alone.
  for (std::size_t index = 0; index < chunks().size(); ++index) {
    const ChunkKind kind = chunks()[index].kind;
    try {
      if (kind != ChunkKind::stretch) has_context = kind == ChunkKind::keyframe;
      if (kind == ChunkKind::lost) continue;
      if (!has_context || (index < state_->decoded.size() && state_->decoded[index])) {
        state_->with_message(index, [](Words /*message*/) {});
      } else if (kind == ChunkKind::keyframe) {
        (void)state_->read_keyframe(index);
      } else {
        (void)state_->read_stretch(index);
      }
    } catch (const DamageError& error) {
      has_context = false;
      found.push_back({catalog().places()[index].offset, error.what()});
    }
  }
  std::ranges::stable_sort(found, {}, &Damage::offset);
  return found;
}

bool TraceReader::refresh() {
  State& state = *state_;
  const std::uint64_t size = state.source->size();
  const auto refuse = [&] { throw IoError(path() + ": the trace was replaced while it was open"); };
  if (state.source->read(kPreambleSize, kHeadSize) != state.header_head) refuse();
  if (size == state.size) return false;

  Catalog updated = state.catalog;
  updated.update(size, state.unpacker);
  const std::span<const ChunkPlace> before = state.catalog.places();
  const auto [changed, unused] = std::ranges::mismatch(before, updated.places());
  if (changed != before.end()) {
    // A resume may lengthen the last chunk. Any other change would pull the ground from a replay.
    const std::size_t last = before.size() - 1;
    if (changed + 1 != before.end() || updated.chunks().size() <= last ||
        updated.chunks()[last].kind != chunks()[last].kind ||
        !can_follow(updated.chunks()[last].progress, chunks()[last].progress)) {
      refuse();
    }
    state.cache.clear();
    state.contexts.clear();
    state.decoded.clear();
  }
  const std::size_t known = before.size();
  Catalog older = std::exchange(state.catalog, std::move(updated));
  const std::uint64_t older_size = std::exchange(state.size, size);
  bool has_grown = false;
  state.for_live_parts(known, [&](Words message) {
    const AddedBodies added = decode_added_bodies(message);
    has_grown |= added.first + added.bodies.size() > scene().bodies.size();
  });
  if (has_grown) {
    state.catalog = std::move(older);
    state.size = older_size;
    throw IoError(path() + ": bodies have been added since the trace was opened; open it again");
  }
  return true;
}

}  // namespace carom
