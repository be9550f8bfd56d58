#include "testing/mutate/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

#include "base/text.hpp"
#include "language/model/build.hpp"
#include "testing/mutate/approach.hpp"
#include "testing/mutate/couplings.hpp"
#include "testing/mutate/focus.hpp"
#include "testing/mutate/killer.hpp"
#include "testing/mutate/product.hpp"
#include "testing/mutate/unrolling.hpp"

namespace troth::mutation {
namespace {

constexpr Effort glance{.work = 3'000, .listed = 128};
constexpr Effort look{.work = 30'000, .listed = 128};
constexpr Effort roam{.work = 60'000, .listed = 32, .order = Effort::Order::Roaming};
constexpr Effort ramble{.work = 100'000, .listed = 32, .order = Effort::Order::Wandering};
constexpr Effort range{.work = 400'000, .listed = 32, .order = Effort::Order::Roaming};
constexpr Effort dive{.work = 400'000, .listed = 32, .order = Effort::Order::Repeating};
constexpr Effort sweep{.work = 4'000'000, .listed = 1 << 14};
constexpr std::size_t most_states = 1024;
constexpr std::size_t most_tidied = 12;
constexpr std::size_t few_calls = 4;
constexpr std::size_t many_calls = 12;
constexpr Seconds time_for_an_engine{5};
constexpr Seconds a_moment{1};

/// The work on one pairing. Each engine says whether it has settled the question.
class Examination {
 public:
  Examination(const Examiner& examiner, const Pairing& pairing, Budget budget)
      : examiner_{examiner}, pairing_{pairing}, budget_{std::move(budget)} {}

  Distinction run() && {
    if (!cheaply() && !at_length()) explain();
    if (found_.exposure && !found_.exposure->shortest) shorten();
    return std::move(found_);
  }

 private:
  bool cheaply() {
    return search(glance) || lockstep(shared(&Examiner::stated_facts), a_moment) || focus() ||
           search(listable_ ? look : roam) || lockstep(shared(&Examiner::facts));
  }

  bool at_length() {
    const bool settled =
        listable_ ? simulation() || nearest_stray() || search(sweep) : search(ramble) || search(range) || simulation();
    return settled || unroll(few_calls) || search(dive) || unroll(many_calls) || (!swept_ && search(sweep)) || forge();
  }

  /// What is learnt of the promise serves every examination, so the one that happens to ask first does not pay.
  template <class Learnt>
  const Learnt& shared(const Learnt& (Examiner::*learn)() const) {
    const auto began = Budget::Clock::now();
    const Learnt& learnt = (examiner_.*learn)();
    budget_ = budget_.excusing(Budget::Clock::now() - began);
    return learnt;
  }

  template <class Engine>
  bool attempt(const Engine& engine, Seconds time = time_for_an_engine) {
    try {
      budget_.check();
      engine(budget_.by_default(time).at_most(std::max(budget_.remaining() / 3, time)));
    } catch (const Exhausted& exhausted) {
      found_.reason = exhausted.what();
    }
    return found_.refines || found_.exposure;
  }

  Confirm confirm(const Budget& budget) const {
    return [this, budget](const Exposure& exposure) {
      if (exposure.symptom == Exposure::Symptom::Stall) return killer_of(pairing_, exposure, budget).has_value();
      return replays(pairing_, exposure, budget);
    };
  }

  bool search(const Effort& effort) {
    swept_ = swept_ || &effort == &sweep;
    const States& known = shared(&Examiner::states);
    return attempt([&](const Budget& budget) {
      Product product = search_product(pairing_, examiner_.samples(), known, effort, confirm(budget), budget);
      found_.exposure = std::move(product.exposure);
      found_.refines = !found_.exposure && product.exact && product.complete;
      if (effort.order == Effort::Order::Nearest) listable_ = product.exact;
      if (product.visited.size() > visited_.size()) visited_ = std::move(product.visited);
    });
  }

  /// In a contract with many actions, a search with only a few of them and their constants gets further.
  bool focus() {
    const std::optional<Pairing> few = focused(pairing_);
    if (!few) return false;
    const core::Contract promise = callable_part(few->promise, *few);
    const core::Contract system = callable_part(few->system, *few);
    const Samples samples{&promise, &system};
    const bool found = attempt([&](const Budget& budget) {
      found_.exposure = search_product(*few, samples, {}, look, confirm(budget), budget).exposure;
    });
    if (found) found_.exposure->shortest = false;
    return found;
  }

  /// The states stay equal, as they do where a mutant only narrows a choice or weakens a `require`.
  bool lockstep(const core::Expr& facts, Seconds time = time_for_an_engine) {
    const auto prove = [&](const Budget& budget) {
      found_.refines = simulate(pairing_, {facts, namesakes(pairing_)}, Weakening::Never, budget).has_value();
    };
    return pairing_.keeps_fair_steps() && attempt(prove, time);
  }

  bool simulation() {
    return pairing_.keeps_fair_steps() && attempt([&](const Budget& budget) {
             const Coupling loose = loose_coupling(pairing_, examiner_.facts(), visited_, budget);
             found_.refines = simulate(pairing_, loose, Weakening::AsNeeded, budget).has_value();
           });
  }

  bool nearest_stray() {
    return attempt([&](const Budget& budget) { found_.exposure = approach(pairing_, confirm(budget), budget); });
  }

  bool unroll(std::size_t calls, Seconds time = time_for_an_engine) {
    const auto deepen = [&](const Budget& budget) {
      if (!unrolling_) unrolling_.emplace(pairing_, budget);
      if (auto exposure = unrolling_->search(calls, confirm(budget), budget)) {
        found_.exposure = std::move(exposure);
        tidy(budget);
      }
    };
    return attempt(deepen, time);
  }

  bool forge() {
    return attempt([&](const Budget& budget) {
      found_.exposure =
          Unrolling{pairing_, budget, Unrolling::Tokens::Forged}.search(few_calls, confirm(budget), budget);
    });
  }

  /// Samples may have gone a long way round.
  void shorten() {
    attempt([&](const Budget& budget) { found_.exposure = shrunk(*found_.exposure, confirm(budget)); });
    const std::size_t fewer = found_.exposure->exchanges.size() - 1;
    if (fewer > 0) unroll(std::min(fewer, few_calls), a_moment);
    const bool cleared = unrolling_ && unrolling_->cleared() >= fewer;
    if (fewer == 0 || cleared) found_.exposure->shortest = true;
  }

  /// The solver's strings are arbitrary, so plain inputs take their place where they do as well.
  void tidy(const Budget& budget) {
    for (std::size_t i = 0; i < found_.exposure->exchanges.size(); ++i) {
      Exposure plainer = *found_.exposure;
      core::Call& call = plainer.exchanges[i].call;
      std::vector<Values> rows = examiner_.samples().inputs(*pairing_.promise.actions[call.action], {.fine = true});
      rows.resize(std::min(rows.size(), most_tidied));
      const auto better = std::ranges::find_if(rows, [&](const Values& row) {
        const bool unchanged = row == found_.exposure->exchanges[i].call.inputs;
        call.inputs = row;
        return unchanged || confirm(budget)(plainer);
      });
      if (better != rows.end()) found_.exposure = std::move(plainer);
    }
  }

  void explain() {
    if (!pairing_.keeps_fair_steps()) found_.reason = "a fair step has changed, so what was due may never come";
    const std::size_t calls = unrolling_ ? unrolling_->tried() : 0;
    const std::string searched = calls == 0 ? "no scenario was found"
                                            : fmt::format("no scenario of up to {} was found", count_of(calls, "call"));
    found_.reason = fmt::format("{} that shows it, and no proof that none does{}{}", searched,
                                found_.reason.empty() ? "; a stronger invariant may help" : ": ", found_.reason);
  }

  const Examiner& examiner_;
  const Pairing& pairing_;
  Budget budget_;
  Distinction found_;
  bool listable_ = false;
  bool swept_ = false;
  std::vector<Beliefs> visited_;
  std::optional<Unrolling> unrolling_;
};

}  // namespace

Examiner::Examiner(const core::Contract& promise, const Budget& budget, const core::Contract* other)
    : promise_{promise}, budget_{budget.alone()}, samples_{&promise, other != nullptr ? other : &promise} {}

Distinction Examiner::examine(const Pairing& pairing, const Budget& budget) const {
  return Examination{*this, pairing, budget}.run();
}

const States& Examiner::states() const {
  std::call_once(explored_, [&] {
    std::unordered_set<core::State, HashValues> seen;
    try {
      for (const Effort& effort : {glance, roam, Effort{look.work, dive.listed, dive.order}}) {
        const Confirm never = [](const Exposure&) { return false; };
        const Budget budget = budget_.at_most(time_for_an_engine);
        for (const Beliefs& beliefs :
             search_product({promise_, promise_}, samples_, states_, effort, never, budget).visited) {
          for (const core::State& state : beliefs.promise) {
            if (seen.size() < most_states && seen.insert(state).second) states_.push_back(state);
          }
        }
      }
    } catch (const Exhausted&) {
      // These are only samples, so any number will do.
    }
  });
  return states_;
}

const core::Expr& Examiner::stated_facts() const {
  std::call_once(stated_, [&] {
    stated_facts_ = core::truth(true);
    try {
      stated_facts_ =
          prove_facts(promise_, stated_facts_, conjuncts(invariants_of(promise_)), budget_.at_most(time_for_an_engine));
    } catch (const Exhausted&) {
      // Then nothing is assumed.
    }
  });
  return stated_facts_;
}

const core::Expr& Examiner::facts() const {
  std::call_once(proved_, [&] {
    facts_ = stated_facts();
    const States& known = states();
    try {
      const Budget budget = budget_.at_most(time_for_an_engine);
      std::vector<core::Expr> candidates = conjuncts(invariants_of(promise_));
      std::ranges::copy(guesses_for(promise_, known, budget), std::back_inserter(candidates));
      facts_ = prove_facts(promise_, facts_, candidates, budget);
    } catch (const Exhausted&) {
      // The stated facts stand.
    }
  });
  return facts_;
}

}  // namespace troth::mutation
