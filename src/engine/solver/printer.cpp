#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "engine/solver/smtlib.hpp"

namespace troth::solver {

namespace {

std::string integer_literal(const Number& n) { return n.sign() < 0 ? fmt::format("(- {})", (-n).str()) : n.str(); }

std::string real_literal(const Number& x) {
  if (x.sign() < 0) return fmt::format("(- {})", real_literal(-x));
  return x.is_integer() ? x.str() + ".0" : fmt::format("(/ {}.0 {}.0)", x.numerator().str(), x.denominator().str());
}

std::string word_literal(const Number& n, std::size_t bits) {
  return fmt::format("(_ bv{} {})", floor_mod(n, Number{1} << bits).str(), bits);
}

std::string resized(const std::string& word, std::size_t from, std::size_t to) {
  if (from == to) return word;
  return from < to ? fmt::format("((_ sign_extend {}) {})", to - from, word)
                   : fmt::format("((_ extract {} 0) {})", to - 1, word);
}

// Which power of two a term is, if it is one.
std::optional<std::size_t> exponent_of(Term n) {
  if (!n.is_constant() || n.value().as_number().sign() <= 0) return std::nullopt;
  const std::size_t exponent = n.value().as_number().bit_length() - 1;
  return n.value().as_number() == Number{1} << exponent ? std::optional{exponent} : std::nullopt;
}

std::string_view symbol(Term term) {
  switch (term->form) {
    case Form::Not: return "not";
    case Form::And: return "and";
    case Form::Ite: return "ite";
    case Form::Equal: return "=";
    case Form::Add: return "+";
    case Form::Multiply: return "*";
    case Form::Divide: return "/";
    case Form::FloorDiv: return "div";
    case Form::FloorMod: return "mod";
    case Form::ToReal: return "to_real";
    case Form::Floor: return "to_int";
    case Form::Concat: return "str.++";
    case Form::Length: return "str.len";
    case Form::Substring: return "str.substr";
    case Form::Contains: return "str.contains";
    case Form::StartsWith: return "str.prefixof";
    case Form::EndsWith: return "str.suffixof";
    case Form::LessEqual: return term->operands[0].sort() == TermSort::Text ? "str.<=" : "<=";
    default: throw InternalError{"a term has no symbol in SMT-LIB"};
  }
}

std::string_view word_symbol(Form form) {
  switch (form) {
    case Form::Add: return "bvadd";
    case Form::Multiply: return "bvmul";
    case Form::BitAnd: return "bvand";
    case Form::BitOr: return "bvor";
    default: return "bvxor";
  }
}

// `a` to `z`, then `aa`.
std::string letters(std::size_t n) {
  constexpr std::size_t alphabet = 26;
  return (n < alphabet ? "" : letters(n / alphabet - 1)) + static_cast<char>('a' + n % alphabet);
}

// Z3 has only said how names compare, so any that are new will do for those that it made up.
void fill_in_names(TermSort sort, const std::map<Value, Number>& ranks, const std::multimap<Number, Value*>& places) {
  std::map<Number, Value> names;
  for (const auto& [known, rank] : ranks) names.emplace(rank, known);
  std::size_t invented = 0;
  for (const auto& [rank, place] : places) {
    for (; !names.contains(rank); ++invented) {
      const Value candidate = Value::text(sort == TermSort::Opaque ? quote(letters(invented)) : letters(invented));
      if (!ranks.contains(candidate)) names.emplace(rank, candidate);
    }
    *place = names.at(rank);
  }
}

}  // namespace

void Features::include(const Features& other) {
  quantifiers |= other.quantifiers;
  nonlinear |= other.nonlinear;
  bits |= other.bits;
  wraps |= other.wraps;
  strings |= other.strings;
  unbounded |= other.unbounded;
  integers_only &= other.integers_only;
}

Features features_of(Term term) {
  constexpr std::size_t large_bits = 8;
  Features found;
  for (Term part : subterms({&term, 1})) {
    const Form form = part->form;
    const bool is_integer = part.sort() == TermSort::Int;
    const bool scales = form >= Form::Multiply && form <= Form::FloorMod;
    found.quantifiers |= form == Form::Forall;
    found.nonlinear |= scales && !part->operands[1].is_constant();
    found.wraps |= scales && form != Form::Multiply && part->operands[1].is_constant() &&
                   part->operands[1].value().as_number().bit_length() > large_bits;
    found.bits |= form >= Form::BitAnd && form <= Form::BitXor;
    found.strings |= form >= Form::Concat || (form == Form::LessEqual && part->operands[0].sort() == TermSort::Text);
    found.integers_only &= (is_integer || part.sort() == TermSort::Bool) && form != Form::Apply;
    found.unbounded |= !found.integers_only || (is_integer && !part.interval().bounded());
  }
  return found;
}

// The width of the bit vector that stands for a term, or 0 if none does.
std::size_t Printer::bits(Term term) const {
  return dialect_.words && term.interval().bounded() ? width(term.interval()) : 0;
}

bool Printer::is_name(Term term) const {
  return term.sort() == TermSort::Opaque || (term.sort() == TermSort::Text && !dialect_.strings);
}

std::string Printer::name(Term unknown) { return fmt::format("a{}", unknown->index); }

std::string Printer::sort(Term term) const {
  if (bits(term) > 0) return fmt::format("(_ BitVec {})", bits(term));
  if (is_name(term) || term.sort() == TermSort::Real) return "Real";
  return term.sort() == TermSort::Bool ? "Bool" : term.sort() == TermSort::Int ? "Int" : "String";
}

std::string Printer::binders(std::span<const Term> atoms) const {
  std::string text = "(";
  for (Term atom : atoms) text += fmt::format("({} {})", name(atom), sort(atom));
  return text + ")";
}

std::string Printer::in_range(std::span<const Term> atoms) const {
  std::string text = "(and true";
  for (Term atom : atoms) {
    const std::string_view at_most = bits(atom) > 0 ? "bvsle" : "<=";
    const auto literal = [&](const Number& n) {
      return bits(atom) > 0 ? word_literal(n, bits(atom)) : integer_literal(n);
    };
    const auto& [low, high] = atom.interval();
    if (low) text += fmt::format(" ({} {} {})", at_most, literal(*low), name(atom));
    if (high) text += fmt::format(" ({} {} {})", at_most, name(atom), literal(*high));
  }
  return text + ")";
}

std::string Printer::assertion(Term condition) {
  std::string text;
  Atoms added;
  for (Term term : subterms({&condition, 1})) {
    const bool is_unknown = term->form == Form::Apply || (term->form == Form::Atom && term->purpose != Purpose::Bound);
    if (!is_unknown || !declared_indices_.insert(term->index).second) continue;
    declared_.push_back(term);
    if (term->form == Form::Atom) added.push_back(term);
    text += fmt::format("(declare-fun {} (", name(term));
    for (Term argument : term->operands) text += (bits(argument) > 0 ? "Int" : sort(argument)) + " ";
    text += fmt::format(") {})", sort(term));
  }
  return text + fmt::format("(assert {})(assert {})\n", in_range(added), formula(condition));
}

void Printer::forget_after(std::size_t count) {
  for (; declared_.size() > count; declared_.pop_back()) declared_indices_.erase(declared_.back()->index);
}

// Each compound gets a `let`, so that the text grows with the number of terms and not of paths through them.
std::string Printer::formula(Term term) {
  std::vector<Term> quantifiers;
  const auto stops = [&](Term part) {
    if (part->operands.empty() || in_scope_.contains(part)) return true;
    if (part->form == Form::Forall) quantifiers.push_back(part);
    return part->form == Form::Forall;
  };
  std::vector<Term> order = subterms({&term, 1}, stops);
  order.insert(order.begin(), quantifiers.begin(), quantifiers.end());
  std::string text;
  std::vector<Term> named;
  for (Term part : order) {
    if (in_scope_.contains(part)) continue;
    part->owner->tick();
    fmt::format_to(std::back_inserter(text), "(let((t{} {}))", part->id, spell(part));
    in_scope_.insert(named.emplace_back(part));
  }
  text += operand(term);
  for (Term part : named) in_scope_.erase(part);
  return text.append(named.size(), ')');
}

std::string Printer::operand(Term term) {
  if (term.is_constant()) return spell_constant(term);
  return term->operands.empty() ? name(term) : fmt::format("t{}", term->id);
}

std::string Printer::as_plain(Term term) {
  const std::size_t size = bits(term);
  if (size == 0) return operand(term);
  if (term.is_constant()) return integer_literal(term.value().as_number());
  if (term.interval().low->sign() >= 0) return fmt::format("(bv2int {})", operand(term));
  return fmt::format("(- (bv2int {0}) (ite (bvslt {0} {1}) {2} 0))", operand(term), word_literal(0, size),
                     (Number{1} << size).str());
}

std::string Printer::as_word(Term term, std::size_t wanted) {
  if (term.is_constant()) return word_literal(term.value().as_number(), wanted);
  if (bits(term) == 0) return fmt::format("((_ int2bv {}) {})", wanted, operand(term));
  return resized(operand(term), bits(term), wanted);
}

Number Printer::rank_of(Term name) {
  auto& ranks = ranks_[name.sort()];
  const auto [entry, is_new] = ranks.try_emplace(name.value());
  if (!is_new || ranks.size() == 1) return entry->second;
  const auto next = std::next(entry);
  if (entry == ranks.begin()) return entry->second = next->second - 1;
  const Number& previous = std::prev(entry)->second;
  return entry->second = next == ranks.end() ? previous + 1 : (previous + next->second) / 2;
}

std::string Printer::spell_constant(Term term) {
  if (is_name(term)) return real_literal(rank_of(term));
  switch (term.sort()) {
    case TermSort::Bool: return term.is_true() ? "true" : "false";
    case TermSort::Int:
      return dialect_.words ? word_literal(term.value().as_number(), bits(term))
                            : integer_literal(term.value().as_number());
    case TermSort::Real: return real_literal(term.value().as_number());
    default: return string_literal(term.value().as_text());
  }
}

std::string Printer::spell(Term term) {
  if (term->form == Form::Forall) return spell_quantifier(term);
  const std::vector<Term>& x = term->operands;
  const bool all_words = std::ranges::all_of(x, [&](Term part) { return bits(part) > 0; });
  if (all_words && (term->form == Form::Equal || term->form == Form::LessEqual)) {
    const std::size_t size = std::max(bits(x[0]), bits(x[1]));
    return fmt::format("({} {} {})", term->form == Form::Equal ? "=" : "bvsle", as_word(x[0], size),
                       as_word(x[1], size));
  }
  if (bits(term) == 0) return spell_plain(term);
  return all_words || term->form == Form::Ite ? spell_word(term)
                                              : fmt::format("((_ int2bv {}) {})", bits(term), spell_plain(term));
}

std::string Printer::spell_quantifier(Term term) {
  const auto atoms = std::span{term->operands}.first(term->operands.size() - 1);
  return fmt::format("(forall {} (=> {} {}))", binders(atoms), in_range(atoms), formula(term->operands.back()));
}

// A result fits its own width, and the low bits of a sum or a product depend only on the low bits of its operands.
std::string Printer::spell_word(Term term) {
  const std::vector<Term>& x = term->operands;
  const std::size_t size = bits(term);
  if (term->form == Form::Ite) {
    return fmt::format("(ite {} {} {})", operand(x[0]), as_word(x[1], size), as_word(x[2], size));
  }
  if (term->form != Form::FloorDiv && term->form != Form::FloorMod) {
    return fmt::format("({} {} {})", word_symbol(term->form), as_word(x[0], size), as_word(x[1], size));
  }
  const std::size_t wide = std::max(bits(x[0]), bits(x[1])) + 2;
  const std::string a = as_word(x[0], wide);
  const std::string b = as_word(x[1], wide);
  const bool is_modulus = term->form == Form::FloorMod;
  if (const auto exponent = exponent_of(x[1])) {
    return resized(is_modulus ? fmt::format("(bvand {} {})", a, word_literal(x[1].value().as_number() - 1, wide))
                              : fmt::format("(bvashr {} {})", a, word_literal(*exponent, wide)),
                   wide, size);
  }
  const std::string modulus = fmt::format("(bvsmod {} {})", a, b);
  return resized(is_modulus ? modulus : fmt::format("(bvsdiv (bvsub {} {}) {})", a, modulus, b), wide, size);
}

std::string Printer::spell_plain(Term term) {
  if (term->form == Form::Matches) {
    return fmt::format("(str.in_re {} {})", operand(term->operands[0]), regex_of(term->operands[1].value().as_text()));
  }
  std::vector<std::string> x;
  for (Term part : term->operands) x.push_back(as_plain(part));
  if (term->form == Form::Apply) return fmt::format("({} {})", name(term), fmt::join(x, " "));
  if (term->form == Form::StartsWith || term->form == Form::EndsWith) std::swap(x[0], x[1]);
  // SMT-LIB's division is Euclidean, which rounds down only for a positive divisor.
  if ((term->form == Form::FloorDiv || term->form == Form::FloorMod) && !term->operands[1].interval().positive()) {
    return fmt::format("(ite (> {1} 0) ({2} {0} {1}) (* {3} ({2} (- {0}) (- {1}))))", x[0], x[1], symbol(term),
                       term->form == Form::FloorMod ? "(- 1)" : "1");
  }
  return fmt::format("({} {})", symbol(term), fmt::join(x, " "));
}

Values Printer::read(std::span<const Term> atoms, std::span<const Reply> replies) {
  Values values(atoms.size());
  std::map<TermSort, std::multimap<Number, Value*>> ranked;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const Reply& reply = replies[i].parts.at(1);
    if (atoms[i].sort() == TermSort::Bool) {
      values[i] = Value::boolean(reply.word == "true");
    } else if (atoms[i].sort() == TermSort::Text && dialect_.strings) {
      values[i] = Value::text(read_string(reply));
    } else if (const auto n = read_number(reply); n && is_name(atoms[i])) {
      ranked[atoms[i].sort()].emplace(*n, &values[i]);
    } else if (n) {
      const std::size_t size = bits(atoms[i]);
      values[i] = Value::number(size > 0 && n->bit_length() == size ? *n - (Number{1} << size) : *n);
    }
  }
  for (const auto& [kind, places] : ranked) fill_in_names(kind, ranks_[kind], places);
  return values;
}

}  // namespace troth::solver
