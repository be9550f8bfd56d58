#include "proof/verify/test.hpp"

#include "proof/verify/test_finding.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"

using namespace troth;

namespace {

const testing::ContractOptions only_tests{.claims = 0, .laws = 0};

/// The verdict and the place of its step, once its witness has been replayed; nothing where there is no proof.
template <class Decide>
std::optional<std::string> outcome(const core::Contract& contract, const core::Test& test, const Decide& decide) {
  try {
    const auto [finding, bound] = decide();
    if (bound) return {};
    if (!finding) return "correct";
    const Verdict verdict = verify::explain(contract, test, *finding, Budget{}).verdict;
    const bool placed = finding->step != nullptr && finding->cause != verify::TestFinding::Cause::GivesUp;
    return std::string{name(verdict)} + (placed ? " at " + std::string{finding->step->span.text()} : "");
  } catch (const Exhausted&) {
    return {};
  }
}

std::size_t offset_of(const std::string& text, std::size_t line, std::size_t column) {
  std::size_t offset = 0;
  while (--line > 0) offset = text.find('\n', offset) + 1;
  for (; column > 1 || (text[offset] & 0xC0) == 0x80; ++offset) column -= (text[offset] & 0xC0) == 0x80 ? 0 : 1;
  return offset;
}

/// Gives how many tests both engines settled.
std::size_t compare_tests(std::uint64_t seed, const testing::ContractOptions& options) {
  const std::string text = testing::random_contract(seed, options);
  const testing::Loaded loaded{text};
  const core::Contract& contract = loaded.contract();
  std::size_t compared = 0;
  for (const core::Test& test : contract.tests) {
    CAPTURE(seed, test.name, text);
    // Nearly all take milliseconds, and the few with an endless loop would take all the time that they were given.
    const Budget budget{{.timeout = Seconds{0.25}}};
    const auto listed =
        outcome(contract, test, [&] { return verify::decide_by_listing(contract, test, budget, 1U << 14U); });
    const auto solved = outcome(contract, test, [&] { return verify::decide_by_solver(contract, test, budget); });
    if (!listed || !solved) continue;
    CHECK(*listed == *solved);
    ++compared;
  }
  return compared;
}

}  // namespace

TEST_CASE("listing and the solver give random tests the same verdict", "[verdict][random]") {
  std::size_t compared = 0;
  const auto seeds = testing::seeds(60);
  for (const std::uint64_t seed : seeds) compared += compare_tests(seed, only_tests);
  CHECK(compared >= seeds.size());
}

TEST_CASE("a shift by a count that may be negative is followed through internal steps", "[verdict]") {
  const testing::Loaded loaded{R"(
    var count: 0..1 = 1
    var n: -1..0 = 0
    action look() -> (r: 0..1) { demon r }
    internal drift(i: 1..2) { require count == 1; n, count := 0, (n >> count) + (i + -2) }
    test "t" { look() -> 0 })"};
  const core::Contract& contract = loaded.contract();
  const auto solve = [&] { return verify::decide_by_solver(contract, contract.tests[0], Budget{}); };
  CHECK(outcome(contract, contract.tests[0], solve) == "overspecified at look() -> 0");
}

TEST_CASE("they do with unbounded numbers and text too, where the runs can be listed", "[verdict][random][unbounded]") {
  std::size_t compared = 0;
  const auto seeds = testing::seeds(40);
  for (const std::uint64_t seed : seeds) compared += compare_tests(seed, {.finite = false, .claims = 0, .laws = 0});
  CHECK(2 * compared >= seeds.size());
}

TEST_CASE("a repair to a random test, typed in, is correct", "[verdict][random]") {
  std::size_t repaired = 0;
  for (const std::uint64_t seed : testing::seeds(300)) {
    const std::string text = testing::random_contract(seed, only_tests);
    const testing::Loaded loaded{text};
    for (std::size_t i = 0; i < loaded.contract().tests.size(); ++i) {
      const Budget budget{{.timeout = Seconds{2}}};
      const auto fix =
          verify::judge_test(loaded.contract(), loaded.contract().tests[i], budget, verify::Repairs::Wanted).fix;
      if (!fix) continue;
      const Location& at = fix->location;
      const std::size_t begin = offset_of(text, at.line, at.column);
      const std::string mended =
          std::string{text}.replace(begin, offset_of(text, at.end_line, at.end_column) - begin, fix->replacement);
      CAPTURE(seed, mended);
      const testing::Loaded again{mended};
      CHECK(name(verify::judge_test(again.contract(), again.contract().tests[i], Budget{}).verdict) == "correct");
      ++repaired;
    }
  }
  CHECK(repaired > 0);
}
