#include "language/model/defined.hpp"

#include <algorithm>
#include <vector>

#include "language/model/build.hpp"
#include "language/model/rewrite.hpp"

namespace troth::core {
namespace {

Expr within(const Expr& number, const Type& range) {
  const Type known = declared_type(number);
  const bool low = range.low() && !(known.low() && *range.low() <= *known.low());
  const bool high = range.high() && !(known.high() && *known.high() <= *range.high());
  return conjunction(low ? relation(Op::GreaterEqual, number, integer(*range.low())) : truth(true),
                     high ? relation(Op::LessEqual, number, integer(*range.high())) : truth(true));
}

Expr all_fit(std::span<const Expr> parts, std::span<const Field> fields) {
  std::vector<Expr> clauses;
  for (std::size_t i = 0; i < parts.size(); ++i) clauses.push_back(fits(parts[i], fields[i].type));
  return conjunction(clauses);
}

/// Of two entries with one key, only the later is stored.
Expr entries_fit(std::span<const Expr> entries, const Type& map) {
  const auto part = [](const Expr& entry, std::size_t i) {
    return entry->op == Op::Display ? entry->operands[i] : field(entry, i);
  };
  std::vector<Expr> clauses;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Expr key = part(entries[i], 0);
    Expr stored = fits(part(entries[i], 1), map.element());
    for (std::size_t later = i + 1; later < entries.size() && !is_true(stored); ++later) {
      const Expr other = part(entries[later], 0);
      if (key->op == Op::Literal && other->op == Op::Literal && key->value != other->value) continue;
      stored = disjunction(relation(Op::Equal, key, other), stored);
    }
    clauses.push_back(conjunction(fits(key, map.key()), stored));
  }
  return conjunction(clauses);
}

Expr items_fit(const Expr& collection, const Type& type) {
  const bool map = type.is(Sort::Map);
  std::vector<Expr> clauses;
  if (collection->op == Op::Display) {
    if (map) return entries_fit(collection->operands, type);
    for (const Expr& operand : collection->operands) clauses.push_back(fits(operand, type.element()));
  } else if (collection->op == Op::Union || collection->op == Op::Concat) {
    for (const Expr& operand : collection->operands) clauses.push_back(fits(operand, type));
  } else if (collection->op == Op::Override && is_true(fits(collection->operands[0], type))) {
    clauses.push_back(fits(collection->operands[1], type));
  } else {
    const Type known = declared_type(collection);
    const Var item = make_local(map ? "key" : "item", map ? known.key() : known.element());
    Expr each = fits(reference(item), map ? type.key() : type.element());
    if (map) {
      each = conjunction(each, fits(make(Op::Lookup, type.element(), {collection, reference(item)}), type.element()));
    }
    clauses.push_back(quantified(Op::Forall, item, collection, each));
  }
  return conjunction(clauses);
}

Expr call_defined(const Expression& call) {
  std::vector<Expr> clauses;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    clauses.push_back(fits(call.operands[i], call.function->parameters[i]->type));
  }
  if (!is_recursive(*call.function)) {
    const Expr body = unfold(call);
    clauses.push_back(defined(body));
    clauses.push_back(fits(body, call.function->result));
  }
  return conjunction(clauses);
}

Expr has_field(const Expression& access) {
  const Expr& subject = access.operands[0];
  std::vector<Expr> owners;
  const auto cases = subject->type.cases();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto position = field_index(cases[i].fields, access.name);
    if (position && cases[i].fields[*position].type.erased() == access.type) owners.push_back(is_case(subject, i));
  }
  return owners.size() == cases.size() ? truth(true) : disjunction(owners);
}

Expr has_length(const Expr& seq, const Type& array) {
  return relation(Op::Equal, length_of(seq), integer(array_length(array)));
}

/// That each seq in the value has the length of the array that it becomes.
Expr can_become(const Expr& value, const Type& type) {
  const Type& given = value->type;
  if (given == type) return truth(true);
  std::vector<Expr> clauses;
  if (type.is(Sort::Option)) {
    const Expr inside = can_become(case_field(value, 1, 0), type.element());
    if (!is_true(inside)) clauses.push_back(implication(is_case(value, 1), inside));
  } else if (type.is(Sort::Tuple)) {
    for (std::size_t i = 0; i < type.fields().size(); ++i)
      clauses.push_back(can_become(field(value, i), type.fields()[i].type));
  } else if (type.is(Sort::Map)) {
    const Var key = make_local("key", given.key());
    const Expr entry =
        conjunction(can_become(reference(key), type.key()),
                    can_become(make(Op::Lookup, given.element(), {value, reference(key)}), type.element()));
    clauses.push_back(quantified(Op::Forall, key, value, entry));
  } else if (type.is(Sort::Array) || type.is(Sort::Seq) || type.is(Sort::Set)) {
    if (type.is(Sort::Array) && given.is(Sort::Seq)) clauses.push_back(has_length(value, type));
    const Var item = make_local("item", given.element());
    clauses.push_back(quantified(Op::Forall, item, value, can_become(reference(item), type.element())));
  }
  return conjunction(clauses);
}

/// That the node itself does not fault, given that its operands do not.
Expr node_defined(const Expr& expr) {
  const std::vector<Expr>& x = expr->operands;
  const auto ordered = [](const Expr& a, const Expr& b) { return relation(Op::LessEqual, a, b); };
  switch (expr->op) {
    case Op::Call: return call_defined(*expr);
    case Op::Convert: return can_become(x[0], expr->type);
    case Op::Comprehension:
      if (!expr->type.is(Sort::Array)) return truth(true);
      return has_length(make(Op::Comprehension, Type::seq(expr->type.element()), x), expr->type);
    case Op::Divide:
    case Op::Quotient:
    case Op::Remainder:
    case Op::FloorDiv:
    case Op::FloorMod: return relation(Op::NotEqual, x[1], literal(Value::integer(0), x[1]->type));
    case Op::ShiftLeft:
    case Op::ShiftRight: return fits(x[1], Type::integer(0));
    case Op::Index:
      if (x[0]->type.is(Sort::Array)) return fits(x[1], x[0]->type.key());
      return conjunction(fits(x[1], Type::integer(0)), relation(Op::Less, x[1], length_of(x[0])));
    case Op::Lookup: return relation(Op::In, x[1], x[0]);
    case Op::Slice:
      return conjunction({{fits(x[1], Type::integer(0)), ordered(x[1], x[2]), ordered(x[2], length_of(x[0]))}});
    case Op::Least:
    case Op::Greatest: return x[0]->type.is(Sort::Array) ? truth(true) : negation(is_empty(x[0]));
    case Op::CaseField: return has_field(*expr);
    case Op::Unwrap: return is_case(x[0], 1);
    case Op::Display:
      if (expr->type.is(Sort::Array)) return truth(x.size() == array_length(expr->type));
      return expr->type.is(Sort::Record) ? all_fit(x, expr->type.fields()) : truth(true);
    case Op::Construct:
      return expr->type.is(Sort::Enum) ? all_fit(x, expr->type.cases()[expr->index].fields) : truth(true);
    default: return truth(true);
  }
}

}  // namespace

Expr defined(const Expr& expr) {
  if (!may_fault(expr)) return truth(true);
  const std::vector<Expr>& x = expr->operands;
  switch (expr->op) {
    case Op::And:
    case Op::Implies:
    case Op::When: return conjunction(defined(x[0]), implication(x[0], defined(x[1])));
    case Op::Or: return conjunction(defined(x[0]), disjunction(x[0], defined(x[1])));
    case Op::If:
      return conjunction(
          {{defined(x[0]), implication(x[0], defined(x[1])), implication(negation(x[0]), defined(x[2]))}});
    case Op::Forall:
    case Op::Exists:
    case Op::For: return conjunction(defined(x[0]), quantified(Op::Forall, expr->variable, x[0], defined(x[1])));
    case Op::Let:
      return conjunction(defined(x[0]),
                         make({.op = Op::Let, .operands = {x[0], defined(x[1])}, .variable = expr->variable}));
    case Op::Old: return make(Op::Old, Type::boolean(), {defined(x[0])});
    default: break;
  }
  std::vector<Expr> clauses;
  for (const Expr& operand : x) clauses.push_back(defined(operand));
  clauses.push_back(node_defined(expr));
  return conjunction(clauses);
}

Expr fits(const Expr& expr, const Type& type) {
  if (expr->op == Op::Literal) return truth(type.admits(expr->value));
  if (type == type.erased() || type == declared_type(expr)) return truth(true);
  const std::vector<Expr>& x = expr->operands;
  if (expr->op == Op::If) {
    return conjunction(implication(x[0], fits(x[1], type)), implication(negation(x[0]), fits(x[2], type)));
  }
  switch (type.sort()) {
    case Sort::Int: return within(expr, type);
    case Sort::Option:
      if (expr->op == Op::Construct) return x.empty() ? truth(true) : fits(x[0], type.element());
      return implication(is_case(expr, 1), fits(case_field(expr, 1, 0), type.element()));
    case Sort::Tuple: {
      if (expr->op == Op::Display) return all_fit(x, type.fields());
      std::vector<Expr> parts;
      for (std::size_t i = 0; i < type.fields().size(); ++i) parts.push_back(field(expr, i));
      return all_fit(parts, type.fields());
    }
    default: return items_fit(expr, type);
  }
}

Type declared_type(const Expr& expr) {
  const auto whole = [&] { return declared_type(expr->operands[0]); };
  switch (expr->op) {
    case Op::Variable: return expr->variable->type;
    case Op::Call: return expr->function->result;
    case Op::Wrap: return expr->target;
    case Op::All: return Type::set(expr->target);
    case Op::Field: return whole().fields()[expr->index].type;
    case Op::Keys: return Type::set(whole().key());
    case Op::Values:
    case Op::ToSet: return Type::set(whole().element());
    case Op::Sorted: return Type::seq(whole().element());
    case Op::Index:
    case Op::Lookup:
    case Op::Unwrap:
    case Op::Least:
    case Op::Greatest: return expr->operands[0]->type.is(Sort::Text) ? expr->type : whole().element();
    case Op::Old:
    case Op::Intersection:
    case Op::Difference:
    case Op::Without:
    case Op::Slice:
    case Op::Take:
    case Op::Drop: return whole();
    default: return expr->type;
  }
}

Expr all_of(const Type& type) { return make({.op = Op::All, .type = Type::set(type.erased()), .target = type}); }

Expr quantified(Op op, const Var& variable, const Expr& domain, const Expr& body) {
  if (op == Op::Forall ? is_true(body) : is_false(body)) return body;
  return make({.op = op, .operands = {domain, body}, .variable = variable});
}

Substitution standing_for(const Var& variable, const Expr& value) {
  Substitution all{{variable.get(), value}};
  for (std::size_t i = 0; i < variable->parts.size(); ++i) all.merge(standing_for(variable->parts[i], field(value, i)));
  return all;
}

Expr length_of(const Expr& collection) { return make(Op::Len, Type::integer(), {collection}); }

Expr is_empty(const Expr& collection) {
  return relation(Op::Equal, collection, literal(Value::list(), collection->type));
}

}  // namespace troth::core
