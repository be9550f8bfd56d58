#include "language/model/print.hpp"

#include <memory>
#include <string>

#include "engine/eval/evaluator.hpp"
#include "language/model/build.hpp"
#include "language/model/rewrite.hpp"
#include "support/catch.hpp"
#include "support/loaded.hpp"
#include "support/random_contract.hpp"
#include "support/seeds.hpp"

namespace troth::core {
namespace {

const std::string declarations = R"(
  const LIMIT = 7
  enum Reply { Nil, Count(n: int) }
  record Point { x: int, y: int }
  var a: int  var b: int  var p: bool  var q: bool  var r: real
  var s: seq<int>  var t: set<int>  var m: map<int, string>  var o: option<int>  var reply: Reply
  var grid: array<1..2, int>
  action f(x: int) -> (y: int, ok: bool) { y, ok := x, true }
  action g() -> (y: int) { y := 1 }
)";

}  // namespace

TEST_CASE("An expression in its plainest form prints as it was written", "[print]") {
  const testing::Loaded loaded{declarations};
  const std::string text =
      GENERATE("a - (b - 1) * 2", "a - b - 1", "-(a + b)", "0 <= a < LIMIT", "a < b and b != 3", "a not in t",
               "not p and q", "not (p and q)", "(p => q) => p", "p => q => p", "(a == b) == p", "s[1:]", "s[:a]",
               "s[a:b]", "1.0 / 3.0 + r", "(if p then 1 else 2) + a", "a + if p then 1 else 2",
               "(forall x in t: x > a) or q", "p and exists x in t, y in 1..a: x == y", "{x * 2 for x in t if x > 0}",
               "{k: m[k] for k in m}", "reply is Count and reply.n > 0", "Point(x: 1, y: a).x", "o != some(1)",
               "wrap<u8>(a) & ~1 | 2 << b", "m[1] + \"\\n\"");
  CHECK(print(loaded.expression(text)) == text);
  CHECK(print(loaded.expression("-(0)")) == print(loaded.expression("-0")));
}

TEST_CASE("Needless brackets go", "[print]") {
  const testing::Loaded loaded{declarations};
  CHECK(print(loaded.expression("((a * b) + (1)) < (2) and (p and (q))")) == "a * b + 1 < 2 and p and q");
}

TEST_CASE("Substitution does not change how the text reads", "[print]") {
  const testing::Loaded loaded{declarations};
  const auto with = [&](std::string_view text, std::string_view name, const Expr& value) {
    return print(substitute(loaded.expression(text), {{loaded.expression(name)->variable.get(), value}}));
  };
  const Expr a = loaded.expression("a");
  CHECK(with("r / b", "r", make(Op::Convert, Type::real(), {a})) == "1.0 * a / b");
  CHECK(with("forall a in t: a < b", "b", a) == "forall a_2 in t: a_2 < a");
  const Type grid = loaded.expression("grid")->type;
  CHECK(with("grid[a]", "grid", literal(Value::list({Value::integer(5), Value::integer(6)}), grid)) == "[5, 6][a - 1]");
}

TEST_CASE("Statements and tests print one step a line", "[print]") {
  const std::string test = R"(test "a \"test\"" {
  any x in 1..3 where x != 2
  f(x) -> (_, true)
  let (y, _) = f(2)
  var sum: nat = 0
  if y == 1 {
    sum := sum + 1
  } else if y == 2 {
    eventually g() -> 1
  } else {
    inconclusive
  }
  expect sum == 0
}
)";
  const testing::Loaded loaded{declarations + test};
  CHECK(print(loaded.contract().tests.front()) == test);
  const std::string statement =
      "demon repeat {\n  angel {\n    skip\n  } or {\n    magic\n  }\n  demon a where a > old(a)\n}";
  CHECK(print(loaded.handle().program().statement(statement, "test")) == statement);
}

TEST_CASE("What is printed parses back to the same thing", "[print][random]") {
  for (const auto seed : testing::seeds(60)) {
    CAPTURE(seed);
    const testing::Loaded loaded{testing::random_contract(seed, {.finite = seed % 2 == 0, .depth = 3})};
    const typing::Program& program = loaded.handle().program();
    for (const Test& test : loaded.contract().tests) {
      Test renamed = test;
      renamed.name = "printed";
      const std::string text = print(renamed);
      CAPTURE(text);
      CHECK(print(program.tests(std::make_shared<const Source>("printed.troth", text)).front()) == text);
    }
    for (const Claim& claim : loaded.contract().claims) {
      const std::string text = print(claim.left);
      CAPTURE(text);
      CHECK(print(program.statement(text, "printed")) == text);
    }
    eval::Evaluator evaluator;
    eval::Environment plain;
    for (const Var& variable : loaded.contract().state) plain.state.push_back(plainest(variable->type));
    for (const Expr& condition : {loaded.contract().goals.front().condition, invariants_of(loaded.contract())}) {
      CAPTURE(print(condition));
      const Expr again = loaded.expression(print(condition));
      CHECK(print(again) == print(condition));
      if (seed % 2 == 0) CHECK(evaluator.evaluate(again, plain) == evaluator.evaluate(condition, plain));
    }
  }
}

}  // namespace troth::core
