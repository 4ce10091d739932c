// The trace reader behind its checksums: the input is sealed into a file first.

#include <algorithm>
#include <cstring>

#include "format/trace/payload.hpp"
#include "tests/fuzz/unsealed.hpp"
#include "tests/fuzz/use_trace.hpp"

namespace carom {
namespace {

Bytes seal(ByteView input) {
  static Packer packer;
  Bytes file;
  const auto append = [&file](ByteView part) { file.insert(file.end(), part.begin(), part.end()); };
  if (input.empty()) return file;
  append(encode_preamble(1 + (input[0] - 1U) % kFormatVersion));
  input = input.subspan(1);
  std::uint64_t run_id = 0;
  while (input.size() >= sizeof(UnsealedHead)) {
    UnsealedHead unsealed;
    std::memcpy(&unsealed, input.data(), sizeof unsealed);
    input = input.subspan(sizeof unsealed);
    const ByteView message = input.first(std::min<std::size_t>(8 * unsealed.words, input.size()));
    input = input.subspan(message.size());

    const Payload payload = packer.pack(message);
    const auto kind = static_cast<FrameKind>(unsealed.kind);
    const FrameHead head =
        payload.head({kind, unsealed.number, unsealed.progress, unsealed.inputs});
    const std::uint64_t offset = file.size();
    append(encode_head(head, run_id));
    append(payload.bytes);
    if (offset == kPreambleSize) run_id = head.checksum;
    if (kind == FrameKind::index) append(encode_footer(offset));
  }
  return file;
}

}  // namespace
}  // namespace carom

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  carom::use_trace(carom::seal({data, size}));
  return 0;
}
