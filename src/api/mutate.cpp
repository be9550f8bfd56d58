#include "troth/mutate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "api/actions.hpp"
#include "language/model/print.hpp"
#include "language/typing/program.hpp"
#include "testing/mutate/behaviour.hpp"
#include "testing/mutate/examiner.hpp"
#include "testing/mutate/killer.hpp"
#include "testing/mutate/panel.hpp"
#include "testing/mutate/remedy.hpp"

namespace troth {
namespace {

using namespace mutation;

struct Trial {
  MutantResult result;
  std::optional<Exposure> exposure{};
};

Trial try_mutant(const core::Contract& contract, const derive::Mutant& mutant, const Panel& panel,
                 const Examiner& examiner, const Budget& budget) {
  Trial trial{{mutant.action->name, std::string{name(mutant.kind)}, mutant.span.location(), mutant.change(),
               mutant.mutated_line()}};
  MutantResult& result = trial.result;
  const core::Contract system = mutated(contract, mutant);
  const Hearing hearing = hear(panel, system, mutant.action->index, Until::FirstKill, budget);

  if (!hearing.killers.empty() || (!hearing.doubters.empty() && !hearing.open)) {
    result.verdict = hearing.killers.empty() ? Fate::Maybe : Fate::Killed;
    for (const std::size_t i : hearing.killers.empty() ? hearing.doubters : hearing.killers) {
      result.killed_by.push_back(panel.tests[i].name);
    }
  } else {
    const Pairing pairing{contract, system};
    Distinction distinction = examiner.examine(pairing, budget.by_default(time_for_a_mutant));
    if (distinction.refines) {
      result.verdict = Fate::Equivalent;
    } else if (distinction.exposure && !hearing.open) {
      result.verdict = Fate::Survived;
      result.scenario = describe(pairing, *distinction.exposure, "the contract", budget.by_default(time_for_a_mutant));
      trial.exposure = std::move(distinction.exposure);
    } else {
      result.reason = hearing.open.value_or(distinction.reason);
    }
  }
  result.behaviour = behaviour_of(contract, mutant, examiner, budget);
  return trial;
}

}  // namespace

std::string_view name(Fate fate) {
  constexpr std::array<std::string_view, 5> names{"killed", "maybe", "survived", "equivalent", "unknown"};
  return names.at(static_cast<std::size_t>(fate));
}

std::string_view name(Behaviour behaviour) {
  constexpr std::array<std::string_view, 5> names{"equal", "subset", "superset", "overlap", "disjoint"};
  return names.at(static_cast<std::size_t>(behaviour));
}

std::size_t MutationReport::count(Fate fate) const {
  return static_cast<std::size_t>(std::ranges::count(mutants, fate, &MutantResult::verdict));
}

MutationReport mutate(const Contract& contract, const MutateOptions& options) {
  const core::Contract& model = contract.program().contract();
  const Budget budget{options.limits};
  const auto only = options.action ? std::optional{action_named(model, *options.action)} : std::nullopt;
  std::vector<derive::Mutant> mutants;
  for (std::size_t position = 0; derive::Mutant & mutant : all_mutants(model, only)) {
    if (options.shard.takes(position++)) mutants.push_back(std::move(mutant));
  }
  const Panel panel{model, model.tests, budget};
  const Examiner examiner{model, budget};

  std::vector<Trial> trials(mutants.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(mutants.size(), budget, [&](std::size_t i) {
    trials[i] = try_mutant(model, mutants[i], panel, examiner, budget.alone());
    ++done;
    budget.progress([&] { return fmt::format("judged {} of {} mutants", done.load(), mutants.size()); });
  });

  MutationReport report{.tests = panel.tests.size(), .ignored = panel.ignored};
  std::vector<Survivor> survivors;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    report.mutants.push_back(std::move(trials[i].result));
    if (trials[i].exposure) survivors.push_back({&mutants[i], std::move(*trials[i].exposure)});
  }
  if (options.write_tests) {
    const Remedy remedy = remedy_for(model, survivors, budget);
    for (const core::Test& test : remedy.tests)
      report.new_tests += (report.new_tests.empty() ? "" : "\n") + print(test);
    report.new_test_count = remedy.tests.size();
    report.left_uncaught = remedy.uncaught;
  }
  return report;
}

}  // namespace troth
