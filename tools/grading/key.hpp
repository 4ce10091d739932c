#pragma once

#include <optional>
#include <string>

#include "core/trust/reference.hpp"

namespace carom {

/// A file that keeps the reference of one scene and its options, bit for bit.
class KeyFile {
 public:
  KeyFile(std::string path, const Scene& scene, const ReferenceOptions& options);

  /// Whether there is a file with something in it.
  [[nodiscard]] bool exists() const;

  /// None if there is no key, or it is damaged, or is that of another scene, other options or
  /// another engine. Throws InputError for a file that is no key, which must not be written over.
  [[nodiscard]] std::optional<Reference> load() const;

  /// Throws IoError.
  void store(const Reference& reference) const;

 private:
  std::string path_;
  std::string fingerprint_;
};

}  // namespace carom
