#pragma once

#include <span>

#include "engine/solver/fresh.hpp"

namespace troth::solver {

/// Where an evaluation has no value: it faults, or it goes past the precision.
struct Trouble {
  Term fault{};
  Term cut{};
};

/// The operators that evaluate all their operands first. Each notes its trouble, and then gives any value of its type.
class Operations {
 public:
  explicit Operations(Session::Context& context) : context_{context}, terms_{context.terms} {}

  Symbolic apply(const core::Expression& expr, std::span<const Symbolic> operands);
  /// A display, a case or a comprehension, from its items in order.
  Symbolic assemble(const core::Expression& expr, std::span<const Item> items);
  /// The integers from `low` to `high`, ascending.
  std::vector<Item> range(Term low, Term high);
  /// Where `key` is in a seq, an array or a string of that type and size.
  Term position(const core::Type& type, Term size, const Symbolic& key);
  /// The value if there is one, and otherwise the plainest.
  Symbolic or_plainest(const Symbolic& value, const core::Type& type);
  void fault_unless(Term condition) { trouble.fault |= !condition; }

  Trouble trouble;

 protected:
  Session::Context& context_;
  Terms& terms_;

 private:
  Term scalar(const core::Expression& expr, std::span<const Symbolic> operands);
  Term division(core::Op op, Term a, Term b);
  Term bits(Form form, Term a, Term b);
  Term shift(core::Op op, Term a, Term count);
  Term reversed_text(Term text);
  Symbolic convert(const Symbolic& value, const core::Type& type);
  Symbolic range_set(Term low, Term high);
  Symbolic extreme(const Symbolic& collection, bool least);
  Symbolic part(const Symbolic& whole, Term from, Term to);
  Symbolic case_field(const core::Expression& expr, const Symbolic& whole);
};

/// How many values a range may have for each of them to get a term of its own.
constexpr std::size_t widest_listed_range = 256;

Term range_length(Term low, Term high);
/// Whether the intervals of its ends keep a range narrow enough to list exactly.
bool is_narrow(Term low, Term high);
Term is_member(const Symbolic& item, const Symbolic& collection);

}  // namespace troth::solver
