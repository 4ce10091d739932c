#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/measure/measure.hpp"

namespace carom {

/// A scene of a batch.
struct BatchItem {
  std::string file;  ///< Its name in its folder.
  std::string name;  ///< That of its results, before their extension.
};

/// A row of the summary.
struct SummaryRow {
  std::string status = "pending";  ///< Or `done`, or `failed`.
  std::optional<std::uint64_t> bodies{};
  std::optional<std::uint64_t> queries{};
  std::optional<double> until{};
  std::optional<std::uint64_t> events{};
  std::optional<std::uint64_t> bytes{};
  std::vector<double>
      values{};  ///< Of a measurement, whose summary has these for the counts above.
  std::string message{};
};

/// The output folder of a batch, which processes on many machines may share without locks: each
/// file has one writer or the same content from all, and appears whole. Methods throw IoError.
class BatchResults {
 public:
  /// Makes the folder. `writer` tells this process's temporary files from those of others.
  /// The results of each `measured` quantity, and those of recordings, are kept apart.
  BatchResults(std::filesystem::path folder, std::string writer, std::optional<Quantity> measured);

  [[nodiscard]] std::filesystem::path trace(const BatchItem& item) const;

  /// Whether `item` was done from the same `fingerprint`, and its files still have their sizes.
  [[nodiscard]] bool is_done(const BatchItem& item, std::string_view fingerprint) const;

  /// Drops an earlier run's row and answers.
  void forget(const BatchItem& item) const;

  /// Or what was measured.
  void write_answers(const BatchItem& item, std::string_view text) const;
  void write_row(const BatchItem& item, std::string_view fingerprint, const SummaryRow& row) const;

  /// Whichever process calls this last leaves the rows of all. Returns the file.
  [[nodiscard]] std::filesystem::path write_summary(std::span<const BatchItem> items) const;

 private:
  [[nodiscard]] std::filesystem::path answers(const BatchItem& item) const;
  [[nodiscard]] std::filesystem::path receipt(const BatchItem& item) const;
  [[nodiscard]] std::string stamp(const BatchItem& item, std::string_view fingerprint) const;
  [[nodiscard]] std::string csv_row(const BatchItem& item, const SummaryRow& row) const;
  [[nodiscard]] std::string summary(std::span<const BatchItem> items) const;

  std::filesystem::path folder_;
  std::string writer_;
  std::optional<Quantity> measured_;
  std::filesystem::path receipts_;
};

}  // namespace carom
