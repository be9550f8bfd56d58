// The commands are held to each other on random contracts, through the public interface.
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "base/random.hpp"
#include "io/codec/protocol.hpp"
#include "language/typing/program.hpp"
#include "support/catch.hpp"
#include "support/random_contract.hpp"
#include "support/scratch.hpp"
#include "support/seeds.hpp"
#include "troth/troth.hpp"

using namespace troth;

namespace {

const Limits brief{.timeout = Seconds{testing::is_long_run() ? 0.5 : 5}, .jobs = 1};
const testing::ContractOptions sound{.loops = false, .faults = false, .tests = 0, .claims = 0, .laws = 0, .plan = true};

std::map<std::string, Verdict> verdicts(const Contract& contract, unsigned jobs = 1) {
  std::map<std::string, Verdict> found;
  for (const CheckResult& result : check(contract, {.limits = {.timeout = brief.timeout, .jobs = jobs}}).results) {
    found[result.name] = result.verdict;
  }
  return found;
}

/// With other names for what begins with one of these letters: state, variables, inputs and results.
std::string renamed(std::string text, const std::string& letters = "svir") {
  RE2::GlobalReplace(&text, R"(\b([)" + letters + R"(]\d+)\b)", R"(other_\1)");
  return text;
}

/// Each declaration of a random contract is one line.
std::string reordered(const std::string& text) {
  std::string reversed;
  std::istringstream lines{text};
  for (std::string line; std::getline(lines, line);) reversed.insert(0, line + '\n');
  return reversed;
}

/// The same contract in three files, of which one is imported both directly and through the other.
std::filesystem::path spread(const std::string& text, const testing::Scratch& scratch) {
  const std::size_t actions = text.find("\naction ") + 1;
  const std::size_t rest = text.find("\ngoal ") + 1;
  scratch.write("state.troth", text.substr(0, actions));
  scratch.write("actions.troth", "import \"state.troth\"\n" + text.substr(actions, rest - actions));
  return scratch.write("all.troth", "import \"actions.troth\"\nimport \"state.troth\"\n" + text.substr(rest));
}

/// Whether each action has an answer to every legal call, so that there is a system to speak of.
bool is_implementable(const Contract& contract) {
  const auto results = check(contract, {.limits = brief}).results;
  return std::ranges::all_of(results, [](auto& r) { return r.subject != Subject::Action || is_proved(r.verdict); });
}

/// Gives how many tests there were.
std::size_t require_correct(const std::string& contract, const std::string& tests) {
  CAPTURE(tests);
  std::size_t count = 0;
  for (const CheckResult& result : check(parse(contract + tests), {.limits = brief}).results) {
    if (result.subject != Subject::Test) continue;
    CAPTURE(result.name);
    CHECK_FALSE(is_finding(result.verdict));
    ++count;
  }
  return count;
}

/// Passes calls on, and logs them.
class Recorder : public System {
 public:
  explicit Recorder(const Contract& contract) : contract_{contract.program().contract()}, system_{mock(contract, 7)} {}

  std::optional<Failure> reset() override {
    log += "{\"reset\": true}\n";
    return system_->reset();
  }
  Reply call(std::size_t action, std::span<const Value> inputs) override {
    Reply reply = system_->call(action, inputs);
    if (!reply.failure)
      log += codec::exchange_line(contract_, {{action, {inputs.begin(), inputs.end()}}, reply.results}) + "\n";
    return reply;
  }

  std::string log;

 private:
  const core::Contract& contract_;
  std::unique_ptr<System> system_;
};

}  // namespace

TEST_CASE("verdicts survive renaming, reordering, formatting, imports and any number of jobs", "[agree][random]") {
  const testing::Scratch scratch;
  for (const std::uint64_t seed : testing::seeds(25)) {
    const std::string text = testing::random_contract(seed);
    CAPTURE(seed, text);
    const auto original = verdicts(parse(text));
    const auto compare = [&](std::string_view change, const Contract& changed, unsigned jobs = 1) {
      const auto found = verdicts(changed, jobs);
      REQUIRE(found.size() == original.size());
      for (const auto& [subject, verdict] : original) {
        CAPTURE(change, subject);
        if (verdict == Verdict::Unknown || (testing::is_long_run() && found.at(subject) == Verdict::Unknown)) continue;
        CHECK(name(found.at(subject)) == name(verdict));
      }
    };
    compare("renamed", parse(renamed(text)));
    compare("reordered", parse(reordered(text)));
    compare("formatted", parse(format(text)));
    compare("imported", load(spread(text, scratch)));
    compare("in parallel", parse(text), 3);
  }
}

TEST_CASE("run passes a mock, and monitor accepts what it said", "[agree][random]") {
  std::size_t calls = 0;
  for (const std::uint64_t seed : testing::seeds(25)) {
    const std::string text = testing::random_contract(seed, sound);
    const Contract contract = parse(text);
    if (!is_implementable(contract)) continue;
    Recorder recorder{contract};
    const RunReport report = run(contract, recorder, {.calls = 100, .seed = seed, .limits = brief});
    CAPTURE(seed, text, recorder.log);
    CHECK(report.verdict != RunVerdict::Fail);
    CHECK(name(monitor_text(contract, recorder.log, {.format = LogFormat::JsonLines}).verdict) == "conforms");
    calls += report.calls;
  }
  CHECK(calls > 0);
}

TEST_CASE("a correct test with unbounded numbers, text or tokens passes on a mock", "[agree][random][unbounded]") {
  std::size_t passed = 0;
  for (const std::uint64_t seed : testing::seeds(20)) {
    const std::string text = testing::random_contract(seed, {.finite = false,
                                                             .opaque = seed % 2 == 0,
                                                             .internals = false,
                                                             .loops = false,
                                                             .faults = false,
                                                             .depth = 1,
                                                             .claims = 0,
                                                             .laws = 0});
    CAPTURE(seed, text);
    const Contract contract = parse(text);
    const Limits hasty{.timeout = Seconds{0.5}, .jobs = 1};
    for (const CheckResult& result : check(contract, {.limits = hasty}).results) {
      if (result.subject != Subject::Test || result.verdict != Verdict::Correct) continue;
      CAPTURE(result.name);
      const RunReport report = run(contract, *mock(contract, seed), {.only = result.name, .limits = hasty});
      CHECK(report.verdict != RunVerdict::Fail);
      passed += report.verdict == RunVerdict::Pass ? 1 : 0;
    }
  }
  CHECK(passed > 0);
}

TEST_CASE("check accepts whatever reach, derive, sample and mutate write", "[agree][random]") {
  std::size_t tests = 0;
  for (const std::uint64_t seed : testing::seeds(10)) {
    const std::string text = testing::random_contract(seed, sound);
    const Contract contract = parse(text);
    if (!is_implementable(contract)) continue;
    CAPTURE(seed, text);
    const ReachResult reached = reach(contract, "aim", {brief});
    const auto disowns = [](const std::string& note) { return note.starts_with("`check` may reject"); };
    if (!testing::is_long_run() || std::ranges::none_of(reached.notes, disowns))
      tests += require_correct(text, reached.scenario);
    tests += require_correct(text, text_of(derive_tests(contract, {.limits = brief}).tests));
    tests += require_correct(text, text_of(sample_tests(contract, {.count = 4, .limits = brief}).tests));
    tests += require_correct(text, mutate(contract, {.write_tests = true, .limits = brief}).new_tests);
  }
  CHECK(tests > 0);
}

TEST_CASE("no command breaks down on a contract with any mix of features", "[agree][random][unbounded]") {
  const Limits hasty{.timeout = Seconds{0.2}, .jobs = 1};
  std::size_t tests = 0;
  for (const std::uint64_t seed : testing::seeds(5)) {
    Random random{seed};
    const bool finite = random.one_in(3);
    const std::string text = testing::random_contract(seed, {.finite = finite,
                                                             .opaque = !finite && random.one_in(3),
                                                             .internals = random.one_in(3),
                                                             .loops = random.one_in(4),
                                                             .faults = random.one_in(3),
                                                             .depth = 1 + random.below(2),
                                                             .tests = 0,
                                                             .claims = 0,
                                                             .laws = 0,
                                                             .plan = true});
    CAPTURE(seed, text);
    const Contract contract = parse(text);
    explore(contract, {.graph = true, .classes = true, .limit = 1000, .limits = hasty});
    reach(contract, "aim", {hasty});
    wp(contract, "c0", "aim", hasty);
    compare(contract, {.text = "branch"}, {.text = "dnf"}, {.limits = hasty});
    for (const ActionChange& action : diff(contract, parse(renamed(text, "sv")), {.limits = hasty}).actions) {
      CAPTURE(action.name, action.reason);
      CHECK_FALSE(breaks_callers(action.verdict));
    }
    run(contract, *mock(contract, seed, hasty), {.calls = 200, .seed = seed, .limits = hasty});
    tests += require_correct(text, text_of(derive_tests(contract, {.limits = hasty}).tests));
    tests += require_correct(text, text_of(sample_tests(contract, {.count = 4, .limits = hasty}).tests));
    tests += require_correct(text, mutate(contract, {.write_tests = true, .limits = hasty}).new_tests);
  }
  CHECK(tests > 0);
}
