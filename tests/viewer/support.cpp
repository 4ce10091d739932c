#include "tests/viewer/support.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

#include "format/recording.hpp"
#include "tests/paths.hpp"

namespace carom {

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

Folder::Folder() : path_(testing::TempDir() + "carom-viewer-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& text) const {
  std::ofstream(*this / name, std::ios::binary) << text;
  return *this / name;
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string file_text(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Process::Process(const std::vector<std::string>& words, const std::string& input) {
  const std::array streams{folder_.write("input", input), folder_.write("output", ""),
                           folder_.write("errors", "")};
  std::vector<const char*> arguments{"env"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot fork");
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  for (int stream = 0; stream < 3; ++stream) {
    dup2(open(streams[stream].c_str(), O_RDWR | O_CLOEXEC), stream);
  }
  execv("/usr/bin/env", const_cast<char* const*>(arguments.data()));
  _exit(127);
}

Process::~Process() {
  if (!running()) return;
  signal(SIGTERM);
  wait();
}

bool Process::running() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

int Process::wait() {
  while (!eventually([this] { return !running(); })) signal(SIGKILL);
  return *status_;
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

std::string carom_output(std::vector<std::string> words) {
  words.insert(words.begin(), program_path());
  Process carom(words);
  EXPECT_EQ(carom.wait(), 0) << carom.errors() << carom.output();
  return carom.output();
}

Scene shuttle_scene() {
  return {.world = {.size = {10, 10}},
          .bodies = {{.position = {3, 5}, .velocity = {1, 0}, .radius = 1, .mass = 3}}};
}

std::string record_scene(const Scene& scene, double until, const std::string& path) {
  record(std::make_shared<const Scene>(scene), path,
         {.goal = {.until = until}, .simulator = {.stretch_size = 64}});
  return path;
}

std::unique_ptr<Session> session_on(const std::string& trace, const std::string& other) {
  auto session = std::make_unique<Session>(
      std::make_unique<Track>(trace, open_trace(trace)),
      other.empty() ? nullptr : std::make_unique<Track>(other, open_trace(other)));
  session->camera().resize({400, 400});
  settle(*session);
  return session;
}

void settle(Session& session) {
  EXPECT_TRUE(eventually([&] {
    session.update(0);
    const bool starting = session.playback().span().growing && session.main().feed().end_time() < 0;
    return !starting && !session.busy() && session.time() == session.playback().wanted_time();
  }));
  session.update(0);
}

}  // namespace carom
