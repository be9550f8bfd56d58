// Decides a test by writing all its runs down as one formula, and asking at each step what can go wrong there.
#include <fmt/format.h>

#include <algorithm>

#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "engine/track/drift.hpp"
#include "language/model/build.hpp"
#include "proof/verify/test_runs.hpp"

namespace troth::verify {
namespace {

using namespace solver;
using Cause = TestFinding::Cause;

/// Rounds of a `while` whose guard constants do not settle.
constexpr std::size_t max_rounds = 48;
/// Internal steps in a row that the proof of an `eventually` follows.
constexpr std::size_t max_internal_steps = 8;

/// Each step gives false once it has made a finding.
class Walk {
 public:
  Walk(const core::Contract& contract, const Budget& budget, Precision precision)
      : contract_{contract}, session_{budget, precision}, runs_{session_} {}

  TestDecision decide(const core::Test& test) {
    if (start(test) && take(test.body) && !runs_.can(Term::truth(true))) runs_.report_absence(Cause::GivesUp, gave_up_);
    return runs_.decision();
  }

 private:
  bool start(const core::Test& test) {
    if (test.given) {
      Chosen given = session_.any_state(contract_, test.given);
      runs_.note_cut(given.cut);
      runs_.tester_chooses(given.atoms);
      runs_.assume(given.allowed);
      environment_.state = std::move(given.values);
    } else {
      const Execution first = session_.start(contract_);
      if (runs_.can(first.refusal || first.fault)) return runs_.report_without_run(Verdict::Illegal, Cause::BadStart);
      runs_.system_runs(first);
      environment_.state = first.state();
    }
    if (!runs_.can(Term::truth(true))) return runs_.report_absence(Cause::NoStart, nullptr);
    drift();
    runs_.started(environment_.state);
    return true;
  }

  bool take(const core::Stmt& stmt) {
    if (runs_.here().is_false()) return true;
    session_.budget().check();
    const core::Statement& at = *stmt;
    return std::visit(
        Overloaded{
            [&](const core::Sequence& s) {
              return scoped([&] { return std::ranges::all_of(s.steps, [&](auto& step) { return take(step); }); });
            },
            [&](const core::If& s) { return take_if(at, s); },
            [&](const core::For& s) { return take_for(at, s); },
            [&](const core::While& s) { return take_while(at, s); },
            [&](const core::Invoke& s) { return take_call(at, s); },
            [&](const core::Expect& s) { return take_expect(at, s); },
            [&](const core::Any& s) { return take_any(at, s); },
            [&](const core::Inconclusive&) {
              gave_up_ = &at;
              runs_.move_to(Term{});
              return true;
            },
            [&](const auto&) { return take_own_step(stmt); },
        },
        at.form);
  }

  template <class Body>
  bool scoped(const Body& body) {
    const std::size_t depth = environment_.depth();
    const bool fine = body();
    environment_.pop_to(depth);
    return fine;
  }

  /// Takes `then` in the runs where the condition holds and `otherwise` in the rest, and joins them again.
  template <class Then, class Otherwise>
  bool fork(Term condition, const Then& then, const Otherwise& otherwise) {
    if (condition.is_constant()) return condition.is_true() ? scoped(then) : scoped(otherwise);
    const Term before = runs_.here();
    solver::Environment other = environment_;
    runs_.move_to(before && condition);
    if (!scoped(then)) return false;
    const Term after_then = runs_.here();
    std::swap(other, environment_);
    runs_.move_to(before && !condition);
    if (!scoped(otherwise)) return false;
    const Term after_otherwise = runs_.here();
    environment_ = ite(after_otherwise.is_false() ? Term::truth(true)
                       : after_then.is_false()    ? Term{}
                                                  : condition,
                       other, environment_);
    const bool all_go_on = after_then == (before && condition) && after_otherwise == (before && !condition);
    runs_.move_to(all_go_on ? before : after_then || after_otherwise);
    return true;
  }

  bool faultless(const core::Statement& at, Term fault, Term cut) {
    runs_.note_cut(cut);
    return runs_.expect(!fault, {Cause::Fault, &at});
  }

  bool take_own_step(const core::Stmt& stmt) {
    if (const auto* s = stmt->as<core::Declare>(); s != nullptr && !s->value) {
      solver::bind(environment_, *s->variable, session_.constant(core::plainest(s->variable->type), s->variable->type));
      return true;
    }
    Execution step = session_.execute(stmt, environment_);
    environment_ = std::move(step.environment);
    return faultless(*stmt, step.fault, step.cut);
  }

  bool take_if(const core::Statement& at, const core::If& s) {
    const Evaluation condition = session_.evaluate(s.condition, environment_);
    return faultless(at, condition.fault, condition.cut) &&
           fork(
               condition.value.term(), [&] { return take(s.then); }, [&] { return take(s.otherwise); });
  }

  bool take_for(const core::Statement& at, const core::For& s) {
    const Listing domain = session_.items(s.domain, environment_);
    return faultless(at, domain.fault, domain.cut) && std::ranges::all_of(domain.items, [&](const Item& item) {
             const auto round = [&] {
               solver::bind(environment_, *s.binder, item.value);
               return take(s.body);
             };
             return fork(item.present, round, [] { return true; });
           });
  }

  bool take_while(const core::Statement& at, const core::While& s) {
    std::optional<solver::Environment> previous;
    const Term entered = runs_.here();
    for (std::size_t unsettled = 0;;) {
      const Evaluation guard = session_.evaluate(s.guard, environment_);
      if (!faultless(at, guard.fault, guard.cut)) return false;
      const Term again = guard.value.term();
      if (again.is_false() || !runs_.can(again)) return true;
      if (previous && !has_fair_steps()) {
        // A run that is as it was a round ago can stay so.
        Term stuck = again && equal(previous->state, environment_.state);
        for (std::size_t i = 0; i < previous->depth(); ++i)
          stuck &= equal(previous->locals[i].meaning, environment_.locals[i].meaning);
        if (!runs_.expect(!stuck, {.cause = Cause::EndlessLoop, .step = &at, .met_before = entered && !runs_.here()}))
          return false;
      }
      if (unsettled += again.is_true() && runs_.here().is_true() ? 0 : 1; unsettled > max_rounds) {
        runs_.note_cut(again, fmt::format("loops of up to {}", count_of(max_rounds, "round")));
        return true;
      }
      previous = environment_;
      if (!fork(
              again, [&] { return take(s.body); }, [] { return true; }))
        return false;
    }
  }

  bool take_expect(const core::Statement& at, const core::Expect& s) {
    const Evaluation condition = session_.evaluate(s.condition, environment_);
    runs_.note_cut(condition.cut);
    Runs::Demand demand{Cause::Expectation, &at};
    if (const core::Expr subject = compared_subject(s)) {
      demand.observed = {session_.evaluate(subject, environment_).value};
      demand.types = {subject->type};
    }
    return runs_.expect(condition.holds(), demand);
  }

  bool take_any(const core::Statement& at, const core::Any& s) {
    if (!runs_.can(Term::truth(true))) {
      runs_.move_to(Term{});
      return true;
    }
    const Chosen chosen = session_.choose(s, environment_);
    runs_.note_cut(chosen.cut);
    if (!runs_.can(chosen.allowed)) return runs_.report_absence(Cause::NoChoice, &at);
    runs_.tester_chooses(chosen.atoms, chosen.values);
    runs_.assume(chosen.allowed);
    return true;
  }

  bool take_call(const core::Statement& at, const core::Invoke& s) {
    Symbolics inputs;
    Term fault;
    for (const core::Expr& argument : s.arguments) {
      const Evaluation input = session_.evaluate(argument, environment_);
      runs_.note_cut(input.cut);
      fault |= input.fault;
      inputs.push_back(input.value);
    }
    const Execution call = session_.execute(*contract_.actions[s.routine->index], environment_.state, inputs);
    if (!runs_.forbid(fault || call.refusal || call.fault, Verdict::Illegal, {Cause::Breach, &at})) return false;
    // A run that was cut may never end, which would outrank any finding from here on.
    runs_.note_cut(call.cut);
    if (!call.exhaustive && runs_.can(has_no_answer(call))) {
      runs_.note_cut(has_no_answer(call));
    } else if (!runs_.forbid(has_no_answer(call), Verdict::Vacuous, {Cause::NoAnswer, &at})) {
      return false;
    }
    runs_.system_runs(call);

    const Symbolics before = std::exchange(environment_.state, call.state());
    for (std::size_t i = 0; i < s.results.size(); ++i) solver::bind(environment_, *s.results[i], call.results[i]);
    const Evaluation expected = session_.evaluate(core::expectation(s), environment_);
    runs_.note_cut(expected.cut);
    Runs::Demand demand{Cause::Result, &at, call.results};
    for (const core::Var& result : s.routine->results) demand.types.push_back(result->type);
    demand.answer = {runs_.here(), s.routine->index, inputs, call.results, call.state()};
    if (s.eventually ? !await(before, expected.holds(), demand) : !runs_.expect(expected.holds(), demand)) return false;
    drift();
    demand.answer->state = environment_.state;
    runs_.called(*demand.answer);
    return true;
  }

  /// If polls change nothing and internal steps come to an end, a fair run polls for ever just where none is due.
  bool await(const Symbolics& state, Term met, Runs::Demand demand) {
    if (runs_.can(!met && !equal(state, environment_.state)))
      throw Exhausted{"the polled call changes a state that is too large to list"};
    Term due;
    for (const auto& internal : contract_.internals) {
      if (!internal->fair) continue;
      const track::InternalStep step = track::take_step(session_, *internal, state);
      due |= exists(step.atoms, step.allowed);
    }
    demand.cause = Cause::EndlessPoll;
    demand.can_meet = met;
    if (!runs_.expect(met || due, demand)) return false;
    if (runs_.can(!met) && !comes_to_rest(state))
      throw Exhausted{"internal steps may go on for ever, in a state that is too large to list"};
    runs_.assume(met);
    return true;
  }

  bool comes_to_rest(Symbolics state) {
    Term goes_on = Term::truth(true);
    for (std::size_t steps = 0; steps <= max_internal_steps; ++steps) {
      const Term which = session_.fresh(core::Type::integer(0, contract_.internals.size())).value.term();
      Symbolics next = state;
      Term moves;
      for (const auto& internal : contract_.internals) {
        const track::InternalStep step = track::take_step(session_, *internal, state);
        const Term taken = equal(which, session_.integer(internal->index));
        moves |= taken && (step.cut || (step.allowed && (Term::truth(internal->fair) || !equal(step.state, state))));
        next = ite(taken, step.state, next);
      }
      if (!runs_.can(goes_on &= moves)) return true;
      state = std::move(next);
    }
    return false;
  }

  void drift() { environment_.state = runs_.drift(contract_, environment_.state); }
  bool has_fair_steps() const {
    return std::ranges::any_of(contract_.internals, [](auto& internal) { return internal->fair; });
  }

  const core::Contract& contract_;
  Session session_;
  Runs runs_;
  solver::Environment environment_;
  const core::Statement* gave_up_ = nullptr;
};

/// Whether it says that no run exists, which a bound on the runs would make no evidence at all.
bool is_absence(const TestFinding& finding) {
  return finding.verdict == Verdict::Vacuous && finding.cause != Cause::NoAnswer;
}

}  // namespace

TestDecision decide_by_solver(const core::Contract& contract, const core::Test& test, const Budget& budget) {
  // Small collections find most faults, and quickly. A verdict that rests on their size is then tried for all sizes,
  // and failing that for larger ones.
  std::optional<TestDecision> decision;
  for (const Precision precision : {Precision{}, Precision{.proving = true}, Precision{12, 64}, Precision{40, 256}}) {
    try {
      const Seconds moment{precision.size > 12 ? 0.5 : 1};
      const Budget retry = precision.proving ? budget.by_default(moment) : budget.at_most(moment);
      const Budget share = decision ? retry.at_most(budget.remaining() / 3) : budget;
      TestDecision next = Walk{contract, share, precision}.decide(test);
      if (precision.proving && !next.proves_correct()) continue;
      decision = std::move(next);
      if (!decision->bound ||
          (decision->finding && decision->finding->verdict != Verdict::Wrong && !is_absence(*decision->finding)))
        break;
    } catch (const Exhausted&) {
      if (!decision) throw;
      if (!precision.proving) break;
    }
  }
  if (decision->bound && decision->finding && is_absence(*decision->finding)) {
    throw Exhausted{"no run gets to the end of the test with " + *decision->bound};
  }
  return *decision;
}

}  // namespace troth::verify
