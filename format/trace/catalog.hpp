#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/trace/byte_source.hpp"
#include "format/trace/messages.hpp"
#include "format/trace/trace_reader.hpp"

namespace carom {

/// Where a chunk's frame is, and what its head must say.
struct ChunkPlace {
  std::uint64_t offset = 0;
  IndexEntry entry{};

  [[nodiscard]] std::uint64_t end() const { return offset + kHeadSize + entry.stored_size; }

  friend bool operator==(const ChunkPlace&, const ChunkPlace&) = default;
};

[[nodiscard]] Damage damage_at(const ByteSource& source, std::uint64_t offset,
                               const std::string& what);

/// The chunks of a trace, from its index or else from a scan of its frames' heads.
class Catalog {
 public:
  /// `first_offset` is the end of the header. `source` must outlive this.
  Catalog(const ByteSource& source, std::uint64_t run_id, std::uint64_t first_offset);

  /// Catches up with a source that now has `size` bytes.
  void update(std::uint64_t size, Unpacker& unpacker);

  [[nodiscard]] std::span<const ChunkInfo> chunks() const { return chunks_; }

  /// One for each of `chunks`. That of a lost chunk has the offset of the damage, and the label of
  /// the chunk before.
  [[nodiscard]] std::span<const ChunkPlace> places() const { return places_; }

  [[nodiscard]] std::span<const Damage> damage() const { return damage_; }

  /// The furthest that the trace is known to have come, lost chunks included.
  [[nodiscard]] const FrameLabel& furthest() const { return furthest_; }

  /// How many input events are in the chunk at `index`, and in any that are lost just before it.
  [[nodiscard]] std::uint64_t inputs_in(std::size_t index) const {
    return places_[index].entry.label.inputs -
           (index == 0 ? 0 : places_[index - 1].entry.label.inputs);
  }

  [[nodiscard]] std::uint64_t run_id() const { return run_id_; }
  [[nodiscard]] std::uint64_t first_offset() const { return first_offset_; }

 private:
  struct Found {
    std::uint64_t offset = 0;
    FrameHead head{};
  };

  [[nodiscard]] bool read_index(std::uint64_t size, Unpacker& unpacker);
  void scan(std::uint64_t size);
  [[nodiscard]] std::optional<Found> find_head(std::uint64_t from, std::uint64_t size) const;
  [[nodiscard]] std::optional<FrameHead> next_head(ByteView bytes) const;
  [[nodiscard]] bool can_come_next(const FrameLabel& label) const;
  void add(std::uint64_t offset, const IndexEntry& entry);
  void report(std::uint64_t offset, const std::string& what);

  [[nodiscard]] std::uint64_t end() const;
  [[nodiscard]] std::uint64_t next_number() const;
  [[nodiscard]] FrameLabel last_label() const;

  const ByteSource* source_;
  std::uint64_t run_id_;
  std::uint64_t first_offset_;
  FrameLabel furthest_;
  std::vector<ChunkInfo> chunks_;
  std::vector<ChunkPlace> places_;
  std::vector<Damage> damage_;
};

}  // namespace carom
