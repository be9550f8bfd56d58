#include "base/budget.hpp"

#include <atomic>

#include "support/catch.hpp"

using namespace troth;

TEST_CASE("a default allowance gives way to the user's time-out", "[budget]") {
  CHECK(Budget{}.by_default(Seconds{0}).expired());
  CHECK_FALSE(Budget{{.timeout = Seconds{1000}}}.by_default(Seconds{0}).expired());
  CHECK_THROWS_AS(Budget{{.timeout = Seconds{1000}}}.at_most(Seconds{0}).check(), Exhausted);
}

TEST_CASE("time is excused from a default allowance, but not from the user's", "[budget]") {
  CHECK_FALSE(Budget{}.by_default(Seconds{0}).excusing(Seconds{1000}).expired());
  CHECK(Budget{{.timeout = Seconds{0}}}.excusing(Seconds{1000}).expired());
}

TEST_CASE("a stop reaches every copy of a budget", "[budget]") {
  std::atomic<bool> stop = false;
  const Budget part = Budget{{.stop = &stop}}.alone();
  CHECK_FALSE(part.expired());
  stop = true;
  CHECK(part.interrupted());
}

TEST_CASE("parallel work fails as it would in order", "[budget]") {
  const auto work = [](std::size_t i) {
    if (i >= 7) throw Exhausted{std::to_string(i)};
  };
  CHECK_THROWS_WITH(parallel_for(1000, Budget{{.jobs = GENERATE(1U, 4U)}}, work), "7");
}
