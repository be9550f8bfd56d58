#include "testing/derive/scenarios/author.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "language/model/build.hpp"
#include "language/model/defined.hpp"
#include "language/model/print.hpp"
#include "proof/verify/test.hpp"
#include "testing/derive/scenarios/inputs.hpp"

namespace troth::derive {
namespace {

using core::Expr;
using core::Stmt;
using Role = Line::Role;

constexpr Seconds judging_time{10};
constexpr std::array styles{Style{}, Style{.waits = false}, Style{.waits = false, .wary = true},
                            Style{.names_choices = false, .waits = false, .wary = true}};
/// With no branches, each step can be judged and weakened on its own.
constexpr Style straight{.names_choices = false, .waits = false, .wary = true, .forks = 1};

std::vector<Line> lines_of(const Walker& walker, const Route& route, Role others) {
  std::vector<Line> lines;
  for (const Route& step : steps_of(route)) {
    if (step->routine == nullptr || step->routine->kind != core::Routine::Kind::Action) continue;
    Line& line = lines.emplace_back(Line{others, {step->routine->index, step->inputs}, {}, step});
    if (!step->aim) continue;
    line.role = walker.hierarchies()[step->aim->hierarchy].invalid ? Role::Breach : Role::Aim;
    line.goal = walker.leaf(*step->aim).condition;
  }
  return lines;
}

core::Test test_of(const Expr& given, std::vector<Stmt> opening, const std::vector<Stmt>& steps) {
  opening.insert(opening.end(), steps.begin(), steps.end());
  return {.name = {}, .given = given, .body = core::sequence(std::move(opening))};
}

/// Lets the tester choose the opaque values among these, all different, since they cannot be written down.
core::Any choose_opaque(std::span<const Typed> atoms, Spelling& spelling, Position& position) {
  core::Any choice{.condition = core::truth(true)};
  for (const Typed& atom : atoms) {
    if (!atom.type.is(core::Sort::Opaque) || spelling.names_part_of(atom.value, atom.type)) continue;
    const Expr name = core::reference(choice.variables.emplace_back(core::make_local("token", atom.type)));
    choice.domains.push_back(core::all_of(atom.type));
    for (const Expr& other : spelling.names_like(atom.type)) {
      choice.condition = core::conjunction(choice.condition, core::relation(core::Op::NotEqual, name, other));
    }
    spelling.name(atom, name);
    position.handles.push_back(atom);
  }
  return choice;
}

}  // namespace

Author::Author(const core::Contract& contract, std::span<const Hierarchy> hierarchies, const Budget& budget)
    : walker_{contract, hierarchies, budget}, budget_{budget} {}

const track::Tracker& Author::start() {
  return start_ ? *start_ : start_.emplace(track::Tracker::guessing(walker_.contract(), budget_));
}

std::optional<Written> Author::write(const Route& route, Role others) { return write({start()}, route, others); }

std::optional<Written> Author::write_given(Leaf leaf) {
  const core::Contract& contract = walker_.contract();
  const core::Routine& action = walker_.action_of(leaf);
  const Point& instance = walker_.leaf(leaf).instance;
  Opening opening{start()};
  Position position{instance.state};
  std::vector<Typed> atoms = atoms_of(contract.state, instance.state);
  std::ranges::move(atoms_of(action.inputs, instance.inputs), std::back_inserter(atoms));
  core::Any choice = choose_opaque(atoms, opening.spelling, position);

  opening.given = core::truth(true);
  for (const core::Var& variable : contract.state) {
    const Expr value = opening.spelling.spell(instance.state[variable->slot], variable->type);
    Expr& part = value->op == core::Op::Literal ? opening.given : choice.condition;
    part = core::conjunction(part, core::relation(core::Op::Equal, core::reference(variable), value));
  }
  if (!choice.variables.empty()) opening.steps.push_back(core::make(std::move(choice)));

  const Route here = std::make_shared<const Trail>(Trail{.position = position});
  std::vector<core::State> states;
  for (const Route& later : walker_.drifted(here)) states.push_back(later->position.state);
  std::ranges::sort(states);
  opening.belief.resume(std::move(states));
  const std::vector<Move> moves = walker_.moves_with(action, position, instance.inputs);
  return moves.empty() ? std::nullopt
                       : write(opening, walker_.extended(here, action, moves.front(), leaf), Role::Setup);
}

std::optional<Written> Author::write(const Opening& opening, const Route& route, Role others) {
  const std::vector<Line> lines = lines_of(walker_, route, others);
  const Verdict wanted = !lines.empty() && lines.back().role == Role::Breach ? Verdict::Illegal : Verdict::Correct;
  const auto draft_in = [&](const Style& style) {
    return write_steps(walker_, opening.belief, steps_of(route).front()->position, opening.spelling, lines, style);
  };
  std::vector<std::string> refused;
  for (const Style& style : styles) {
    auto draft = draft_in(style);
    if (!draft) continue;
    const core::Test test = test_of(opening.given, opening.steps, draft->steps);
    if (!refused.empty() && std::ranges::count(refused, core::print(test)) > 0) continue;
    const bool sound_setup = wanted == Verdict::Correct ||
                             judge(test_of(opening.given, opening.steps,
                                           {draft->steps.begin(), draft->steps.end() - 1})) == Verdict::Correct;
    const Verdict verdict = sound_setup ? judge(test) : Verdict::Wrong;
    if (verdict == wanted)
      return Written{test, std::move(draft->exchanges), std::move(draft->states), wanted == Verdict::Illegal};
    // Another style would be as hard to judge, but a shorter test may not be.
    if (!is_finding(verdict)) break;
    refused.push_back(core::print(test));
  }
  auto draft = wanted == Verdict::Correct ? draft_in(straight) : std::nullopt;
  const auto test = draft ? weakened(opening, *draft) : std::nullopt;
  if (!test) return {};
  const auto calls = std::ranges::count_if(test->body->as<core::Sequence>()->steps,
                                           [](const Stmt& s) { return s->as<core::Invoke>(); });
  draft->exchanges.resize(std::min(draft->exchanges.size(), static_cast<std::size_t>(calls)));
  return Written{*test, std::move(draft->exchanges), std::move(draft->states)};
}

std::optional<core::Test> Author::weakened(const Opening& opening, const Draft& draft) {
  std::vector<Stmt> kept;
  const auto accepts = [&](const Stmt& step) {
    kept.push_back(step);
    const Verdict verdict = judge(test_of(opening.given, opening.steps, kept));
    if (verdict != Verdict::Correct) kept.pop_back();
    return verdict;
  };
  for (std::size_t i = 0; i < draft.steps.size(); ++i) {
    const Stmt& step = draft.steps[i];
    Verdict verdict = accepts(step);
    const bool too_strict = verdict == Verdict::Overspecified || verdict == Verdict::Wrong;
    if (const auto* call = step->as<core::Invoke>(); call != nullptr && too_strict) {
      verdict = accepts(core::make(core::Invoke{call->routine, call->arguments, call->results}));
    }
    if (verdict == Verdict::Correct || (too_strict && step->as<core::Expect>() != nullptr)) continue;
    if (i < draft.needed) return {};
    break;
  }
  if (kept.empty()) return {};
  return test_of(opening.given, opening.steps, kept);
}

Verdict Author::judge(const core::Test& test) const {
  budget_.check();
  return verify::judge_test(walker_.contract(), test, budget_.by_default(judging_time)).verdict;
}

void for_each_test(std::size_t count, const core::Contract& contract, std::span<const Hierarchy> hierarchies,
                   const Budget& budget, const std::function<void(Author&, std::size_t)>& work) {
  // An author's caches can sway which values it picks, so the batches are the same whatever the threads.
  constexpr std::size_t most_batches = 64, least_batch = 4;
  const std::size_t batch = std::max(least_batch, count / most_batches);
  parallel_for((count + batch - 1) / batch, budget, [&](std::size_t n) {
    Author author{contract, hierarchies, budget.alone()};
    for (std::size_t i = n * batch; i < std::min(count, (n + 1) * batch); ++i) {
      budget.progress([&] { return fmt::format("writing test {} of {}", i + 1, count); });
      try {
        budget.check();
        work(author, i);
      } catch (const Exhausted&) {
        // The caller sees that this test is missing, and says so.
      }
    }
  });
}

}  // namespace troth::derive
