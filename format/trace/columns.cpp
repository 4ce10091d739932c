#include "format/trace/columns.hpp"

#include <algorithm>
#include <array>

#include "format/trace/planes.hpp"

namespace carom {
namespace {

constexpr std::size_t kWordsForStructs = 512;
constexpr std::size_t kMaxWords = kMaxMessageSize / sizeof(capnp::word);

/// Eight planes of this many values are the longest list that Cap'n Proto has.
constexpr std::size_t kMaxValues = (std::size_t{1} << 26) - 1;

/// A shorter plane does not repay the table of an entropy code of its own.
constexpr std::size_t kShortestCutPlane = 256;

/// Whether a plane is so near to even in its bytes that no code would shorten it, by a sample.
bool is_noise(ByteView plane) {
  constexpr std::size_t kSamples = 512;
  constexpr std::size_t kEvenPairs = kSamples * (kSamples - 1) / 2 / 256;
  if (plane.size() < kSamples) return false;
  std::array<std::uint16_t, 256> counts{};
  std::size_t equal_pairs = 0;
  const std::size_t step = plane.size() / kSamples;
  for (std::size_t i = 0; i < kSamples; ++i) equal_pairs += counts[plane[i * step]]++;
  return equal_pairs < kEvenPairs + kEvenPairs / 6;
}

}  // namespace

MessageWriter::MessageWriter(std::size_t max_words)
    : builder_(static_cast<unsigned>(std::min(max_words + kWordsForStructs, kMaxWords))) {}

void MessageWriter::column(wire::Column::Builder column, std::span<const std::uint64_t> values) {
  check_count<IoError>(values.size(), kMaxValues, "values for one column");
  const PlaneLayout layout = plane_layout(values);
  column.setStored(layout.stored);
  column.setFill(layout.fill);
  if (layout.stored == 0) return;
  auto data = column.initPlanes(static_cast<unsigned>(layout.size(values.size())));
  const std::span<std::uint8_t> planes(data.begin(), data.size());
  split_planes(values, layout, planes);
  mark_planes(planes, values.size());
}

void MessageWriter::mark_planes(ByteView planes, std::size_t plane_size) {
  if (plane_size < kShortestCutPlane) return;
  // Planes of noise stay together: zstd gives up on a long block after a sample of it.
  bool after_noise = false;
  for (std::size_t at = 0; at < planes.size(); at += plane_size) {
    const bool noise = is_noise(planes.subspan(at, plane_size));
    if (!noise || !after_noise) cuts_.push_back(&planes[at]);
    after_noise = noise;
  }
  cuts_.push_back(planes.data() + planes.size());
}

Payload MessageWriter::pack(Packer& packer) {
  values_ = std::vector<std::uint64_t>();
  const auto segments = builder_.getSegmentsForOutput();
  if (segments.size() != 1) throw IoError("found more data than one frame of a trace can hold");
  const auto message = segments[0].asBytes();
  std::vector<std::size_t> cuts;
  cuts.reserve(cuts_.size());
  for (const std::uint8_t* cut : cuts_) cuts.push_back(cut - message.begin());
  std::ranges::sort(cuts);
  return packer.pack({message.begin(), message.size()}, cuts);
}

std::span<const std::uint64_t> ColumnReader::values(wire::Column::Reader column,
                                                    std::size_t count) {
  const PlaneLayout layout{column.getStored(), column.getFill()};
  const capnp::Data::Reader planes = column.getPlanes();
  if (planes.size() != layout.size(count)) {
    throw DamageError("found a column of " + std::to_string(planes.size()) + " bytes, expected " +
                      std::to_string(layout.size(count)));
  }
  if (values_.size() < count) values_.resize(count);
  const std::span<std::uint64_t> values(values_.data(), count);
  join_planes({planes.begin(), planes.size()}, layout, values);
  return values;
}

}  // namespace carom
