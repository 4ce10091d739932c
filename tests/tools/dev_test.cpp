// What ./dev asks of apt and CMake, which are stood in for by scripts that log their arguments.

#include <gmock/gmock.h>

#include "tests/paths.hpp"
#include "tests/tools/program.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class DevScript : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    for (const char* file : {"dev", ".ci/caches.sh"}) script(file, read(source_path(file)));
    fs::create_directories("build/bin");
    fs::create_symlink(program_path(), "build/bin/carom");
    script("build/bin/carom-view", "#!/bin/sh\ncat >/dev/null; echo viewer $1 >>log");
    script("bin/dpkg-query", "#!/bin/sh\n");
    script("bin/sudo", "#!/bin/sh\nexec \"$@\"");
    script("bin/apt-get", "#!/bin/sh\necho apt $* >>log; exit ${APT:-0}");
    script("bin/cmake", R"(#!/bin/sh
echo cmake $* >>log
[ $1 = --build ] || echo "CAROM_VIEWER_LACKS:INTERNAL=$LACKS" >build/CMakeCache.txt
exit ${CMAKE:-0})");
    const std::string discs = "\n100\n1\n3 5 1 0 1 100\n1\n4 0\n";
    write("terminal.txt", "terminal" + discs);
    write("gui.txt", "gui" + discs);
  }

  static void script(const std::string& path, const std::string& text) {
    write(path, text);
    fs::permissions(path, fs::perms::owner_all);
  }

  static Finished dev(const std::string& line) {
    return shell("unset CONDA_PREFIX CAROM_CMAKE_ARGS; PATH=$PWD/bin:$PATH; " + line);
  }
};

TEST_F(DevScript, RunBuildsTheViewerOnlyWhenCaromStartsIt) {
  EXPECT_EQ(dev("./dev run < terminal.txt").out, "7 5 1 0\n");
  EXPECT_THAT(read("log"), AllOf(HasSubstr("libhwy-dev"), HasSubstr("--target carom\n"),
                                 Not(HasSubstr("sfml")), Not(HasSubstr("carom-view"))));
  const Finished gui = dev("./dev run < gui.txt");
  EXPECT_EQ(gui.out, "7 5 1 0\n");
  EXPECT_EQ(gui.status, 0) << gui.err;
  EXPECT_THAT(read("log"),
              AllOf(HasSubstr("sfml"), HasSubstr("--target carom-view\nviewer view\n")));
}

TEST_F(DevScript, GoesOnWithoutAViewerThatCannotBeBuilt) {
  const Finished gui = dev("APT=100 LACKS=SFML ./dev run gui.txt");
  EXPECT_EQ(gui.out, "7 5 1 0\n");
  EXPECT_THAT(gui.err, HasSubstr("going on without the viewer, which needs SFML"));
  const Finished build = dev("APT=100 LACKS=SFML ./dev build");
  EXPECT_THAT(build.err, HasSubstr("without the viewer"));
  EXPECT_EQ(build.status, 0);
}

TEST_F(DevScript, NamesTheEnvironmentWhenAptCannotServe) {
  const Finished done = dev("APT=100 CMAKE=1 ./dev run terminal.txt");
  EXPECT_THAT(done.err, HasSubstr("environment.yml"));
  EXPECT_EQ(done.status, 2);
}

TEST_F(DevScript, UsesItsOwnEnvironmentInPlaceOfAptAndNoOther) {
  script("conda/bin/capnp", "");
  fs::create_directories("conda/include/hwy");
  EXPECT_EQ(dev("CONDA_PREFIX=conda ./dev build").status, 0);
  EXPECT_THAT(read("log"), AllOf(HasSubstr("-DCMAKE_PREFIX_PATH=conda"), Not(HasSubstr("apt "))));
  fs::remove_all("log");
  fs::remove("build/CMakeCache.txt");
  EXPECT_EQ(dev("CONDA_PREFIX=base ./dev build").status, 0);
  EXPECT_THAT(read("log"), AllOf(HasSubstr("IGNORE_PREFIX_PATH=base"), HasSubstr("apt install")));
}

}  // namespace
}  // namespace carom
