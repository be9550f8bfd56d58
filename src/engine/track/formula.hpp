#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/solver/session.hpp"
#include "engine/track/drift.hpp"
#include "engine/track/tracker.hpp"

namespace troth::track {

/// The tracked states when they are too many to list: symbolic values, and the facts known of their unknowns.
///
/// A formula may lack states, where unknown collections or internal steps were cut short. What it finds is then real,
/// but where it finds nothing it tries a proof for all sizes, then larger collections, and in the end throws
/// `Exhausted`. Only in looking for what could go wrong may it guess instead.
class Formula {
 public:
  /// From these states or, if there are none, from the contract's start or what is `given`.
  Formula(const core::Contract& contract, const Budget& budget, Rigour rigour, std::vector<core::State> states,
          core::Expr given = {});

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
  bool has_guessed() const { return guessed_; }

  /// Up to `most` of the states, and whether that is all of them.
  std::pair<std::vector<core::State>, bool> list(std::size_t most);
  std::size_t length() const { return history_.size(); }

 private:
  struct Possibility {
    solver::Term real;  ///< a model of this shows it
    solver::Term cut;   ///< here the formula stops short, so it may be so as well
  };
  /// Something to look for, which can be put to formulas of any precision.
  struct Question {
    std::string_view if_open;  ///< how to begin the message
    std::function<Possibility(Formula&)> of;
    solver::Prefer prefer = solver::Prefer::Any;
  };

  /// A case of it, or nothing if there is provably none. The model is of the formula as it is afterwards.
  std::optional<solver::Model> look_for(const Question& question);
  /// The same, unless it may guess that what it does not see is not there.
  std::optional<solver::Model> suspect(const Question& question);
  /// Whether it is ruled out for collections of any size.
  bool rules_out(const Question& question) const;
  /// Starts again with larger collections and longer loops, or throws `Exhausted`.
  void widen(const Question& question);
  static Question aborts(const core::Call& call, solver::Prefer prefer = solver::Prefer::Any);
  static Question answers_with(const core::Exchange& exchange);

  void rebuild(solver::Precision precision);
  void catch_up();
  solver::Evaluation evaluate(const core::Expr& condition, Locals locals);
  solver::Execution execute(const core::Call& call);
  solver::Term answered(const solver::Execution& execution, const core::Exchange& exchange);
  void advance(const solver::Execution& execution, const core::Exchange& exchange);
  void settle();
  std::optional<solver::Model> find(solver::Term condition, solver::Prefer prefer = solver::Prefer::Any);
  /// Adds distinct values of `wanted` under the condition, until there are `most`.
  void enumerate(solver::Term condition, const solver::Symbolics& wanted, std::span<const core::Var> variables,
                 std::size_t most, std::vector<Values>& found);
  bool is_exact() const { return complete_ && !forgetful_ && !session_->bound(); }
  /// Whether it lacks no state, and stops short in none.
  bool covers(solver::Term cut) { return is_exact() && !find(cut); }

  const core::Contract* contract_;
  Budget budget_;
  Rigour rigour_;
  std::vector<core::State> origin_;
  core::Expr given_;
  std::vector<core::Exchange> history_;
  bool forgetful_ = false;     // the origin is only some of the states that there were
  bool restless_ = false;      // internal steps were seen to go on leading further
  std::vector<Trend> trends_;  // known once a proof has needed them
  bool guessed_ = false;

  std::shared_ptr<solver::Session> session_;
  solver::Symbolics state_;
  std::vector<solver::Term> facts_;
  std::size_t written_ = 0;  // how much of the history the formula holds
  bool complete_ = true;     // false once a loop or the internal steps were cut short
};

}  // namespace troth::track
