#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "format/trace/bytes.hpp"

namespace carom {

/// The bytes of a trace, in a file or in memory.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Stands in messages.
  [[nodiscard]] virtual const std::string& name() const = 0;

  /// The size as it is now, which a writer may change. Throws IoError.
  [[nodiscard]] virtual std::uint64_t size() const = 0;

  /// Up to `count` bytes from `offset`; fewer only at the end. Throws IoError.
  [[nodiscard]] virtual Bytes read(std::uint64_t offset, std::size_t count) const = 0;
};

/// Throws IoError, or InputError for what is not a regular file: a trace is read out of order.
[[nodiscard]] std::unique_ptr<ByteSource> open_file_source(const std::string& path);

[[nodiscard]] std::unique_ptr<ByteSource> make_memory_source(Bytes bytes, std::string name);

}  // namespace carom
