#pragma once

#include <span>
#include <vector>

#include "engine/solver/session.hpp"

/// Internal steps as formulas.
namespace troth::track {

/// One legal step of an internal routine, with any inputs.
struct InternalStep {
  solver::Symbolics state{};
  solver::Atoms atoms{};  ///< its inputs and choices
  solver::Term allowed{};
  solver::Term cut{};
};

InternalStep take_step(solver::Session& session, const core::Routine& internal, const solver::Symbolics& state);

/// Where the system can be after any number of internal steps.
struct Drift {
  solver::Symbolics state{};
  solver::Atoms atoms{};
  solver::Term allowed = solver::Term::truth(true);
  bool complete = true;  ///< false if more steps than were written down might lead further
};

/// Writes down round after round of optional steps, until under `facts` one more is proved to add no state.
Drift drift(solver::Session& session, const core::Contract& contract, const solver::Symbolics& state,
            std::span<const solver::Term> facts);

/// What is proved of a variable that internal steps may assign.
struct Trend {
  core::Var variable;
  bool may_rise = true;
  bool may_fall = true;
};

std::vector<Trend> trends_of(const core::Contract& contract, const Budget& budget);
/// More than the system can reach, for a proof where no number of rounds is enough.
Drift drift_along(std::span<const Trend> trends, solver::Session& session, const solver::Symbolics& state);

}  // namespace troth::track
