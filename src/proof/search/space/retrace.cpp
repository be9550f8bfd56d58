// What is asked of a search afterwards. It keeps only states and their parents, so calls are found again on demand.
#include <algorithm>
#include <iterator>
#include <utility>

#include "proof/search/space/search.hpp"

namespace troth::search {
namespace {

/// A run of more steps than this is worth asking the program for its calls.
constexpr std::size_t long_run = 64;

std::optional<core::Run::Step> answered(eval::Interpreter& interpreter, const core::State& from, core::Call call,
                                        const core::State& to) {
  eval::Response response = interpreter.respond(call, from);
  const auto found = std::ranges::find(response.outcomes, to, &eval::Outcome::state);
  if (!response.legal() || found == response.outcomes.end()) return {};
  const core::Routine* only =
      response.outcomes.size() == 1 ? interpreter.contract().actions[call.action].get() : nullptr;
  return core::Run::Step{{std::move(call), std::move(found->results)}, to, only};
}

/// The least call that leads from one state to the other, which `known` may be.
core::Run::Step step_between(eval::Interpreter& interpreter, const core::State& from, const core::State& to,
                             std::optional<core::Call> known) {
  if (known) {
    if (auto step = answered(interpreter, from, std::move(*known), to)) return std::move(*step);
  } else {
    for (const auto& action : interpreter.contract().actions) {
      for (Values& inputs : eval::candidate_inputs(interpreter.evaluator(), *action, from)) {
        if (auto step = answered(interpreter, from, {action->index, std::move(inputs)}, to)) return std::move(*step);
      }
    }
  }
  throw InternalError{"the evaluator does not allow a step that the packed engine took"};
}

}  // namespace

// These get a budget of their own: they repeat work that has been done in time once, and what was found before
// the time ran out must still be told.

Health::Incident Space::Search::incident(const core::Routine& routine, std::size_t at,
                                         bool (*is_it)(const eval::Response&)) const {
  eval::Interpreter interpreter{contract};
  const core::State from = state(at);
  for (Values& inputs : eval::candidate_inputs(interpreter.evaluator(), routine, from)) {
    if (is_it(interpreter.respond(routine, from, inputs))) return {static_cast<StateId>(at), std::move(inputs)};
  }
  throw InternalError{"the evaluator does not confirm what the packed engine found in " + routine.name};
}

/// The call that leaves each state of the path, where the program knows it.
std::vector<std::optional<core::Call>> Space::Search::calls_along(std::span<const std::size_t> path) const {
  std::vector<std::optional<core::Call>> calls(path.size());
  if (path.size() <= long_run || !is_compiled_) return calls;
  packed::Expander expander{contract, Budget{}};
  packed::Findings findings;
  for (std::size_t first = 0; first + 1 < path.size(); first += packed::batch) {
    std::vector<Word> states;
    for (std::size_t i = first; i < std::min(first + packed::batch, path.size() - 1); ++i) {
      std::ranges::copy(store_->states(path[i], 1), std::back_inserter(states));
    }
    const packed::Steps& steps = expander.expand(*calls_, states, findings);
    for (std::size_t i = steps.size(); i-- > 0;) {  // from the back, so that the least call stays
      const auto [rule, call, source] = steps[i];
      const auto next = store_->states(path[first + source + 1], 1);
      if (!packed::same_words(steps.target(i), next.data(), next.size())) continue;
      const auto inputs =
          call == packed::Steps::Step::some_call ? std::nullopt : calls_->rules[rule].calls[call].inputs;
      calls[first + source] = inputs ? std::optional{core::Call{rule, *inputs}} : std::nullopt;
    }
  }
  return calls;
}

core::Run Space::Search::run_to(std::size_t last) const {
  std::vector<std::size_t> path{last};
  while (path.back() >= initial_states_) path.push_back(store_->parent(path.back()));
  std::ranges::reverse(path);

  eval::Interpreter interpreter{contract};
  std::vector<std::optional<core::Call>> calls = calls_along(path);
  core::Run run{state(path[0])};
  for (std::size_t i = 1; i < path.size(); ++i) {
    core::State next = state(path[i]);
    if (depth_of(path[i]) == depth_of(path[i - 1])) {
      (run.steps.empty() ? run.start : run.steps.back().state) = std::move(next);
    } else {
      run.steps.push_back(step_between(interpreter, run.last(), next, std::move(calls[i - 1])));
    }
  }
  return run;
}

void Space::Search::each_transition(const std::function<void(std::span<const Transition>)>& visit) {
  if (searched == 0) return;
  const Index index{*store_, calls_->layout.width()};
  const auto list = [&](const packed::Machine& machine, std::size_t first, Member& worker,
                        std::vector<Transition>& found) {
    constexpr std::size_t lookahead = 16;
    const auto states = store_->states(first, std::min(packed::batch, searched - first));
    const packed::Steps& steps =
        worker.expander.expand(machine, states, worker.scratch, packed::Expander::Loops::Listed);
    const std::size_t first_routine = &machine == &*calls_ ? 0 : contract.actions.size();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (i + lookahead < steps.size()) index.prefetch(steps.target(i + lookahead));
      if (const auto to = index.find(steps.target(i))) {
        found.push_back({static_cast<StateId>(first + steps[i].source), *to,
                         static_cast<std::uint32_t>(first_routine + steps[i].rule)});
      }
    }
  };

  std::vector<std::vector<Transition>> found(8 * team_.size());
  for (std::size_t first = 0; first < searched; first += found.size() * packed::batch) {
    budget_.check();
    const std::size_t batches = std::min(found.size(), (searched - first + packed::batch - 1) / packed::batch);
    team_.run(batches, true, [&](std::size_t i, std::size_t number) {
      found[i].clear();
      list(*calls_, first + i * packed::batch, member(number), found[i]);
      const auto of_calls = std::ssize(found[i]);
      if (!contract.internals.empty()) list(*internals_, first + i * packed::batch, member(number), found[i]);
      std::ranges::inplace_merge(found[i], found[i].begin() + of_calls, {}, &Transition::from);
    });
    for (std::size_t i = 0; i < batches; ++i) visit(found[i]);
  }
}

}  // namespace troth::search
