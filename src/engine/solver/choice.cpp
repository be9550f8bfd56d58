#include <algorithm>
#include <unordered_set>
#include <utility>

#include "engine/solver/collections.hpp"
#include "engine/solver/encoder.hpp"
#include "engine/solver/game.hpp"
#include "language/model/build.hpp"
#include "language/model/linear.hpp"
#include "language/model/rewrite.hpp"

// Unknown values are made no wider than their condition allows, which is often what makes a collection exhaustive.
namespace troth::solver {

namespace {

using core::Expr;
using core::Op;
using core::Sort;
using core::Type;
using core::Var;

/// What the clauses of a condition say of one variable. Any other value makes it false, and with no fault.
struct Hints {
  Type type;
  Interval bounds{};  ///< on an integer, or on the size of a collection
  Symbolic value{};
  Symbolic superset{};
  Symbolic domain{};

  void narrow(const Interval& more) {
    if (more.low && (!bounds.low || *more.low > *bounds.low)) bounds.low = more.low;
    if (more.high && (!bounds.high || *more.high < *bounds.high)) bounds.high = more.high;
  }
};

bool is_order(Op op) { return core::mirrored(op) != op; }

// What a clause says of its second operand, if that is of any use.
std::optional<Op> converse(Op op) {
  if (op == Op::Superset || op == Op::ProperSuperset) return Op::Subset;
  return op == Op::Equal || is_order(op) ? std::optional{core::mirrored(op)} : std::nullopt;
}

Interval allowed_by(Op op, Term limit) {
  switch (op) {
    case Op::Equal: return limit.interval();
    case Op::Less: return {{}, (limit - limit.like(1)).interval().high};
    case Op::LessEqual: return {{}, limit.interval().high};
    case Op::Greater: return {(limit + limit.like(1)).interval().low, {}};
    case Op::GreaterEqual: return {limit.interval().low, {}};
    default: return {};
  }
}

Expr without_old(const Expr& expr) {
  return expr->op == Op::Old ? core::truth(true) : core::map_operands(expr, without_old);
}

struct Clause {
  Expr condition;
  std::vector<Var> reads;  // outside `old`
};

void gather_clauses(const Expr& condition, bool through_defs, std::vector<Clause>& clauses) {
  for (const Expr& clause : core::conjuncts(condition)) {
    if (through_defs && clause->op == Op::Call && !core::is_recursive(*clause->function)) {
      gather_clauses(core::unfold(*clause), through_defs, clauses);
    } else {
      clauses.push_back({clause, core::free_variables(without_old(clause))});
    }
  }
}

class Chooser {
 public:
  Chooser(Session::Context& context, Environment& environment, bool faults_matter)
      : context_{context}, environment_{environment}, before_{environment}, faults_matter_{faults_matter} {}

  Chosen choose(std::span<const Var> variables, const Expr& condition, const Foresight& foreseen) {
    gather_clauses(condition, !faults_matter_, clauses_);
    for (const Var& variable : variables) {
      make_room(*variable);
      await(*variable);
    }
    std::vector<Var> order{variables.begin(), variables.end()};
    // Sizes and contents tend to depend on scalars, and seldom the other way round.
    std::ranges::stable_sort(order, {}, [](const Var& variable) { return holds_collection(variable->type); });
    for (const Var& variable : order) {
      context_.terms.budget().check();
      const auto known = foreseen.find(variable.get());
      set(*variable,
          value_for(known == foreseen.end() ? hints_on(*variable) : Hints{variable->type, {}, known->second}));
    }
    for (const Var& variable : variables) chosen_.values.push_back(environment_[*variable]);
    const Evaluation verdict = evaluate(condition);
    chosen_.allowed = verdict.holds();
    chosen_.fault = verdict.fault;
    chosen_.cut = verdict.cut;
    return std::move(chosen_);
  }

 private:
  Evaluation evaluate(const Expr& expr) { return Encoder{context_, environment_, &before_}.evaluate(expr); }

  void make_room(const core::Variable& variable) {
    if (variable.role == core::Role::State) {
      environment_.state.resize(std::max(environment_.state.size(), variable.slot + 1));
    } else if (std::ranges::count(environment_.locals, &variable, &Environment::Binding::variable) == 0) {
      solver::bind(environment_, variable, {});
    }
  }

  void await(const core::Variable& variable) {
    pending_.insert(&variable);
    for (const Var& part : variable.parts) await(*part);
  }

  void set(const core::Variable& variable, const Symbolic& value) {
    pending_.erase(&variable);
    environment_[variable] = value;
    for (std::size_t i = 0; i < variable.parts.size(); ++i) set(*variable.parts[i], value->parts[i]);
  }

  bool are_known(std::span<const Var> variables) const {
    return std::ranges::none_of(variables, [&](const Var& variable) { return pending_.contains(variable.get()); });
  }

  // Undefined if it depends on an unknown, or if leaving out values might hide its fault.
  Symbolic known_value(const Expr& expr) {
    if (!are_known(core::free_variables(without_old(expr)))) return {};
    const Evaluation found = evaluate(expr);
    const bool safe = !faults_matter_ || !filtered_ || found.fault.is_false();
    return safe && found.cut.is_false() ? found.value : Symbolic{};
  }

  Hints hints_on(const core::Variable& variable) {
    Hints hints{variable.type};
    filtered_ = false;
    for (const auto& [clause, reads] : clauses_) {
      if (are_known(reads)) continue;
      if (clause->operands.size() == 2 && clause->op != Op::Call) {
        learn(hints, variable, clause->op, clause->operands[0], clause->operands[1]);
        if (const auto op = converse(clause->op)) learn(hints, variable, *op, clause->operands[1], clause->operands[0]);
      }
      if (faults_matter_ && core::may_fault(clause)) break;
      filtered_ = true;
    }
    return hints;
  }

  bool is_too_wide(const Expr& set) {
    if (set->op != Op::Range) return set->op == Op::All;
    const Symbolic low = known_value(set->operands[0]);
    const Symbolic high = known_value(set->operands[1]);
    return !low.defined() || !high.defined() || !is_narrow(low->term, high->term);
  }

  void learn(Hints& hints, const core::Variable& variable, Op op, const Expr& subject, const Expr& other) {
    const auto is_it = [&](const Expr& expr) { return expr->op == Op::Variable && expr->variable.get() == &variable; };
    const bool is_size = subject->op == Op::Len && is_it(subject->operands[0]) && !variable.type.is(Sort::Text);
    if (!is_it(subject) && !is_size) return;
    if (op == Op::In && other->op == Op::Range) {
      learn(hints, variable, Op::GreaterEqual, subject, other->operands[0]);
      if (!core::may_fault(other)) learn(hints, variable, Op::LessEqual, subject, other->operands[1]);
    } else if (op == Op::In && other->op == Op::All) {
      if (!is_size && variable.type == variable.type.erased()) hints.type = other->target;
    } else if ((op == Op::Subset || op == Op::ProperSubset) && is_too_wide(other)) {
      return;
    } else if (subject->type.is(Sort::Int) && (op == Op::Equal || is_order(op))) {
      const Symbolic limit = known_value(other);
      if (limit.defined()) hints.narrow(allowed_by(op, limit->term));
      if (limit.defined() && op == Op::Equal && !is_size) hints.value = limit;
    } else if (op == Op::Equal && !hints.value.defined()) {
      hints.value = known_value(other);
    } else if ((op == Op::Subset || op == Op::ProperSubset) && !hints.superset.defined()) {
      hints.superset = known_value(other);
    } else if (op == Op::In && !is_size && !hints.domain.defined()) {
      hints.domain = known_value(other);
    }
  }

  Term atom(TermSort sort, const Interval& interval, Purpose purpose) {
    const Term made = context_.terms.atom(sort, interval, purpose);
    if (!made.is_constant()) chosen_.atoms.push_back(made);
    return made;
  }

  Symbolic value_for(Hints hints) {
    Symbolic value = hints.value;
    if (!value.defined() && hints.superset.defined() && !hints.superset->rule) value = subset_of(hints.superset);
    if (!value.defined() && hints.domain.defined() && !hints.domain->rule) value = item_of(hints);
    if (!value.defined()) return unknown(hints);
    // If it does not fit, the condition holds of no value, and any one shows that.
    const Term fitting = fits(value, hints.type);
    return fitting.is_true() ? value
                             : ite(fitting, value, constant(context_.terms, core::plainest(hints.type), hints.type));
  }

  Symbolic subset_of(const Symbolic& superset) {
    TableBuilder subset{context_.terms};
    for (const Entry& entry : superset->entries) {
      subset.add_distinct({entry.present && atom(TermSort::Bool, {}, Purpose::Extent), entry.key});
    }
    return subset.build();
  }

  // An integer is better off as an atom of its own, within the hull of the items.
  Symbolic item_of(Hints& hints) {
    const std::vector<Item> items = items_of(hints.domain);
    if (items.empty()) return constant(context_.terms, core::plainest(hints.type), hints.type);
    if (items.size() == 1) return items[0].value;
    if (hints.type.is(Sort::Int)) {
      std::vector<Interval> each;
      for (const Item& item : items) each.push_back(item.value->term.interval());
      if (std::ranges::all_of(each, &Interval::bounded)) {
        hints.narrow(
            {std::ranges::min(each, {}, &Interval::low).low, std::ranges::max(each, {}, &Interval::high).high});
      }
    }
    if (!holds_collection(hints.type)) return {};
    const Term index = atom(TermSort::Int, {0, items.size() - 1}, Purpose::Content);
    Symbolic picked;
    for (std::size_t i = 0; i < items.size(); ++i) picked = ite(equal(index, index.like(i)), items[i].value, picked);
    return picked;
  }

  Symbolic unknown(Hints hints) {
    std::optional<std::size_t> size;
    if (hints.type.is(Sort::Int)) {
      hints.narrow({hints.type.low(), hints.type.high()});
      if (!hints.bounds.bounded() || *hints.bounds.low <= *hints.bounds.high) {
        hints.type = Type::integer(hints.bounds.low, hints.bounds.high);
      }
    } else if (const auto most = hints.bounds.high ? hints.bounds.high->to_int64() : std::nullopt) {
      size = static_cast<std::size_t>(std::max<std::int64_t>(*most, 0));
    }
    Fresh made = fresh(context_, hints.type, size);
    chosen_.atoms.insert(chosen_.atoms.end(), made.atoms.begin(), made.atoms.end());
    chosen_.exhaustive = chosen_.exhaustive && made.exhaustive;
    return made.value;
  }

  Session::Context& context_;
  Environment& environment_;
  Environment before_;
  bool faults_matter_;
  std::vector<Clause> clauses_;
  std::unordered_set<const core::Variable*> pending_;
  bool filtered_ = false;  // an earlier clause depends on an unknown
  Chosen chosen_;
};

}  // namespace

Chosen choose(Session::Context& context, std::span<const Var> variables, const Expr& condition,
              Environment& environment, const Foresight& foreseen) {
  return Chooser{context, environment, true}.choose(variables, condition, foreseen);
}

Chosen suppose(Session& session, std::span<const Var> variables, const Expr& condition, Environment& environment) {
  return Chooser{session.context(), environment, false}.choose(variables, condition, {});
}

}  // namespace troth::solver
