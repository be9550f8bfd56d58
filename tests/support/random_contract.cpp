#include "support/random_contract.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "language/model/print.hpp"
#include "support/random_expression.hpp"

namespace troth::testing {
namespace {

using core::Sort;
using core::Type;

/// The most values of a finite contract's input, result or local.
constexpr std::size_t few = 8;

class RandomContract : RandomExpressions {
 public:
  using RandomExpressions::RandomExpressions;

  std::string write() {
    std::string text = prelude() + state();
    if (random.one_in(2)) text += function();
    for (std::size_t i = 0, count = 1 + random.below(3); i < count; ++i) text += action(i);
    has_internal_ = options.internals && random.one_in(5);
    if (has_internal_) text += internal();
    text += fill("invariant inv: $\ngoal aim: $\n",
                 {random.one_in(2) ? "true" : fill("$ or $", {about_state(), about_state()}), about_state()});
    angelic_ = true;
    text += "contract c0 " + block(options.depth) + "\n";
    for (std::size_t i = 0; i < options.claims; ++i) text += claim(i);
    for (std::size_t i = 0; i < options.laws; ++i) text += law(i);
    for (std::size_t i = 0; i < options.tests; ++i) text += test(i);
    if (options.opaque && options.tests > 0) text += "action tokens() -> (a: Token, b: Token) { return mine, yours }\n";
    if (options.plan) text += plan();
    return text;
  }

 private:
  struct Action {
    std::string name;
    std::vector<Name> inputs;
    std::vector<Name> results;
  };

  /// Runs `write`, and then forgets the names that it declared.
  std::string nested(const Writer& write) {
    const std::size_t size = scope.size();
    std::string text = write();
    scope.resize(size);
    return text;
  }

  Type declared_type() { return options.finite ? finite_type(few) : any_type(); }

  std::string about_state() {
    const Name variable = random.pick(state_);
    return random.one_in(3) ? condition(options.depth) : constraint(variable, options.depth - 1);
  }

  std::string state() {
    std::string text, init;
    if (options.opaque) {
      text = "var mine: Token\nvar yours: Token\n";
      for (const char* name : {"mine", "yours"}) scope.push_back(state_.emplace_back(Name{name, token, true, true}));
    }
    std::size_t room = std::max<std::size_t>(options.most_states, 2);
    for (std::size_t i = 0, count = 1 + random.below(3); i < count && room >= 2; ++i) {
      const Name variable{"s" + std::to_string(i), options.finite ? finite_type(room) : any_type(), true, true};
      if (options.finite) room /= static_cast<std::size_t>(core::cardinality(variable.type)->to_int64().value());
      text += fill("var $: $", {variable.text, core::print(variable.type)});
      if (options.opaque) {
        // A token has no literal, so it starts as anything.
      } else if (!random.one_in(6)) {
        text += " = " + value(variable.type, 0);
      } else if (random.one_in(2)) {
        init += fill("$ := $; ", {variable.text, value(variable.type, 0)});
      }
      text += '\n';
      scope.push_back(state_.emplace_back(variable));
    }
    return init.empty() ? text : fill("$init { $}\n", {text, init});
  }

  std::string function() {
    const bool recurses = random.one_in(3);
    const Function made{"f", recurses ? Type::integer(0, 3) : declared_type(), declared_type()};
    std::string body = nested([&] {
      scope.push_back({"p", made.parameter});
      return expression(made.result, options.depth);
    });
    if (recurses) body = fill("if p < 2 then $ else f(p - 1)", {body});
    functions.push_back(made);
    return fill("def f(p: $): $ = $\n", {core::print(made.parameter), core::print(made.result), body});
  }

  std::vector<Name> names(const std::string& stem, std::size_t count) {
    std::vector<Name> all;
    while (all.size() < count) all.push_back({stem + std::to_string(all.size()), declared_type()});
    return all;
  }

  static std::string parameters(const std::vector<Name>& all) {
    std::vector<std::string> each;
    for (const Name& name : all) each.push_back(name.text + ": " + core::print(name.type));
    return "(" + commas(each) + ")";
  }

  std::string action(std::size_t index) {
    const Action made{"a" + std::to_string(index), names("i", random.below(3)), names("r", (1 + random.below(4)) / 2)};
    const std::string body = nested([&] {
      scope.insert(scope.end(), made.inputs.begin(), made.inputs.end());
      results_ = &made.results;
      std::string text = random.one_in(3) ? "require " + about_state() + "; " : "";
      text += statement(options.depth) + "; ";
      for (const Name& result : made.results) {
        text += random.one_in(3) ? fill("demon $ where $; ", {result.text, constraint(result, 1)})
                                 : fill("$ := $; ", {result.text, value(result.type, options.depth)});
        scope.push_back({result.text, result.type, false, true});
      }
      text += statement(options.depth);
      results_ = nullptr;
      return text;
    });
    actions_.push_back(made);
    return fill("action $$$ { $ }\n", {made.name, parameters(made.inputs),
                                       made.results.empty() ? "" : " -> " + parameters(made.results), body});
  }

  std::string internal() {
    const std::vector<Name> inputs = names("i", random.below(2));
    return nested([&] {
      scope.insert(scope.end(), inputs.begin(), inputs.end());
      return fill("$internal drift$ { require $; $ }\n",
                  {random.one_in(2) ? "fair " : "", parameters(inputs), about_state(), assignment()});
    });
  }

  std::string block(std::size_t depth) {
    return nested([&] {
      std::string text = "{ " + statement(depth);
      if (random.one_in(2)) text += "; " + statement(depth);
      return text + " }";
    });
  }

  Name variable() {
    std::vector<Name> all;
    std::ranges::copy_if(scope, std::back_inserter(all), &Name::assignable);
    return random.pick(all);
  }

  std::string assignment() {
    std::vector<std::string> places, values;
    for (std::size_t count = random.one_in(5) ? 2 : 1; places.size() < count;) {
      Name place = variable();
      const Type whole = place.type;
      if ((whole.is(Sort::Map) || whole.is(Sort::Array) || (whole.is(Sort::Seq) && options.faults)) &&
          random.one_in(2)) {
        place = {fill("$[$]", {place.text, expression(whole.is(Sort::Seq) ? Type::integer(0, 1) : whole.key(), 1)}),
                 whole.element()};
      } else if (!whole.fields().empty() && random.one_in(2)) {
        const core::Field& field = random.pick(whole.fields());
        place = {place.text + "." + field.name, field.type};
      }
      places.push_back(place.text);
      values.push_back(value(place.type, options.depth));
    }
    return commas(places) + " := " + commas(values);
  }

  std::string agent() { return angelic_ && random.one_in(2) ? "angel" : "demon"; }

  std::string update() {
    const Name target = variable();
    const Name other = variable();
    std::string head =
        fill("$ $$", {agent(), target.text, other.text != target.text && random.one_in(3) ? ", " + other.text : ""});
    if (random.one_in(5)) return head;
    return nested([&] {
      scope.push_back({"old(" + target.text + ")", target.type});
      return fill("$ where $$", {head, constraint(target, 1), random.one_in(3) ? " or " + condition(1) : ""});
    });
  }

  std::string local() {
    const bool varies = random.one_in(2);
    const Name made{fresh("v"), declared_type(), false, varies};
    std::string text = fill(varies ? "var $: $" : "let $: $", {made.text, core::print(made.type)});
    if (!varies || !random.one_in(3)) text += " = " + value(made.type, options.depth);
    scope.push_back(made);
    return text;
  }

  std::string values_for(const std::vector<Name>& all, std::size_t depth) {
    std::vector<std::string> each;
    for (const Name& name : all) each.push_back(value(name.type, depth));
    return commas(each);
  }

  std::string call(const Action& callee) {
    return fill("$($)", {callee.name, values_for(callee.inputs, random.below(2))});
  }

  /// `let (a, b) = call`, whose names stay in scope.
  std::string bound_call(const Action& callee) {
    std::string text = call(callee);
    std::vector<std::string> bound;
    for (const Name& result : callee.results) scope.push_back({bound.emplace_back(fresh("v")), result.type});
    return bound.empty() ? text : fill(bound.size() == 1 ? "let $ = $" : "let ($) = $", {commas(bound), text});
  }

  std::string match(const Writer& arm) {
    const Type item = finite_type(4);
    const std::string subject = expression(Type::option(item), 1);
    const std::string present = nested([&] {
      scope.push_back({fresh("v"), item});
      return fill("some($) $", {scope.back().text, arm()});
    });
    return fill("match $ { $ $ $ }", {subject, present, random.one_in(2) ? "none" : "_", arm()});
  }

  void add_branches(const Writer& inner, std::vector<Writer>& forms) {
    forms.emplace_back([=, this] { return fill("if $ $", {condition(options.depth), inner()}); });
    forms.insert(forms.end(), 2, [=, this] {
      return fill("if $ $ else $", {condition(options.depth), inner(), inner()});
    });
    forms.emplace_back([=, this] {
      return nested([&] { return fill("for $ $", {binder(finite_type(3), 1), inner()}); });
    });
    forms.emplace_back([=, this] { return match(inner); });
  }

  std::string counted_loop(const Writer& inner) {
    const std::string counter = fresh("n");
    const std::string hints = random.one_in(2) ? fill(" invariant $ <= 2 decreases 2 - $", {counter, counter}) : "";
    return fill("var $: 0..2 = 0; while $ < 2$ { $; $ := $ + 1 }",
                {counter, counter, hints, inner(), counter, counter});
  }

  std::string loop(const Writer& inner) {
    return one_of({[&] { return counted_loop(inner); }, [&] { return counted_loop(inner); },
                   [&] {
                     return fill("while $ $", {about_state(), inner()});
                   },
                   [&] {
                     return fill("$ repeat $", {agent(), inner()});
                   },
                   [&] {
                     return fill("$ X { if $ { $; X(); $ } }",
                                 {random.one_in(2) ? "mu" : "nu", about_state(), assignment(),
                                  random.one_in(3) ? assignment() : "skip"});
                   }});
  }

  std::string statement(std::size_t depth) {
    std::vector<Writer> forms(5, [&] { return assignment(); });
    forms.insert(forms.end(), angelic_ ? 4 : 2, [&] { return update(); });
    forms.emplace_back([&] { return local(); });
    if (random.one_in(2))
      forms.emplace_back([&] { return fill("$ $", {random.one_in(2) ? "require" : "assume", about_state()}); });
    if (options.faults && random.one_in(6)) forms.emplace_back([&] { return random.one_in(2) ? "abort" : "magic"; });
    if (!actions_.empty() && random.one_in(2)) forms.emplace_back([&] { return bound_call(random.pick(actions_)); });
    if (results_ != nullptr && depth < options.depth)
      forms.emplace_back([&] { return "return " + values_for(*results_, 1); });
    if (depth == 0) return one_of(forms);
    const Writer inner = [&] { return block(depth - 1); };
    add_branches(inner, forms);
    forms.insert(forms.end(), 2, [&] { return fill("$ $ or $", {agent(), inner(), inner()}); });
    if (options.loops) forms.emplace_back([&] { return loop(inner); });
    return one_of(forms);
  }

  std::string side() {
    if (options.loops && random.one_in(20)) return "system";
    return random.one_in(3) ? "c0" : block(options.depth - 1);
  }

  std::string claim(std::size_t index) {
    const std::string head = fill("claim \"claim $\": $", {std::to_string(index), side()});
    if (random.one_in(3))
      return fill("$ establishes $$\n", {head, about_state(), random.one_in(2) ? " given " + about_state() : ""});
    return fill("$ $ $\n", {head, random.pick(std::array{"abstracts", "refines", "equals"}), side()});
  }

  /// Writes a part of a test that may name state.
  std::string seeing_state(const Writer& write) {
    const bool before = std::exchange(sees_state, true);
    std::string text = write();
    sees_state = before;
    return text;
  }

  std::string any() {
    const Action& callee = random.pick(actions_);
    const Name chosen{fresh("v"), callee.inputs.empty() ? declared_type() : random.pick(callee.inputs).type};
    const std::string condition =
        random.one_in(2) ? " where " + seeing_state([&] { return constraint(chosen, 1); }) : "";
    scope.push_back(chosen);
    return fill("any $ in $$", {chosen.text, core::print(chosen.type), condition});
  }

  std::string law(std::size_t index) {
    sees_state = false;
    return nested([&] {
      const std::string choice = any();
      const Action& observer = random.pick(actions_);
      const std::string first = call(random.pick(actions_));
      const std::string second = call(random.pick(actions_));
      const std::string end =
          observer.results.empty() || random.one_in(2) ? "" : fill("; let seen = $; yield seen", {call(observer)});
      const std::string right = random.pick(std::array{second + "; " + first, first, std::string{"skip"}});
      return fill("law \"law $\" { $; $; $$ } equals { $$ }\n",
                  {std::to_string(index), choice, first, second, end, right, end});
    });
  }

  std::string checked_call() {
    const Action& callee = random.pick(actions_);
    std::string text = call(callee);
    std::vector<std::string> patterns;
    for (const Name& result : callee.results) patterns.push_back(pattern(result.type));
    if (patterns.empty()) return text;
    return fill(patterns.size() == 1 ? "$$ -> $" : "$$ -> ($)",
                {has_internal_ && random.one_in(3) ? "eventually " : "", text, commas(patterns)});
  }

  std::string step(std::size_t depth) {
    std::vector<Writer> forms(4, [&] { return bound_call(random.pick(actions_)); });
    forms.insert(forms.end(), 3, [&] { return checked_call(); });
    forms.insert(forms.end(), 2, [&] {
      return "expect " + seeing_state([&] { return fill("$ or $", {about_state(), condition(1)}); });
    });
    forms.emplace_back([&] { return any(); });
    if (depth < options.depth && random.one_in(2)) forms.emplace_back([] { return "inconclusive"; });
    const Writer inner = [&] { return nested([&] { return "{ " + step(depth - 1) + " }"; }); };
    if (depth > 0 && random.one_in(2)) add_branches(inner, forms);
    if (depth > 0 && options.loops && random.one_in(3)) forms.emplace_back([&] { return counted_loop(inner); });
    return one_of(forms);
  }

  std::string steps(std::size_t count) {
    return nested([&] {
      // Expressions speak of tokens by these names, which here hide the state's.
      std::string text = options.opaque ? "let (mine, yours) = tokens(); " : "";
      text += step(options.depth);
      for (std::size_t i = 1; i < count; ++i) text += "; " + step(options.depth);
      return text;
    });
  }

  std::string test(std::size_t index) {
    sees_state = false;
    const std::string number = std::to_string(index);
    std::string helper, opening = random.one_in(5) ? "given " + seeing_state([&] { return about_state(); }) + "; " : "";
    if (random.one_in(8) && !options.opaque) {
      const std::vector<Name> inputs = names("i", 1);
      opening += fill("h$($); ", {number, values_for(inputs, 0)});
      helper = nested([&] {
        scope.push_back(inputs[0]);
        return fill("helper h$$ { $ }\n", {number, parameters(inputs), steps(1)});
      });
    }
    return fill("$test \"test $\" { $$ }\n", {helper, number, opening, steps(1 + random.below(4))});
  }

  std::string strategy() {
    const auto applied = [&](std::string_view form, const Type& type) {
      return fill(form, {expression(type, 1), expression(type, 1)});
    };
    const std::array plain{"branch", "dnf", "outcome", "operators", "state", "boundary", "domain", "mutation"};
    std::vector<Writer> forms(3, [&] { return random.pick(plain); });
    forms.emplace_back([&] { return applied("order($, $)", Type::integer(0, 3)); });
    forms.emplace_back([&] { return applied(random.one_in(2) ? "cases($, $)" : "count($, $)", Type::boolean()); });
    return one_of(forms);
  }

  std::string plan() {
    const Action& subject = random.pick(actions_);
    std::string text = fill("plan $ { weight $", {subject.name, std::to_string(1 + random.below(5))});
    sees_state = false;
    for (const Name& input : subject.inputs) {
      if (random.one_in(2)) text += fill("; draw $ from {$}", {input.text, expression(input.type, 0)});
    }
    sees_state = true;
    return nested([&] {
      scope.insert(scope.end(), subject.inputs.begin(), subject.inputs.end());
      text += "; by " + strategy();
      if (random.one_in(2))
        text += fill("; $by $", {random.one_in(2) ? "where " + condition(1) + " " : "", strategy()});
      return text + " }\n";
    });
  }

  std::vector<Name> state_;
  std::vector<Action> actions_;
  const std::vector<Name>* results_ = nullptr;  // of the action that is being written
  bool angelic_ = false;
  bool has_internal_ = false;
};

}  // namespace

std::string random_contract(std::uint64_t seed, const ContractOptions& options) {
  ContractOptions usable = options;
  usable.depth = std::max<std::size_t>(options.depth, 1);
  return RandomContract{seed, usable}.write();
}

}  // namespace troth::testing
