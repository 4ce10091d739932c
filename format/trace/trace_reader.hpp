#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/history/chunk.hpp"
#include "core/history/era.hpp"

namespace carom {

class ByteSource;
class Catalog;

/// Whether `path` is a regular file that begins as a trace does, even a cut or damaged one.
/// Reads nothing from a pipe or a device.
[[nodiscard]] bool is_trace_file(const std::string& path);

/// A place where a trace is not as it was written.
struct Damage {
  std::uint64_t offset = 0;
  std::string message;  ///< "run.carom: byte 4096: found ..., expected ...".
};

/// Reads a trace: a finished one through its index, any other by a scan of its frames. Opening
/// decodes the scene and no chunk; but the scene of a live trace takes its added bodies and its
/// inputs from the stretches. One thread at a time may use it, even through const methods.
class TraceReader final : public ChunkSource {
 public:
  /// Throws InputError for a file that is not a trace or is of an unknown format version,
  /// DamageError if the header is cut or damaged, and IoError.
  explicit TraceReader(const std::string& path);
  explicit TraceReader(std::unique_ptr<ByteSource> source);
  ~TraceReader() override;

  [[nodiscard]] const Scene& scene() const override;
  [[nodiscard]] std::span<const ChunkInfo> chunks() const override;

  /// These keep the chunks that were used last, up to `set_cache_limit`.
  [[nodiscard]] std::shared_ptr<const Keyframe> keyframe(std::size_t index) const override;
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(std::size_t index) const override;
  void set_cache_limit(std::size_t bytes);

  [[nodiscard]] const BasicArcs<BodyId>* arcs_before(std::size_t index) const override;

  /// The inputs among the events of the stretch at `index`. Unlike `stretch`, this needs no chunk
  /// before it. Throws DamageError.
  [[nodiscard]] std::vector<Input> inputs(std::size_t index) const;

  [[nodiscard]] std::shared_ptr<const Scene> shared_scene() const;
  [[nodiscard]] const std::string& path() const;
  [[nodiscard]] std::uint32_t format_version() const;
  [[nodiscard]] std::uint32_t engine_version() const;
  [[nodiscard]] std::span<const Era> eras() const;
  [[nodiscard]] std::uint32_t stretch_size() const;
  [[nodiscard]] std::uint32_t bodies_in_header() const;
  [[nodiscard]] std::uint64_t file_size() const;

  /// Where each chunk is in the file.
  [[nodiscard]] const Catalog& catalog() const;

  /// Whether its writer closed it. If not, it was cut or is still being written, and a time past
  /// `end_time` is damage, not a mistake of the user.
  [[nodiscard]] bool finished() const;

  /// The damage that opening met, in the order of the file; a cut end comes last. Empty if and
  /// only if the trace is finished and its index is good. Chunks are checked only as they are read.
  [[nodiscard]] std::span<const Damage> damage() const;

  /// Reads every byte, and decodes every chunk that it has not yet. Returns all the damage, that of
  /// `damage` included.
  [[nodiscard]] std::vector<Damage> check() const;

  /// Takes in what a writer has added since, which invalidates spans from `chunks` and `damage`.
  /// Returns whether anything changed. Throws IoError if the file now holds another run, or a live
  /// one has gained bodies.
  bool refresh();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace carom
