#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <functional>
#include <utility>

#include "base/overloaded.hpp"
#include "language/model/build.hpp"
#include "language/model/defined.hpp"
#include "language/model/linear.hpp"
#include "testing/derive/templates/places.hpp"
#include "testing/derive/templates/sites.hpp"
#include "testing/derive/templates/summary.hpp"

namespace troth::derive {
namespace {

using core::Expr;
using core::Op;
using core::Sort;
using core::Stmt;
using core::Type;
using core::Var;

/// Rounds that depend on the state or the inputs: of a loop that ends within that many, and of any other.
constexpr std::size_t many_rounds = 32, few_rounds = 3;
/// Rounds of all loops together: those that depend on something, and all.
constexpr std::size_t most_open_rounds = 256, most_rounds = 4096;
/// Each round takes time for every fact and name so far, so no loop goes on once there are this many.
constexpr std::size_t most_remembered = 256;
/// A value of more nodes gets a name, so that using it twice does not double it.
constexpr std::size_t largest_unnamed = 48;

/// A loop did not end within `many_rounds`.
struct Unending {};

/// The collection as a seq in the order in which `for` visits it.
Expr in_order(const Expr& domain) {
  const Type& type = domain->type;
  if (type.is(Sort::Map)) return in_order(core::make(Op::Keys, Type::set(type.key()), {domain}));
  return type.is(Sort::Set) ? core::make(Op::Sorted, Type::seq(type.element()), {domain}) : domain;
}

/// Whether `for` has a round number `n` over the domain, and the item of that round.
std::pair<Expr, Expr> round_of(const Expr& domain, std::size_t n) {
  if (domain->op == Op::All && domain->target.is(Sort::Int) && domain->target.low() && domain->target.high()) {
    const Number item = *domain->target.low() + n;
    return {core::truth(item <= *domain->target.high()), core::integer(item)};
  }
  if (domain->op == Op::Range) {
    const Expr item = core::make(Op::Add, Type::integer(), {domain->operands[0], core::integer(n)});
    return {core::relation(Op::LessEqual, item, domain->operands[1]), item};
  }
  const Expr seq = in_order(domain);
  const Type& type = seq->type;
  if (!type.is(Sort::Array)) {
    const Expr item = core::make(Op::Index, type.element(), {seq, core::integer(n)});
    return {core::relation(Op::Greater, core::length_of(domain), core::integer(n)), item};
  }
  if (n >= core::array_length(type)) return {core::truth(false), nullptr};
  return {core::truth(true),
          core::make(Op::Index, type.element(), {seq, core::literal(core::array_key(type, n), type.key())})};
}

/// `if c then a else b`; for numbers that differ by little, `b + (if c then a - b else 0)`, which has `b` once.
Expr either(const Expr& c, const Expr& a, const Expr& b) {
  if (core::same(a, b)) return a;
  if (a->type.is_number() && b->op != Op::Literal) {
    core::Linear gap = core::linear(a);
    gap.add(b, -1);
    if (gap.multiples.empty()) {
      const Expr zero = core::literal(Value::integer(0), a->type);
      return core::make(Op::Add, a->type,
                        {b, core::make(Op::If, a->type, {c, core::expression_of(gap, a->type), zero})});
    }
  }
  return core::make(Op::If, a->type, {c, a, b});
}

/// Runs a routine on expressions instead of values.
class Summariser {
 public:
  Summariser(Space& space, std::size_t rounds) : space_{space} {
    summary_.rounds = rounds;
    summary_.allowed = core::truth(true);
    summary_.cut = core::truth(false);
  }

  Summary operator()(const core::Routine& routine) {
    run(routine.body);
    summary_.allowed = closed(summary_.allowed);
    summary_.cut = closed(summary_.cut);
    for (const Var& result : routine.results) summary_.results.push_back(closed(result_value(result)));
    for (const auto& [variable, value] : values_) {
      if (variable->role == core::Role::State) summary_.state[variable] = closed(value);
    }
    return std::move(summary_);
  }

 private:
  using Action = std::function<void()>;

  void run(const Stmt& stmt) {
    const Span& span = stmt->span;
    std::visit(Overloaded{
                   [&](const core::Require& s) { require(s.condition, span); },
                   [&](const core::Assume& s) { assume(condition(s.condition, span)); },
                   [&](const core::Abort&) { oblige(core::truth(false), span, false); },
                   [&](const core::Assign& s) { assign(s, span); },
                   [&](const core::Update& s) { update(s, span); },
                   [&](const core::Sequence& s) { sequence(s); },
                   [&](const core::Choice& s) { choose(s.branches); },
                   [&](const core::If& s) {
                     branch(
                         decision(s.condition, span), [&] { run(s.then); }, [&] { run(s.otherwise); });
                   },
                   [&](const core::While& s) { repeat(s, span, 0); },
                   [&](const core::For& s) { visit(s, value(s.domain, span), 0, 0); },
                   [&](const core::Fix& s) { enter(s, 0); },
                   [&](const core::Recur& s) { recur(s); },
                   [&](const core::Declare& s) { declare(s.variable, s.value, span); },
                   [&](const core::Invoke& s) { invoke(s, span); },
                   []<core::TesterForm Form>(const Form&) { throw InternalError{"a routine holds a step of a test"}; },
               },
               stmt->form);
  }

  void require(const Expr& source, const Span& span) {
    note_atoms(source);
    note_operators(source);
    for (const Expr& part : core::conjuncts(source)) {
      oblige(resolve(core::defined(part)), span, false);
      oblige(resolve(part), part->span.source != nullptr ? part->span : span, true);
    }
  }

  void assign(const core::Assign& assignment, const Span& span) {
    Conditions places;
    Conditions values;
    for (std::size_t i = 0; i < assignment.places.size(); ++i) {
      note_operators(assignment.places[i]);
      note_operators(assignment.values[i]);
      oblige(resolve(can_store(assignment.places[i], assignment.values[i])), span, false);
      places.push_back(with_keys_resolved(assignment.places[i]));
      values.push_back(resolve(assignment.values[i]));
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Var& root = core::root_of(*places[i]);
      set(root, space_.simplify(stored(places[i], values[i], resolve(core::reference(root))), facts_));
    }
  }

  Expr with_keys_resolved(const Expr& place) {
    return core::map_operands(
        place, [&](const Expr& part) { return part == place->operands[0] ? with_keys_resolved(part) : resolve(part); });
  }

  void update(const core::Update& update, const Span& span) {
    core::Substitution earlier;
    for (const Var& target : update.targets) {
      const Var before = scratch_.emplace_back(core::make_local(target->name, target->type));
      values_[before.get()] = resolve(core::reference(target));
      earlier[target.get()] = core::reference(before);
    }
    for (const Var& target : update.targets) set(target, choice(target->name, target->type));
    const std::function<Expr(const Expr&)> without_old = [&](const Expr& expr) {
      return expr->op == Op::Old ? core::substitute(without_old(expr->operands[0]), earlier)
                                 : core::map_operands(expr, without_old);
    };
    assume(condition(without_old(update.relation), span));
  }

  void sequence(const core::Sequence& block) {
    // A recursion may declare a variable again while it is in scope.
    core::Substitution hidden;
    for (const Stmt& step : block.steps) {
      const auto* declaration = step->as<core::Declare>();
      const auto outer = declaration != nullptr ? values_.find(declaration->variable.get()) : values_.end();
      if (outer != values_.end()) hidden.insert(*outer);
      run(step);
    }
    for (const auto& [variable, value] : hidden) values_[variable] = value;
  }

  void choose(std::span<const Stmt> branches) {
    if (branches.size() == 1) return run(branches.front());
    branch(
        choice("way", Type::boolean()), [&] { run(branches.front()); }, [&] { choose(branches.subspan(1)); });
  }

  void declare(const Var& variable, const Expr& source, const Span& span) {
    set(variable, source ? fitting_value(source, variable->type, span) : choice(variable->name, variable->type));
  }

  void invoke(const core::Invoke& call, const Span& span) {
    const core::Routine& routine = *call.routine;
    for (std::size_t i = 0; i < routine.inputs.size(); ++i) declare(routine.inputs[i], call.arguments[i], span);
    run(routine.body);
    for (std::size_t i = 0; i < call.results.size(); ++i) set(call.results[i], result_value(routine.results[i]));
  }

  void repeat(const core::While& loop, const Span& span, std::size_t open) {
    const std::vector<Var> assigned = core::assigned_variables(loop.body);
    for (;;) {
      const Expr guard = decision(loop.guard, span);
      if (skips(guard)) return blur(loop.body, [&] { decision(loop.guard, span); });
      if (!goes_on(guard, open)) return;
      if (!core::is_true(guard))
        return branch(
            guard, [&] { run(loop.body), repeat(loop, span, open + 1); }, [] {});
      const Conditions before = values_of(assigned);
      run(loop.body);
      // A round that is always taken and changes nothing is taken for ever.
      if (std::ranges::equal(before, values_of(assigned), core::same)) return oblige(core::truth(false), span, false);
    }
  }

  Conditions values_of(std::span<const Var> variables) const {
    Conditions values;
    for (const Var& variable : variables) values.push_back(core::substitute(core::reference(variable), values_));
    return values;
  }

  void visit(const core::For& loop, const Expr& domain, std::size_t n, std::size_t open) {
    for (;; ++n) {
      const std::pair<Expr, Expr> round = round_of(domain, n);
      const Expr guard = space_.simplify(round.first, facts_);
      if (skips(guard)) return blur(loop.body, [&] { set(loop.binder, choice(loop.binder->name, loop.binder->type)); });
      const auto body = [&] {
        set(loop.binder, space_.simplify(round.second, facts_));
        run(loop.body);
      };
      if (!goes_on(guard, open)) return;
      if (!core::is_true(guard))
        return branch(
            guard, [&] { body(), visit(loop, domain, n + 1, open + 1); }, [] {});
      body();
    }
  }

  bool skips(const Expr& guard) const { return summary_.rounds == 0 && guard->op != Op::Literal; }

  /// Stands for any number of rounds. One round is run, so that the sites in it are seen to depend on a choice.
  void blur(const Stmt& body, const Action& begin_round) {
    const auto forget = [&] {
      for (const Var& variable : core::assigned_variables(body)) set(variable, choice(variable->name, variable->type));
    };
    forget();
    branch(
        choice("round", Type::boolean()), [&] { begin_round(), run(body); }, [] {});
    forget();
  }

  void enter(const core::Fix& fix, std::size_t depth) {
    recursions_.emplace_back(&fix, depth);
    run(fix.body);
    recursions_.pop_back();
  }

  void recur(const core::Recur& call) {
    const auto [fix, depth] =
        *std::find_if(recursions_.rbegin(), recursions_.rend(), [&](auto& r) { return r.first->name == call.name; });
    if (has_another_round(core::truth(true), depth)) enter(*fix, depth + 1);
  }

  bool goes_on(const Expr& guard, std::size_t open) {
    if (core::is_false(guard)) return false;
    space_.budget().check();
    if (std::max(facts_.size(), assumptions_) + definitions_.size() > most_remembered) rounds_ = most_rounds;
    return (core::is_true(guard) && ++rounds_ < most_rounds) || has_another_round(guard, open);
  }

  /// Whether to unroll a round that is taken where `guard` holds. The runs that would take any other are cut.
  bool has_another_round(const Expr& guard, std::size_t open) {
    const Expr taken = core::conjunction(with({summary_.allowed}, with(path_, {guard})));
    const Finding run = space_.find({summary_.legal(), closed(taken)});
    if (run.proved_empty()) return false;
    if (run.values && open < summary_.rounds && ++open_rounds_ < most_open_rounds && rounds_ < most_rounds) return true;
    if (summary_.rounds == many_rounds) throw Unending{};
    summary_.cut = core::disjunction(summary_.cut, taken);
    assume(core::negation(guard));
    return false;
  }

  void branch(const Expr& condition, const Action& then, const Action& otherwise) {
    if (condition->op == Op::Literal) return core::is_true(condition) ? then() : otherwise();
    const auto under = [&](const Expr& fact, const Action& side) {
      const std::size_t known = facts_.size();
      core::Substitution before = values_;
      path_.push_back(fact);
      facts_.push_back(fact);
      side();
      path_.pop_back();
      facts_.resize(known);
      return std::exchange(values_, std::move(before));
    };
    const core::Substitution yes = under(condition, then);
    const core::Substitution no = under(space_.simplify(core::negation(condition)), otherwise);
    for (const Var& variable : assigned_) {
      const auto on = [&](const core::Substitution& side) {
        const auto found = side.find(variable.get());
        return found != side.end()                   ? found->second
               : variable->role == core::Role::State ? core::reference(variable)
                                                     : nullptr;
      };
      const Expr a = on(yes);
      const Expr b = on(no);
      if (!yes.contains(variable.get()) && !no.contains(variable.get())) continue;
      values_[variable.get()] = a && b ? named(variable, either(condition, a, b)) : a ? a : b;
    }
  }

  Expr result_value(const Var& result) const {
    const auto found = values_.find(result.get());
    return found != values_.end() ? found->second : core::literal(core::plainest(result->type), result->type);
  }

  void set(const Var& variable, const Expr& value) {
    if (std::ranges::count(assigned_, variable) == 0) assigned_.push_back(variable);
    for (const auto& [part, meaning] : core::standing_for(variable, named(variable, value))) values_[part] = meaning;
  }

  Expr named(const Var& variable, const Expr& value) {
    if (core::size_of(value, largest_unnamed) < largest_unnamed) return value;
    // A `let` is worked out on every path, so it needs a value on those where the run does not get here.
    const Expr spare = core::literal(core::plainest(value->type), value->type);
    const Expr total = core::make(Op::If, value->type, {space_.simplify(core::defined(value)), value, spare});
    definitions_.emplace_back(core::make_local(variable->name, value->type), space_.simplify(total));
    return core::reference(definitions_.back().first);
  }

  /// The expression under a `let` for each name that it needs.
  Expr closed(Expr expr) const {
    std::vector<Var> needed = definitions_.empty() ? std::vector<Var>{} : core::free_variables(expr);
    for (const auto& definition : boost::adaptors::reverse(definitions_)) {
      const auto& [name, value] = definition;
      if (std::ranges::count(needed, name) == 0) continue;
      expr = core::make({.op = Op::Let, .type = expr->type, .operands = {value, expr}, .variable = name});
      std::ranges::move(core::free_variables(value), std::back_inserter(needed));
    }
    return expr;
  }

  Expr choice(const std::string& name, const Type& type) {
    return core::reference(summary_.choices.emplace_back(core::make_local(name, type)));
  }

  Expr resolve(const Expr& source) { return space_.simplify(core::substitute(source, values_), facts_); }

  Expr value(const Expr& source, const Span& span) {
    note_operators(source);
    oblige(resolve(core::defined(source)), span, false);
    return resolve(source);
  }

  Expr fitting_value(const Expr& source, const Type& type, const Span& span) {
    Expr resolved = value(source, span);
    oblige(resolve(core::fits(source, type)), span, false);
    return resolved;
  }

  Expr condition(const Expr& source, const Span& span) {
    note_atoms(source);
    return value(source, span);
  }

  Expr decision(const Expr& source, const Span& span) {
    Expr resolved = condition(source, span);
    note(Site::Kind::Branch, resolved, core::truth(true), core::truth(true), source->span);
    return resolved;
  }

  void assume(const Expr& fact) {
    summary_.allowed = core::conjunction(summary_.allowed, core::implication(core::conjunction(path_), fact));
    assumptions_ += core::is_true(fact) ? 0 : 1;
    facts_.push_back(fact);
  }

  void oblige(const Expr& fact, const Span& span, bool required) {
    if (core::is_true(fact)) return;
    const Expr broken = closed(core::conjunction(with({summary_.allowed}, with(path_, {core::negation(fact)}))));
    const Expr kept = summary_.depends_on_choice(broken)
                          ? core::negation(summary_.for_some_choice(broken))
                          : closed(core::implication(core::conjunction(with({summary_.allowed}, path_)), fact));
    summary_.duties.push_back({space_.simplify(kept), span, required});
    facts_.push_back(fact);
  }

  void note_atoms(const Expr& source) {
    for (const Atom& atom : atoms_in(source)) {
      note(Site::Kind::Atom, resolve(atom.condition), resolve(atom.counts), resolve(core::defined(atom.condition)),
           atom.condition->span);
    }
  }

  void note_operators(const Expr& source) {
    for (const Expr& node : operators_in(source)) {
      note(core::compares_numbers(*node) ? Site::Kind::Comparison : Site::Kind::Operator,
           core::map_operands(node, [&](const Expr& operand) { return resolve(operand); }), core::truth(true),
           resolve(core::defined(node)), node->span);
    }
  }

  void note(Site::Kind kind, const Expr& node, const Expr& counts, const Expr& defined, const Span& span) {
    const bool whole = kind == Site::Kind::Branch || kind == Site::Kind::Atom;
    const Expr complete = whole ? closed(node) : core::map_operands(node, [&](const Expr& e) { return closed(e); });
    summary_.sites.push_back({kind, complete, closed(core::conjunction(with(path_, {counts}))), closed(defined), span});
  }

  Space& space_;
  Summary summary_;
  core::Substitution values_;
  std::vector<Var> assigned_;  // in a fixed order, which `values_` lacks
  std::vector<Var> scratch_;
  std::vector<std::pair<Var, Expr>> definitions_;
  Conditions path_;   // the way here
  Conditions facts_;  // that, and what was required and assumed along it
  std::vector<std::pair<const core::Fix*, std::size_t>> recursions_;
  std::size_t assumptions_ = 0;  // which, unlike facts, outlast their branch
  std::size_t rounds_ = 0;
  std::size_t open_rounds_ = 0;
};

}  // namespace

Summary summarise(const core::Routine& routine, Space& space) {
  try {
    return Summariser{space, many_rounds}(routine);
  } catch (const Unending&) {
    return Summariser{space, few_rounds}(routine);
  }
}

Summary summarise_around_loops(const core::Routine& routine, Space& space) { return Summariser{space, 0}(routine); }

}  // namespace troth::derive
