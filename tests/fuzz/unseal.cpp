// Makes a seed for chunk_fuzzer of a small, good trace: unseal TRACE > SEED

#include <cstdio>
#include <optional>

#include "format/trace/byte_source.hpp"
#include "format/trace/payload.hpp"
#include "tests/fuzz/unsealed.hpp"

int main(int argc, char** argv) {
  using namespace carom;
  if (argc != 2) return 2;
  const auto source = open_file_source(argv[1]);
  std::putchar(static_cast<int>(decode_preamble(source->read(0, kSniffSize))));
  Unpacker unpacker;
  std::uint64_t offset = kPreambleSize;
  std::uint64_t run_id = 0;
  while (const std::optional<FrameHead> head =
             decode_head(source->read(offset, kHeadSize), run_id)) {
    const FrameLabel& label = head->label;
    const Words message =
        unpacker.unpack(*head, source->read(offset + kHeadSize, head->stored_size));
    const UnsealedHead unsealed{.words = static_cast<std::uint16_t>(message.size()),
                                .kind = static_cast<std::uint16_t>(label.kind),
                                .number = static_cast<std::uint16_t>(label.number),
                                .inputs = static_cast<std::uint16_t>(label.inputs),
                                .progress = label.progress};
    std::fwrite(&unsealed, sizeof unsealed, 1, stdout);
    std::fwrite(message.data(), sizeof message[0], unsealed.words, stdout);
    if (label.kind == FrameKind::header) run_id = head->checksum;
    offset += kHeadSize + head->stored_size;
  }
}
