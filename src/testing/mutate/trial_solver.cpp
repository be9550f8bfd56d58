#include <utility>
#include <variant>

#include "engine/solver/session.hpp"
#include "engine/track/drift.hpp"
#include "language/model/build.hpp"
#include "testing/mutate/trial.hpp"

namespace troth::mutation {
namespace {

using solver::Term;

constexpr std::size_t most_rounds = 16;
constexpr std::size_t most_sure_rounds = 4096;
constexpr std::size_t most_polls = 2;

/// All the runs of a test against a system, as formulas over the system's choices and the tester's.
class Runs {
 public:
  Runs(const core::Contract& system, const core::Test& test, const Budget& budget) : system_{system}, session_{budget} {
    const solver::Execution start = session_.start(system);
    environment_.state = start.state();
    take(start);
    drift();
    run(test.body);
    passes_ |= alive_;
  }

  Sighted judge() {
    const bool can_fail = session_.find({fails_}).has_value();
    const bool whole = complete_ && !session_.find({cut_});
    Sighted sighted{{can_fail}, whole && !polls_ && !session_.bound(), complete_ && exhaustive_};
    if (!can_fail && sighted.failures_complete) return {{.can_pass = true}};
    const auto has_escape = [&](Term escape) {
      return chooses_ ? !session_.find({forall(choices_, !escape)}) : session_.find({escape}).has_value();
    };
    sighted.chances.can_pass = has_escape(passes_);
    if (!sighted.chances.can_pass && !whole && has_escape(passes_ || cut_)) sighted.passes_complete = false;
    return sighted;
  }

 private:
  void run(const core::Stmt& stmt) {
    if (!alive_.is_false()) std::visit([&](const auto& form) { run(stmt, form); }, stmt->form);
  }

  template <class Form>
  void run(const core::Stmt& stmt, const Form& /*local*/) {
    const solver::Execution execution = session_.execute(stmt, environment_);
    take(execution);
    if (!alive_.is_false()) environment_ = execution.environment;
  }

  void run(const core::Stmt& /*stmt*/, const core::Sequence& block) {
    const std::size_t depth = environment_.depth();
    for (const core::Stmt& step : block.steps) run(step);
    environment_.pop_to(depth);
  }

  void run(const core::Stmt& /*stmt*/, const core::Inconclusive& /*form*/) { passes_ |= std::exchange(alive_, {}); }

  void run(const core::Stmt& /*stmt*/, const core::Expect& expect) { demand(value(expect.condition).term()); }

  void run(const core::Stmt& /*stmt*/, const core::If& branch) {
    const Term condition = value(branch.condition).term();
    when(condition, [&] { run(branch.then); });
    when(!condition, [&] { run(branch.otherwise); });
  }

  void run(const core::Stmt& /*stmt*/, const core::For& loop) {
    const solver::Listing listing = session_.items(loop.domain, environment_);
    stop(listing.fault, listing.cut);
    for (const solver::Item& item : listing.items) {
      when(item.present, [&] {
        solver::bind(environment_, *loop.binder, item.value);
        run(loop.body);
      });
    }
  }

  void run(const core::Stmt& /*stmt*/, const core::While& loop) {
    for (std::size_t round = 0; !alive_.is_false(); ++round) {
      const Term again = value(loop.guard).term();
      if (again.is_false()) return;
      if (round >= (again.is_true() ? most_sure_rounds : most_rounds)) return stop({}, again);
      when(again, [&] { run(loop.body); });
    }
  }

  /// Values that the tester may not choose make no run, and so none that fails.
  void run(const core::Stmt& /*stmt*/, const core::Any& choice) {
    const solver::Chosen chosen = session_.choose(choice, environment_);
    chooses_ = true;
    stop({}, chosen.cut);
    passes_ |= alive_ && !chosen.allowed;
    alive_ &= chosen.allowed;
  }

  void run(const core::Stmt& /*stmt*/, const core::Invoke& call) {
    if (!call.eventually) return demand(answer(call));
    polls_ = true;
    Term waiting = Term::truth(true);
    for (std::size_t poll = 0; poll < most_polls; ++poll) when(waiting, [&] { waiting &= !answer(call); });
    stop({}, waiting);
  }

  /// Makes the call, and says whether its results are the expected ones.
  Term answer(const core::Invoke& call) {
    solver::Symbolics inputs;
    for (const core::Expr& argument : call.arguments) inputs.push_back(value(argument));
    const solver::Execution execution =
        session_.execute(*system_.actions[call.routine->index], environment_.state, inputs);
    (execution.exhaustive ? fails_ : cut_) |= alive_ && has_no_answer(execution);
    take(execution);
    if (alive_.is_false()) return {};
    environment_.state = execution.state();
    drift();
    for (std::size_t i = 0; i < call.results.size(); ++i) {
      solver::bind(environment_, *call.results[i], execution.results[i]);
    }
    return value(expectation(call)).term();
  }

  /// Runs `body` where `condition` holds, in a scope of its own.
  template <class Body>
  void when(Term condition, const Body& body) {
    const Term others = alive_ && !condition;
    const solver::Environment before = environment_;
    alive_ &= condition;
    if (!alive_.is_false()) body();
    environment_.pop_to(before.depth());
    environment_ = alive_.is_false() ? before : ite(condition, environment_, before);
    alive_ |= others;
  }

  solver::Symbolic value(const core::Expr& expr) {
    const solver::Evaluation evaluation = session_.evaluate(expr, environment_);
    stop(evaluation.fault, evaluation.cut);
    return evaluation.value;
  }

  void demand(Term condition) { stop(!condition, {}); }

  void stop(Term fails, Term cut) {
    cut_ |= alive_ && cut;
    fails_ |= alive_ && !cut && fails;
    alive_ &= !cut && !fails;
  }

  void take(const solver::Execution& execution) {
    stop(execution.refusal || execution.fault, execution.cut);
    alive_ &= execution.allowed;
    choices_.insert(choices_.end(), execution.choices.begin(), execution.choices.end());
    exhaustive_ = exhaustive_ && execution.exhaustive;
  }

  void drift() {
    const track::Drift drifted = track::drift(session_, system_, environment_.state, {&alive_, 1});
    environment_.state = drifted.state;
    alive_ &= drifted.allowed;
    choices_.insert(choices_.end(), drifted.atoms.begin(), drifted.atoms.end());
    complete_ = complete_ && drifted.complete;
  }

  const core::Contract& system_;
  solver::Session session_;
  solver::Environment environment_;
  Term alive_ = Term::truth(true);
  Term fails_;
  Term passes_;
  Term cut_;
  solver::Atoms choices_;  // the system's
  bool chooses_ = false;   // the tester has choices too
  bool polls_ = false;
  bool complete_ = true;    // no internal steps were left out
  bool exhaustive_ = true;  // nor any of the system's choices
};

}  // namespace

Sighted play_symbolically(const core::Contract& system, const core::Test& test, const Budget& budget) {
  return Runs{system, test, budget}.judge();
}

}  // namespace troth::mutation
