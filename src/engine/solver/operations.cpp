#include "engine/solver/operations.hpp"

#include <algorithm>
#include <utility>

#include "engine/solver/collections.hpp"

namespace troth::solver {

namespace {

using core::Expression;
using core::Op;
using core::Sort;
using core::Type;

constexpr std::size_t word_bits = 65;  // a sign and 64 bits, so that both u64 and i64 fit
constexpr std::size_t longest_unknown_shift = 128;
constexpr std::size_t longest_shift = 1 << 16;
constexpr std::size_t widest_constant_range = 1 << 16;

bool is_text(const Symbolic& value) { return value->shape == Shape::Scalar; }
Term extent(const Symbolic& whole) { return is_text(whole) ? length(whole->term) : size_of(whole); }
Term magnitude(Term n) { return maximum(maximum(n, -n), n.like(0)); }
Term is_proper_subset(const Symbolic& a, const Symbolic& b) { return is_subset(a, b) && !is_subset(b, a); }

bool spans_few(Term low, Term high, std::size_t most) {
  return low.interval().low && high.interval().high && *high.interval().high - *low.interval().low < most;
}

Term sum(const Symbolic& collection, Term zero) {
  Term total = zero;
  for (const auto& [present, item] : items_of(collection)) total = total + ite(present, item->term, zero);
  return total;
}

}  // namespace

Term range_length(Term low, Term high) { return clamp(high - low + low.like(1), {0, {}}); }

bool is_narrow(Term low, Term high) {
  const auto& width = (high - low).interval().high;
  return spans_few(low, high, low.is_constant() && high.is_constant() ? widest_constant_range : widest_listed_range) ||
         (width && *width < widest_listed_range);
}

Term is_member(const Symbolic& item, const Symbolic& collection) {
  if (collection->shape == Shape::Table) return entry_at(collection, item).present;
  return some(collection, [&](const Entry& entry) { return equal(entry.value, item); });
}

Symbolic Operations::apply(const Expression& expr, std::span<const Symbolic> operands) {
  const Symbolic& a = operands.front();
  const Symbolic& b = operands[std::min<std::size_t>(1, operands.size() - 1)];
  const auto image_of = [&](auto take) { return image(a, expr.type.element(), take); };
  const auto clamped = [&] { return minimum(clamp(b->term, {0, {}}), extent(a)); };
  switch (expr.op) {
    case Op::Convert: return convert(a, expr.type);
    case Op::Range: return range_set(a->term, b->term);
    case Op::Union:
    case Op::Override: return unite(a, b);
    case Op::Intersection: return a->rule && !b->rule ? restrict_to(b, a, true) : restrict_to(a, b, true);
    case Op::Difference:
    case Op::Without: return restrict_to(a, b, false);
    case Op::Concat: return is_text(a) ? Symbolic{concat(a->term, b->term)} : concatenate(a, b);
    case Op::Min: return Symbolic{minimum(a->term, b->term)};
    case Op::Max: return Symbolic{maximum(a->term, b->term)};
    case Op::Least:
    case Op::Greatest: return or_plainest(extreme(a, expr.op == Op::Least), expr.type);
    case Op::Keys: return keys_of(a);
    case Op::Values:
    case Op::ToSet: return image_of([](const Entry& entry) { return entry.value; });
    case Op::Dom: return image_of([](const Entry& entry) { return entry.key->parts[0]; });
    case Op::Ran: return image_of([](const Entry& entry) { return entry.key->parts[1]; });
    case Op::Inverse:
      return image_of([](const Entry& entry) { return tuple({entry.key->parts[1], entry.key->parts[0]}); });
    case Op::Sorted: return seq_of(terms_, ascending(terms_, items_of(a)));
    case Op::Reverse: return is_text(a) ? Symbolic{reversed_text(a->term)} : reversed(a);
    case Op::Compose: return compose(a, b);
    case Op::Closure: return closure(a);

    case Op::Index: {
      const Term at = position(expr.operands[0]->type, extent(a), b);
      return is_text(a) ? Symbolic{substring(a->term, at, at.like(1))} : or_plainest(item_at(a, at), expr.type);
    }
    case Op::Lookup: {
      const Entry found = entry_at(a, b);
      fault_unless(found.present);
      return or_plainest(found.value, expr.type);
    }
    case Op::Slice: {
      const Term to = operands[2]->term;
      fault_unless(within(b->term, {0, {}}) && less_equal(b->term, to) && less_equal(to, extent(a)));
      return part(a, b->term, to);
    }
    case Op::Take: return part(a, terms_.integer(0), clamped());
    case Op::Drop: return part(a, clamped(), extent(a));

    case Op::Field: return a->parts[expr.index];
    case Op::CaseField: return or_plainest(case_field(expr, a), expr.type);
    case Op::Unwrap:
      fault_unless(is_case(a, 1));
      return or_plainest(a->parts.size() == 2 && a->parts[1].defined() ? a->parts[1]->parts[0] : Symbolic{}, expr.type);
    default: return Symbolic{scalar(expr, operands)};
  }
}

Term Operations::scalar(const Expression& expr, std::span<const Symbolic> operands) {
  const Symbolic& a = operands.front();
  const Symbolic& b = operands.back();
  const Term x = a->term;
  const Term y = b->term;
  switch (expr.op) {
    case Op::Not: return !x;
    case Op::Iff:
    case Op::Equal: return equal(a, b);
    case Op::NotEqual: return !equal(a, b);
    case Op::Less: return less(a, b);
    case Op::LessEqual: return !less(b, a);
    case Op::Greater: return less(b, a);
    case Op::GreaterEqual: return !less(a, b);
    case Op::Subset: return is_subset(a, b);
    case Op::ProperSubset: return is_proper_subset(a, b);
    case Op::Superset: return is_subset(b, a);
    case Op::ProperSuperset: return is_proper_subset(b, a);
    case Op::In: return is_member(a, b);
    case Op::Substring: return text_test(Form::Contains, y, x);
    case Op::Is: return is_case(a, expr.index);

    case Op::Negate: return -x;
    case Op::Add: return x + y;
    case Op::Subtract: return x - y;
    case Op::Multiply: return x * y;
    case Op::Divide:
    case Op::Quotient:
    case Op::Remainder:
    case Op::FloorDiv:
    case Op::FloorMod: return division(expr.op, x, y);
    case Op::Abs: return magnitude(x);
    case Op::Floor: return floor(x);
    case Op::Wrap: return wrap(x, *expr.target.low(), *expr.target.high());
    case Op::BitAnd: return bits(Form::BitAnd, x, y);
    case Op::BitOr: return bits(Form::BitOr, x, y);
    case Op::BitXor: return bits(Form::BitXor, x, y);
    case Op::BitNot: return x.like(-1) - x;
    case Op::ShiftLeft:
    case Op::ShiftRight: return shift(expr.op, x, y);

    case Op::Len: return extent(a);
    case Op::Sum: return sum(a, terms_.constant(sort_of(expr.type), Value::integer(0)));
    case Op::StartsWith: return is_text(a) ? text_test(Form::StartsWith, x, y) : occurs_at(a, b, x.like(0));
    case Op::EndsWith: return is_text(a) ? text_test(Form::EndsWith, x, y) : occurs_at(a, b, x - y);
    case Op::Matches: return text_test(Form::Matches, x, y);
    default: throw InternalError{"an operator was encoded that has no value of its own"};
  }
}

Term Operations::division(Op op, Term a, Term b) {
  const Term zero = b.like(0);
  fault_unless(!equal(b, zero));
  const auto signed_as = [&](Term source, Term n) { return ite(less(source, zero), -n, n); };
  switch (op) {
    case Op::Quotient: return signed_as(a, signed_as(b, floor_div(magnitude(a), magnitude(b))));
    case Op::Remainder: return signed_as(a, floor_mod(magnitude(a), magnitude(b)));
    case Op::FloorDiv: return floor_div(a, b);
    case Op::FloorMod: return floor_mod(a, b);
    default: return divide(a, b);
  }
}

Term Operations::bits(Form form, Term a, Term b) {
  if (!is_exact_bitwise(a, b)) {
    const Number limit = Number{1} << (word_bits - 1);
    trouble.cut |= !(within(a, {-limit, limit - 1}) && within(b, {-limit, limit - 1}));
  }
  return bitwise(form, a, b, word_bits);
}

Term Operations::shift(Op op, Term a, Term count) {
  fault_unless(within(count, {0, {}}));
  // Once all its bits are out, a number does not change any more.
  if (op == Op::ShiftRight && a.interval().bounded()) count = clamp(count, {{}, width(a.interval())});
  const Number longest = count.is_constant() ? longest_shift : longest_unknown_shift;
  trouble.cut |= less(count.like(longest), count);
  const auto by = [&](const Number& n) {
    const Term factor = a.like(Number{1} << static_cast<std::size_t>(*n.to_int64()));
    return op == Op::ShiftLeft ? a * factor : floor_div(a, factor);
  };
  const Interval possible = clamp(count, {0, longest}).interval();
  Term shifted = by(*possible.high);
  for (Number n = *possible.high - 1; n >= *possible.low; n = n - 1) {
    shifted = ite(equal(count, count.like(n)), by(n), shifted);
  }
  return shifted;
}

// SMT-LIB cannot reverse a string, so this takes it letter by letter.
Term Operations::reversed_text(Term text) {
  const Term size = length(text);
  const Number most = size.interval().high.value_or(context_.precision.unroll);
  trouble.cut |= less(size.like(most), size);
  Term result = terms_.constant(TermSort::Text, Value::text(""));
  for (Number i = 0; i < most; i = i + 1) result = concat(substring(text, size.like(i), size.like(1)), result);
  return result;
}

Symbolic Operations::convert(const Symbolic& value, const Type& type) {
  if (!value.defined()) return value;
  const auto where = [&](Term present, const Symbolic& inner, const Type& wanted) {
    const Term earlier = std::exchange(trouble.fault, Term{});
    Symbolic converted = convert(inner, wanted);
    trouble.fault = earlier || (present && trouble.fault);
    return converted;
  };
  Symbolics parts;
  switch (type.sort()) {
    case Sort::Real: return value->term.sort() == TermSort::Int ? Symbolic{to_real(value->term)} : value;
    case Sort::Tuple:
      for (const core::Field& field : type.fields()) parts.push_back(convert(value->parts[parts.size()], field.type));
      return tuple(std::move(parts));
    case Sort::Option:
      if (value->parts.size() < 2 || !value->parts[1].defined()) return value;
      return variant(value->term, {{}, tuple({where(is_case(value, 1), value->parts[1]->parts[0], type.element())})});
    case Sort::Seq:
    case Sort::Array:
      for (const Entry& entry : entries_of(value)) parts.push_back(where(entry.present, entry.value, type.element()));
      if (type.is(Sort::Seq)) return Symbolic{{.shape = Shape::Seq, .term = value->term, .parts = std::move(parts)}};
      fault_unless(equal(value->term, terms_.integer(core::array_length(type))));
      parts.resize(core::array_length(type), or_plainest({}, type.element()));
      return seq_of(terms_, std::move(parts));
    case Sort::Set:
    case Sort::Map: {
      TableBuilder table{terms_};
      for (const auto& [present, key, held] : entries_of(value)) {
        table.add_distinct({present, where(present, key, type.is(Sort::Map) ? type.key() : type.element()),
                            where(present, held, type.element())});
      }
      return table.build();
    }
    default: return value;
  }
}

Symbolic Operations::assemble(const Expression& expr, std::span<const Item> items) {
  const Type& type = expr.type;
  if (type.is(Sort::Seq)) return seq_of(terms_, items);
  if (type.is(Sort::Array)) return convert(seq_of(terms_, items), type);
  TableBuilder table{terms_};
  if (type.is(Sort::Set)) {
    for (const auto& [present, item] : items) table.add({present, item});
    return table.build();
  }
  if (type.is(Sort::Map)) {
    // Of equal keys, the last counts.
    for (std::size_t i = items.size(); i-- > 0;) {
      table.add({items[i].present, items[i].value->parts[0], items[i].value->parts[1]});
    }
    return table.build();
  }
  const bool is_variant = expr.op == Op::Construct;
  const auto declared = is_variant ? std::span{type.cases()[expr.index].fields} : type.fields();
  Symbolics fields;
  for (const Item& item : items) {
    if (type.is(Sort::Enum) || type.is(Sort::Record)) fault_unless(fits(item.value, declared[fields.size()].type));
    fields.push_back(item.value);
  }
  return is_variant ? variant(terms_, expr.index, std::move(fields)) : tuple(std::move(fields));
}

std::vector<Item> Operations::range(Term low, Term high) {
  const bool narrow = is_narrow(low, high);
  if (!narrow && low.is_constant() && high.is_constant()) throw Exhausted{"a range has too many values to list"};
  const bool constants = narrow && (spans_few(low, high, widest_listed_range) || low.is_constant());
  const Term first = constants ? low.like(*low.interval().low) : low;
  const Number count = narrow ? *(high - first).interval().high + 1 : Number{context_.precision.unroll};
  trouble.cut |= less_equal(low.like(count), high - first);
  std::vector<Item> items;
  for (Number i = 0; i < count; i = i + 1) {
    const Term n = first + first.like(i);
    const Term present = less_equal(low, n) && less_equal(n, high);
    if (!present.is_false()) items.push_back({present, Symbolic{n}});
  }
  return items;
}

Symbolic Operations::range_set(Term low, Term high) {
  if (context_.precision.proving && !is_narrow(low, high)) {
    const Term n = terms_.atom(TermSort::Int);
    return ruled_table({less_equal(low, n) && less_equal(n, high), Symbolic{n}}, range_length(low, high));
  }
  TableBuilder table{terms_};
  for (const auto& [present, n] : range(low, high)) table.add_distinct({present, n});
  return table.build();
}

Symbolic Operations::extreme(const Symbolic& collection, bool least) {
  if (collection->rule) {
    fault_unless(some(collection, [](const Entry&) { return Term::truth(true); }));
    return context_.witnesses.extreme(collection, least);
  }
  Symbolic best;
  Term found;
  for (const auto& [present, item] : items_of(collection)) {
    if (best.defined()) {
      best = ite(present && (!found || (least ? less(item, best) : less(best, item))), item, best);
    } else {
      best = item;
    }
    found |= present;
  }
  fault_unless(found);
  return best;
}

Term Operations::position(const Type& type, Term size, const Symbolic& key) {
  const bool offset = type.is(Sort::Array) && type.key().is(Sort::Int);
  const Term at = offset ? key->term - size.like(*type.key().low()) : key->term;
  fault_unless(within(at, {0, {}}) && less(at, size));
  return at;
}

Symbolic Operations::part(const Symbolic& whole, Term from, Term to) {
  return is_text(whole) ? Symbolic{substring(whole->term, from, to - from)} : slice(whole, from, to);
}

Symbolic Operations::case_field(const Expression& expr, const Symbolic& whole) {
  const auto cases = expr.operands[0]->type.cases();
  Symbolic field;
  Term found;
  for (std::size_t i = 0; i < whole->parts.size(); ++i) {
    const auto at = core::field_index(cases[i].fields, expr.name);
    if (!at || !whole->parts[i].defined() || cases[i].fields[*at].type.erased() != expr.type) continue;
    field = ite(is_case(whole, i), whole->parts[i]->parts[*at], field);
    found |= is_case(whole, i);
  }
  fault_unless(found);
  return field;
}

Symbolic Operations::or_plainest(const Symbolic& value, const Type& type) {
  return value.defined() ? value : constant(terms_, core::plainest(type), type);
}

}  // namespace troth::solver
