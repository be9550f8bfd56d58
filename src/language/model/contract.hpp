#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "language/model/stmt.hpp"

namespace troth::core {

// The span of each declaration is that of its name.

struct Constant {
  std::string name;
  Span span;
  Type type;
  Value value;
};

/// An invariant or a goal.
struct Predicate {
  std::string name;
  Span span;
  Expr condition;
};

struct Test {
  std::string name;
  Span span{};
  Expr given{};  ///< null for a test that starts in the initial state
  Stmt body{};
};

struct Claim {
  enum class Relation { Abstracts, Refines, Equals, Establishes };

  std::string name;
  Span span;
  Relation relation;
  Stmt left;
  Stmt right{};          ///< null for `Establishes`
  Expr postcondition{};  ///< only for `Establishes`
  Expr given{};          ///< `true` where none is written
};

struct Law {
  std::string name;
  Span span;
  Any choice;  ///< in scope on both sides
  Stmt left;
  Stmt right;
};

/// A way to split a template, such as `dnf` or `order(x, y, z)`.
struct Strategy {
  enum class Kind { Branch, Dnf, Outcome, Operators, State, Order, Cases, Count, Boundary, Domain, Mutation };

  Kind kind;
  std::vector<Expr> arguments{};
  Span span{};
};

struct Plan {
  struct Step {
    Expr where;  ///< null to split every leaf
    Strategy by;
  };
  struct Draw {
    Var input;
    Expr from;
  };

  std::size_t action;
  Span span;
  std::vector<Step> steps{};
  std::vector<Draw> draws{};
  std::size_t weight = 1;
};

struct Contract;

/// `reifies "abstract.troth" where R`.
struct Reification {
  Span span;
  std::shared_ptr<const Contract> abstract;
  std::vector<Var> abstract_state;  ///< the locals that stand for the abstract state in `relation`, by slot
  Expr relation;
};

/// A typed, lowered contract. Copies share their parts, so a mutant is a copy with one action replaced.
struct Contract {
  std::vector<std::shared_ptr<const Source>> sources;
  std::vector<Constant> constants;
  std::vector<std::shared_ptr<const Function>> functions;
  std::vector<Var> state;
  Stmt initial;  ///< gives every state variable its first value, then runs `init`
  std::vector<Predicate> invariants;
  std::vector<std::shared_ptr<const Routine>> actions;
  std::vector<std::shared_ptr<const Routine>> internals;
  std::vector<std::shared_ptr<const Routine>> contracts;
  std::vector<Predicate> goals;
  std::vector<Test> tests;
  std::vector<Claim> claims;
  std::vector<Law> laws;
  std::vector<Plan> plans;
  std::optional<Reification> reification;
};

/// The value of each state variable, by slot.
using State = Values;

/// An action, by its index in the contract, with its inputs.
struct Call {
  std::size_t action = 0;
  Values inputs{};

  bool operator==(const Call&) const = default;
};

/// A call and what the system answered.
struct Exchange {
  Call call{};
  Values results{};

  bool operator==(const Exchange&) const = default;
};

/// A run from `start`, with the state after each exchange and any internal steps that followed it.
struct Run {
  struct Step {
    Exchange exchange;
    State state;
    /// An action that, from the state before, is known to end only like this. A search may have run a narrower copy
    /// of the real one, of which that says nothing.
    const Routine* forced_by = nullptr;
  };

  State start{};
  std::vector<Step> steps{};

  const State& last() const { return steps.empty() ? start : steps.back().state; }
};

}  // namespace troth::core
