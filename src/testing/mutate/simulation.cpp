#include "testing/mutate/simulation.hpp"

#include <algorithm>
#include <utility>

#include "engine/solver/session.hpp"
#include "language/model/build.hpp"
#include "language/model/defined.hpp"

namespace troth::mutation {
namespace {

using solver::Execution;
using solver::Symbolics;
using solver::Term;

/// A move of the system, and the ways in which the promise may follow it.
struct Obligation {
  struct Reply {
    solver::Atoms choices;
    Term allowed;
    std::vector<Term> kept;  // each image, then each link, afterwards
  };

  Term premise;
  Term crash;  // or the formula stops short, which no proof may pass over
  Term moves;
  std::vector<Reply> replies{};
  Term cut{};  // on either side

  /// That the promise cannot follow so as to keep these claims.
  Term broken(std::span<const std::size_t> claims) const {
    Term followed;
    for (const Reply& reply : replies) {
      std::vector<Term> all{reply.allowed};
      for (const std::size_t claim : claims) all.push_back(reply.kept[claim]);
      followed |= exists(reply.choices, all_of(all));
    }
    return crash || (moves && !followed);
  }
};

Term aborts(const Execution& run) { return exists(run.choices, run.refusal || run.fault); }

bool same_inputs(const core::Routine& a, const core::Routine& b) {
  return std::ranges::equal(a.inputs, b.inputs, [](auto& x, auto& y) { return x->type == y->type; });
}

/// The obligations of one coupling, as formulas. An image is built into the system's state, so dropping one calls for
/// new formulas; dropping a link does not.
class Proof {
 public:
  Proof(const Pairing& pairing, const Coupling& coupling, const Budget& budget, bool proving)
      : pairing_{pairing}, coupling_{coupling}, session_{budget, {.proving = proving}} {
    solver::Environment environment{.state = Symbolics(pairing.promise.state.size())};
    const solver::Chosen chosen = session_.choose(pairing.promise.state, coupling.facts, environment);
    known_ = chosen.allowed || chosen.cut;
    promise_ = environment.state;
    for (const core::Var& variable : pairing.system.state) {
      const core::Expr& image = coupling.images[variable->slot];
      system_.push_back(image ? session_.evaluate(image, environment).value : session_.fresh(variable->type).value);
      if (image) live_.push_back(variable->slot);
    }
    for (std::size_t i = 0; i < coupling.links.size(); ++i) live_.push_back(system_.size() + i);
    assumed_ = claims(promise_, system_, true);
  }

  enum class Outcome { Holds, LostImage, Fails };

  Outcome settle(Weakening weakening) {
    std::vector<Obligation> all{start()};
    for (std::size_t action = 0; action < pairing_.promise.actions.size(); ++action) {
      if (pairing_.may_call(action)) all.push_back(call(action));
    }
    for (const auto& internal : pairing_.system.internals) all.push_back(drift(*internal));
    for (std::size_t before = 0; before != live_.size() + 1;) {
      before = live_.size() + 1;
      for (const Obligation& obligation : all) {
        while (const auto lost = counterexample(obligation, &obligation == all.data(), weakening)) {
          if (lost->empty()) return Outcome::Fails;
          std::erase_if(live_, [&](std::size_t claim) { return std::ranges::binary_search(*lost, claim); });
          if (lost->front() < system_.size()) return Outcome::LostImage;
        }
      }
    }
    return Outcome::Holds;
  }

  bool holds_for(std::size_t action) { return !counterexample(call(action), false, Weakening::Never); }
  bool bounded() const { return !session_.precision().proving && (session_.bound() || passed_over_); }

  Coupling remaining() const {
    Coupling rest{coupling_.facts, std::vector<core::Expr>(system_.size())};
    for (const std::size_t claim : live_) {
      if (claim < system_.size()) {
        rest.images[claim] = coupling_.images[claim];
      } else {
        rest.links.push_back(coupling_.links[claim - system_.size()]);
      }
    }
    return rest;
  }

 private:
  /// A claim whose formula stops short is taken as true where it is assumed, and as false where it is to be shown.
  std::vector<Term> claims(const Symbolics& promise, const Symbolics& system, bool assumed) {
    const solver::Environment left{.state = promise};
    const solver::Environment right{.state = system};
    std::vector<Term> terms(system.size() + coupling_.links.size());
    for (const std::size_t claim : live_) {
      const Link link = claim < system.size() ? Link{coupling_.images[claim], reference(pairing_.system.state[claim])}
                                              : coupling_.links[claim - system.size()];
      const solver::Evaluation guard = session_.evaluate(link.guard ? link.guard : core::truth(true), left);
      const solver::Evaluation a = session_.evaluate(link.left, left);
      const solver::Evaluation b = session_.evaluate(link.right, right);
      const solver::Evaluation ordered = link.compare(session_, a.value, b.value);
      const Term cut = guard.cut || a.cut || b.cut || ordered.cut;
      const Term holds = implies(guard.holds(), !a.fault && !b.fault && ordered.holds());
      terms[claim] = assumed ? cut || holds : !cut && holds;
    }
    return terms;
  }

  /// `mirrored` says that the two runs are one, so that the promise needs no choice of its own.
  void follow(Obligation& obligation, const Execution& promise, const Execution& system, bool mirrored,
              Term legal = Term::truth(true)) {
    obligation.cut |= system.cut || (mirrored ? Term{} : exists(promise.choices, promise.cut));
    if (promise.allowed.is_false() || system.allowed.is_false() || (promise.summarised && !mirrored)) return;
    obligation.replies.push_back({mirrored ? solver::Atoms{} : promise.choices,
                                  legal && promise.allowed && equal(promise.results, system.results),
                                  claims(promise.state(), system.state(), false)});
  }

  Obligation start() {
    const bool mirrored = pairing_.promise.initial == pairing_.system.initial;
    const Execution system = session_.start(pairing_.system);
    Obligation obligation{Term::truth(true), mirrored ? system.cut : may_abort(system), system.allowed};
    follow(obligation, mirrored ? system : session_.start(pairing_.promise), system, mirrored);
    return obligation;
  }

  /// That the call has no answer. A proving session lets a set be infinite, and so lets the system run out of ids.
  /// This tells it that some number lies above all that the state holds, and to try that one.
  Term stuck(const Execution& run) {
    Term none = has_no_answer(run);
    if (!session_.precision().proving || none.is_false()) return none;
    const core::Var limit = make_local("limit", core::Type::integer());
    const solver::Symbolic above = session_.fresh(limit->type).value;
    solver::Environment environment{.state = system_};
    environment.push(*limit, above);
    for (const core::Var& variable : pairing_.system.state) {
      const core::Type& type = variable->type;
      if (!type.is(core::Sort::Set) && !type.is(core::Sort::Map)) continue;
      const core::Var id = make_local("id", type.is(core::Sort::Map) ? type.key() : type.element());
      if (!id->type.is(core::Sort::Int)) continue;
      const core::Expr below = relation(core::Op::Less, reference(id), reference(limit));
      none &= !session_.evaluate(quantified(core::Op::Forall, id, reference(variable), below), environment).fails();
    }
    for (const Term choice : run.choices) {
      if (choice.sort() != solver::TermSort::Int || choice.interval().high) continue;
      if (const auto& low = choice.interval().low) none &= less_equal(choice.like(*low), above.term());
      none &= !substitute(run.allowed, {{choice, above.term()}});
    }
    return none;
  }

  bool is_plain_mirror(bool shared) const { return shared && promise_ == system_ && coupling_.links.empty(); }

  Obligation call(std::size_t action) {
    if (is_plain_mirror(pairing_.shares(action))) return {};
    const core::Routine& routine = *pairing_.promise.actions[action];
    const Symbolics inputs = session_.fresh(routine.inputs).values;
    const Execution promise = session_.execute(routine, promise_, inputs);
    const bool mirrored = pairing_.shares(action) && promise_ == system_;
    const Execution system = mirrored ? promise : session_.execute(*pairing_.system.actions[action], system_, inputs);

    Obligation obligation{Term::truth(true), system.cut, system.allowed};
    if (!mirrored) {
      const Term enabled = exists(promise.choices, promise.allowed || promise.cut);
      obligation.premise = promise.summarised ? Term::truth(true) : enabled && !aborts(promise);
      if (pairing_.blames(action)) obligation.crash |= system.refusal || system.fault || stuck(system);
    }
    follow(obligation, promise, system, mirrored);
    // A forbidden answer that is another action's fault ends the scenario.
    if (!pairing_.blames(action))
      obligation.moves &= !Obligation{{}, {}, system.allowed, obligation.replies}.broken({});
    return obligation;
  }

  Obligation drift(const core::Routine& internal) {
    const auto& internals = pairing_.promise.internals;
    const auto twin = std::ranges::find(internals, internal.name, &core::Routine::name);
    const bool shared = twin != internals.end() && twin->get() == &internal;
    if (is_plain_mirror(shared)) return {};
    const Symbolics inputs = session_.fresh(internal.inputs).values;
    const Execution system = session_.execute(internal, system_, inputs);
    Obligation obligation{system.summarised ? Term::truth(true) : !aborts(system), system.cut, system.allowed};
    if (shared && promise_ == system_) {
      follow(obligation, system, system, true);
    } else if (!system.allowed.is_false()) {
      obligation.replies.push_back({{}, Term::truth(true), claims(promise_, system.state(), false)});
      if (twin == internals.end() || !same_inputs(**twin, internal)) return obligation;
      const Execution promise = session_.execute(**twin, promise_, inputs);
      follow(obligation, promise, system, false, !may_abort(promise));
    }
    return obligation;
  }

  /// Nothing if the obligation is met; else the claims to give up, ascending, or none if that would not help.
  std::optional<std::vector<std::size_t>> counterexample(const Obligation& obligation, bool initial,
                                                         Weakening weakening) {
    std::vector<Term> assumed;
    for (const std::size_t claim : live_) assumed.push_back(assumed_[claim]);
    const Term context = initial ? Term::truth(true) : known_ && all_of(assumed);
    const auto ask = [&](Term broken) { return session_.check({context, obligation.premise, broken}); };

    solver::Answer answer = ask(obligation.broken(live_));
    if (answer.sat() && answer.model.holds(obligation.cut)) {
      passed_over_ = true;
      answer = ask(!obligation.cut && obligation.broken(live_));
    }
    if (answer.unsat()) return {};
    session_.budget().check();
    // A proving session gives no models, so there each claim is asked after in turn.
    const auto may_break = [&](std::span<const std::size_t> some) {
      return answer.sat() ? answer.model.holds(obligation.broken(some)) : !ask(obligation.broken(some)).unsat();
    };
    std::vector<std::size_t> lost;
    if (weakening == Weakening::Never || live_.empty() || may_break({})) return lost;
    std::ranges::copy_if(live_, std::back_inserter(lost), [&](std::size_t claim) { return may_break({&claim, 1}); });
    if (lost.empty()) lost.push_back(live_.back());  // each can be kept, but not all together
    return lost;
  }

  const Pairing& pairing_;
  const Coupling& coupling_;
  solver::Session session_;
  Symbolics promise_;
  Symbolics system_;
  Term known_;
  std::vector<std::size_t> live_;  // the claims that stand: an image by its slot, a link by its index after those
  std::vector<Term> assumed_;
  bool passed_over_ = false;  // runs that a formula stops short of, which are left to a proving session
};

}  // namespace

std::optional<Coupling> simulate(const Pairing& pairing, Coupling coupling, Weakening weakening, const Budget& budget) {
  for (bool proving = false;;) {
    Proof proof{pairing, coupling, budget, proving};
    const Proof::Outcome outcome = proof.settle(weakening);
    if (outcome == Proof::Outcome::Fails) return {};
    coupling = proof.remaining();
    if (outcome == Proof::Outcome::Holds && !proof.bounded()) return coupling;
    proving = proving || outcome == Proof::Outcome::Holds;
  }
}

bool step_refines(const Pairing& pairing, const Coupling& coupling, std::size_t action, const Budget& budget) {
  Proof proof{pairing, coupling, budget, false};
  return proof.holds_for(action) && (!proof.bounded() || Proof{pairing, coupling, budget, true}.holds_for(action));
}

}  // namespace troth::mutation
