#include <algorithm>
#include <array>
#include <utility>

#include "engine/solver/terms.hpp"

namespace troth::solver {

namespace {

Number number(Term constant) { return constant.value().as_number(); }
bool is(Term term, int n) { return term.is_constant() && number(term) == n; }
bool is_natural(Term n) { return n.interval().low && n.interval().low->sign() >= 0; }
Number power_of_two(std::size_t bits) { return Number{1} << bits; }
Number largest_magnitude(const Interval& interval) { return std::max(-*interval.low, *interval.high); }

template <class Operation>
std::optional<Number> lift(const std::optional<Number>& a, const std::optional<Number>& b, Operation operation) {
  return a && b ? std::optional<Number>{operation(*a, *b)} : std::nullopt;
}

// For an operation that is monotonic in each operand.
template <class Operation>
Interval from_corners(const Interval& a, const Interval& b, Operation operation) {
  const std::array corners{operation(*a.low, *b.low), operation(*a.low, *b.high), operation(*a.high, *b.low),
                           operation(*a.high, *b.high)};
  return {*std::ranges::min_element(corners), *std::ranges::max_element(corners)};
}

Interval interval_of_product(Term a, Term b) {
  const Interval& x = a.interval();
  const Interval& y = b.interval();
  if (x.bounded() && y.bounded()) return from_corners(x, y, std::multiplies{});
  if (b.is_constant()) {
    Interval scaled{lift(x.low, y.low, std::multiplies{}), lift(x.high, y.low, std::multiplies{})};
    if (number(b).sign() < 0) std::swap(scaled.low, scaled.high);
    return scaled;
  }
  return is_natural(a) && is_natural(b) ? Interval{*x.low * *y.low, {}} : Interval{};
}

Interval interval_of_quotient(Term a, Term b) {
  const Interval& x = a.interval();
  const auto down = [](const Number& n, const Number& d) { return floor_div(n, d); };
  if (b.interval().positive() && b.is_constant()) return {lift(x.low, number(b), down), lift(x.high, number(b), down)};
  if (is_natural(a) && is_natural(b)) return {0, x.high};
  return x.bounded() ? Interval{-largest_magnitude(x), largest_magnitude(x)} : Interval{};
}

Interval interval_of_modulus(Term b) {
  const Interval& y = b.interval();
  Interval result;
  if (y.low) result.low = std::min(Number{0}, *y.low + 1);
  if (y.high) result.high = std::max(Number{0}, *y.high - 1);
  return result;
}

// A divisor that is never zero, so that Z3 and folding agree.
Term nonzero(Term b) {
  const bool guarded =
      b->form == Form::Ite && is(b->operands[1], 1) && b->operands[0] == equal(b->operands[2], b.like(0));
  return guarded ? b : ite(equal(b, b.like(0)), b.like(1), b);
}

// The stretches of ones in a mask that is not negative, each as its first bit and its length.
std::vector<std::pair<std::size_t, std::size_t>> runs_of(const Number& mask) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t bit = 0; bit < mask.bit_length(); ++bit) {
    if (((mask >> bit) & 1) == 0) continue;
    if (runs.empty() || runs.back().first + runs.back().second != bit) runs.emplace_back(bit, 0);
    ++runs.back().second;
  }
  return runs;
}

Term to_width(Term n, std::size_t bits) { return wrap(n, -power_of_two(bits - 1), power_of_two(bits - 1) - 1); }

// Both are bounded.
Term on_words(Form form, Term a, Term b) {
  const std::size_t bits = std::max(width(a.interval()), width(b.interval()));
  Interval interval{-power_of_two(bits - 1), power_of_two(bits - 1) - 1};
  if (is_natural(a) && is_natural(b)) interval.low = 0;
  for (Term mask : {a, b}) {
    if (form == Form::BitAnd && is_natural(mask)) interval = {0, std::min(*interval.high, *mask.interval().high)};
  }
  if (b.hash() < a.hash()) std::swap(a, b);
  return compound(form, TermSort::Int, {a, b}, std::move(interval), bits);
}

bool is_mask(Term n) { return n.is_constant() || (is_natural(n) && n.interval().high); }

// Plain masks become linear arithmetic, which keeps the query out of bit vectors and is exact at any width.
bool is_plain_mask(Term n) {
  constexpr std::size_t most_runs = 2;
  return n.is_constant() && runs_of(number(n).sign() < 0 ? -number(n) - 1 : number(n)).size() <= most_runs;
}

Term masked(Term n, Term mask) {
  if (!is_natural(mask)) return n - masked(n, mask.like(-1) - mask);
  if (!is_plain_mask(mask)) {
    return on_words(Form::BitAnd, floor_mod(n, n.like(power_of_two(mask.interval().high->bit_length()))), mask);
  }
  Term total = n.like(0);
  for (const auto& [first, count] : runs_of(number(mask))) {
    const Term unit = n.like(power_of_two(first));
    total = total + floor_mod(floor_div(n, unit), n.like(power_of_two(count))) * unit;
  }
  return total;
}

}  // namespace

std::pair<Term, Number> split_offset(Term n) {
  if (n->form == Form::Add && n->operands[1].is_constant()) return {n->operands[0], number(n->operands[1])};
  return {n, 0};
}

Term operator+(Term a, Term b) {
  if (a.is_constant()) std::swap(a, b);
  if (a.is_constant()) return a.like(number(a) + number(b));
  if (is(b, 0)) return a;
  const auto [left, left_offset] = split_offset(a);
  const auto [right, right_offset] = split_offset(b);
  if (left != a || right != b) {
    const Term offset = a.like(left_offset + right_offset);
    return b.is_constant() ? left + (b + offset) : (left + right) + offset;
  }
  const auto cancels = [](Term x, Term y) {
    return y->form == Form::Multiply && y->operands[0] == x && is(y->operands[1], -1);
  };
  if (cancels(a, b) || cancels(b, a)) return a.like(0);
  if (!b.is_constant() && b.hash() < a.hash()) std::swap(a, b);
  return compound(
      Form::Add, a.sort(), {a, b},
      {lift(a.interval().low, b.interval().low, std::plus{}), lift(a.interval().high, b.interval().high, std::plus{})});
}

Term operator*(Term a, Term b) {
  if (a.is_constant()) std::swap(a, b);
  if (a.is_constant()) return a.like(number(a) * number(b));
  if (is(b, 0)) return b;
  if (is(b, 1)) return a;
  if (b.is_constant()) {
    if (a->form == Form::Multiply && a->operands[1].is_constant()) return a->operands[0] * (a->operands[1] * b);
    if (const auto [base, offset] = split_offset(a); base != a) return base * b + b.like(offset * number(b));
  } else if (b.hash() < a.hash()) {
    std::swap(a, b);
  }
  return compound(Form::Multiply, a.sort(), {a, b}, interval_of_product(a, b));
}

Term operator-(Term a) { return a * a.like(-1); }
Term operator-(Term a, Term b) { return a == b ? a.like(0) : a + -b; }

Term divide(Term a, Term b) {
  b = nonzero(b);
  return b.is_constant() ? a * b.like(1 / number(b)) : compound(Form::Divide, TermSort::Real, {a, b});
}

Term floor_div(Term a, Term b) {
  b = nonzero(b);
  if (a.is_constant() && b.is_constant()) return a.like(floor_div(number(a), number(b)));
  return is(b, 1) ? a : compound(Form::FloorDiv, TermSort::Int, {a, b}, interval_of_quotient(a, b));
}

Term floor_mod(Term a, Term b) {
  b = nonzero(b);
  if (b.is_constant()) {
    if (const Term rounds = floor_div(a, b); rounds.is_constant()) return a - rounds * b;
  }
  return compound(Form::FloorMod, TermSort::Int, {a, b}, interval_of_modulus(b));
}

Term to_real(Term n) {
  return n.is_constant() ? n->owner->constant(TermSort::Real, n.value()) : compound(Form::ToReal, TermSort::Real, {n});
}

Term floor(Term x) {
  if (x.sort() == TermSort::Int) return x;
  if (x.is_constant()) return x->owner->integer(number(x).floor());
  return x->form == Form::ToReal ? x->operands[0] : compound(Form::Floor, TermSort::Int, {x});
}

Term minimum(Term a, Term b) { return ite(less_equal(a, b), a, b); }
Term maximum(Term a, Term b) { return ite(less_equal(b, a), a, b); }

Term clamp(Term n, const Interval& interval) {
  if (interval.low) n = maximum(n, n.like(*interval.low));
  if (interval.high) n = minimum(n, n.like(*interval.high));
  return n.sort() == TermSort::Int ? n->owner->confine(n, interval) : n;
}

Term within(Term n, const Interval& interval) {
  const Term above = interval.low ? less_equal(n.like(*interval.low), n) : Term::truth(true);
  return interval.high ? above && less_equal(n, n.like(*interval.high)) : above;
}

Term wrap(Term n, const Number& low, const Number& high) {
  return floor_mod(n - n.like(low), n.like(high - low + 1)) + n.like(low);
}

std::size_t width(const Interval& interval) {
  return std::max({*interval.high, -*interval.low - 1, Number{0}}).bit_length() + 1;
}

bool is_exact_bitwise(Term a, Term b) {
  return is_mask(a) || is_mask(b) || (a.interval().bounded() && b.interval().bounded());
}

Term bitwise(Form form, Term a, Term b, std::size_t bits) {
  if (a.is_constant() && b.is_constant()) {
    const Number x = number(a);
    const Number y = number(b);
    return a.like(form == Form::BitAnd ? x & y : form == Form::BitOr ? x | y : x ^ y);
  }
  if (a == b) return form == Form::BitXor ? a.like(0) : a;
  if (a.is_constant() || !is_mask(b)) std::swap(a, b);
  if (a.interval().bounded() && b.interval().bounded() && !is_plain_mask(b)) return on_words(form, a, b);
  if (!is_mask(b)) return bitwise(form, to_width(a, bits), to_width(b, bits), bits);
  const Term both = masked(a, b);
  if (form == Form::BitAnd) return both;
  return a + b - (form == Form::BitOr ? both : both * a.like(2));
}

}  // namespace troth::solver
