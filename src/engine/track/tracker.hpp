#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/eval/interpreter.hpp"
#include "troth/diagnostic.hpp"

namespace troth::track {

/// The most states that a tracker lists before it turns to a formula.
constexpr std::size_t max_listed = std::size_t{1} << 14;

enum class Conformance {
  Allowed,
  Forbidden,  ///< no state allows that answer
  Illegal,    ///< in some state the call breaks a `require` or faults, so the system owes nothing
};

/// What to make of a call that is legal in only some of the states.
enum class Doubt {
  BlamesCaller,   ///< it is `Illegal`, as it is in a test
  ExcusesCaller,  ///< the caller knew more than the record shows, so the other states are ruled out
};

/// What to do where a formula finds nothing wrong, but leaves out large collections, long loops or internal steps.
enum class Rigour {
  Proves,   ///< show that they change nothing, or throw `Exhausted`
  Guesses,  ///< suppose so
};

using Locals = std::span<const eval::Environment::Binding>;

class Formula;

/// The states that the answers so far allow, internal steps included: a list while it is small, else a formula.
///
/// A copy goes on independently, but shares its engines with the original, so the two must stay on one thread.
/// Throws `Exhausted` where it cannot decide.
class Tracker {
 public:
  /// Starts in the initial states or, with `given`, in all states that satisfy it and the invariants.
  explicit Tracker(const core::Contract& contract, const Budget& budget = Budget{}, const core::Expr& given = {});
  /// For a search whose results are checked. Its `enabled`, `answers` and `always`, and that a call was not `Illegal`,
  /// are only good guesses once it is no longer `is_sure`.
  static Tracker guessing(const core::Contract& contract, const Budget& budget);

  /// Back to the start.
  void reset();
  /// Goes on from just these states, which are distinct, ascending and settled.
  void resume(std::vector<core::State> states);

  /// Whether the call is legal in every state, and no state was found in which it has no answer.
  bool enabled(const core::Call& call);
  /// Takes in an answer, in which an undefined result matches any; no results at all means the same for each.
  /// Nothing changes unless the answer is allowed.
  Conformance observe(const core::Exchange& exchange, Doubt doubt = Doubt::BlamesCaller);
  /// Why `observe` did not allow it: the clause that is false, the state, and what was allowed.
  Diagnostic explain(const core::Exchange& exchange, Doubt doubt = Doubt::BlamesCaller);
  /// Up to `most` distinct answers that the contract allows; fewer only if there are no more.
  std::vector<Values> answers(const core::Call& call, std::size_t most);

  /// Whether `condition` holds, with these locals, in every state, or in some.
  bool always(const core::Expr& condition, Locals locals = {});
  bool possibly(const core::Expr& condition, Locals locals = {});

  /// Whether it has made no guess since the start.
  bool is_sure() const { return sure_; }
  bool is_listed() const { return !formula_; }
  /// All the states, ascending, while they are listed; otherwise one of them.
  const std::vector<core::State>& states() const { return states_; }

 private:
  struct Engines;

  Tracker(const core::Contract& contract, const Budget& budget, const core::Expr& given, Rigour rigour);

  Conformance observe_listed(const core::Exchange& exchange, Doubt doubt);
  bool observe_in_place(const core::Exchange& exchange);
  bool explains_by_sample(const core::Exchange& exchange);
  /// Whether the condition has that truth value in some state, if the list can tell.
  std::optional<bool> somewhere(const core::Expr& condition, Locals locals, bool wanted);
  /// Puts a question to the states as a formula, and notes whether the answer is sure.
  template <class Question>
  auto ask(const Question& question);
  /// The states as a formula, whether or not they are listed, for this tracker alone to change.
  std::shared_ptr<Formula> as_formula() const;
  void adopt(std::shared_ptr<Formula> formula);

  std::shared_ptr<Engines> engines_;
  std::vector<core::State> states_;
  std::shared_ptr<Formula> formula_;
  bool sure_ = true;
  // A large state is changed in place, and rebuilt from these if an answer turns out not to be allowed.
  core::State checkpoint_;
  std::vector<core::Exchange> journal_;
};

}  // namespace troth::track
