#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/solver/operations.hpp"

namespace troth::solver {

/// Turns expressions into symbolic values, and gathers their trouble. The environment is left as it was.
class Encoder : public Operations {
 public:
  Encoder(Session::Context& context, Environment& environment, const Environment* before = nullptr)
      : Operations{context}, environment_{&environment}, before_{before} {}

  Symbolic encode(const core::Expr& expr);
  /// The same with its own trouble, which is not gathered.
  Evaluation evaluate(const core::Expr& expr);
  /// What `x in domain` visits, in order.
  std::vector<Item> visit(const core::Expr& domain);
  /// Performs an assignment in the environment.
  void assign(const core::Assign& assignment);

 private:
  /// An item of a domain, or with atoms a stand-in for one item for each of their values.
  struct Member {
    Item item;
    Atoms atoms{};
  };
  /// A call of a `def` that is being unfolded.
  struct Frame {
    const core::Function* function;
    std::size_t undecided;  // as it was at the call
    std::size_t depth;      // recursive calls that lie behind a condition which is not constant
  };

  /// Runs `body`, whose trouble counts only where `guard` holds, for some value of the atoms.
  template <class Body>
  auto under(Term guard, const Body& body, const Atoms& atoms = {});
  template <class Body>
  auto with(const core::Variable& variable, const Symbolic& value, const Body& body);

  std::optional<Symbolic> computed(const core::Expr& expr);
  Symbolic strict(const core::Expression& expr);
  Symbolic conditional(const core::Expression& expr);
  Term connective(const core::Expression& expr);
  Term lies_within(const core::Expression& expr);
  Symbolic old(const core::Expr& expr);
  Symbolic call(const core::Expression& expr);
  Symbolic unfold(const core::Function& function, const Symbolics& arguments);
  Symbolic all_of_type(const core::Type& type);
  Term quantify(const core::Expression& expr);
  Symbolic gather(const core::Expression& expr);
  Symbolic unlisted_seq(const core::Expr& domain);
  std::optional<Symbolic> gather_unlisted(const core::Expression& loop);
  void yield(const core::Expr& expr, const Member& context, bool in_order, std::vector<Member>& yielded);
  std::vector<Member> members(const core::Expr& domain, bool may_stand_in);
  Symbolic stored(const Symbolic& whole, const core::Type& type, std::span<const core::Expression* const> path,
                  std::span<const Symbolic> keys, const Symbolic& value);

  Environment* environment_;
  const Environment* before_;
  std::size_t undecided_ = 0;
  std::vector<Frame> frames_;
  std::unordered_map<const core::Function*, std::unordered_map<Symbolic, std::pair<Symbolic, Trouble>>> unfolded_;
  std::unordered_map<const core::Expression*, std::vector<core::Var>> free_variables_;
};

/// Values that some variables are known to take.
using Foresight = std::unordered_map<const core::Variable*, Symbolic>;

/// New values for the variables, such that the condition holds. They replace the old ones in the environment.
Chosen choose(Session::Context& context, std::span<const core::Var> variables, const core::Expr& condition,
              Environment& environment, const Foresight& foreseen = {});

}  // namespace troth::solver
