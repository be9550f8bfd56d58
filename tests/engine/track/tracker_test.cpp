#include "engine/track/tracker.hpp"

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/loaded.hpp"

using namespace troth;
using track::Conformance;

TEST_CASE("answers narrow a hidden choice, listed or not", "[tracker]") {
  const std::string type = GENERATE("0..9", "int");
  const testing::Loaded game{"var secret: " + type + R"(
    action below(n: int) -> (yes: bool) { yes := secret < n }
    action open(n: int) { require n == secret })"};
  track::Tracker tracker{game.contract()};
  CHECK(tracker.is_listed() == (type != "int"));
  CHECK(tracker.observe(game.exchange("below(5) -> true")) == Conformance::Allowed);
  CHECK(tracker.observe(game.exchange("below(7) -> false")) == Conformance::Forbidden);
  CHECK(tracker.observe(game.exchange("open(4)")) == Conformance::Illegal);
  CHECK(tracker.answers(game.exchange("below(3)").call, 5).size() == 2);
  CHECK(tracker.always(game.expression("secret <= 4")));
  CHECK_FALSE(tracker.always(game.expression("secret == 4")));

  track::Tracker excusing = tracker;
  CHECK(excusing.observe(game.exchange("open(7)"), track::Doubt::ExcusesCaller) == Conformance::Illegal);
  CHECK(excusing.observe(game.exchange("open(2)"), track::Doubt::ExcusesCaller) == Conformance::Allowed);
  CHECK(excusing.always(game.expression("secret == 2")));

  CHECK(tracker.observe(game.exchange("below(4) -> false")) == Conformance::Allowed);
  CHECK(tracker.is_listed());
  CHECK(tracker.enabled(game.exchange("open(4)").call));
  tracker.reset();
  CHECK(tracker.possibly(game.expression("secret == 8")));
}

TEST_CASE("a large state survives an answer that is not allowed", "[tracker]") {
  const testing::Loaded bag{R"(
    var items: set<int> = {}
    action add(n: int) -> (size: nat) { items := items | {n}; size := len(items) })"};
  track::Tracker tracker{bag.contract()};
  for (int n = 1; n <= 150; ++n) {
    if (n % 7 == 0) REQUIRE(tracker.observe(bag.exchange("add(-1) -> 0")) == Conformance::Forbidden);
    REQUIRE(tracker.observe(bag.exchange(fmt::format("add({0}) -> {0}", n))) == Conformance::Allowed);
  }
  CHECK(tracker.always(bag.expression("items == 1..150")));
}

TEST_CASE("an unknown collection is never taken to be small", "[tracker]") {
  const testing::Loaded bag{"var items: set<int>\n action size() -> (n: nat) { n := len(items) }"};
  track::Tracker tracker{bag.contract()};
  CHECK(tracker.observe(bag.exchange("size() -> 9")) == Conformance::Allowed);
  tracker.reset();
  CHECK_THROWS_AS(tracker.observe(bag.exchange("size() -> 1000")), Exhausted);
}

TEST_CASE("what holds only of the small collections is not sure", "[tracker]") {
  const testing::Loaded bag{R"(
    var items: seq<int>
    action push() { require len(items) < 400 }
    action squeeze() { require len(items) < 40 }
    action is_long() -> (yes: bool) { yes := len(items) == 9 }
    action is_full() -> (yes: bool) { yes := len(items) == 400 }
    action look() { require len(items) >= 0 })"};
  track::Tracker tracker{bag.contract()};
  CHECK_THROWS_AS(tracker.enabled(bag.exchange("push()").call), Exhausted);
  CHECK_THROWS_AS(tracker.observe(bag.exchange("push()")), Exhausted);
  CHECK_THROWS_AS(tracker.always(bag.expression("len(items) < 400")), Exhausted);
  CHECK_THROWS_AS(tracker.answers(bag.exchange("is_full()").call, 5), Exhausted);
  tracker.reset();
  CHECK(tracker.enabled(bag.exchange("look()").call));
  CHECK(tracker.answers(bag.exchange("is_long()").call, 5).size() == 2);
  CHECK(tracker.observe(bag.exchange("squeeze()")) == Conformance::Illegal);
  CHECK(tracker.possibly(bag.expression("len(items) == 9")));
  CHECK_FALSE(tracker.possibly(bag.expression("len(items) < 0")));
  CHECK(tracker.is_sure());

  auto guessing = track::Tracker::guessing(bag.contract(), Budget{});
  CHECK(guessing.enabled(bag.exchange("push()").call));
  CHECK_FALSE(guessing.is_sure());
}

TEST_CASE("internal steps without end are followed by their trend", "[tracker]") {
  const testing::Loaded clock{R"(
    var now: nat = 5
    var open: set<int> = {}
    internal tick() { now := now + 1 }
    action begin(id: int) { require id not in open; open := open | {id} }
    action since(t: nat) -> (age: nat) { age := now - t }
    action hurry() { require now < 5000 })"};
  track::Tracker tracker{clock.contract()};
  for (int id = 1; id <= 6; ++id)
    REQUIRE(tracker.observe(clock.exchange(fmt::format("begin({})", id))) == Conformance::Allowed);
  CHECK(tracker.observe(clock.exchange("begin(2)")) == Conformance::Illegal);
  CHECK(tracker.observe(clock.exchange("since(4) -> 3")) == Conformance::Allowed);
  CHECK(tracker.observe(clock.exchange("since(4) -> 2")) == Conformance::Forbidden);
  CHECK_THROWS_AS(tracker.observe(clock.exchange("hurry()")), Exhausted);
}

TEST_CASE("a forbidden answer is traced to its clause", "[tracker]") {
  const testing::Loaded pick{"action pick(n: int) -> (r: int) { demon r where 0 <= r and r < n and r != 1 }"};
  const Diagnostic why = track::Tracker{pick.contract()}.explain(pick.exchange("pick(3) -> 5"));
  const Location& at = why.labels.at(0).location;
  CHECK(at.text.substr(at.column - 1, at.end_column - at.column) == "r < n");
  CHECK(why.notes == std::vector<std::string>{"the contract allows 0 or 2"});
}

TEST_CASE("a running system with an unknown set is followed for long", "[tracker]") {
  const testing::Loaded bag{R"(
    var items: set<int> = {}
    action add(n: int) { items := items | {n} }
    action take() -> (n: int) { require items != {}; demon n where n in items; items := items - {n} })"};
  track::Tracker tracker{bag.contract(), Budget{}, bag.expression("true")};
  const auto observe = [&](const core::Exchange& exchange) {
    return tracker.observe(exchange, track::Doubt::ExcusesCaller);
  };
  for (int n = 1; n <= 6; ++n) REQUIRE(observe(bag.exchange(fmt::format("take() -> {}", n))) == Conformance::Allowed);
  REQUIRE(observe(bag.exchange("add(0)")) == Conformance::Allowed);
  CHECK(observe(bag.exchange("take() -> 6")) == Conformance::Forbidden);

  const std::array round{bag.exchange("add(7)"), bag.exchange("take() -> 7")};
  for (std::size_t i = 0; i < 8200; ++i) REQUIRE(observe(round[i % 2]) == Conformance::Allowed);
  CHECK(observe(round[1]) == Conformance::Forbidden);
  CHECK_THROWS_AS(observe(bag.exchange("take() -> 8")), Exhausted);
}
