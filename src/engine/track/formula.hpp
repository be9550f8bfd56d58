#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/solver/session.hpp"
#include "engine/track/tracker.hpp"

namespace troth::track {

/// The tracked states when they are too many to list: symbolic values, and the facts known of their unknowns.
///
/// A formula may lack states, where unknown collections or internal steps were cut short. What it finds is then real,
/// but where `observe` or `possibly` finds nothing it looks again with larger collections, and in the end throws
/// `Exhausted`. That the others find nothing counts only if it `is_whole`.
class Formula {
 public:
  /// From these states or, if there are none, from the contract's start or what is `given`.
  Formula(const core::Contract& contract, const Budget& budget, std::vector<core::State> states, core::Expr given = {});

  /// Nothing changes unless the answer is allowed.
  Conformance observe(const core::Exchange& exchange, Doubt doubt);
  /// Takes in an answer that is known to be allowed, and to lead to `some` states among others. It is written into the
  /// formula only when that is next asked something. A long past is forgotten, leaving those states alone.
  void defer(const core::Exchange& exchange, const std::vector<core::State>& some);
  /// A state in which the call is illegal, if there is one.
  std::optional<core::State> refusing_state(const core::Call& call);
  bool enabled(const core::Call& call);
  std::vector<Values> answers(const core::Call& call, std::size_t most);
  bool always(const core::Expr& condition, Locals locals);
  bool possibly(const core::Expr& condition, Locals locals);
  /// Whether the call is proved legal, also in the states that the formula lacks.
  bool is_surely_legal(const core::Call& call);
  /// Whether it lacks no state, nor any run of a call that it was asked about.
  bool is_whole() const { return is_exact() && !stopped_short_; }

  /// Up to `most` of the states, and whether that is all of them.
  std::pair<std::vector<core::State>, bool> list(std::size_t most);
  std::size_t length() const { return history_.size(); }

 private:
  void rebuild(solver::Precision precision);
  void catch_up();
  /// Whether the condition that `build` makes of a formula is ruled out for collections of any size.
  bool rules_out(const std::function<solver::Term(Formula&)>& build) const;
  /// Starts again with larger collections and longer loops, or throws `Exhausted`.
  void widen();
  solver::Evaluation evaluate(const core::Expr& condition, Locals locals);
  solver::Execution execute(const core::Call& call);
  solver::Term answered(const solver::Execution& execution, const core::Exchange& exchange);
  void advance(const solver::Execution& execution, const core::Exchange& exchange);
  void settle();
  std::optional<solver::Model> find(solver::Term condition, solver::Prefer prefer = solver::Prefer::Any);
  /// Distinct values of `wanted` under the condition.
  std::vector<Values> enumerate(solver::Term condition, const solver::Symbolics& wanted,
                                std::span<const core::Var> variables, std::size_t most);
  bool is_exact() const { return complete_ && !forgetful_ && !session_->bound(); }

  const core::Contract* contract_;
  Budget budget_;
  std::vector<core::State> origin_;
  core::Expr given_;
  std::vector<core::Exchange> history_;
  bool forgetful_ = false;  // the origin is only some of the states that there were

  std::shared_ptr<solver::Session> session_;
  solver::Symbolics state_;
  std::vector<solver::Term> facts_;
  std::size_t written_ = 0;     // how much of the history the formula holds
  bool complete_ = true;        // false once a loop or the internal steps were cut short
  bool stopped_short_ = false;  // of some run of a call that was asked about, and not made
};

}  // namespace troth::track
