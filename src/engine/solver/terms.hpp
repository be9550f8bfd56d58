#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <unordered_set>
#include <vector>

#include "base/budget.hpp"
#include "engine/eval/evaluator.hpp"
#include "engine/solver/term.hpp"

/// The inside of terms, and the builders that only the encoding needs.
namespace troth::solver {

enum class Form : std::uint8_t {
  Constant,
  Atom,
  Apply,  ///< the unknown function `index`
  Not,
  And,
  Ite,
  Equal,
  LessEqual,
  Forall,  ///< its own atoms, which stand nowhere else, then the body

  Add,  ///< a constant operand comes last
  Multiply,
  Divide,
  FloorDiv,
  FloorMod,
  ToReal,
  Floor,
  BitAnd,  ///< the operands of these three fit `index` bits in two's complement
  BitOr,
  BitXor,

  Concat,
  Length,
  Substring,  ///< text, start, count
  Contains,
  StartsWith,
  EndsWith,
  Matches,
};

/// What an atom stands for.
enum class Purpose : std::uint8_t {
  Content,
  Extent,  ///< a length, or whether an item is present; a readable model keeps these least
  Bound,   ///< a quantifier's
};

struct Term::Node {
  Form form = Form::Constant;
  TermSort sort = TermSort::Bool;
  Purpose purpose = Purpose::Content;
  std::size_t index = 0;
  std::vector<Term> operands{};
  Value value{};
  Interval interval{};
  Terms* owner = nullptr;
  std::size_t id = 0;    ///< greater than its operands'
  std::size_t hash = 0;  ///< of its structure, so that it does not depend on the order in which terms were built
};

/// Owns the terms of one session.
class Terms {
 public:
  explicit Terms(const Budget& budget) : evaluator_{budget} {}
  Terms(const Terms&) = delete;
  Terms& operator=(const Terms&) = delete;

  Term constant(TermSort sort, Value value);
  Term integer(const Number& n) { return constant(TermSort::Int, Value::number(n)); }
  Term atom(TermSort sort, Interval interval = {}, Purpose purpose = Purpose::Content);
  /// A new unknown function, applied to these.
  Term unknown(TermSort sort, std::vector<Term> arguments);
  /// The node as it is, with no folding.
  Term intern(Term::Node node);
  /// Records that an integer term always lies in this interval, though its operands do not show it.
  Term confine(Term n, const Interval& interval);

  std::size_t size() const { return nodes_.size(); }
  const Budget& budget() const { return evaluator_.budget(); }
  void set_budget(const Budget& budget) { evaluator_ = eval::Evaluator{budget}; }
  eval::Evaluator& evaluator() { return evaluator_; }
  /// Counts a step of work, and looks at the clock now and then.
  void tick();

  /// What is true of the sizes of collections that are not listed. A query needs them only once a size has been read.
  std::vector<Term> size_facts;
  bool sizes_read = false;
  /// Such collections are still finite, so for each endless sort some one value is in none of them.
  std::map<TermSort, Term> strangers;
  std::vector<Term> finiteness_facts;

 private:
  struct Same {
    bool operator()(Term a, Term b) const;
  };

  eval::Evaluator evaluator_;
  std::deque<Term::Node> nodes_;
  std::unordered_set<Term, std::hash<Term>, Same> table_;
  std::size_t unknowns_ = 0;
  std::size_t ticks_ = 0;
};

inline std::size_t mix(std::size_t seed, std::size_t more) {
  seed = (seed ^ more) * 0x9E3779B97F4A7C15ULL;
  return seed ^ (seed >> 29U);
}

/// Interns a node. Some operand must belong to a session.
Term compound(Form form, TermSort sort, std::vector<Term> operands, Interval interval = {}, std::size_t index = 0);
/// The same form on other operands, folded.
Term rebuild(Term term, std::vector<Term> operands);
/// The subterms, operands first. Nothing inside or of a term that `skip` accepts is listed.
std::vector<Term> subterms(std::span<const Term> roots, const std::function<bool(Term)>& skip = {});
/// Rewrites from the leaves up. `done` says what some terms become, and learns the rest.
Term rewrite(Term term, Substitution& done, const std::function<Term(Term)>& on_atom);
/// The operands of nested conjunctions.
std::vector<Term> conjuncts(Term p);

/// The value nearest to nothing that an atom can take.
Term plainest(Term atom);
Term within(Term n, const Interval& interval);
/// The term as something plus a constant.
std::pair<Term, Number> split_offset(Term n);
Term minimum(Term a, Term b);
Term maximum(Term a, Term b);
/// The nearest value in the interval. The result's own interval lies within that one.
Term clamp(Term n, const Interval& interval);
Term divide(Term a, Term b);
Term to_real(Term n);
Term floor(Term x);
Term wrap(Term n, const Number& low, const Number& high);
/// The bits that two's complement needs for every value of a bounded interval.
std::size_t width(const Interval& interval);
/// `BitAnd`, `BitOr` or `BitXor`. It is exact where `is_exact_bitwise` says so, and otherwise where both fit `bits`
/// bits.
Term bitwise(Form form, Term a, Term b, std::size_t bits);
bool is_exact_bitwise(Term a, Term b);

Term concat(Term a, Term b);
Term length(Term text);
/// The part must lie within the text.
Term substring(Term text, Term start, Term count);
/// `Contains`, `StartsWith`, `EndsWith` or `Matches`.
Term text_test(Form form, Term text, Term part);

}  // namespace troth::solver
