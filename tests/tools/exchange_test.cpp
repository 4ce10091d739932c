#include <gmock/gmock.h>

#include "core/base/errors.hpp"
#include "tests/paths.hpp"
#include "tests/tools/program.hpp"
#include "tools/batch/shard.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kSample = "terminal\n100\n1\n3 5 1 0 1 100 150 150 150\n3\n4 0\n5 0\n6 0\n";
constexpr const char* kSampleAnswers = "7 5 1 0\n8 5 1 0\n9 5 1 0\n";

using GenerateCommand = ProgramTest;
using StateCommand = ProgramTest;
using TrustCommand = ProgramTest;

TEST_F(GenerateCommand, EachKindRunsAsItIs) {
  for (const char* kind : {"gas", "galaxy", "billiards"}) {
    const Finished made = carom({"generate", kind, "--count", "20", "--until", "0.5"});
    const Finished run = carom({"run", "--strict"}, made.out);
    EXPECT_EQ(run.status, 0) << kind << ": " << run.err;
    EXPECT_EQ(std::ranges::count(run.out, ' '), 3);
  }
  EXPECT_EQ(carom({"generate", "fog"}).status, 2);
  EXPECT_THAT(carom({"generate", "galaxy", "--giant", "3"}).err, HasSubstr("only with gas"));
}

TEST_F(StateCommand, PrintsFramesAsCsvAndExtendedXyz) {
  ASSERT_EQ(carom({"record", "-", "-o", "t", "--until", "0.3"}, kSample).status, 0);
  EXPECT_EQ(carom({"state", "t", "--every", "0.1"}).out,
            "time,body,x,y,vx,vy,radius,mass\n0,0,3,5,1,0,1,100\n0.1,0,3.1,5,1,0,1,100\n"
            "0.2,0,3.2,5,1,0,1,100\n0.3,0,3.3,5,1,0,1,100\n");
  EXPECT_EQ(carom({"state", "t", "--at", "0.25", "--format", "xyz"}).out,
            "1\nLattice=\"100 0 0 0 100 0 0 0 1\" "
            "Properties=species:S:1:pos:R:3:velo:R:3:momenta:R:3:masses:R:1:radius:R:1 "
            "Time=0.25 pbc=\"F F F\"\nX 3.25 5 0 1 0 0 100 0 0 100 1\n");
  for (const char* words : {"", "--at 1", "--at 0 --every 1", "--every 0", "--every 1e-300"}) {
    const Finished refused = shell(std::string("carom state t ") + words);
    EXPECT_EQ(refused.status, 2) << words;
    EXPECT_EQ(refused.out, "");
  }
}

TEST_F(TrustCommand, TellsEarlyAnswersFromLateOnes) {
  const std::string gas = source_path("examples/gas.txt");
  EXPECT_THAT(carom({"trust", gas}).out,
              testing::ContainsRegex(" 1 +27 +1[1-5] .* 60 +27 +0 .*No digits survive after"));
  EXPECT_THAT(carom({"trust", "-", "--json"}, kSample).out, HasSubstr("\"horizon\": null"));
}

class BatchCommand : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    fs::create_directory("in");
    write("in/=a,\"b\".txt", kSample);
    write("in/bad.txt", "terminal\n100\n1\n3 5 one 0 1 100\n");
    write("in/gas.txt", carom({"generate", "gas", "--count", "30"}).out);
    write("in/gas.toml", carom({"generate", "billiards"}).out);
    write("in/notes.md", "Not a scene.");
    write("in/sample.TXT", kSample);
  }

  static std::map<std::string, std::string> files_of(const fs::path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) files[fs::relative(entry, folder)] = read(entry);
    }
    return files;
  }
};

TEST_F(BatchCommand, GoesOnPastABadSceneAndAnswersAsRunDoes) {
  const Finished batch = carom({"batch", "in", "-o", "out"});
  EXPECT_EQ(batch.status, 2);
  EXPECT_THAT(batch.err, HasSubstr("4 recorded, 0 already done, 1 failed"));
  EXPECT_EQ(read("out/sample.answers"), kSampleAnswers);
  EXPECT_EQ(read("out/gas.txt.answers"), carom({"in/gas.txt"}).out);
  EXPECT_EQ(read("out/gas.toml.answers"), carom({"in/gas.toml"}).out);
  const std::string summary = read("out/summary.csv");
  EXPECT_THAT(summary, StartsWith("scene,status,bodies,queries,until,events,bytes,message\n"
                                  "\"'=a,\"\"b\"\".txt\",done,1,3,6,0,"));
  EXPECT_THAT(summary, HasSubstr("\nbad.txt,failed,,,,,,\"bad.txt:4: found `one` for vx"));
}

TEST_F(BatchCommand, DoesAgainOnlyWhatHasChanged) {
  const auto again = [] { return carom({"batch", "in", "-o", "out"}); };
  again();
  EXPECT_THAT(again().err, HasSubstr("0 recorded, 4 already done, 1 failed"));
  write("in/bad.txt", kSample);
  write("in/gas.txt", kSample);
  fs::resize_file("out/sample.carom", 100);
  const Finished mended = again();
  EXPECT_EQ(mended.status, 0);
  EXPECT_THAT(mended.err, HasSubstr("3 recorded, 2 already done, 0 failed"));
  EXPECT_EQ(read("out/gas.txt.answers"), kSampleAnswers);
  EXPECT_THAT(carom({"batch", "in", "-o", "out", "--until", "11"}).err, HasSubstr("5 recorded"));
  EXPECT_THAT(carom({"batch", "in", "-o", "out", "--until", "11", "--softening", "1"}).err,
              HasSubstr("5 recorded"));
}

TEST_F(BatchCommand, RefusesFoldersThatCannotServe) {
  fs::create_directory("empty");
  EXPECT_THAT(carom({"batch", "empty", "-o", "out"}).err, HasSubstr("found no scene"));
  EXPECT_EQ(carom({"batch", "in", "-o", "in/."}).status, 2);
  EXPECT_EQ(carom({"batch", "in", "-o", "in/notes.md"}).status, 3);
  EXPECT_EQ(read("in/notes.md"), "Not a scene.");
}

TEST_F(BatchCommand, ShardsTogetherLeaveTheFilesOfOneProcess) {
  carom({"batch", "in", "-o", "one"});
  carom({"batch", "in", "-o", "two", "--shard", "1/2"});
  EXPECT_THAT(read("two/summary.csv"), HasSubstr("sample.TXT,pending"));
  carom({"batch", "in", "-o", "two", "--shard", "0/2"});
  EXPECT_TRUE(files_of("one") == files_of("two"));
}

TEST_F(BatchCommand, UnderMpirunLeavesTheFilesOfOneProcess) {
  if (shell("mpirun --version | grep -q 'Open MPI'").status != 0) GTEST_SKIP() << "no Open MPI";
  carom({"batch", "in", "-o", "one"});
  const Finished launched = shell(
      "mpirun --allow-run-as-root --oversubscribe --mca plm_rsh_agent false -n 2 "
      "carom batch in -o two");
  EXPECT_EQ(launched.status, 0) << launched.err;
  EXPECT_THAT(launched.err, HasSubstr("shard 0/2: 3 recorded"));
  EXPECT_THAT(launched.err, HasSubstr("shard 1/2: 1 recorded, 0 already done, 1 failed"));
  EXPECT_TRUE(files_of("one") == files_of("two"));
}

TEST_F(BatchCommand, UnderALauncherAFailureToWriteIsAFailure) {
  const std::string rank = "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 carom batch in -o out";
  EXPECT_EQ(shell(rank).status, 0) << "for its bad scene";
  for (const fs::path result : {"out/gas.txt.answers", "out/gas.txt.carom"}) {
    fs::remove(result);
    fs::create_directories(result / "in the way");
    EXPECT_EQ(shell(rank).status, 3) << result;
    fs::remove_all(result);
  }
}

TEST_F(BatchCommand, DoesAllInTheShellOfSrunButAShareUnderAnSrunFromThere) {
  write("task", "SLURM_TASK_PID=$$ carom batch in -o $1\ntrue\n");
  const std::string step = "export SLURM_PTY_PORT=9 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2; ";
  // srun starts a session for a shell, and a process group for the tasks of any other step.
  EXPECT_THAT(shell(step + "setsid -w sh task all").err, HasSubstr("carom: 4 recorded"));
  EXPECT_THAT(shell(step + "set -m; sh task share; true").err, HasSubstr("shard 0/2: 3 recorded"));
  EXPECT_THAT(shell(step + "SLURM_TASK_PID=$$ exec carom batch in -o direct").err,
              HasSubstr("shard 0/2: 3 recorded"));
}

TEST_F(BatchCommand, TheManualsRecipeForJobArraysCoversEveryScene) {
  fs::remove("in/bad.txt");
  fs::rename("in", "scenes");
  for (const char* array : {"0 1 2", "1 1 3", "10 5 20"}) {
    const Finished done = shell(
        "rm -rf results; set -e -- " + std::string(array) + "; export SLURM_ARRAY_TASK_MIN=$1 " +
        "SLURM_ARRAY_TASK_STEP=$2 SLURM_ARRAY_TASK_COUNT=3; for id in $(seq $@); do " +
        "grep SLURM_ARRAY_TASK_ '" + source_path("docs/batch.md") +
        "' | SLURM_ARRAY_TASK_ID=$id bash -e; done; " + "grep -c ,done, results/summary.csv");
    EXPECT_EQ(done.out, "4\n") << array << done.err;
  }
}

Shard shard_in(const std::map<std::string, const char*>& variables) {
  return launcher_shard(
      [&](const std::string& name) { return variables.contains(name) ? variables.at(name) : ""; });
}

TEST(Shard, IsAllInAnInteractiveShellUnlessMpirunIsCalledThere) {
  std::map<std::string, const char*> variables{
      {"SLURM_PTY_PORT", "9"},       {"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "4"},
      {"SLURM_STEP_NUM_TASKS", "4"}, {"PMI_RANK", "0"},     {"PMI_SIZE", "4"}};
  EXPECT_EQ(shard_in(variables), (Shard{0, 1}));
  variables.insert({"MPI_LOCALRANKID", "0"});
  EXPECT_EQ(shard_in(variables), (Shard{0, 4}));
}

TEST(Shard, ComesFromTheInnermostLauncher) {
  std::map<std::string, const char*> variables{
      {"SLURM_JOB_ID", "7"}, {"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "8"}};
  EXPECT_EQ(shard_in(variables), (Shard{0, 1})) << "a job's script runs alone";
  variables.insert({{"SLURM_STEP_ID", "0"}, {"SLURM_STEP_NUM_TASKS", "4"}});
  EXPECT_EQ(shard_in(variables), (Shard{0, 4}));
  variables.insert({{"PMI_RANK", "2"}, {"PMI_SIZE", "3"}});
  EXPECT_EQ(shard_in(variables), (Shard{2, 3}));
  for (const char* text : {"2/2", "0/0", "-1/2", "1", "1/2/3", ""}) {
    EXPECT_THROW((void)parse_shard(text, "--shard"), InputError) << text;
  }
}

}  // namespace
}  // namespace carom
