#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "language/model/phrase.hpp"
#include "language/model/print.hpp"

namespace troth::core {
namespace {

using Level = Precedence;

Level tighter(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

Phrase bracketed(const Phrase& inner) { return {"(" + inner.text + ")"}; }

/// An operand that more text follows.
Phrase leading(Phrase operand, Level least) {
  return operand.level < least || operand.open ? bracketed(operand) : std::move(operand);
}

/// The last operand, where an open form needs no brackets.
Phrase trailing(Phrase operand, Level least) {
  return operand.level < least && operand.level != Level::Open ? bracketed(operand) : std::move(operand);
}

Phrase joined(Phrase left, std::string_view sign, Phrase right, Level level) {
  const bool groups_left = level != Level::Implies && level != Level::Comparison && level != Level::Range;
  const bool groups_right = level == Level::Implies || level == Level::And || level == Level::Or;
  left = leading(std::move(left), groups_left ? level : tighter(level));
  right = trailing(std::move(right), groups_right ? level : tighter(level));
  left.text += level == Level::Range ? std::string{sign} : fmt::format(" {} ", sign);
  return {std::move(left.text) + right.text, level, right.open};
}

const Expr& unconverted(const Expr& expr) { return expr->op == Op::Convert ? unconverted(expr->operands[0]) : expr; }

bool converts(const Expr& expr) { return expr->op == Op::Convert || std::ranges::any_of(expr->operands, converts); }

/// False if the text of this real might be read back as an integer, since conversions are not printed.
bool reads_as_real(const Expr& expr) {
  if (expr->op == Op::Convert) return false;
  if (expr->op == Op::Divide || expr->op == Op::Call || !converts(expr)) return true;
  if (expr->op == Op::Index || expr->op == Op::Lookup) return !converts(expr->operands[0]);
  return std::ranges::any_of(expr->operands, [](const Expr& e) { return e->type.is(Sort::Real) && reads_as_real(e); });
}

/// Whether the text of this array would be read back as a seq, which is indexed from 0.
bool reads_as_seq(const Expr& array) {
  switch (array->op) {
    case Op::Literal: return array->name.empty();
    case Op::Display:
    case Op::Comprehension: return true;
    case Op::Convert: return array->operands[0]->type.is(Sort::Seq) || reads_as_seq(array->operands[0]);
    case Op::If: return reads_as_seq(array->operands[1]) && reads_as_seq(array->operands[2]);
    default: return false;
  }
}

/// Whether its text holds a `{}`, `[]` or `none` that may need a target to take its type from.
bool needs_target(const Value& value) {
  const bool bare = value.kind() == Value::Kind::List && value.size() == 0;
  return bare || value == Value::none() || std::ranges::any_of(value.items(), [](auto& v) { return needs_target(v); });
}

bool needs_target(const Expr& expr) {
  switch (expr->op) {
    case Op::Convert: return true;
    case Op::Literal:
      return expr->name.empty() && !expr->type.is(Sort::Enum) && !expr->type.is(Sort::Record) &&
             (expr->type.is(Sort::Array) || needs_target(expr->value));
    case Op::Display:
    case Op::Construct:
      if (expr->type.is(Sort::Enum) || expr->type.is(Sort::Record)) return false;
      return expr->operands.empty() || expr->type.is(Sort::Array) ||
             std::ranges::any_of(expr->operands, [](const Expr& e) { return needs_target(e); });
    case Op::If: return needs_target(expr->operands[1]) && needs_target(expr->operands[2]);
    default: return false;
  }
}

/// Links that point the same way read well as a chain; `a < b != c` does not.
int direction(Op op) {
  switch (op) {
    case Op::Less:
    case Op::LessEqual:
    case Op::Subset:
    case Op::ProperSubset: return 1;
    case Op::Greater:
    case Op::GreaterEqual:
    case Op::Superset:
    case Op::ProperSuperset: return 2;
    case Op::Equal: return 3;
    default: return 0;
  }
}

bool chains(const Expr& before, const Expr& after) {
  return direction(before->op) != 0 && direction(before->op) == direction(after->op) &&
         unconverted(before->operands[1]) == unconverted(after->operands[0]);
}

/// The operands of nested `op`s, from left to right.
std::vector<Expr> links_of(const Expr& whole) {
  std::vector<Expr> parts;
  for (std::vector<Expr> pending{whole}; !pending.empty();) {
    const Expr next = std::move(pending.back());
    pending.pop_back();
    if (next->op == whole->op) {
      pending.insert(pending.end(), next->operands.rbegin(), next->operands.rend());
    } else {
      parts.push_back(next);
    }
  }
  return parts;
}

class ExprPrinter {
 public:
  explicit ExprPrinter(Names& names) : names_{names} {}

  Phrase operator()(const Expr& expr) {
    const Expression& e = *expr;
    switch (e.op) {
      case Op::Literal: return e.name.empty() ? phrase(e.value, e.type, names_) : Phrase{names_.global(e.name)};
      case Op::Variable: return {names_.use(*e.variable)};
      case Op::Wildcard: return {"_"};
      case Op::Convert: return operand(e, 0);
      case Op::Old: return applied("old", e);
      case Op::Call: return applied(names_.global(e.function->name), e);
      case Op::Wrap: return applied(fmt::format("wrap<{}>", print(e.target)), e);
      case Op::All: return {names_.global(print(e.target)), e.target.name().empty() ? Level::Range : Level::Primary};
      case Op::Let: return let(e);
      case Op::If: return conditional(e);
      case Op::Not: return negation(e);
      case Op::And:
      case Op::Or: return connective(expr);
      case Op::Is: return is(e, true);
      case Op::Divide: return division(e);
      case Op::Index: return index(e);
      case Op::Lookup: return postfix(e, fmt::format("[{}]", text(e, 1)));
      case Op::Slice: return slice(e);
      case Op::Field: return postfix(e, "." + e.operands[0]->type.fields()[e.index].name);
      case Op::CaseField: return e.operands[0]->type.is(Sort::Option) ? applied("unwrap", e) : postfix(e, "." + e.name);
      case Op::Display: return collection(e);
      case Op::Construct: return construction(e);
      case Op::Forall:
      case Op::Exists: return quantifier(expr);
      case Op::Comprehension: return comprehension(e);
      default: return by_table(e);
    }
  }

 private:
  Phrase operand(const Expression& e, std::size_t i) { return (*this)(e.operands[i]); }
  std::string text(const Expression& e, std::size_t i) { return operand(e, i).text; }

  Phrase infix(const Expression& e, std::string_view sign, Level level) {
    Phrase left = operand(e, 0);
    return joined(std::move(left), sign, operand(e, 1), level);
  }

  Phrase applied(const std::string& name, const Expression& e) {
    return {fmt::format("{}({})", name, phrases(e.operands, names_))};
  }

  Phrase postfix(const Expression& e, const std::string& suffix) {
    return {leading(operand(e, 0), Level::Primary).text + suffix};
  }

  Phrase by_table(const Expression& e) {
    const Operator& row = operator_of(e.op);
    if (row.notation == Notation::Infix) return infix(e, row.spelling, row.precedence);
    if (row.notation != Notation::Prefix) return applied(names_.global(row.spelling), e);
    Phrase inner = trailing(operand(e, 0), Level::Primary);
    if (e.op == Op::Negate && (inner.text == "0" || inner.text == "0.0")) return inner;  // as `-0` is read
    return {std::string{row.spelling} + inner.text, row.precedence, inner.open};
  }

  Phrase negation(const Expression& e) {
    const Expression& inner = *e.operands[0];
    if (inner.op == Op::In || inner.op == Op::Substring) return infix(inner, "not in", Level::Comparison);
    if (inner.op == Op::Is && inner.operands[0]->type.is(Sort::Option)) return is(inner, false);
    const Phrase rest = trailing(operand(e, 0), Level::Not);
    return {"not " + rest.text, Level::Not, rest.open};
  }

  Phrase is(const Expression& e, bool wanted) {
    const Type& type = e.operands[0]->type;
    const bool option = type.is(Sort::Option);
    const std::string_view sign = !option ? "is" : (e.index == 0) == wanted ? "==" : "!=";
    return joined(operand(e, 0), sign, {option ? "none" : case_name(type, e.index, names_)}, Level::Comparison);
  }

  Phrase connective(const Expr& whole) {
    const Operator& row = operator_of(whole->op);
    const std::vector<Expr> parts = links_of(whole);
    Phrase all;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const bool first = i == 0;
      Phrase part = (*this)(parts[i]);
      for (; whole->op == Op::And && !part.open && i + 1 < parts.size() && chains(parts[i], parts[i + 1]); ++i) {
        const Phrase next = trailing(operand(*parts[i + 1], 1), tighter(Level::Comparison));
        part.text += fmt::format(" {} {}", operator_of(parts[i + 1]->op).spelling, next.text);
        part.open = next.open;
      }
      all = first ? std::move(part) : joined(std::move(all), row.spelling, std::move(part), row.precedence);
    }
    return all;
  }

  Phrase division(const Expression& e) {
    Phrase left = operand(e, 0);
    if (std::ranges::none_of(e.operands, reads_as_real)) {
      const Expression& dividend = *unconverted(e.operands[0]);
      left = dividend.op == Op::Literal && dividend.name.empty() ? phrase(dividend.value, Type::real(), names_)
                                                                 : joined({"1.0"}, "*", left, Level::Product);
    }
    return joined(std::move(left), "/", operand(e, 1), Level::Product);
  }

  Phrase index(const Expression& e) {
    const Type& whole = e.operands[0]->type;
    Phrase key = operand(e, 1);
    if (whole.is(Sort::Array) && reads_as_seq(e.operands[0])) {
      if (whole.key().is(Sort::Enum)) {
        std::vector<std::string> positions;
        for (std::size_t i = 0; i < whole.key().cases().size(); ++i) {
          positions.push_back(fmt::format("{}: {}", case_name(whole.key(), i, names_), i));
        }
        key = {fmt::format("{{{}}}[{}]", fmt::join(positions, ", "), key.text)};
      } else if (const Number& low = *whole.key().low(); low.sign() != 0) {
        key = joined(key, low.sign() > 0 ? "-" : "+", {(low * low.sign()).str()}, Level::Sum);
      }
    }
    return postfix(e, "[" + key.text + "]");
  }

  Phrase slice(const Expression& e) {
    const Expression& from = *e.operands[1];
    const Expression& to = *e.operands[2];
    const bool to_end = to.op == Op::Len && to.operands[0] == e.operands[0];
    const bool from_start = !to_end && from.op == Op::Literal && from.name.empty() && from.value == Value::integer(0);
    const std::string first = from_start ? "" : text(e, 1);
    return postfix(e, fmt::format("[{}:{}]", first, to_end ? "" : text(e, 2)));
  }

  /// `key: value`, for a pair that goes into a map.
  std::string entry(const Expr& pair) {
    if (pair->op == Op::Literal) {
      const auto fields = pair->type.fields();
      return phrase(pair->value[0], fields[0].type, names_).text + ": " +
             phrase(pair->value[1], fields[1].type, names_).text;
    }
    if (unconverted(pair)->op != Op::Display)
      return fmt::format("{0}.0: {0}.1", leading((*this)(pair), Level::Primary).text);
    const std::string key = text(*unconverted(pair), 0);
    return key + ": " + text(*unconverted(pair), 1);
  }

  std::string item(const Type& whole, const Expr& part) {
    return whole.is(Sort::Map) ? entry(part) : (*this)(part).text;
  }

  Phrase collection(const Expression& e) {
    std::vector<std::string> items;
    for (const Expr& part : e.operands) items.push_back(item(e.type, part));
    return {display(e.type, items, names_)};
  }

  Phrase construction(const Expression& e) {
    const std::string name = case_name(e.type, e.index, names_);
    return e.operands.empty() ? Phrase{name} : applied(name, e);
  }

  Phrase conditional(const Expression& e) {
    const std::string condition = text(e, 0);
    const std::string then = text(e, 1);
    return {fmt::format("if {} then {} else {}", condition, then, text(e, 2)), Level::Open, true};
  }

  Phrase let(const Expression& e) {
    const std::size_t depth = names_.depth();
    const std::string value = text(e, 0);
    const std::string name = declarator(*e.variable, e.operands[0], names_);
    const std::string body = text(e, 1);
    names_.pop_to(depth);
    return {fmt::format("let {} = {}; {}", name, value, body), Level::Open, true};
  }

  /// `x in D`, which stays in scope.
  std::string binding(const Expression& e) {
    const std::string domain = leading(operand(e, 0), tighter(Level::Comparison)).text;
    return names_.bind(*e.variable) + " in " + domain;
  }

  Phrase quantifier(const Expr& whole) {
    const std::size_t depth = names_.depth();
    std::vector<std::string> bindings;
    Expr body = whole;
    for (; body->op == whole->op; body = body->operands[1]) bindings.push_back(binding(*body));
    const std::string rest = (*this)(body).text;
    names_.pop_to(depth);
    return {fmt::format("{} {}: {}", operator_of(whole->op).spelling, fmt::join(bindings, ", "), rest), Level::Open,
            true};
  }

  Phrase comprehension(const Expression& e) {
    const std::size_t depth = names_.depth();
    Expr rest = e.operands[0];
    std::string clauses = rest->op == Op::For ? "" : " for _ in [0]";
    for (; rest->op == Op::For || rest->op == Op::When; rest = rest->operands[1]) {
      clauses += rest->op == Op::For ? " for " + binding(*rest) : " if " + text(*rest, 0);
    }
    const std::string inside = item(e.type, rest) + clauses;
    names_.pop_to(depth);
    return {display(e.type, {&inside, 1}, names_)};
  }

  Names& names_;
};

}  // namespace

Phrase phrase(const Expr& expr, Names& names) { return ExprPrinter{names}(expr); }

std::string phrases(std::span<const Expr> exprs, Names& names) {
  std::vector<std::string> texts;
  for (const Expr& expr : exprs) texts.push_back(phrase(expr, names).text);
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string declarator(const Variable& variable, const Expr& value, Names& names) {
  const bool typed =
      !value || names.is_assigned(variable) || needs_target(value) || !(variable.type == variable.type.erased());
  return names.bind(variable) + (typed && variable.parts.empty() ? ": " + print(variable.type) : "");
}

std::string print(const Expr& expr) {
  return with_names([&](Names& names) { return phrase(expr, names).text; });
}

}  // namespace troth::core
