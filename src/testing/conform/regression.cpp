#include "testing/conform/regression.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "language/model/build.hpp"
#include "proof/verify/scenario.hpp"
#include "proof/verify/test.hpp"
#include "testing/conform/mock/answers.hpp"

namespace troth::conform {
namespace {

using core::Expr;
using verify::Scenario;

constexpr std::size_t max_listed_answers = 8;
constexpr Seconds time_to_generalise{2};

/// Gives the call's results names that no earlier step has taken.
void name_results(core::Invoke& call, const std::string& suffix) {
  call.results.clear();
  for (const core::Var& result : call.routine->results)
    call.results.push_back(core::make_local(result->name + suffix, result->type));
}

Expr answered(const core::Invoke& call, const Values& answer, const Scenario& spelling) {
  std::vector<Expr> equations;
  for (const core::Var& result : call.results) {
    equations.push_back(core::relation(core::Op::Equal, core::reference(result),
                                       spelling.spell(answer[equations.size()], result->type)));
  }
  return core::conjunction(equations);
}

void expect_exactly(core::Invoke& call, const Values& answer, const Scenario& spelling) {
  for (const core::Var& result : call.routine->results)
    call.expected.push_back(spelling.spell(answer[call.expected.size()], result->type));
}

/// All the answers that the contract allows; none if they are more than a few.
std::vector<Values> few_answers(eval::Interpreter& interpreter, const track::Tracker& tracker, const core::Call& call) {
  std::optional<std::vector<Values>> answers = listed_answers(interpreter, tracker, call);
  return answers && answers->size() <= max_listed_answers ? std::move(*answers) : std::vector<Values>{};
}

/// Follows the run to the letter, and gives up wherever the system may answer otherwise and does.
Scenario literal_scenario(const core::Contract& contract, const core::Run& run, eval::Interpreter& interpreter,
                          track::Tracker& tracker) {
  Scenario scenario;
  for (const core::Run::Step& step : run.steps) {
    core::Invoke call = core::invocation(contract, step.exchange.call);
    if (step.exchange.results.empty() || few_answers(interpreter, tracker, step.exchange.call).size() == 1) {
      expect_exactly(call, step.exchange.results, scenario);
      scenario.steps.push_back(core::make(std::move(call)));
    } else {
      name_results(call, fmt::format("_{}", scenario.steps.size() + 1));
      const Expr strayed = core::negation(answered(call, step.exchange.results, scenario));
      scenario.steps.push_back(core::make(std::move(call)));
      scenario.steps.push_back(core::make(core::If{strayed, core::make(core::Inconclusive{}), core::skip()}));
    }
    tracker.observe(step.exchange);
  }
  return scenario;
}

/// Adds the last call. With `allowed` it expects one of those answers, and otherwise any but the one that was seen.
core::Test ending(const core::Contract& contract, Scenario scenario, const Defect& defect,
                  const std::vector<Values>& allowed, const Scenario& spelling) {
  core::Invoke call = scenario.invocation(contract, defect.last.call);
  const std::string name =
      call.routine->name +
      (defect.occasion == Defect::Occasion::Misuse ? " survives a broken require" : " keeps the contract");
  Expr oracle;
  if (allowed.size() == 1) {
    expect_exactly(call, allowed.front(), spelling);
  } else if (!allowed.empty() || !defect.last.results.empty()) {
    name_results(call, scenario.steps.empty() ? "" : "_now");
    std::vector<Expr> options;
    for (const Values& answer : allowed) options.push_back(answered(call, answer, spelling));
    oracle =
        allowed.empty() ? core::negation(answered(call, defect.last.results, spelling)) : core::disjunction(options);
  }
  scenario.steps.push_back(core::make(std::move(call)));
  if (oracle) scenario.steps.push_back(core::make(core::Expect{oracle}));
  return scenario.test(name);
}

}  // namespace

core::Test regression_test(const core::Contract& contract, const Defect& defect, const core::Run& run,
                           const Budget& budget) {
  auto tracker = track::Tracker::guessing(contract, budget);
  eval::Interpreter interpreter{contract, budget, track::max_listed};
  const Scenario literal = literal_scenario(contract, run, interpreter, tracker);
  const bool is_call = defect.occasion == Defect::Occasion::Call;
  const std::vector<Values> allowed =
      is_call ? few_answers(interpreter, tracker, defect.last.call) : std::vector<Values>{};
  std::optional<Scenario> general;
  try {
    const bool has_choice = literal.steps.size() > run.steps.size();
    if (has_choice) general = verify::scenario_of(contract, run, budget.at_most(time_to_generalise));
  } catch (const Exhausted&) {
    // The test then applies to fewer systems, but is still right.
  }
  if (defect.occasion == Defect::Occasion::Reset)
    return general.value_or(literal).test("a reset works after these calls");
  if (!general) return ending(contract, literal, defect, allowed, literal);

  // With names for invented values the test applies to more systems, but an answer may depend on them in other ways.
  const std::vector<core::Test> drafts{ending(contract, *general, defect, allowed, *general),
                                       ending(contract, *general, defect, allowed, literal),
                                       ending(contract, *general, defect, {}, *general)};
  for (const core::Test& draft : drafts) {
    if (defect.occasion == Defect::Occasion::Misuse ||
        !is_finding(verify::judge_test(contract, draft, budget.at_most(time_to_generalise)).verdict))
      return draft;
  }
  return ending(contract, literal, defect, allowed, literal);
}

}  // namespace troth::conform
