#include "testing/conform/mock/guided_mock.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "testing/conform/steering/trial.hpp"

namespace troth::conform {
namespace {

constexpr std::size_t answers_sampled = 12;
/// A program that polls must get somewhere in the end, so no call gets one answer more often running than this.
constexpr std::size_t longest_streak = 20;

std::uint64_t hash_of(const core::Call& call) { return mix(call.action, HashValues{}(call.inputs)); }

}  // namespace

void GuidedMock::begin(Leaning leaning, std::vector<Values> lead, bool strictly) {
  Mock::reset();
  paths_.begin();
  leaning_ = leaning;
  lead_ = std::move(lead);
  strictly_ = strictly;
  transcript_ = {};
  lead_in_ = 0;
  given_at_.clear();
  streaks_.clear();
}

Transcript GuidedMock::end() {
  paths_.end();
  return std::move(transcript_);
}

std::optional<Failure> GuidedMock::reset() {
  if (!transcript_.entries.empty() && !transcript_.objection) transcript_.entries.emplace_back();
  lead_in_ = mix(lead_in_, 1);
  given_at_.clear();
  streaks_.clear();
  return Mock::reset();
}

void GuidedMock::complain(const std::string& message) {
  if (!transcript_.objection) transcript_.objection = {Objection::Kind::Illegal, {message}};
}

std::optional<Values> GuidedMock::choose(const core::Call& call) {
  lead_in_ = mix(lead_in_, hash_of(call));
  Answers found = answers(call, answers_sampled);
  if (found.allowed.empty()) return std::nullopt;
  if (found.complete && found.allowed.size() == 1) return std::move(found.allowed.front());
  const Paths::Fork& fork = paths_.arrive(std::exchange(lead_in_, 0), std::move(found));
  const std::size_t index = pick(fork, hash_of(call));
  paths_.take(index);
  const Values& answer = transcript_.choices.emplace_back(fork.answers.allowed[index]);
  auto& [last, streak] = streaks_[hash_of(call)];
  streak = last == answer ? streak + 1 : 1;
  return last = answer;
}

std::size_t GuidedMock::pick(const Paths::Fork& fork, std::uint64_t call) {
  const std::vector<Values>& allowed = fork.answers.allowed;
  const auto position = [&](const Values& answer) {
    return static_cast<std::size_t>(std::ranges::find(allowed, answer) - allowed.begin());
  };
  if (const std::size_t depth = transcript_.choices.size(); depth < lead_.size()) {
    const std::size_t led = position(lead_[depth]);
    if (led < allowed.size() && (strictly_ || paths_.is_open(fork, led))) return led;
    lead_.clear();
  }
  std::vector<std::size_t> open(allowed.size());
  std::iota(open.begin(), open.end(), 0);
  const auto rule_out = [&](const auto& unwanted) {
    if (!std::ranges::all_of(open, unwanted)) std::erase_if(open, unwanted);
  };
  const std::size_t repeated = position(streaks_[call].first);
  rule_out([&](std::size_t i) { return i == repeated && streaks_[call].second >= longest_streak; });
  rule_out([&](std::size_t i) { return !paths_.is_open(fork, i); });
  const auto age_of = [&](std::size_t i) { return age(allowed[i]); };
  switch (leaning_) {
    case Leaning::First: return open.front();
    case Leaning::Last: return open.back();
    case Leaning::Oldest: return *std::ranges::max_element(open, {}, age_of);
    case Leaning::Newest:
      rule_out([&](std::size_t i) { return age_of(i) == 0; });
      return *std::ranges::min_element(open, {}, age_of);
    case Leaning::Stubborn: rule_out([&](std::size_t i) { return i != repeated; }); break;
    case Leaning::Any: break;
  }
  return random().pick(open);
}

/// How many calls ago the program first passed in a value that is in the answer; 0 if it never did.
std::size_t GuidedMock::age(const Values& answer) const {
  std::size_t oldest = 0;
  for (const Value& value : answer) {
    const auto given = given_at_.find(value);
    oldest = std::max(oldest, given != given_at_.end() ? transcript_.entries.size() - given->second
                                                       : age({value.items().begin(), value.items().end()}));
  }
  return oldest;
}

void GuidedMock::answered(const core::Exchange& exchange) {
  if (transcript_.objection) return;
  if (!tracker().is_sure()) paths_.doubt();
  for (const Value& input : exchange.call.inputs) given_at_.emplace(input, transcript_.entries.size());
  transcript_.entries.emplace_back(exchange);
}

void GuidedMock::objected(const core::Call& call, const Objection& objection) {
  if (transcript_.objection) return;
  transcript_.entries.emplace_back(core::Exchange{call});
  transcript_.objection = objection;
}

}  // namespace troth::conform
