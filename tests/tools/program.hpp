#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace carom {

/// What a program did.
struct Finished {
  int status = 0;  ///< Minus the signal, if one ended it.
  std::string out;
  std::string err;
};

/// A running program, with pipes to its standard input and output.
class Child {
 public:
  /// `words[0]` is looked for on the PATH. Standard error goes to the file `errors`.
  Child(std::vector<std::string> words, const std::filesystem::path& errors);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void send(const std::string& text) const;

  /// Waits for a line, and returns it with its line end.
  [[nodiscard]] std::string read_line() const;

  void signal(int number) const;

  /// Ends its input, and waits for it.
  Finished finish();

 private:
  std::filesystem::path errors_;
  pid_t process_ = 0;
  int input_ = -1;
  int output_ = -1;
};

/// Runs the built `carom` as a user would, in a folder of the test's own.
class ProgramTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  static void write(const std::filesystem::path& path, const std::string& text);
  [[nodiscard]] static std::string read(const std::filesystem::path& path);

  static Finished carom(std::vector<std::string> words, const std::string& input = "");
  [[nodiscard]] static Child start(std::vector<std::string> words);

  /// Runs a line of bash with `carom` on its PATH.
  static Finished shell(const std::string& line);

 private:
  std::filesystem::path folder_;
};

}  // namespace carom
