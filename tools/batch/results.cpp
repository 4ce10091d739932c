#include "tools/batch/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <iterator>
#include <limits>
#include <system_error>
#include <utility>

#include "core/base/errors.hpp"
#include "tools/cells.hpp"
#include "tools/measuring/report.hpp"
#include "tools/replace_file.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

/// Holds a receipt for each scene: a line that says what was done, then its row of the summary.
constexpr const char* kReceipts = ".receipts";

/// Empty where there is no such file.
std::string contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void check(const std::error_code& error, const fs::path& path) {
  if (error) throw IoError(path.string() + ": " + error.message());
}

}  // namespace

BatchResults::BatchResults(fs::path folder, std::string writer, std::optional<Quantity> measured)
    : folder_(std::move(folder)),
      writer_(std::move(writer)),
      measured_(measured),
      receipts_(folder_ / kReceipts / (measured ? name_of(*measured) : "")) {
  std::error_code error;
  fs::create_directories(receipts_, error);
  check(error, folder_);
}

fs::path BatchResults::trace(const BatchItem& item) const {
  return folder_ / (item.name + ".carom");
}

fs::path BatchResults::answers(const BatchItem& item) const {
  return folder_ / (item.name + (measured_ ? "." + name_of(*measured_) + ".csv" : ".answers"));
}

fs::path BatchResults::receipt(const BatchItem& item) const { return receipts_ / item.file; }

std::string BatchResults::stamp(const BatchItem& item, std::string_view fingerprint) const {
  std::error_code absent;
  return fmt::format("done {} {} {}\n", fingerprint,
                     measured_ ? 0 : fs::file_size(trace(item), absent),
                     fs::file_size(answers(item), absent));
}

bool BatchResults::is_done(const BatchItem& item, std::string_view fingerprint) const {
  return contents(receipt(item)).starts_with(stamp(item, fingerprint));
}

void BatchResults::forget(const BatchItem& item) const {
  for (const fs::path& path : {receipt(item), answers(item)}) {
    std::error_code error;
    fs::remove(path, error);
    check(error, path);
  }
}

void BatchResults::write_answers(const BatchItem& item, std::string_view text) const {
  replace_file(answers(item), text, writer_);
}

void BatchResults::write_row(const BatchItem& item, std::string_view fingerprint,
                             const SummaryRow& row) const {
  replace_file(receipt(item),
               (row.status == "done" ? stamp(item, fingerprint) : "failed\n") + csv_row(item, row),
               writer_);
}

std::string BatchResults::csv_row(const BatchItem& item, const SummaryRow& row) const {
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  const auto cell = [](const auto& value) {
    return value ? static_cast<double>(*value) : kUnknown;
  };
  std::vector<double> numbers{cell(row.bodies), cell(row.queries), cell(row.until),
                              cell(row.events), cell(row.bytes)};
  if (measured_) {
    numbers = row.values;
    numbers.resize(value_names(*measured_).size(), kUnknown);
  }
  return fmt::format("{},{},{},{}\n", csv_text(item.file), row.status, csv_numbers(numbers),
                     csv_text(row.message));
}

std::string BatchResults::summary(std::span<const BatchItem> items) const {
  std::string text = fmt::format("scene,status,{},message\n",
                                 measured_ ? fmt::to_string(fmt::join(value_names(*measured_), ","))
                                           : "bodies,queries,until,events,bytes");
  for (const BatchItem& item : items) {
    const std::string found = contents(receipt(item));
    text += found.empty() ? csv_row(item, {}) : found.substr(found.find('\n') + 1);
  }
  return text;
}

fs::path BatchResults::write_summary(std::span<const BatchItem> items) const {
  fs::path file = folder_ / ((measured_ ? name_of(*measured_) : "summary") + ".csv");
  // Another process may have finished, and written a fuller summary, just before this one's landed.
  std::string written;
  for (std::string text = summary(items); text != written; text = summary(items)) {
    replace_file(file, text, writer_);
    written = text;
  }
  return file;
}

}  // namespace carom
