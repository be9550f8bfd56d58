#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "engine/solver/shapes.hpp"

namespace troth::solver {

/// What depends on the whole of a collection that is not listed: its least item, or the items that pass a filter. Each
/// is an unknown function of whatever the collection depends on, tied down by facts that are true of the real one.
/// The same question gets the same function, so two sides that compute alike are seen to.
class Witnesses {
 public:
  explicit Witnesses(Terms& terms) : terms_{&terms} {}

  /// The least or the greatest item, if there is any. Throws `Exhausted` unless the keys are integers.
  Symbolic extreme(const Symbolic& collection, bool least);
  /// The seq of the rule's values at the positions where it is present, of which there are at most `most`.
  Symbolic selection(const Entry& rule, Term most);
  /// A set has been made that need not be finite, and so need have no extremes.
  void allow_infinite_sets() { finite_ = false; }

  std::span<const Term> facts() const { return facts_; }

 private:
  struct Selection {
    Term length;
    Term source;  // where item `position()` comes from
  };

  /// Stands for the key in the tables below, and in nothing that is given out.
  Term position();

  Terms* terms_;
  Term position_;
  bool finite_ = true;
  std::unordered_map<Symbolic, Term> extremes_;
  std::unordered_map<Term, Selection> selections_;
  std::vector<Term> facts_;
};

}  // namespace troth::solver
