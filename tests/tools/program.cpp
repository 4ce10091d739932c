#include "tests/tools/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <utility>

#include "core/base/platform.hpp"
#include "tests/paths.hpp"
#include "tools/cli/console.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace

Child::Child(std::vector<std::string> words, const fs::path& errors) : errors_(errors) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  const std::array<int, 2> in = private_pipe();
  const std::array<int, 2> out = private_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  const int error =
      posix_spawnp(&process_, pointers[0], &actions, nullptr, pointers.data(), environment());
  posix_spawn_file_actions_destroy(&actions);
  close(in[0]);
  close(out[1]);
  input_ = in[1];
  output_ = out[0];
  if (error != 0) throw std::runtime_error("cannot start " + words[0]);
}

Child::~Child() {
  if (process_ != 0) {
    signal(SIGKILL);
    waitpid(process_, nullptr, 0);
    close(input_);
  }
  close(output_);
}

void Child::send(const std::string& text) const { write_all(input_, text); }

std::string Child::read_line() const {
  std::string line;
  for (char letter = 0; letter != '\n' && ::read(output_, &letter, 1) == 1;) line += letter;
  return line;
}

void Child::signal(int number) const { kill(process_, number); }

Finished Child::finish() {
  close(input_);
  Finished finished;
  std::array<char, 1U << 16> buffer{};
  for (ssize_t count = 0; (count = ::read(output_, buffer.data(), buffer.size())) > 0;) {
    finished.out.append(buffer.data(), static_cast<std::size_t>(count));
  }
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  finished.err = contents(errors_);
  return finished;
}

void ProgramTest::SetUp() {
  std::string pattern = fs::temp_directory_path() / "carom-test-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  folder_ = pattern;
  fs::current_path(folder_);
}

void ProgramTest::TearDown() {
  fs::current_path(folder_.parent_path());
  fs::remove_all(folder_);
}

void ProgramTest::write(const fs::path& path, const std::string& text) {
  fs::create_directories(fs::absolute(path).parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

std::string ProgramTest::read(const fs::path& path) { return contents(path); }

Finished ProgramTest::carom(std::vector<std::string> words, const std::string& input) {
  write(".input", input);
  words.insert(words.begin(), {"sh", "-c", R"(exec "$0" "$@" <.input)", program_path()});
  return Child(std::move(words), ".errors").finish();
}

Child ProgramTest::start(std::vector<std::string> words) {
  words.insert(words.begin(), program_path());
  return {std::move(words), ".child-errors"};
}

Finished ProgramTest::shell(const std::string& line) {
  const std::string folder = fs::path(program_path()).parent_path();
  return Child({"bash", "-o", "pipefail", "-c", "PATH=$0:$PATH; " + line, folder}, ".errors")
      .finish();
}

}  // namespace carom
