#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "testing/conform/steering/model.hpp"

namespace troth::conform {

/// A value that the measure at a site should take.
struct Target {
  std::uint32_t site = 0;
  Number measure{};
};

/// Changes the inputs of a call so that the contract's own comparisons come out as wanted. It needs no solver: most
/// are linear in some input once the state is known, and the rest often name the very value that they want.
class Aim {
 public:
  /// How far a call is from what is wanted, with its sign; nothing if it does not get that far.
  using Gap = std::function<std::optional<Number>(const core::Call&)>;

  Aim(Model& model, Generator& generator, Random& random) : model_{model}, generator_{generator}, random_{random} {}

  /// A legal call of the action, if a few tries and repairs find one.
  std::optional<Trial> legal(std::size_t action, const core::State& state, bool fresh = false);
  /// The trial itself if it is legal, or else one with inputs mended for the clauses that refused it.
  std::optional<Trial> mend(Trial trial, const core::State& state);

  /// The call with one number or one length in it changed to bring the gap to zero, or nearer than it was.
  std::optional<core::Call> close(const core::Call& call, const Gap& gap);
  /// The same, for a measure in the call itself.
  std::optional<Trial> at(const Target& target, const core::Call& call, const core::State& state);
  /// The call with an operand of the event replaced, to make it come out another way.
  std::optional<core::Call> turn(const core::Call& call, const Event& event, const core::State& state);

 private:
  struct Knob;

  std::optional<core::Call> close(const Knob& knob, const Gap& gap, const Number& start);
  std::optional<Trial> overturn(const Trial& trial, const core::State& state);
  std::optional<core::Call> substitute(const core::Call& call, const Value& from, const Value& to,
                                       const core::Type& type);
  std::optional<core::Call> turn_text(const core::Call& call, const Event& event);

  Model& model_;
  Generator& generator_;
  Random& random_;
};

}  // namespace troth::conform
