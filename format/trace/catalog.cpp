#include "format/trace/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/errors.hpp"
#include "core/history/check_chunk.hpp"

namespace carom {
namespace {

constexpr std::size_t kSearchSize = 1U << 16;

bool is_chunk(FrameKind kind) { return kind == FrameKind::keyframe || kind == FrameKind::stretch; }

}  // namespace

Damage damage_at(const ByteSource& source, std::uint64_t offset, const std::string& what) {
  return {offset, fmt::format("{}: byte {}: {}", source.name(), offset, what)};
}

Catalog::Catalog(const ByteSource& source, std::uint64_t run_id, std::uint64_t first_offset)
    : source_(&source), run_id_(run_id), first_offset_(first_offset) {
  furthest_ = last_label();
}

void Catalog::update(std::uint64_t size, Unpacker& unpacker) {
  if (Catalog indexed(*source_, run_id_, first_offset_); indexed.read_index(size, unpacker)) {
    *this = std::move(indexed);
    return;
  }
  // The last chunk is scanned again, because a resume lengthens it.
  while (!chunks_.empty()) {
    chunks_.pop_back();
    places_.pop_back();
    if (chunks_.empty() || chunks_.back().kind != ChunkKind::lost) break;
  }
  std::erase_if(damage_, [this](const Damage& damage) { return damage.offset >= end(); });
  scan(size);
}

bool Catalog::read_index(std::uint64_t size, Unpacker& unpacker) {
  if (size < first_offset_ + kHeadSize + kFooterSize) return false;
  const std::uint64_t footer = size - kFooterSize;
  const std::optional<std::uint64_t> offset = decode_footer(source_->read(footer, kFooterSize));
  if (!offset || *offset > footer - kHeadSize) return false;
  const std::optional<FrameHead> head = decode_head(source_->read(*offset, kHeadSize), run_id_);
  if (!head || head->stored_size != footer - kHeadSize - *offset) return false;
  try {
    const Bytes payload = source_->read(*offset + kHeadSize, head->stored_size);
    const std::vector<IndexEntry> entries =
        decode_index(unpacker.unpack(*head, payload), *offset / kHeadSize);
    chunks_.reserve(entries.size());
    places_.reserve(entries.size());
    for (const IndexEntry& entry : entries) {
      if (!is_chunk(entry.label.kind) || !can_come_next(entry.label) ||
          entry.stored_size > kMaxMessageSize) {
        return false;
      }
      add(end(), entry);
    }
  } catch (const DamageError&) {
    return false;
  }
  return end() == *offset && head->label.kind == FrameKind::index;
}

void Catalog::scan(std::uint64_t size) {
  while (true) {
    const std::uint64_t expected = end();
    if (size < expected + kHeadSize) {
      report(expected,
             "found the end of the file, expected a chunk or the index: the trace is cut");
      return;
    }
    std::optional<Found> next;
    if (const std::optional<FrameHead> head = next_head(source_->read(expected, kHeadSize))) {
      next = {expected, *head};
    } else {
      // If bytes have gone from the last payload, the next head is inside where it should be.
      next = find_head(places_.empty() ? expected : places_.back().offset + kHeadSize, size);
    }
    if (!next) {
      report(expected,
             fmt::format("found {} bytes that hold no frame, expected a chunk or the index",
                         size - expected));
      return;
    }
    const FrameLabel& label = next->head.label;
    const bool has_gap = label.number != next_number();
    if (has_gap || next->offset != expected) {
      report(expected, fmt::format("found no good head of chunk {}; the next frame is at byte {}",
                                   next_number(), next->offset));
    }
    if (label.kind == FrameKind::index) {
      furthest_ = label;
      report(std::max(next->offset, expected), "found a cut or damaged index");
      return;
    }
    const ChunkPlace place{next->offset, {label, next->head.stored_size}};
    if (place.end() > size) {
      report(std::max(place.offset, expected),
             fmt::format("found {} bytes of chunk {}, expected {}: the trace is cut",
                         size - place.offset, label.number, place.end() - place.offset));
      return;
    }
    if (has_gap) {
      chunks_.push_back({ChunkKind::lost, last_label().progress});
      places_.push_back({expected, {last_label(), 0}});
    }
    add(place.offset, place.entry);
  }
}

std::optional<Catalog::Found> Catalog::find_head(std::uint64_t from, std::uint64_t size) const {
  for (; from < size; from += kSearchSize) {
    const Bytes bytes =
        source_->read(from, std::min<std::uint64_t>(kSearchSize + kHeadSize, size - from));
    for (std::size_t at = 0; at < std::min(bytes.size(), kSearchSize); ++at) {
      if (bytes[at] != kFrameMark[0]) continue;
      if (const std::optional<FrameHead> head = next_head(ByteView(bytes).subspan(at))) {
        return Found{from + at, *head};
      }
    }
  }
  return std::nullopt;
}

std::optional<FrameHead> Catalog::next_head(ByteView bytes) const {
  const std::optional<FrameHead> head = decode_head(bytes, run_id_);
  return head && can_come_next(head->label) ? head : std::nullopt;
}

bool Catalog::can_come_next(const FrameLabel& label) const {
  if (label.kind == FrameKind::header || (label.number == 0 && label.kind == FrameKind::stretch)) {
    return false;
  }
  const FrameLabel last = last_label();
  return (places_.empty() || label.number > last.number) && label.inputs >= last.inputs &&
         can_follow(label.progress, last.progress);
}

void Catalog::add(std::uint64_t offset, const IndexEntry& entry) {
  const bool is_keyframe = entry.label.kind == FrameKind::keyframe;
  chunks_.push_back({is_keyframe ? ChunkKind::keyframe : ChunkKind::stretch, entry.label.progress});
  places_.push_back({offset, entry});
  furthest_ = entry.label;
}

void Catalog::report(std::uint64_t offset, const std::string& what) {
  damage_.push_back(damage_at(*source_, offset, what));
}

std::uint64_t Catalog::end() const {
  return places_.empty() ? first_offset_ : places_.back().end();
}

std::uint64_t Catalog::next_number() const {
  return places_.empty() ? 0 : places_.back().entry.label.number + 1;
}

FrameLabel Catalog::last_label() const {
  return places_.empty() ? FrameLabel{.progress = kBeforeRun.progress} : places_.back().entry.label;
}

}  // namespace carom
