#include "testing/conform/steering/aim.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "testing/derive/inputs/strings.hpp"

namespace troth::conform {
namespace {

using core::Op;
using core::Sort;

constexpr std::size_t max_knobs = 4, max_secants = 5, max_mends = 4;

/// Whether an integer or a real can be written as a decimal, as most systems need it.
bool is_decimal(const Number& n) { return n.is_integer() || n.str().find('/') == std::string::npos; }

}  // namespace

/// A number in a call's inputs, or the length of something in them, as a quantity that can be set.
struct Aim::Knob {
  const core::Call& call;
  const std::vector<core::Var>& inputs;
  Part part;

  Number position() const { return part.type->is_number() ? part.value.as_number() : length_of(part.value); }

  /// The position nearest to `wanted` that it can take.
  Number settle(const Number& wanted, bool upwards) const {
    if (part.type->is(Sort::Real)) return is_decimal(wanted) ? wanted : (wanted * 1024).floor() / 1024;
    const Number whole = upwards ? -(-wanted).floor() : wanted.floor();
    if (part.type->is(Sort::Int)) {
      return std::min(std::max(whole, part.type->low().value_or(whole)), part.type->high().value_or(whole));
    }
    const std::size_t most = part.type->is(Sort::Text) ? Generator::max_text : Generator::max_items;
    return whole.sign() < 0 ? 0 : whole > most ? position() : whole;
  }

  core::Call set(const Number& to, Generator& generator) const {
    Value value = part.type->is_number()
                      ? Value::number(to)
                      : generator.resized(part.value, *part.type, static_cast<std::size_t>(*to.to_int64()), {});
    return {call.action, with_part(inputs, call.inputs, part.path, std::move(value))};
  }
};

std::optional<Trial> Aim::legal(std::size_t action, const core::State& state, bool fresh) {
  const std::size_t tries = model_.contract().actions[action]->inputs.empty() ? 1 : 2;
  for (std::size_t i = 0; i < tries; ++i) {
    const auto call = fresh ? generator_.fresh_call(action, state) : generator_.call(action, state);
    if (!call) continue;
    if (auto trial = mend(model_.attempt(*call, state), state)) return trial;
  }
  return std::nullopt;
}

std::optional<Trial> Aim::mend(Trial trial, const core::State& state) {
  for (std::size_t i = 0; i < max_mends && !trial.is_legal(); ++i) {
    std::optional<Trial> next = overturn(trial, state);
    if (!next) return std::nullopt;
    trial = std::move(*next);
  }
  return trial.is_legal() ? std::optional{std::move(trial)} : std::nullopt;
}

/// A trial in which the last event comes out the other way.
std::optional<Trial> Aim::overturn(const Trial& trial, const core::State& state) {
  if (trial.events.empty() || trial.call().inputs.empty()) return std::nullopt;
  const Event& last = trial.events.back();
  const std::optional<Number> measure = last.is_border() ? last.measure() : std::nullopt;
  if (!measure) {
    const auto turned = turn(trial.call(), last, state);
    return turned ? std::optional{model_.attempt(*turned, state)} : std::nullopt;
  }
  const Op op = last.node->op;
  int wanted = 0;
  if (op == Op::Equal || op == Op::NotEqual) {
    if (measure->sign() == 0) wanted = random_.one_in(2) ? 1 : -1;
  } else if (op == Op::Less || op == Op::GreaterEqual || op == Op::Index) {
    wanted = measure->sign() < 0 ? 0 : -1;
  } else if (op == Op::LessEqual || op == Op::Greater) {
    wanted = measure->sign() > 0 ? 0 : 1;
  }
  return at({last.site, wanted}, trial.call(), state);
}

std::optional<Trial> Aim::at(const Target& target, const core::Call& call, const core::State& state) {
  const auto closer = close(
      call, [&](const core::Call& other) { return model_.attempt(other, state).gap(target.site, target.measure); });
  return closer ? std::optional{model_.attempt(*closer, state)} : std::nullopt;
}

std::optional<core::Call> Aim::close(const core::Call& call, const Gap& gap) {
  const std::vector<core::Var>& inputs = model_.contract().actions[call.action]->inputs;
  std::vector<Part> parts = parts_of(inputs, call.inputs);
  std::erase_if(parts, [](const Part& part) { return !part.type->is_number() && !has_length(*part.type); });
  const std::optional<Number> start = parts.empty() ? std::nullopt : gap(call);
  if (!start || start->sign() == 0) return std::nullopt;
  for (std::size_t i = 0; i < std::min(parts.size(), max_knobs); ++i) {
    std::swap(parts[i], parts[i + random_.below(parts.size() - i)]);
    // Among the many items of a long input, its own length would seldom get a turn.
    if (const auto whole =
            std::ranges::find(parts.begin() + std::ptrdiff_t(i), parts.end(), Path{parts[i].path[0]}, &Part::path);
        whole != parts.end() && random_.one_in(2)) {
      std::swap(parts[i], *whole);
    }
    if (auto closer = close(Knob{call, inputs, parts[i]}, gap, *start)) return closer;
  }
  return std::nullopt;
}

// The secant method, which is exact in one round where the gap is linear in the knob.
std::optional<core::Call> Aim::close(const Knob& knob, const Gap& gap, const Number& start) {
  Number x0 = knob.position();
  Number g0 = start;
  Number x1 = knob.settle(x0 + 1, false);
  if (x1 == x0) x1 = knob.settle(x0 - 1, false);
  std::optional<core::Call> best;
  Number least = magnitude(start);
  bool widened = false;
  for (std::size_t round = 0; round < max_secants && x1 != x0 && least.sign() != 0; ++round) {
    core::Call call = knob.set(x1, generator_);
    const std::optional<Number> g1 = gap(call);
    if (!g1) {  // it overshot what an earlier clause lets through
      if (round == 0 && x1 > x0) {
        x1 = knob.settle(x0 - 1, false);
      } else {
        x1 = knob.settle((x0 + x1) / 2, x1 < x0);
      }
      continue;
    }
    if (magnitude(*g1) < least) {
      least = magnitude(*g1);
      best = std::move(call);
    }
    if (*g1 == g0) {  // flat, unless a division hides small steps
      if (std::exchange(widened, true) || best || !knob.part.type->is_number()) break;
      x1 = knob.settle(x0 + 1024, false);
      continue;
    }
    const Number next = knob.settle(x1 - *g1 * (x1 - x0) / (*g1 - g0), random_.one_in(2));
    x0 = std::exchange(x1, next);
    g0 = *g1;
  }
  return best;
}

std::optional<core::Call> Aim::turn(const core::Call& call, const Event& event, const core::State& state) {
  const Value& left = event.left;
  const Value& right = event.right;
  const core::Type& left_type = event.node->operands[0]->type;
  const core::Type& right_type = event.node->operands[1]->type;
  const auto member = [&](const Value& collection, const core::Type& type) {
    const std::size_t roll = random_.below(3);
    const Value& item = collection[roll == 0   ? 0
                                   : roll == 1 ? collection.size() - 1
                                               : random_.below(collection.size())];
    return type.is(Sort::Map) ? item[0] : item;
  };
  switch (event.node->op) {
    case Op::In: {
      const bool present =
          right_type.is(Sort::Map) ? right.find(left) != nullptr : std::ranges::count(right.items(), left) > 0;
      if (right.size() > 0 && (!present || random_.one_in(2)))
        return substitute(call, left, member(right, right_type), left_type);
      return present ? generator_.fresh_call(call.action, state) : std::nullopt;
    }
    case Op::Lookup:
      return left.size() == 0 ? std::nullopt : substitute(call, right, member(left, left_type), right_type);
    case Op::Matches:
    case Op::StartsWith:
    case Op::EndsWith:
    case Op::Substring: return turn_text(call, event);
    default: break;
  }
  if (!alike(left_type, right_type)) return std::nullopt;
  if (left == right) {
    return left_type.is(Sort::Text)
               ? substitute(call, left, Value::text(derive::resembling(left.as_text(), random_)), left_type)
               : std::nullopt;
  }
  auto turned = substitute(call, left, right, left_type);
  return turned ? turned : substitute(call, right, left, left_type);
}

std::optional<core::Call> Aim::turn_text(const core::Call& call, const Event& event) {
  const core::Type& type = event.node->operands[0]->type;
  if (!type.is(Sort::Text)) return std::nullopt;
  const Op op = event.node->op;
  const Value& whole = op == Op::Substring ? event.right : event.left;
  const Value& sought = op == Op::Substring ? event.left : event.right;
  const std::string text{whole.as_text()};
  const std::string part{sought.as_text()};
  if (op == Op::Matches) {
    const auto& patterns = generator_.vocabulary().patterns;
    const auto regex = patterns.find(part);
    if (regex == patterns.end()) return std::nullopt;
    std::string other =
        random_.one_in(3) ? derive::just_missing(regex->second, random_) : derive::matching(regex->second, random_);
    return substitute(call, whole, Value::text(std::move(other)), type);
  }
  const bool in_front =
      random_.one_in(4) ? op == Op::EndsWith : op == Op::StartsWith || (op == Op::Substring && random_.one_in(2));
  if (auto longer = substitute(call, whole, Value::text(in_front ? part + text : text + part), type)) return longer;
  const std::string front = derive::stretched(text, random_.below(length_of(whole) + 1));
  return substitute(call, sought, Value::text(op == Op::EndsWith ? text.substr(front.size()) : front), type);
}

std::optional<core::Call> Aim::substitute(const core::Call& call, const Value& from, const Value& to,
                                          const core::Type& type) {
  const std::vector<core::Var>& inputs = model_.contract().actions[call.action]->inputs;
  std::vector<Part> parts = parts_of(inputs, call.inputs);
  std::erase_if(parts, [&](const Part& part) {
    return part.value != from || !alike(*part.type, type) || !part.type->admits(to);
  });
  if (parts.empty()) return std::nullopt;
  return core::Call{call.action, with_part(inputs, call.inputs, random_.pick(parts).path, to)};
}

}  // namespace troth::conform
