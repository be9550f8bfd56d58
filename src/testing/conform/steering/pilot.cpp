#include "testing/conform/steering/pilot.hpp"

#include <algorithm>
#include <utility>

#include "testing/conform/script.hpp"
#include "testing/conform/steering/observers.hpp"

namespace troth::conform {
namespace {

constexpr std::size_t max_stalls = 8, long_text = 32;
/// An episode ends once its state has grown so large that trying calls on it takes more work than this.
constexpr std::size_t work_per_episode = 1'000'000, work_per_call = 10'000;

}  // namespace

Pilot::Pilot(Referee& referee, const Vocabulary& vocabulary, Ledger& ledger, Random& random, const Budget& budget)
    : referee_{referee},
      ledger_{ledger},
      random_{random},
      generator_{referee.contract(), vocabulary, random},
      model_{referee.contract(), vocabulary, random, budget},
      aim_{model_, generator_, random},
      gauges_{gauges_of(referee.contract())},
      novelty_{referee.contract(), gauges_} {
  for (const derive::Mutant& mutant : ledger.mutants()) suspects_.push_back({&mutant});
}

bool Pilot::begin(const Taste& taste, std::size_t last_call) {
  last_call_ = last_call;
  work_at_reset_ = model_.total_work();
  stalls_ = 0;
  idle_ = 0;
  first_ = false;
  generator_.begin(taste);
  model_.guesser().begin({.reuse = 30, .wild = 5, .scale = 1000});
  novelty_.begin();
  ledger_.begin();
  drop_suspicions();
  last_change_ = {};
  if (!referee_.reset()) return false;
  start_ = state_ = random_.pick(referee_.tracker().states());
  novelty_.stand_in(state_);
  return true;
}

std::size_t Pilot::room() const {
  const bool costly =
      model_.total_work() - work_at_reset_ > work_per_episode + work_per_call * referee_.history().size();
  const bool over = costly || !referee_.is_live() || referee_.is_strained() || stalls_ >= max_stalls;
  return over ? 0 : last_call_ - std::min(last_call_, referee_.calls());
}

std::vector<Trial> Pilot::candidates(const core::State& state, std::size_t count) {
  const auto& actions = contract().actions;
  std::vector<Trial> trials;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t action = next_action_++ % actions.size();
    if (i >= actions.size() && actions[action]->inputs.empty()) continue;
    if (auto trial = aim_.legal(action, state, random_.one_in(5))) trials.push_back(std::move(*trial));
  }
  next_action_ += random_.below(actions.size());
  return trials;
}

std::vector<Trial> Pilot::echoes() {
  std::vector<Trial> trials;
  const std::vector<core::Var>& given = contract().actions[last_change_.action]->inputs;
  for (const auto& action : contract().actions) {
    std::optional<core::Call> call = generator_.call(action->index, state_);
    bool echoes = false;
    for (std::size_t i = 0; call && i < action->inputs.size(); ++i) {
      const core::Variable& input = *action->inputs[i];
      const auto named =
          static_cast<std::size_t>(std::ranges::find(given, input.name, &core::Variable::name) - given.begin());
      const std::size_t source = named < given.size() ? named : i;
      if (source >= last_change_.inputs.size() || (echoes && random_.one_in(2))) continue;
      const Value& value = last_change_.inputs[source];
      if (!alike(given[source]->type, input.type) || !input.type.admits(value)) continue;
      // A long key is rare, and one just like it is what shows that a system reads only its start.
      const bool is_long = input.type.is(core::Sort::Text) && value.as_text().size() > long_text;
      call->inputs[i] = is_long || random_.one_in(3) ? generator_.near(value, input.type) : value;
      echoes = true;
    }
    if (auto trial = echoes ? aim_.mend(model_.attempt(*call, state_), state_) : std::nullopt)
      trials.push_back(std::move(*trial));
  }
  return trials;
}

bool Pilot::play(const Trial& foreseen) {
  if (room() == 0) return false;
  if (!referee_.admits(foreseen.call())) {
    // Another state may allow other calls.
    state_ = random_.pick(referee_.tracker().states());
    stall();
    return false;
  }
  stalls_ = 0;
  if (!referee_.play(foreseen.call())) return false;
  take_in(&foreseen);
  return true;
}

bool Pilot::force(const core::Call& call) {
  if (!referee_.play(call)) return false;
  take_in(nullptr);
  return true;
}

bool Pilot::step(const Trial& foreseen) {
  if (!play(foreseen)) return false;
  if (first_ && (last_.changes || random_.one_in(2))) reveal(last_.changes ? 1 + random_.below(2) : 1);
  return true;
}

bool Pilot::follow(std::span<const core::Exchange> plan) {
  Prompter prompter{contract(), Prompter::Links::Chosen};
  for (const Cue& cue : script_of(contract(), plan)) {
    const Trial trial = model_.attempt(prompter.call(cue), state_);
    if (!trial.is_legal()) return false;
    if (cue.id + 1 == plan.size()) return step(trial);
    if (!play(trial)) return false;
    prompter.heard(cue, last_.exchange);
  }
  return true;
}

void Pilot::take_in(const Trial* foreseen) {
  const core::Exchange& exchange = referee_.history().back();
  const std::vector<core::State>& states = referee_.tracker().states();
  Trial actual = model_.replay(exchange, state_);
  first_ = novelty_.record(foreseen != nullptr ? *foreseen : actual, actual);
  if (actual.is_legal()) {
    ledger_.record(exchange.call, state_);
    ledger_.record_boundaries(actual);
  }
  generator_.remember(exchange);
  model_.guesser().remember(exchange);

  if (actual.is_legal()) routes_.note(actual.path, start_, referee_.history());
  if (actual.changes && !exchange.call.inputs.empty()) last_change_ = exchange.call;
  // Where the state is open, a suspect's cannot be told from one that the contract allows.
  states.size() == 1 && actual.after == states.front() ? question_suspects(actual) : drop_suspicions();
  before_last_ = std::exchange(state_, random_.pick(states));
  idle_ = state_ == before_last_ ? idle_ + 1 : 0;
  if (idle_ == 0) novelty_.stand_in(state_);
  last_ = std::move(actual);
}

void Pilot::drop_suspicions() {
  doubts_.drop();
  for (Suspect& suspect : suspects_) suspect.state.reset();
}

void Pilot::question_suspects(const Trial& made) {
  doubts_.follow(model_, made, state_, novelty_.setting());
  for (Suspect& suspect : suspects_) {
    suspect.follow(model_, made.exchange, state_, made.after);
    if (suspect.cleared) ledger_.record_cleared(*suspect.mutant);
  }
  std::erase_if(suspects_, [](const Suspect& suspect) { return suspect.cleared; });
}

void Pilot::reveal(std::size_t most) {
  if (room() == 0 || referee_.history().empty()) return;
  look(Observers{model_, generator_, aim_, random_}.of_change(last_, before_last_, state_, most));
}

void Pilot::sweep(std::size_t most) {
  if (room() > 0) look(Observers{model_, generator_, aim_, random_}.of_state(state_, most));
}

void Pilot::look(std::span<const core::Call> calls) {
  for (const core::Call& call : calls) {
    const Trial trial = model_.attempt(call, state_);
    if (trial.is_legal() && (!doubts_.would_erase(model_, trial, state_) || random_.one_in(4))) play(trial);
  }
  first_ = false;
}

}  // namespace troth::conform
