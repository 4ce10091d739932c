// The layout of docs/architecture.md, checked against the sources.

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "tests/paths.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

/// The folders of core/, lowest first. Each may include itself and those before it, so there can be
/// no circle.
constexpr auto kLayers = std::to_array<std::string_view>(
    {"base", "numbers", "scene", "history", "geometry", "gravity", "schedule", "state", "motion",
     "contact", "character", "engine", "audit", "measure", "trust"});

/// The place in `kLayers` of a path such as "core/scene/scene.hpp", or the count of layers.
std::size_t layer_of(const std::string& path) {
  const auto holds = [&](std::string_view layer) {
    return path.starts_with("core/" + std::string(layer) + "/");
  };
  return static_cast<std::size_t>(std::ranges::find_if(kLayers, holds) - kLayers.begin());
}

std::string top_folder(const std::string& path) { return path.substr(0, path.find('/')); }

bool may_include(const std::string& file, const std::string& header) {
  static const std::map<std::string, std::vector<std::string>> below{
      {"format", {"core"}},
      {"library", {"core", "format"}},
      {"tools", {"core", "format"}},
      {"viewer", {"core", "format"}}};
  const std::string own = top_folder(file);
  const std::string theirs = top_folder(header);
  if (own == "core") return layer_of(header) <= layer_of(file) && layer_of(file) < kLayers.size();
  if (own == "viewer" && header.starts_with("tools/cli/")) return true;
  const bool is_ours =
      theirs == "core" || theirs == "tests" || theirs == "bench" || below.contains(theirs);
  return !is_ours || own == theirs || std::ranges::count(below.at(own), theirs) > 0;
}

/// Calls `visit(file, line)` for each line of C++ in a folder. Returns how many there were.
template <class Visit>
int for_lines(const std::string& folder, Visit visit) {
  int count = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path(folder))) {
    if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
    const std::string file =
        folder + "/" + entry.path().lexically_relative(source_path(folder)).generic_string();
    std::ifstream text(entry.path());
    for (std::string line; std::getline(text, line); ++count) visit(file, line);
  }
  return count;
}

TEST(Layers, TheRuleRefusesWhatLeadsUpOrOutOfTheLayers) {
  EXPECT_TRUE(may_include("core/engine/a.cpp", "core/state/b.hpp"));
  EXPECT_FALSE(may_include("core/state/a.cpp", "core/engine/b.hpp"));
  EXPECT_FALSE(may_include("core/trust/a.cpp", "format/b.hpp"));
  EXPECT_FALSE(may_include("core/unlisted/a.cpp", "core/base/b.hpp"));
  EXPECT_FALSE(may_include("format/a.cpp", "tools/b.hpp"));
  EXPECT_FALSE(may_include("viewer/a.cpp", "tools/commands/b.hpp"));
}

TEST(Layers, NoFolderIncludesAHigherOne) {
  constexpr std::string_view kInclude = "#include \"";
  const auto check = [&](const std::string& file, const std::string& line) {
    if (!line.starts_with(kInclude)) return;
    const std::string header = line.substr(kInclude.size());
    EXPECT_TRUE(may_include(file, header)) << file << " has " << line;
  };
  for (const char* folder : {"core", "format", "library", "tools", "viewer"}) {
    EXPECT_GT(for_lines(folder, check), 100) << folder;
  }
}

// The linker would take the inline functions of one for those of the other, and say nothing.
TEST(Layers, NoTwoTypesOfTheNamespaceShareAName) {
  std::map<std::string, std::string> homes;
  std::vector<std::string> namespaces;
  const auto check = [&](const std::string& file, const std::string& line) {
    if (line.starts_with("namespace ") && line.ends_with('{')) namespaces.push_back(line);
    if (line.starts_with("}  // namespace")) namespaces.pop_back();
    const bool defines = (line.starts_with("struct ") || line.starts_with("class ") ||
                          line.starts_with("enum class ")) &&
                         line.find('{') != std::string::npos;
    if (!defines || namespaces != std::vector<std::string>{"namespace carom {"}) return;
    std::istringstream words(line);
    std::string name;
    do {
      words >> name;
    } while (words && std::isupper(name.front()) == 0);
    EXPECT_EQ(homes.emplace(name, file).first->second, file) << name;
  };
  for (const char* folder : {"core", "format", "library", "tools", "viewer"})
    for_lines(folder, check);
  EXPECT_GT(homes.size(), 100U);
}

TEST(Layers, CoreKnowsNoFileNoTerminalAndNoFlag) {
  const auto check = [](const std::string& file, const std::string& line) {
    for (const char* header : {"<iostream>", "<fstream>", "<filesystem>", "<cstdio>"}) {
      EXPECT_EQ(line.find(header), std::string::npos) << file << " has " << line;
    }
    if (line.find("--") == std::string::npos) return;
    EXPECT_THAT(line, testing::Not(testing::ContainsRegex("(\"[^\"]*|`)--[a-z]"))) << file;
  };
  EXPECT_GT(for_lines("core", check), 1000);
}

TEST(Layers, EachDifferenceOfSystemsAndVersionsIsInOnePlace) {
  const std::map<std::string, std::vector<const char*>> confined{
      {"core/base/platform.cpp",
       {"__linux__", "__GLIBC__", "/proc/", "MADV_", "mallopt", "pipe2", "sched_", "SOCK_CLOEXEC",
        "MSG_NOSIGNAL", "O_TMPFILE", "<linux/"}},
      {"viewer/window/compat.cpp",
       {"SFML_VERSION", "IMGUI_VERSION", "sf::Event", "sf::VideoMode"}}};
  const auto check = [&](const std::string& file, const std::string& line) {
    for (const auto& [home, names] : confined) {
      for (const char* name : names) {
        EXPECT_TRUE(file == home || line.find(name) == std::string::npos)
            << file << " has " << line;
      }
    }
  };
  for (const char* folder : {"core", "format", "library", "tools", "viewer"}) {
    EXPECT_GT(for_lines(folder, check), 100) << folder;
  }
}

}  // namespace
}  // namespace carom
