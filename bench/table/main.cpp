// Measures carom against its targets and peers, and prints the table of docs/performance.md.
#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>
#include <thread>

#include <fmt/format.h>

#include "bench/table/rows.hpp"
#include "core/base/errors.hpp"
#include "format/scene/source.hpp"

namespace carom::bench {
namespace {

struct Row {
  std::string_view name;
  void (*measure)(Session&);
};

/// The peak memory of a child counts what this process holds, so `lookups` comes before that grows.
constexpr auto kRows =
    std::to_array<Row>({{"dense", dense_row},           {"thin", thin_row},
                        {"large", large_row},           {"course", course_row},
                        {"lookups", lookups_row},       {"variants", variants_row},
                        {"segments", segments_row},     {"eight", eight_row},
                        {"attracting", attracting_row}, {"ias15", ias15_row},
                        {"cluster", cluster_row},       {"counts", counts_row},
                        {"forces", forces_row},         {"threads", threads_row},
                        {"scaling", scaling_row},       {"parts", parts_row},
                        {"projection", projection_row}, {"force-scaling", force_scaling_row},
                        {"uneven", uneven_row},         {"box2d", box2d_row},
                        {"awake", awake_row},           {"pile", pile_row},
                        {"frames", frames_row},         {"snapshot", snapshot_row},
                        {"pressure", pressure_row},     {"numpy", numpy_row},

                        {"reading", reading_row},       {"sizes", sizes_row}});

struct Request {
  Settings settings;
  std::vector<Row> rows;
  bool update_docs = false;
  bool help = false;
};

std::string usage() {
  std::string names;
  for (const Row& row : kRows) names += fmt::format(" {}", row.name);
  return R"(usage: ./dev bench [OPTIONS] [ROW]...
       ./dev bench micro [OPTIONS OF GOOGLE BENCHMARK]

  --course FILE   The course file to race and look up in (default: a generated one)
  --release PATH  The carom of commit 491277d, to race it too
  --python PATH   A Python that can import rebound and heyoka (default: python3)
  --rounds N      Keep the best of N times (default: 2)
  --update-docs   Run every row, and put the table and its plots into docs/

rows:)" + names +
         "\n";
}

int rounds_of(const std::string& text) {
  int rounds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), rounds);
  if (error != std::errc{} || end != text.data() + text.size() || rounds < 1) {
    throw InputError("--rounds: found \"" + text + "\", expected a whole number above 0");
  }
  return rounds;
}

Request parse(std::span<char*> words) {
  Request request;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    const auto value = [&]() -> std::string {
      if (++i == words.size()) throw InputError(word + ": expected a value");
      return words[i];
    };
    const auto* row = std::ranges::find(kRows, word, &Row::name);
    if (row != kRows.end()) {
      request.rows.push_back(*row);
    } else if (word == "--course") {
      request.settings.course = value();
      if (!std::filesystem::is_regular_file(request.settings.course)) {
        throw InputError("--course: there is no file " + request.settings.course);
      }
    } else if (word == "--release") {
      request.settings.release = value();
    } else if (word == "--python") {
      request.settings.python = value();
    } else if (word == "--rounds") {
      request.settings.rounds = rounds_of(value());
    } else if (word == "--update-docs") {
      request.update_docs = true;
    } else if (word == "--help" || word == "-h") {
      request.help = true;
    } else {
      throw InputError("found \"" + word + "\", expected a row or an option\n" + usage());
    }
  }
  if (request.update_docs && !request.rows.empty()) {
    throw InputError("--update-docs: the table comes from one whole run, so name no row");
  }
  if (request.rows.empty()) request.rows.assign(kRows.begin(), kRows.end());
  return request;
}

std::string hardware() {
  std::string model = "an unknown processor";
  std::string vectors;
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) model = line.substr(line.find(':') + 2);
    if (!line.starts_with("flags")) continue;
    if (line.find(" avx2") != std::string::npos) vectors = ", AVX2";
    if (line.find(" avx512f") != std::string::npos) vectors = ", AVX-512";
  }
  return fmt::format("{}, {} cores{}, built by {}", model, std::thread::hardware_concurrency(),
                     vectors, CAROM_COMPILER);
}

std::string table_of(const Session& session) {
  std::string table = fmt::format(
      "Measured on {}; best of {}.\n\n| Work | Measured | Target | | Detail "
      "|\n|---|---|---|---|---|\n",
      hardware(), session.settings.rounds);
  for (const Finding& line : session.findings) {
    const char* verdict = !line.met ? "" : *line.met ? "met" : "**missed**";
    table += fmt::format("| {} | {} | {} | {} | {} |\n", line.work, line.measured, line.target,
                         verdict, line.detail);
  }
  return table;
}

void put_into_page(const std::string& path, const std::string& table) {
  const std::string opening = "<!-- table: written by ./dev bench --update-docs -->\n";
  const std::string closing = "<!-- end of table -->";
  std::string page = read_bytes(path);
  const std::size_t first = page.find(opening);
  const std::size_t last = page.find(closing, first);
  if (last == std::string::npos) throw InputError(path + ": found no marks for the table");
  page.replace(first, last - first, opening + table + "\n");
  write_text_file(path, page);
}

/// A row that fails is reported, and the others still run. A missed target is no failure.
int run(const Request& request) {
  Session session(request.settings);
  bool failed = false;
  for (const Row& row : request.rows) {
    fmt::print(stderr, "{}\n", row.name);
    try {
      row.measure(session);
    } catch (const std::exception& error) {
      failed = true;
      fmt::print(stderr, "  {}\n", error.what());
      session.findings.push_back({std::string(row.name), "the run failed", "", false, ""});
    }
  }
  const std::string table = table_of(session);
  fmt::print("{}", table);
  if (request.update_docs) put_into_page(CAROM_SOURCE_DIR "/docs/performance.md", table);
  const std::filesystem::path pictures =
      request.update_docs ? CAROM_SOURCE_DIR "/docs/performance" : CAROM_BINARY_DIR;
  for (const auto& [name, plot] : session.plots) {
    const std::string path = pictures / (name + ".png");
    std::filesystem::create_directories(pictures);
    draw(session.folder, name, plot, path);
    fmt::print(stderr, "plot: {}\n", path);
  }
  return failed ? 1 : 0;
}

}  // namespace
}  // namespace carom::bench

int main(int argc, char** argv) {
  try {
    const carom::bench::Request request = carom::bench::parse(std::span(argv, argc).subspan(1));
    if (!request.help) return carom::bench::run(request);
    std::fputs(carom::bench::usage().c_str(), stdout);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "carom-bench: %s\n", error.what());
    return 2;
  }
}
