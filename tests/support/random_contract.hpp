#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace troth::testing {

struct ContractOptions {
  bool finite = true;            ///< few states, and few values for each input, result and choice
  bool opaque = false;           ///< if not finite: tokens too, in a contract that is to have no claims or laws
  std::size_t most_states = 64;  ///< of a finite contract, reachable or not
  bool internals = true;         ///< background steps, and `eventually`
  bool loops = true;             ///< `while`, `repeat`, `mu`, `nu` and `system`; some never end
  bool faults = true;            ///< operators that can fault, stores that can leave a type, `abort` and `magic`
  std::size_t depth = 2;         ///< of expressions and of statements
  std::size_t tests = 3;
  std::size_t claims = 2;
  std::size_t laws = 1;
  bool plan = false;  ///< for one action
};

/// The text of a well-typed contract, the same for one seed on every platform. Its tests and claims may be right or
/// wrong. It has state `s0`..., actions `a0`..., a contract `c0`, an invariant `inv` and a goal `aim`.
std::string random_contract(std::uint64_t seed, const ContractOptions& options = {});

/// A small well-typed contract of which `fails` still holds. `fails` sees only texts that load.
std::string shrink_contract(std::string text, const std::function<bool(const std::string&)>& fails);

}  // namespace troth::testing
