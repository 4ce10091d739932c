#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/scene/scene.hpp"
#include "viewer/state/session.hpp"

namespace carom {

/// Polls until `condition` holds. False only after far longer than a crowded machine needs.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// A folder for one test, removed with all that it holds.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + '/' + name; }

  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const;

  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::string path_;
};

/// Empty if there is no such file.
[[nodiscard]] std::string file_text(const std::string& path);

/// A program that a test has started. It is ended with the test, even one that crashes.
class Process {
 public:
  /// `words` are given to env(1), so settings such as `DISPLAY=:9` may come first.
  explicit Process(const std::vector<std::string>& words, const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The exit status, or 128 plus the signal.
  int wait();
  void signal(int number) const;
  [[nodiscard]] bool running();

  [[nodiscard]] std::string output() const { return file_text(folder_ / "output"); }
  [[nodiscard]] std::string errors() const { return file_text(folder_ / "errors"); }

 private:
  Folder folder_;
  pid_t id_;
  std::optional<int> status_;
};

/// The output of `carom` with these arguments, which must succeed.
std::string carom_output(std::vector<std::string> words);

/// A disc of radius 1 that starts at (3, 5) in a box of side 10 and moves right at 1 m/s. It hits
/// the walls at t = 6, 14, 22, ...
[[nodiscard]] Scene shuttle_scene();

/// Records a scene in short chunks. Returns `path`.
std::string record_scene(const Scene& scene, double until, const std::string& path);

/// A paused session on traces, in a viewport of 400 by 400.
[[nodiscard]] std::unique_ptr<Session> session_on(const std::string& trace,
                                                  const std::string& other = "");

/// Updates without moving the clock until nothing is under way.
void settle(Session& session);

}  // namespace carom
