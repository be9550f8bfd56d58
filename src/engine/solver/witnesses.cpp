#include "engine/solver/witnesses.hpp"

#include <utility>

#include "engine/solver/collections.hpp"

namespace troth::solver {

Term Witnesses::position() {
  if (position_.is_constant()) position_ = terms_->atom(TermSort::Int);
  return position_;
}

Symbolic Witnesses::extreme(const Symbolic& collection, bool least) {
  const Symbolic& key = collection->rule->key;
  if (!finite_ || !key.defined() || key->shape != Shape::Scalar || key->term.sort() != TermSort::Int) {
    throw Exhausted{"the least or greatest of these items cannot be proved for all sizes"};
  }
  const auto item = [&](const Entry& entry) { return collection->shape == Shape::Seq ? entry.value : entry.key; };
  const Entry any = entry_at(collection, Symbolic{position()});
  const Symbolic question = tuple({Symbolic{Term::truth(least)}, Symbolic{any.present}, item(any)});
  if (!extremes_.contains(question)) {
    Atoms others = atoms_of({&question, 1});
    std::erase(others, position());
    const Term where = terms_->unknown(TermSort::Int, std::move(others));
    const Entry best = entry_at(collection, Symbolic{where});
    facts_.push_back(every(collection, [&](const Entry& entry) {
      return best.present && !(least ? less(item(entry), item(best)) : less(item(best), item(entry)));
    }));
    extremes_.emplace(question, where);
  }
  return item(entry_at(collection, Symbolic{extremes_.at(question)}));
}

Symbolic Witnesses::selection(const Entry& rule, Term most) {
  const Term at = position();
  const Term kept = substitute(rule.present, {{rule.key->term, at}});
  if (!selections_.contains(kept)) {
    Atoms others = atoms_of({&kept, 1});
    std::erase(others, at);
    const Term length = clamp(terms_->unknown(TermSort::Int, others), {0, {}});
    others.push_back(at);
    const Term source = terms_->unknown(TermSort::Int, std::move(others));
    const Term is_item = less_equal(at.like(0), at) && less(at, length);
    facts_.push_back(less_equal(length, most));
    facts_.push_back(forall({&at, 1}, implies(is_item, substitute(kept, {{at, source}}))));
    facts_.push_back(forall({&at, 1}, implies(kept, less(at.like(0), length))));
    selections_.emplace(kept, Selection{length, source});
  }
  const Selection& selected = selections_.at(kept);
  return ruled_seq(selected.length, [&](Term i) {
    return substitute(rule.value, {{rule.key->term, substitute(selected.source, {{at, i}})}});
  });
}

}  // namespace troth::solver
