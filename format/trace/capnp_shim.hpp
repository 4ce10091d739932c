#pragma once

#include <capnp/common.h>
#include <kj/string.h>

// Cap'n Proto 0.9 counts on C++20 to turn these comparisons round, which clang 16 and g++ 13 no
// longer do. This must come before its other headers.
#if CAPNP_VERSION_MAJOR == 0 && CAPNP_VERSION_MINOR == 9
namespace kj {
inline bool operator==(const char* a, const StringPtr& b) { return b.operator==(StringPtr(a)); }
inline bool operator!=(const char* a, const StringPtr& b) { return !(a == b); }
}  // namespace kj
#endif
