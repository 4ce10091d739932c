#include "core/base/ordered_tasks.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <stdexcept>
#include <vector>

namespace carom {
namespace {

TEST(OrderedTasks, FinishesInOrderAndKeepsFewWaiting) {
  std::vector<int> results(500);
  std::vector<int> finished;
  OrderedTasks tasks(3);
  for (int k = 0; k < 500; ++k) {
    tasks.add([&, k] { results[k] = k; }, [&, k] { finished.push_back(results[k]); });
    ASSERT_GE(std::ssize(finished), k + 1 - 3);
  }
  tasks.finish_all();
  std::iota(results.begin(), results.end(), 0);
  EXPECT_EQ(finished, results);
}

TEST(OrderedTasks, AnErrorComesInItsTurn) {
  int finished = 0;
  OrderedTasks tasks(3);
  tasks.add([] {}, [&] { ++finished; });
  tasks.add([] { throw std::runtime_error("failed"); }, [&] { ++finished; });
  tasks.add([] {}, [&] { ++finished; });
  EXPECT_THROW(tasks.finish_all(), std::runtime_error);
  EXPECT_EQ(finished, 1);
}

}  // namespace
}  // namespace carom
