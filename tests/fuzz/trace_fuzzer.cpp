// The trace reader, on the bytes of a file: framing, the index and the scan.

#include "tests/fuzz/use_trace.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  carom::use_trace({data, data + size});
  return 0;
}
