#include "testing/mutate/simulation.hpp"

#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "testing/mutate/couplings.hpp"

namespace troth::mutation {
namespace {

bool is_proved_alike(const std::string& promised, const std::string& given) {
  const auto contract = [](const std::string& answer) {
    return testing::Loaded{"action ask(xs: seq<int>, n: nat) -> (r: bool) { r := " + answer + " }"};
  };
  const testing::Loaded promise = contract(promised);
  const testing::Loaded system = contract(given);
  const Pairing pairing{promise.contract(), system.contract()};
  return simulate(pairing, {core::truth(true), namesakes(pairing)}, Weakening::Never, Budget{}).has_value();
}

TEST_CASE("A simulation speaks of collections and ranges of every size", "[mutate][simulation]") {
  CHECK(is_proved_alike("true", "len(xs) >= 0"));
  CHECK_FALSE(is_proved_alike("true", "len(xs) < 400"));
  CHECK(is_proved_alike("true", "len([0 for i in 1..n]) == n"));
  CHECK_FALSE(is_proved_alike("true", "len([0 for i in 1..n]) < 400"));
}

}  // namespace
}  // namespace troth::mutation
