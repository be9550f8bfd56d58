#include "proof/search/space/store.hpp"

#include <algorithm>

#include "support/catch.hpp"

namespace troth::search {
namespace {

/// Distinct states with one hash: the second word undoes what the first did to it.
std::vector<Word> colliding_states(std::size_t count, std::size_t width) {
  std::vector<Word> words;
  for (Word first = 1; first <= count; ++first) {
    const Word spread = first * 0x9E3779B97F4A7C15U;
    words.insert(words.end(), {first, spread ^ (spread >> 32U)});
    words.resize(first * width, 1);
  }
  return words;
}

TEST_CASE("states that share a hash are all kept, once each", "[space]") {
  constexpr std::size_t count = 300;
  const std::size_t width = GENERATE(2U, 3U);
  const std::vector<Word> words = colliding_states(count, width);
  REQUIRE(hash_words(words.data(), width) == hash_words(&words[(count - 1) * width], width));

  Team team{1};
  Store store{width, team};
  for (int round = 0; round < 2; ++round) {
    Offer offer{.size = count, .words = words, .sources = std::vector<std::uint16_t>(count)};
    store.divide(offer);
    store.add({&offer, 1}, std::size_t{1} << 30U);
  }
  CHECK(std::ranges::equal(store.states(0, store.size()), words));
  const Index index{store, width};
  for (std::size_t i = 0; i < count; ++i) CHECK(index.find(&words[i * width]) == i);
}

}  // namespace
}  // namespace troth::search
