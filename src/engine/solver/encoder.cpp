#include "engine/solver/encoder.hpp"

#include <algorithm>

#include "engine/solver/collections.hpp"
#include "language/model/print.hpp"
#include "language/model/rewrite.hpp"

namespace troth::solver {

namespace {

using core::Expr;
using core::Expression;
using core::Op;
using core::Sort;
using core::Type;

constexpr std::size_t deepest_call = 400;  // what the stack holds with room to spare
constexpr std::size_t most_listed_values = 4096;

bool is_unlisted_domain(const Expr& domain) { return domain->op == Op::Range || domain->op == Op::All; }

}  // namespace

template <class Body>
auto Encoder::under(Term guard, const Body& body, const Atoms& atoms) {
  const Trouble earlier = std::exchange(trouble, {});
  const std::size_t undecided = std::exchange(undecided_, undecided_ + (guard.is_true() ? 0 : 1));
  auto result = body();
  undecided_ = undecided;
  trouble = {earlier.fault || exists(atoms, guard && trouble.fault),
             earlier.cut || exists(atoms, guard && trouble.cut)};
  return result;
}

template <class Body>
auto Encoder::with(const core::Variable& variable, const Symbolic& value, const Body& body) {
  const std::size_t depth = environment_->depth();
  solver::bind(*environment_, variable, value);
  auto result = body();
  environment_->pop_to(depth);
  return result;
}

Evaluation Encoder::evaluate(const Expr& expr) {
  const Trouble earlier = std::exchange(trouble, {});
  Symbolic value = encode(expr);
  const Trouble own = std::exchange(trouble, earlier);
  return {std::move(value), own.fault && !own.cut, own.cut};
}

Symbolic Encoder::encode(const Expr& expr) {
  terms_.tick();
  const Expression& node = *expr;
  switch (node.op) {
    case Op::Literal: return constant(terms_, node.value, node.type);
    case Op::Variable: return or_plainest((*environment_)[*node.variable], node.type);
    case Op::Old: return old(node.operands[0]);
    case Op::Let: return with(*node.variable, encode(node.operands[0]), [&] { return encode(node.operands[1]); });
    case Op::If: return conditional(node);
    case Op::And:
    case Op::Or:
    case Op::Implies: return Symbolic{connective(node)};
    case Op::All: return all_of_type(node.target);
    case Op::Display:
    case Op::Construct: return gather(node);
    case Op::Call:
    case Op::Forall:
    case Op::Exists:
    case Op::Comprehension:
      if (auto known = computed(expr)) return *known;
      if (node.op == Op::Call) return call(node);
      return node.op == Op::Comprehension ? gather(node) : Symbolic{quantify(node)};
    case Op::In:
    case Op::Subset: return is_unlisted_domain(node.operands[1]) ? Symbolic{lies_within(node)} : strict(node);
    case Op::Len:
      if (const Expression& range = *node.operands[0]; range.op == Op::Range) {
        const Term low = encode(range.operands[0])->term;
        return Symbolic{range_length(low, encode(range.operands[1])->term)};
      }
      return strict(node);
    default: return strict(node);
  }
}

// What reads only constants is left to the evaluator, which is far quicker and needs no bound on recursion.
std::optional<Symbolic> Encoder::computed(const Expr& expr) {
  if (before_ != nullptr && expr->op != Op::Call) return std::nullopt;
  auto known = free_variables_.find(expr.get());
  if (known == free_variables_.end()) known = free_variables_.emplace(expr.get(), core::free_variables(expr)).first;
  eval::Environment values{Values(environment_->state.size())};
  for (const core::Var& variable : known->second) {
    const Value& value = (*environment_)[*variable].value();
    if (!value.defined()) return std::nullopt;
    if (variable->role != core::Role::State) values.push(*variable, {});
    values[*variable] = value;
  }
  bool reads_old = false;
  if (before_ != nullptr) core::walk(expr, [&](const Expr& part) { reads_old = reads_old || part->op == Op::Old; });
  if (reads_old) return std::nullopt;
  try {
    const Value value = terms_.evaluator().evaluate(expr, values);
    fault_unless(Term::truth(value.defined()));
    return or_plainest(constant(terms_, value, expr->type), expr->type);
  } catch (const eval::Unlisted&) {
    return std::nullopt;
  }
}

Symbolic Encoder::strict(const Expression& expr) {
  Symbolics operands;
  for (const Expr& operand : expr.operands) operands.push_back(encode(operand));
  return apply(expr, operands);
}

Symbolic Encoder::conditional(const Expression& expr) {
  const Term condition = encode(expr.operands[0])->term;
  if (condition.is_constant()) return encode(expr.operands[condition.is_true() ? 1 : 2]);
  const Symbolic then = under(condition, [&] { return encode(expr.operands[1]); });
  return ite(condition, then, under(!condition, [&] { return encode(expr.operands[2]); }));
}

Term Encoder::connective(const Expression& expr) {
  const Term left = encode(expr.operands[0])->term;
  const Term matters = expr.op == Op::Or ? !left : left;
  const Term right = matters.is_false() ? Term{} : under(matters, [&] { return encode(expr.operands[1])->term; });
  return expr.op == Op::And ? left && right : implies(matters, right);
}

// A range or a type may be far too large to list, and membership does not need that.
Term Encoder::lies_within(const Expression& expr) {
  const Symbolic left = encode(expr.operands[0]);
  const Expression& domain = *expr.operands[1];
  Symbolics ends;
  for (const Expr& end : domain.operands) ends.push_back(encode(end));
  const auto inside = [&](const Symbolic& item) {
    if (domain.op == Op::All) return fits(item, domain.target);
    return less_equal(ends[0]->term, item->term) && less_equal(item->term, ends[1]->term);
  };
  return expr.op == Op::In ? inside(left) : every(left, [&](const Entry& entry) { return inside(entry.key); });
}

Symbolic Encoder::old(const Expr& expr) {
  if (before_ == nullptr) return encode(expr);
  // What the relation itself has bound stays in scope.
  Environment earlier = *before_;
  const auto& locals = environment_->locals;
  if (locals.size() > earlier.depth()) {
    earlier.locals.insert(earlier.locals.end(), locals.begin() + std::ssize(earlier.locals), locals.end());
  }
  const Evaluation then = Encoder{context_, earlier}.evaluate(expr);
  trouble = {trouble.fault || then.fault, trouble.cut || then.cut};
  return then.value;
}

Symbolic Encoder::call(const Expression& expr) {
  const core::Function& function = *expr.function;
  Symbolics arguments;
  for (const core::Var& parameter : function.parameters) {
    fault_unless(fits(arguments.emplace_back(encode(expr.operands[arguments.size()])), parameter->type));
  }
  const auto outer =
      std::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& frame) { return frame.function == &function; });
  const std::size_t depth = outer == frames_.rend() ? 0 : outer->depth + (undecided_ > outer->undecided ? 1 : 0);
  if (depth > context_.precision.unroll || frames_.size() == deepest_call) {
    trouble.cut = Term::truth(true);
    return or_plainest({}, expr.type);
  }
  frames_.push_back({&function, undecided_, depth});
  Symbolic result = unfold(function, arguments);
  frames_.pop_back();
  return result;
}

// Remembering each call keeps a recursion that branches from doubling at every level.
Symbolic Encoder::unfold(const core::Function& function, const Symbolics& arguments) {
  const Symbolic key = tuple({tuple(arguments), Symbolic{terms_.integer(frames_.back().depth)}});
  if (!unfolded_[&function].contains(key)) {
    const Trouble earlier = std::exchange(trouble, {});
    const std::size_t depth = environment_->depth();
    for (std::size_t i = 0; i < arguments.size(); ++i)
      solver::bind(*environment_, *function.parameters[i], arguments[i]);
    const Symbolic result = encode(function.body);
    environment_->pop_to(depth);
    fault_unless(fits(result, function.result));
    unfolded_[&function].emplace(key, std::pair{result, std::exchange(trouble, earlier)});
  }
  const auto& [result, own] = unfolded_[&function].at(key);
  trouble = {trouble.fault || own.fault, trouble.cut || own.cut};
  return result;
}

Symbolic Encoder::all_of_type(const Type& type) {
  if (auto values = core::all_values(type, most_listed_values)) {
    return constant(terms_, Value::list(std::move(*values)), Type::set(type));
  }
  const auto count = core::cardinality(type);
  if (!context_.precision.proving || !count) throw Exhausted{core::print(type) + " has too many values to list"};
  const Symbolic key = any_key(terms_, type.erased());
  return ruled_table({fits(key, type), key}, terms_.integer(*count));
}

std::vector<Encoder::Member> Encoder::members(const Expr& domain, bool may_stand_in) {
  std::vector<Item> items;
  if (domain->op == Op::Range) {
    const Term low = encode(domain->operands[0])->term;
    const Term high = encode(domain->operands[1])->term;
    if (may_stand_in && !is_narrow(low, high)) {
      const Term n = terms_.atom(TermSort::Int, {low.interval().low, high.interval().high});
      return {{{less_equal(low, n) && less_equal(n, high), Symbolic{n}}, {n}}};
    }
    items = range(low, high);
  } else if (may_stand_in && domain->op == Op::All && !core::all_values(domain->target, widest_listed_range)) {
    Fresh any = fresh(context_, domain->target);
    // What holds of the smaller collections says nothing of the rest.
    if (!any.exhaustive) trouble.cut = Term::truth(true);
    return {{{Term::truth(true), any.value}, std::move(any.atoms)}};
  } else if (const Symbolic collection = encode(domain); may_stand_in && collection->rule) {
    const Entry entry = any_entry(collection);
    return {{{entry.present, collection->shape == Shape::Seq ? entry.value : entry.key}, atoms_of({&entry.key, 1})}};
  } else {
    items = items_of(collection);
  }
  std::vector<Member> listed;
  for (Item& item : items) listed.push_back({std::move(item)});
  return listed;
}

std::vector<Item> Encoder::visit(const Expr& domain) {
  std::vector<Item> items;
  for (Member& member : members(domain, false)) items.push_back(std::move(member.item));
  const bool in_order = domain->op == Op::Range || domain->type.is(Sort::Seq) || domain->type.is(Sort::Array);
  return in_order ? items : ascending(terms_, std::move(items));
}

Term Encoder::quantify(const Expression& expr) {
  const bool universal = expr.op == Op::Forall;
  std::vector<Term> witnesses;
  for (const Member& member : members(expr.operands[0], true)) {
    const auto body = [&] { return with(*expr.variable, member.item.value, [&] { return encode(expr.operands[1]); }); };
    const Term holds = under(member.item.present, body, member.atoms)->term;
    witnesses.push_back(exists(member.atoms, member.item.present && (universal ? !holds : holds)));
  }
  return universal ? !any_of(witnesses) : any_of(witnesses);
}

// A seq or a range of any length, as a seq; undefined for any other domain.
Symbolic Encoder::unlisted_seq(const Expr& domain) {
  if (domain->op != Op::Range) {
    const Symbolic seq = domain->type.is(Sort::Seq) ? encode(domain) : Symbolic{};
    return seq.defined() && seq->rule ? seq : Symbolic{};
  }
  const Term low = encode(domain->operands[0])->term;
  const Term high = encode(domain->operands[1])->term;
  if (is_narrow(low, high)) return {};
  return ruled_seq(range_length(low, high), [&](Term i) { return Symbolic{low + i}; });
}

// A seq comprehension over such a domain, unless an item of that can yield several.
std::optional<Symbolic> Encoder::gather_unlisted(const Expression& loop) {
  const Symbolic source = unlisted_seq(loop.operands[0]);
  if (!source.defined()) return {};
  const Entry entry = any_entry(source);
  std::vector<Member> yielded;
  const auto body = [&] { return yield(loop.operands[1], {{entry.present, {}}}, true, yielded), true; };
  with(*loop.variable, entry.value, [&] { return under(entry.present, body, atoms_of({&entry.key, 1})); });
  if (yielded.size() != 1) return {};
  const Item& item = yielded[0].item;
  if (item.present != entry.present)
    return context_.witnesses.selection({item.present, entry.key, item.value}, source->term);
  return ruled_seq(source->term, [&](Term i) { return substitute(item.value, {{entry.key->term, i}}); });
}

Symbolic Encoder::gather(const Expression& expr) {
  if (context_.precision.proving && expr.op == Op::Comprehension && expr.type.is(Sort::Seq)) {
    if (auto seq = gather_unlisted(*expr.operands[0])) return *seq;
  }
  std::vector<Member> yielded;
  for (const Expr& part : expr.operands) yield(part, {{Term::truth(true), {}}}, !expr.type.is(Sort::Set), yielded);
  if (std::ranges::all_of(yielded, [](const Member& member) { return member.atoms.empty(); })) {
    std::vector<Item> items;
    for (Member& member : yielded) items.push_back(std::move(member.item));
    return assemble(expr, items);
  }
  Entry rule{Term{}, any_key(terms_, expr.type.element())};
  for (const auto& [item, atoms] : yielded) rule.present |= exists(atoms, item.present && equal(item.value, rule.key));
  return ruled_table(rule);
}

void Encoder::yield(const Expr& expr, const Member& context, bool in_order, std::vector<Member>& yielded) {
  const auto go_on = [&](Term present, const Atoms& atoms) {
    Member inner{{context.item.present && present, {}}, context.atoms};
    inner.atoms.insert(inner.atoms.end(), atoms.begin(), atoms.end());
    const auto rest = [&] { return yield(expr->operands[1], inner, in_order, yielded), true; };
    return !inner.item.present.is_false() && under(present, rest, atoms);
  };
  if (expr->op == Op::When) {
    go_on(encode(expr->operands[0])->term, {});
  } else if (expr->op != Op::For) {
    yielded.push_back({{context.item.present, encode(expr)}, context.atoms});
  } else if (in_order) {
    for (const Item& item : visit(expr->operands[0])) {
      with(*expr->variable, item.value, [&] { return go_on(item.present, {}); });
    }
  } else {
    const Expression& domain = *expr->operands[0];
    if (domain.op == Op::All && !core::cardinality(domain.target)) context_.witnesses.allow_infinite_sets();
    for (const Member& member : members(expr->operands[0], context_.precision.proving)) {
      with(*expr->variable, member.item.value, [&] { return go_on(member.item.present, member.atoms); });
    }
  }
}

void Encoder::assign(const core::Assign& assignment) {
  std::vector<std::vector<const Expression*>> paths;
  std::vector<Symbolics> keys;
  for (const Expr& place : assignment.places) {
    auto& path = paths.emplace_back();
    for (const Expression* step = place.get(); step->op != Op::Variable; step = step->operands[0].get()) {
      path.insert(path.begin(), step);
    }
    keys.emplace_back();
    for (const Expression* step : path)
      keys.back().push_back(step->op == Op::Field ? Symbolic{} : encode(step->operands[1]));
  }
  Symbolics values;
  for (const Expr& value : assignment.values) values.push_back(encode(value));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const core::Variable& variable = *core::root_of(*assignment.places[i]);
    Symbolic& held = (*environment_)[variable];
    held = stored(held, variable.type, paths[i], keys[i], values[i]);
  }
}

Symbolic Encoder::stored(const Symbolic& whole, const Type& type, std::span<const Expression* const> path,
                         std::span<const Symbolic> keys, const Symbolic& value) {
  if (path.empty()) {
    fault_unless(fits(value, type));
    return compacted(value, type);
  }
  const auto inside = [&](const Symbolic& part, const Type& part_type) {
    return stored(or_plainest(part, part_type), part_type, path.subspan(1), keys.subspan(1), value);
  };
  const Expression& step = *path.front();
  if (step.op == Op::Field) {
    Symbolics fields = whole->parts;
    fields[step.index] = inside(fields[step.index], type.fields()[step.index].type);
    return tuple(std::move(fields));
  }
  if (step.op == Op::Index) {
    const Term at = position(type, whole->term, keys[0]);
    return with_item(whole, at, inside(item_at(whole, at), type.element()));
  }
  const Entry earlier = path.size() > 1 ? entry_at(whole, keys[0]) : Entry{fits(keys[0], type.key()), keys[0]};
  fault_unless(earlier.present);
  TableBuilder change{terms_};
  change.add_distinct({Term::truth(true), keys[0], inside(earlier.value, type.element())});
  return compacted(unite(whole, change.build()), type);
}

}  // namespace troth::solver
