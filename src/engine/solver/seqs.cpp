#include <algorithm>
#include <utility>

#include "engine/solver/collections.hpp"

namespace troth::solver {

namespace {

Symbolic listed(Term length, Symbolics items) {
  length = clamp(length, {0, items.size()});
  return Symbolic{{.shape = Shape::Seq, .term = length, .parts = std::move(items)}};
}

// The seq with `item(i)` at each position. It is listed, with at most `capacity` items, if its sources are.
Symbolic tabulate(std::initializer_list<Symbolic> sources, Term length, std::size_t capacity,
                  const std::function<Symbolic(Term)>& item) {
  if (std::ranges::any_of(sources, [](const Symbolic& source) { return source->rule.has_value(); })) {
    return ruled_seq(length, item);
  }
  Symbolics items;
  while (items.size() < capacity && !less(length.like(items.size()), length).is_false()) {
    Symbolic next = item(length.like(items.size()));
    if (!next.defined()) break;
    items.push_back(std::move(next));
  }
  return listed(length, std::move(items));
}

Term one_if(Terms& terms, Term condition) { return ite(condition, terms.integer(1), terms.integer(0)); }

// Puts each item that is present at its position. Those positions are distinct, and leave no gaps.
Symbolic arrange(Terms& terms, std::span<const Item> items, std::span<const Term> positions) {
  Symbolics slots(items.size());
  Term length = terms.integer(0);
  for (std::size_t i = 0; i < items.size(); ++i) {
    length = length + one_if(terms, items[i].present);
    const auto end = [](const std::optional<Number>& n) { return static_cast<std::size_t>(*n->to_int64()); };
    const Interval& possible = positions[i].interval();
    for (std::size_t slot = end(possible.low); slot <= end(possible.high); ++slot) {
      slots[slot] = ite(items[i].present && equal(positions[i], terms.integer(slot)), items[i].value, slots[slot]);
    }
  }
  slots.erase(std::ranges::find(slots, Symbolic{}), slots.end());
  return listed(length, std::move(slots));
}

}  // namespace

Symbolic seq_of(Terms& terms, Symbolics items) {
  const Term length = terms.integer(items.size());
  return listed(length, std::move(items));
}

Symbolic seq_of(Terms& terms, std::span<const Item> items) {
  std::vector<Term> positions;
  Term before = terms.integer(0);
  for (const Item& item : items) {
    positions.push_back(before);
    before = before + one_if(terms, item.present);
  }
  return arrange(terms, items, positions);
}

Symbolic ruled_seq(Term length, const std::function<Symbolic(Term)>& item) {
  const Term position = length->owner->atom(TermSort::Int);
  const Term present = less_equal(length.like(0), position) && less(position, length);
  return Symbolic{{.shape = Shape::Seq, .term = length, .rule = Entry{present, Symbolic{position}, item(position)}}};
}

Symbolic item_at(const Symbolic& seq, Term position) {
  if (seq->rule) return entry_at(seq, Symbolic{position}).value;
  const Symbolics& items = seq->parts;
  if (position.is_constant()) {
    const Number index = position.value().as_number();
    return index >= 0 && index < items.size() ? items[static_cast<std::size_t>(*index.to_int64())] : Symbolic{};
  }
  Symbolic found;
  for (std::size_t i = items.size(); i-- > 0;) {
    if (const Term here = equal(position, position.like(i)); !here.is_false()) found = ite(here, items[i], found);
  }
  return found;
}

Symbolic with_item(const Symbolic& seq, Term position, const Symbolic& item) {
  return tabulate({seq}, seq->term, seq->parts.size(),
                  [&](Term i) { return ite(equal(i, position), item, item_at(seq, i)); });
}

Symbolic concatenate(const Symbolic& a, const Symbolic& b) {
  return tabulate({a, b}, a->term + b->term, a->parts.size() + b->parts.size(),
                  [&](Term i) { return ite(less(i, a->term), item_at(a, i), item_at(b, i - a->term)); });
}

Symbolic slice(const Symbolic& seq, Term from, Term to) {
  return tabulate({seq}, to - from, seq->parts.size(), [&](Term i) { return item_at(seq, from + i); });
}

Symbolic reversed(const Symbolic& seq) {
  return tabulate({seq}, seq->term, seq->parts.size(), [&](Term i) { return item_at(seq, seq->term - i - i.like(1)); });
}

Term occurs_at(const Symbolic& whole, const Symbolic& part, Term position) {
  return less_equal(position.like(0), position) && less_equal(position + part->term, whole->term) &&
         every(part,
               [&](const Entry& entry) { return equal(item_at(whole, position + entry.key->term), entry.value); });
}

Symbolic ite_seqs(Term condition, const Symbolic& then, const Symbolic& otherwise) {
  return tabulate({then, otherwise}, ite(condition, then->term, otherwise->term),
                  std::max(then->parts.size(), otherwise->parts.size()),
                  [&](Term i) { return ite(condition, item_at(then, i), item_at(otherwise, i)); });
}

std::vector<Item> items_of(const Symbolic& collection) {
  std::vector<Item> items;
  for (const auto& [present, key, value] : entries_of(collection)) {
    items.push_back({present, collection->shape == Shape::Seq ? value : key});
  }
  return items;
}

std::vector<Item> ascending(Terms& terms, std::vector<Item> items) {
  if (std::ranges::all_of(items, [](const Item& item) { return item.value.value().defined(); })) {
    std::ranges::stable_sort(items, {}, [](const Item& item) -> const Value& { return item.value.value(); });
    return items;
  }
  std::vector<Term> ranks(items.size(), terms.integer(0));
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Term swapped = less(items[i].value, items[j].value);
      ranks[i] = ranks[i] + one_if(terms, items[j].present && !swapped);
      ranks[j] = ranks[j] + one_if(terms, items[i].present && swapped);
    }
  }
  return items_of(arrange(terms, items, ranks));
}

}  // namespace troth::solver
