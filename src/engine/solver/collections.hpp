#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/solver/shapes.hpp"

/// Sets, maps and seqs. What cannot be said of a collection that is not listed throws `Exhausted`.
namespace troth::solver {

/// Gathers the entries of a set or a map, and keeps their keys distinct.
class TableBuilder {
 public:
  explicit TableBuilder(Terms& terms) : terms_{&terms} {}

  /// The caller knows that no entry so far has this key while both are present.
  void add_distinct(const Entry& entry);
  /// Adds it unless the key is there.
  void add(Entry entry);
  Symbolic build();

 private:
  Terms* terms_;
  std::vector<Entry> entries_;
  std::unordered_map<Symbolic, std::size_t> positions_;
  std::vector<std::size_t> unknown_keys_;
};

/// The entries of a table or a seq that is listed.
std::vector<Entry> entries_of(const Symbolic& collection);
/// The entry of a table or a seq for this key or position. Its value is undefined if it cannot be present.
Entry entry_at(const Symbolic& collection, const Symbolic& key);
/// A stand-in for every entry of a collection that is not listed: its key is made of new atoms.
Entry any_entry(const Symbolic& collection);
Term every(const Symbolic& collection, const std::function<Term(const Entry&)>& holds);
Term some(const Symbolic& collection, const std::function<Term(const Entry&)>& holds);
Term size_of(const Symbolic& collection);
/// A table that is not listed. If its size is not given, all that is known of it is when it is 0.
Symbolic ruled_table(const Entry& rule, std::optional<Term> size = {});

Term is_subset(const Symbolic& a, const Symbolic& b);
Term equal_tables(const Symbolic& a, const Symbolic& b);
Symbolic ite_tables(Term condition, const Symbolic& then, const Symbolic& otherwise);
/// The union of sets, or map `a` overridden by `b`.
Symbolic unite(const Symbolic& a, const Symbolic& b);
/// The entries of `a` whose keys are in `b`, or are not.
Symbolic restrict_to(const Symbolic& a, const Symbolic& b, bool inside);
Symbolic keys_of(const Symbolic& map);
/// The set of what `part` takes from each entry, which is of type `element`.
Symbolic image(const Symbolic& collection, const core::Type& element,
               const std::function<Symbolic(const Entry&)>& part);
Symbolic compose(const Symbolic& r, const Symbolic& s);
Symbolic closure(const Symbolic& relation);
/// The same value of a declared type, with one entry for each possible key where that is shorter.
Symbolic compacted(const Symbolic& value, const core::Type& type);

Symbolic seq_of(Terms& terms, Symbolics items);
/// The seq of the items that are present.
Symbolic seq_of(Terms& terms, std::span<const Item> items);
/// A seq that is not listed, with `item(i)` at each position.
Symbolic ruled_seq(Term length, const std::function<Symbolic(Term)>& item);
/// Undefined if the seq cannot have that position.
Symbolic item_at(const Symbolic& seq, Term position);
Symbolic with_item(const Symbolic& seq, Term position, const Symbolic& item);
Symbolic concatenate(const Symbolic& a, const Symbolic& b);
Symbolic slice(const Symbolic& seq, Term from, Term to);
Symbolic reversed(const Symbolic& seq);
/// Whether `part` stands in `whole` from that position on.
Term occurs_at(const Symbolic& whole, const Symbolic& part, Term position);
Symbolic ite_seqs(Term condition, const Symbolic& then, const Symbolic& otherwise);

/// The items of a seq or the keys of a table, in no particular order for a table.
std::vector<Item> items_of(const Symbolic& collection);
/// Those that are present, in ascending order.
std::vector<Item> ascending(Terms& terms, std::vector<Item> items);

}  // namespace troth::solver
