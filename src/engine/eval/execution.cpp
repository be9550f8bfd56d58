#include "engine/eval/execution.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "language/model/build.hpp"
#include "language/model/loops.hpp"
#include "language/model/rewrite.hpp"

namespace troth::eval {
namespace {

using core::Statement;
using core::Stmt;

constexpr std::size_t max_rounds = std::size_t{1} << 22;

/// Orders the environments at one point, which bind the same variables.
struct Earlier {
  bool operator()(const Environment& a, const Environment& b) const {
    if (const auto order = a.state <=> b.state; std::is_neq(order)) return std::is_lt(order);
    return std::ranges::lexicographical_compare(a.locals, b.locals, {}, &Environment::Binding::meaning,
                                                &Environment::Binding::meaning);
  }
};

void append(Frontier& to, Frontier from) {
  if (to.empty()) return to.swap(from);
  std::ranges::move(from, std::back_inserter(to));
}

template <class Keep>
void keep_if(Frontier& runs, const Keep& keep) {
  auto kept = runs.begin();
  for (Environment& path : runs) {
    if (!keep(path)) continue;
    if (&*kept != &path) *kept = std::move(path);
    ++kept;
  }
  runs.erase(kept, runs.end());
}

bool looks_back(const core::Expr& expr) {
  return expr->op == core::Op::Old || std::ranges::any_of(expr->operands, looks_back);
}

}  // namespace

/// A `mu` or a `nu` that is being run.
struct Execution::Recursion {
  /// What is known of the body from one entry: where it can end, and the entries that it recurs with.
  struct Summary {
    Frontier exits{};
    std::set<const Summary*> callees{};
  };

  const core::Fix* fix;
  std::size_t depth;  // of the locals on entry
  bool is_loop;
  Frontier again{};  // for a loop, the runs that go round
  std::map<Environment, Summary, Earlier> summaries{};
  Summary* active = nullptr;

  /// Whether some entry can recur for ever.
  bool has_cycle() const {
    std::set<const Summary*> finite;
    for (std::size_t known = 1; known != finite.size();) {
      known = finite.size();
      for (const auto& entry : summaries) {
        if (std::ranges::includes(finite, entry.second.callees)) finite.insert(&entry.second);
      }
    }
    return finite.size() < summaries.size();
  }
};

const core::Variable& Execution::yielded() {
  static const core::Variable variable{"yield", {}};
  return variable;
}

void Execution::run(const Stmt& stmt, Frontier& runs) {
  if (runs.empty()) return;
  std::visit(
      [&]<class Form>(const Form& form) {
        if constexpr (core::TesterForm<Form> && !std::same_as<Form, core::Yield>) {
          throw InternalError{"a step of a test was run as a statement"};
        } else {
          run(*stmt, form, runs);
        }
      },
      stmt->form);
}

void Execution::run(const Statement& /*at*/, const core::Require& s, Frontier& runs) {
  Frontier refused = split(s.condition, runs);
  if (refused.empty() || response_.refusal) return;
  response_.refusal = {false_clause(evaluator_, s.condition, std::move(refused.front()))->span};
}

void Execution::run(const Statement& at, const core::Assume& s, Frontier& runs) {
  if (!split(s.condition, runs).empty()) response_.miracle = at.span;
}

void Execution::run(const Statement& at, const core::Abort& /*s*/, Frontier& runs) {
  aborted(at.span, "this aborts");
  runs.clear();
}

void Execution::run(const Statement& /*at*/, const core::Assign& s, Frontier& runs) {
  keep_if(runs, [&](Environment& path) { return evaluator_.assign(s, path) || faulted(); });
}

void Execution::run(const Statement& at, const core::Update& s, Frontier& runs) {
  if (s.agent == core::Agent::Angel) throw InternalError{"an angelic update was run as the demon's"};
  if (hindsight_.rules_out(at)) return runs.clear();
  const Hindsight::Choices revealed = hindsight_.revealed(at, s.targets);
  const std::span<const Value> fixed{revealed.data(), revealed.size()};
  if (!fixed.empty() && std::ranges::all_of(fixed, &Value::defined)) return run_revealed(at, s, fixed, runs);
  Frontier after;
  for (Environment& path : runs) {
    auto rows = solutions(evaluator_, s, path, most_, fixed);
    if (!rows) {
      faulted();
      continue;
    }
    if (rows->empty()) response_.miracle = at.span;
    if (rows->size() > 1 && response_.choice == Span{}) response_.choice = at.span;
    for (Values& row : *rows) {
      Environment& chosen = after.emplace_back(path);
      for (std::size_t i = 0; i < row.size(); ++i) chosen[*s.targets[i]] = std::move(row[i]);
    }
    if (after.size() > 2 * most_) merge(after);
  }
  if (runs.size() > 1) merge(after);
  runs = std::move(after);
}

void Execution::run_revealed(const Statement& at, const core::Update& s, std::span<const Value> chosen,
                             Frontier& runs) {
  if (!std::ranges::equal(s.targets, chosen, [](auto& target, auto& value) { return target->type.admits(value); })) {
    response_.miracle = at.span;
    return runs.clear();
  }
  const bool needs_before = looks_back(s.relation);
  keep_if(runs, [&](Environment& path) {
    const Environment before = needs_before ? path : Environment{};
    for (std::size_t i = 0; i < chosen.size(); ++i) path[*s.targets[i]] = chosen[i];
    const Value verdict = evaluator_.evaluate(s.relation, path, &before);
    if (verdict.is_false()) response_.miracle = false_clause(evaluator_, s.relation, path, &before)->span;
    return verdict.defined() ? verdict.is_true() : faulted();
  });
  merge(runs);
}

void Execution::run(const Statement& /*at*/, const core::Sequence& s, Frontier& runs) {
  const std::size_t depth = runs.front().depth();
  for (const Stmt& step : s.steps) run(step, runs);
  for (Environment& path : runs) path.pop_to(depth);
}

void Execution::run(const Statement& at, const core::Choice& s, Frontier& runs) {
  if (s.agent == core::Agent::Angel) throw InternalError{"an angelic choice was run as the demon's"};
  const bool first_choice = response_.choice == Span{};
  Frontier after;
  std::size_t open = 0;
  for (const Stmt& branch : s.branches) {
    Frontier taken = runs;
    run(branch, taken);
    open += taken.empty() ? 0 : 1;
    append(after, std::move(taken));
  }
  if (first_choice && open > 1) response_.choice = at.span;
  merge(after);
  runs = std::move(after);
}

void Execution::run(const Statement& at, const core::If& s, Frontier& runs) {
  Frontier others = split(s.condition, runs);
  if (Watcher* watcher = evaluator_.watcher()) {
    if (!runs.empty()) watcher->branch(at, true);
    if (!others.empty()) watcher->branch(at, false);
  }
  run(s.then, runs);
  run(s.otherwise, others);
  append(runs, std::move(others));
}

// The frontiers of successive rounds either die out or, once one repeats, go round for ever. Brent's method spots a
// repeat with one saved frontier, so a long loop takes no memory. Under `nu` going round is no fault, and only runs
// that are new need to go on.
template <class Round>
void Execution::iterate(const Statement& at, bool least, Frontier& runs, const Round& round) {
  Frontier exits;
  Frontier saved;
  std::set<Environment, Earlier> seen;
  for (std::size_t count = 1; !runs.empty(); ++count) {
    merge(runs);
    if (!least) {
      keep_if(runs, [&](const Environment& path) { return seen.insert(path).second; });
      if (seen.size() > most_) throw Unlisted{"a loop has too many states to list"};
    } else if (runs == saved) {
      aborted(at.span, "this can go on for ever");
      break;
    } else if (count > 2 && std::has_single_bit(count)) {
      saved = runs;
    }
    if (count > max_rounds) throw Exhausted{"a loop ran for more than " + count_of(max_rounds, "round")};
    if (count % 256 == 0) evaluator_.budget().check();
    round(runs, exits);
    if (exits.size() > 2 * most_) merge(exits);
  }
  merge(exits);
  runs = std::move(exits);
}

void Execution::run(const Statement& at, const core::While& s, Frontier& runs) {
  iterate(at, true, runs, [&](Frontier& inside, Frontier& exits) {
    append(exits, split(s.guard, inside));
    run(s.body, inside);
  });
}

void Execution::run(const Statement& /*at*/, const core::For& s, Frontier& runs) {
  Frontier after;
  for (Environment& start : runs) {
    const Value items = evaluator_.items(s.domain, start);
    if (!items.defined() && !faulted()) continue;
    const std::size_t depth = start.depth();
    Frontier inside;
    inside.push_back(std::move(start));
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i % 256 == 255) evaluator_.budget().check();
      for (Environment& path : inside) bind(path, *s.binder, items[i]);
      run(s.body, inside);
      for (Environment& path : inside) path.pop_to(depth);
      merge(inside);
    }
    append(after, std::move(inside));
    if (after.size() > 2 * most_) merge(after);
  }
  merge(after);
  runs = std::move(after);
}

void Execution::run(const Statement& at, const core::Fix& s, Frontier& runs) {
  Recursion recursion{&s, runs.front().depth(), core::only_in_tail(s.body, s.name)};
  recursions_.push_back(&recursion);
  if (recursion.is_loop) {
    iterate(at, s.least, runs, [&](Frontier& inside, Frontier& exits) {
      run(s.body, inside);
      append(exits, std::exchange(inside, std::exchange(recursion.again, {})));
    });
    if (runs.size() > 1 && response_.choice == Span{}) response_.choice = at.span;
  } else {
    summarise(at, s, recursion, runs);
  }
  recursions_.pop_back();
}

// The exits of each entry are a least fixed point: run the body with what is known until nothing more is learnt.
void Execution::summarise(const Statement& at, const core::Fix& s, Recursion& recursion, Frontier& runs) {
  auto& summaries = recursion.summaries;
  for (const Environment& entry : runs) summaries[entry];
  for (bool learnt = true; learnt;) {
    const std::size_t entries = summaries.size();
    if (entries > most_) throw Unlisted{"a recursion has too many states to list"};
    learnt = false;
    for (auto& [entry, summary] : summaries) {
      evaluator_.budget().check();
      recursion.active = &summary;
      Frontier exits{entry};
      run(s.body, exits);
      merge(exits);
      learnt = learnt || exits.size() > summary.exits.size();
      summary.exits = std::move(exits);
      if (summaries.size() > most_) break;
    }
    learnt = learnt || summaries.size() > entries;
  }
  if (s.least && recursion.has_cycle()) aborted(at.span, "this can go on for ever");
  for (const Environment& entry : std::exchange(runs, {})) append(runs, summaries[entry].exits);
  merge(runs);
}

void Execution::run(const Statement& /*at*/, const core::Recur& s, Frontier& runs) {
  Recursion& recursion =
      **std::find_if(recursions_.rbegin(), recursions_.rend(), [&](auto* r) { return r->fix->name == s.name; });
  for (Environment& path : std::exchange(runs, {})) {
    // The locals of this round are out of the next round's sight, and come back when it returns.
    const std::vector own(path.locals.begin() + static_cast<std::ptrdiff_t>(recursion.depth), path.locals.end());
    path.pop_to(recursion.depth);
    if (recursion.is_loop) {
      recursion.again.push_back(std::move(path));
      continue;
    }
    const Recursion::Summary& callee = recursion.summaries[path];
    recursion.active->callees.insert(&callee);
    for (const Environment& exit : callee.exits)
      std::ranges::copy(own, std::back_inserter(runs.emplace_back(exit).locals));
  }
}

void Execution::run(const Statement& at, const core::Declare& s, Frontier& runs) {
  if (!s.value) {
    for (Environment& path : runs) path.push(*s.variable, {});
    return run(at, core::Update{core::Agent::Demon, {s.variable}, core::truth(true)}, runs);
  }
  keep_if(runs, [&](Environment& path) {
    Value value = evaluator_.evaluate(s.value, path);
    if (!value.defined() || !evaluator_.fits(*s.variable, value, s.value->span)) return faulted();
    bind(path, *s.variable, std::move(value));
    return true;
  });
}

void Execution::run(const Statement& /*at*/, const core::Invoke& s, Frontier& runs) {
  const core::Routine& routine = *s.routine;
  const std::size_t depth = runs.front().depth();
  Values values;
  keep_if(runs, [&](Environment& path) {
    values.clear();
    for (const core::Expr& argument : s.arguments) {
      const core::Variable& input = *routine.inputs[values.size()];
      const Value& value = values.emplace_back(evaluator_.evaluate(argument, path));
      if (!value.defined() || !evaluator_.fits(input, value, argument->span)) return faulted();
    }
    for (std::size_t i = 0; i < values.size(); ++i) bind(path, *routine.inputs[i], std::move(values[i]));
    for (const core::Var& result : routine.results) path.push(*result, {});
    return true;
  });
  run(routine.body, runs);
  for (Environment& path : runs) {
    values.clear();
    for (const core::Var& result : routine.results) values.push_back(path[*result]);
    path.pop_to(depth);
    for (std::size_t i = 0; i < s.results.size(); ++i) bind(path, *s.results[i], std::move(values[i]));
  }
  merge(runs);
}

void Execution::run(const Statement& /*at*/, const core::Yield& s, Frontier& runs) {
  keep_if(runs, [&](Environment& path) {
    Value value = evaluator_.evaluate(s.value, path);
    if (!value.defined()) return faulted();
    path[yielded()].edit().push_back(std::move(value));
    return true;
  });
}

Frontier Execution::split(const core::Expr& condition, Frontier& runs) {
  Frontier others;
  if (runs.size() == 1) {  // the usual case, which needs no allocation
    const Value verdict = evaluator_.evaluate(condition, runs.front());
    if (verdict.is_false()) others.swap(runs);
    if (!verdict.defined() && !faulted()) runs.clear();
    return others;
  }
  keep_if(runs, [&](Environment& path) {
    const Value verdict = evaluator_.evaluate(condition, path);
    if (verdict.is_false()) others.push_back(std::move(path));
    return verdict.defined() ? verdict.is_true() : faulted();
  });
  return others;
}

void Execution::merge(Frontier& runs) const {
  if (runs.size() < 2) return;
  if (runs.size() > 1024) evaluator_.budget().check();  // sorting so many takes longer than a look at the clock
  std::ranges::sort(runs, Earlier{});
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
  if (runs.size() > most_) throw Unlisted{"there are too many runs to list"};
}

bool Execution::faulted() {
  Fault fault = evaluator_.fault();
  aborted(fault.span, std::move(fault.reason));
  return false;
}

void Execution::aborted(const Span& span, std::string reason) {
  if (!response_.fault) response_.fault = {span, std::move(reason)};
}

}  // namespace troth::eval
