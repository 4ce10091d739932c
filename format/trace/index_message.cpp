#include "format/trace/columns.hpp"
#include "format/trace/messages.hpp"

namespace carom {

Payload encode_index(std::span<const IndexEntry> entries, Packer& packer) {
  using Entry = const IndexEntry&;
  MessageWriter writer(7 * entries.size());
  auto target = writer.root<wire::Index>();
  writer.bytes(target.initKinds(entries.size()), entries, [](Entry e) { return e.label.kind; });
  writer.column(target.initStoredSizes(), entries, &IndexEntry::stored_size);
  writer.column(target.initCovers(), entries, [](Entry e) { return e.label.progress.covers; });
  writer.column(target.initListed(), entries, [](Entry e) { return e.label.progress.listed; });
  writer.column(target.initEvents(), entries, [](Entry e) { return e.label.progress.events; });
  writer.column(target.initEpochs(), entries, [](Entry e) { return e.label.progress.epochs; });
  writer.column(target.initInputs(), entries, [](Entry e) { return e.label.inputs; });
  return writer.pack(packer);
}

std::vector<IndexEntry> decode_index(Words message, std::uint64_t max_entries) {
  return read_message<wire::Index>(message, [max_entries](wire::Index::Reader source) {
    const capnp::Data::Reader kinds = source.getKinds();
    check_count<DamageError>(kinds.size(), max_entries, "chunks");
    std::vector<IndexEntry> entries(kinds.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      entries[i].label = {.kind = static_cast<FrameKind>(kinds[i]), .number = i};
    }
    const auto progress = [](auto field) {
      return [field](IndexEntry& entry) -> auto& { return entry.label.progress.*field; };
    };
    ColumnReader reader;
    reader.column(source.getStoredSizes(), entries, &IndexEntry::stored_size);
    reader.column(source.getCovers(), entries, progress(&Progress::covers));
    reader.column(source.getListed(), entries, progress(&Progress::listed));
    reader.column(source.getEvents(), entries, progress(&Progress::events));
    reader.column(source.getEpochs(), entries, progress(&Progress::epochs));
    reader.column(source.getInputs(), entries,
                  [](IndexEntry& entry) -> auto& { return entry.label.inputs; });
    return entries;
  });
}

}  // namespace carom
