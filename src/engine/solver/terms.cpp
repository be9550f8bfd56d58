#include "engine/solver/terms.hpp"

#include <algorithm>
#include <utility>

#include "language/model/type.hpp"

namespace troth::solver {

namespace {

constexpr std::size_t max_nodes = std::size_t{1} << 22;
constexpr std::size_t ticks_between_checks = 4096;
// Bounds that grow past this say nothing useful, and would cost more with each product.
constexpr std::size_t max_bound_bits = 1024;

void forget_if_huge(std::optional<Number>& bound) {
  if (bound && bound->bit_length() > max_bound_bits) bound.reset();
}

}  // namespace

Term Term::truth(bool value) {
  static const Node no{.value = Value::boolean(false), .hash = 1};
  static const Node yes{.value = Value::boolean(true), .hash = 2};
  return Term{value ? &yes : &no};
}

TermSort Term::sort() const { return node_->sort; }
const Value& Term::value() const { return node_->value; }
const Interval& Term::interval() const { return node_->interval; }
Term Term::like(const Number& n) const { return node_->owner->constant(sort(), Value::number(n)); }
std::size_t Term::hash() const { return node_->hash; }

bool Terms::Same::operator()(Term a, Term b) const {
  return a->form == b->form && a->sort == b->sort && a->index == b->index && a->operands == b->operands &&
         a->value == b->value;
}

void Terms::tick() {
  if (++ticks_ % ticks_between_checks == 0) budget().check();
}

Term Terms::intern(Term::Node node) {
  tick();
  node.hash = mix(mix(static_cast<std::size_t>(node.form), node.index), node.value.defined() ? node.value.hash() : 0);
  for (Term operand : node.operands) node.hash = mix(node.hash, operand.hash());
  if (auto known = table_.find(Term{&node}); known != table_.end()) return *known;
  if (nodes_.size() == max_nodes) throw Exhausted{"the formula grew past four million terms"};
  node.owner = this;
  node.id = nodes_.size() + 1;
  return *table_.insert(Term{&nodes_.emplace_back(std::move(node))}).first;
}

Term Terms::confine(Term n, const Interval& interval) {
  Interval& known = nodes_[n->id - 1].interval;
  if (interval.low) known.low = std::max(*interval.low, known.low.value_or(*interval.low));
  if (interval.high) known.high = std::min(*interval.high, known.high.value_or(*interval.high));
  return known.bounded() && *known.low == *known.high ? integer(*known.low) : n;
}

Term Terms::constant(TermSort sort, Value value) {
  if (sort == TermSort::Bool) return Term::truth(value.is_true());
  Term::Node node{.sort = sort, .value = std::move(value)};
  if (sort == TermSort::Int) node.interval = {node.value.as_number(), node.value.as_number()};
  return intern(std::move(node));
}

Term Terms::atom(TermSort sort, Interval interval, Purpose purpose) {
  if (interval.bounded() && *interval.low >= *interval.high) return integer(*interval.low);
  return intern(
      {.form = Form::Atom, .sort = sort, .purpose = purpose, .index = ++unknowns_, .interval = std::move(interval)});
}

Term Terms::unknown(TermSort sort, std::vector<Term> arguments) {
  return intern({.form = Form::Apply, .sort = sort, .index = ++unknowns_, .operands = std::move(arguments)});
}

Term compound(Form form, TermSort sort, std::vector<Term> operands, Interval interval, std::size_t index) {
  Terms& terms = *(*std::ranges::find_if(operands, [](Term operand) { return operand->owner != nullptr; }))->owner;
  if (interval.bounded() && *interval.low == *interval.high) return terms.integer(*interval.low);
  forget_if_huge(interval.low);
  forget_if_huge(interval.high);
  return terms.intern(
      {.form = form, .sort = sort, .index = index, .operands = std::move(operands), .interval = std::move(interval)});
}

Term plainest(Term atom) {
  Terms& terms = *atom->owner;
  switch (atom.sort()) {
    case TermSort::Bool: return Term::truth(false);
    case TermSort::Int:
    case TermSort::Real: return clamp(atom.like(0), atom.interval());
    case TermSort::Text: return terms.constant(TermSort::Text, Value::text(""));
    case TermSort::Opaque: return terms.constant(TermSort::Opaque, core::plainest(core::Type::opaque("")));
  }
  throw InternalError{"a term has no sort"};
}

Term rebuild(Term term, std::vector<Term> operands) {
  if (operands == term->operands) return term;
  const std::vector<Term>& x = operands;
  switch (term->form) {
    case Form::Constant:
    case Form::Atom: return term;
    case Form::Apply:
      return term->owner->intern(
          {.form = Form::Apply, .sort = term.sort(), .index = term->index, .operands = std::move(operands)});
    case Form::Not: return !x[0];
    case Form::And: return all_of(x);
    case Form::Ite: return ite(x[0], x[1], x[2]);
    case Form::Equal: return equal(x[0], x[1]);
    case Form::LessEqual: return less_equal(x[0], x[1]);
    case Form::Forall: return forall(std::span{x}.first(x.size() - 1), x.back());
    case Form::Add: return x[0] + x[1];
    case Form::Multiply: return x[0] * x[1];
    case Form::Divide: return divide(x[0], x[1]);
    case Form::FloorDiv: return floor_div(x[0], x[1]);
    case Form::FloorMod: return floor_mod(x[0], x[1]);
    case Form::ToReal: return to_real(x[0]);
    case Form::Floor: return floor(x[0]);
    case Form::BitAnd:
    case Form::BitOr:
    case Form::BitXor: return bitwise(term->form, x[0], x[1], term->index);
    case Form::Concat: return concat(x[0], x[1]);
    case Form::Length: return length(x[0]);
    case Form::Substring: return substring(x[0], x[1], x[2]);
    case Form::Contains:
    case Form::StartsWith:
    case Form::EndsWith:
    case Form::Matches: return text_test(term->form, x[0], x[1]);
  }
  throw InternalError{"a term has no form"};
}

// A long run makes terms too deep for recursion.
std::vector<Term> subterms(std::span<const Term> roots, const std::function<bool(Term)>& skip) {
  std::vector<Term> order;
  std::unordered_set<Term> seen;
  std::vector<std::pair<Term, std::size_t>> path;
  const auto enter = [&](Term term) {
    if (!(skip && skip(term)) && seen.insert(term).second) path.emplace_back(term, 0);
  };
  for (Term root : roots) {
    enter(root);
    while (!path.empty()) {
      auto& [term, next] = path.back();
      if (next < term->operands.size()) {
        enter(term->operands[next++]);
      } else {
        order.push_back(term);
        path.pop_back();
      }
    }
  }
  return order;
}

namespace {

// Terms older than `oldest` hold no atom that changes.
Term rewrite_since(std::size_t oldest, Term root, Substitution& done, const std::function<Term(Term)>& on_atom) {
  const auto stays = [&](Term term) { return term->id < oldest || term.is_constant(); };
  const auto result = [&](Term term) { return stays(term) ? term : done.at(term); };
  for (Term term : subterms({&root, 1}, [&](Term part) { return stays(part) || done.contains(part); })) {
    std::vector<Term> operands = term->operands;
    for (Term& operand : operands) operand = result(operand);
    done.emplace(term, term->form == Form::Atom ? on_atom(term) : rebuild(term, std::move(operands)));
  }
  return result(root);
}

}  // namespace

Term rewrite(Term term, Substitution& done, const std::function<Term(Term)>& on_atom) {
  return rewrite_since(0, term, done, on_atom);
}

Term substitute(Term term, const Substitution& substitution) {
  std::size_t oldest = term->id + 1;
  for (const auto& [atom, replacement] : substitution) oldest = std::min(oldest, atom->id);
  Substitution done;
  return rewrite_since(oldest, term, done, [&](Term atom) {
    const auto found = substitution.find(atom);
    return found == substitution.end() ? atom : found->second;
  });
}

Atoms atoms_of(std::span<const Term> terms) {
  Atoms atoms = subterms(terms);
  std::erase_if(atoms, [](Term term) { return term->form != Form::Atom || term->purpose == Purpose::Bound; });
  return atoms;
}

}  // namespace troth::solver
