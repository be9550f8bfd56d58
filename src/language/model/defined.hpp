#pragma once

#include "language/model/rewrite.hpp"

/// Faults as conditions. None of these conditions faults itself where the expression's variables have values.
namespace troth::core {

/// That the expression has a value. A recursive `def` is taken to have one wherever its arguments fit.
Expr defined(const Expr& expr);
/// That the expression's value, which it must have, lies in `type`.
Expr fits(const Expr& expr, const Type& type);

/// The type, with its bounds, that declarations give to the expression's value.
Type declared_type(const Expr& expr);

/// The set of all values of a type.
Expr all_of(const Type& type);
/// `Forall` or `Exists` over `domain`; the body alone where it is the constant that makes the domain irrelevant.
Expr quantified(Op op, const Var& variable, const Expr& domain, const Expr& body);
/// What a variable, and each part of its pattern, stands for when it is bound to `value`.
Substitution standing_for(const Var& variable, const Expr& value);
Expr length_of(const Expr& collection);
/// That a set, a seq or a map has no items.
Expr is_empty(const Expr& collection);

}  // namespace troth::core
