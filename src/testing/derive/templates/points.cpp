#include "testing/derive/templates/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "language/model/build.hpp"
#include "language/model/linear.hpp"
#include "testing/derive/mutants.hpp"

namespace troth::derive {
namespace {

using core::conjunction;
using core::Expr;
using core::Op;
using core::relation;

/// How far out an ON point goes along an axis that has no end.
constexpr int far = 100, longest = 8;

/// The least distance that counts: reals have none, so they are kept a thousandth apart.
Number step_of(const Expr& number) { return number->type.is(core::Sort::Int) ? Number{1} : Number{1} / 1000; }

Expr constant(const Number& value, const Expr& like) { return core::literal(Value::number(value), like->type); }

Expr gap_of(const Border& border) { return core::make(Op::Subtract, border.left->type, {border.left, border.right}); }

/// That the left side is `offset` more than the right.
Expr at_offset(const Border& border, const Number& offset) {
  const Op op = offset > 0 ? Op::Add : Op::Subtract;
  const Expr& right = border.right;
  const Expr moved =
      offset == 0 ? right : core::make(op, right->type, {right, constant(offset * offset.sign(), right)});
  return conjunction(border.reached, relation(Op::Equal, border.left, moved));
}

/// The value of `number` that lies closest to `from`, or is equal to it, going in `direction`.
std::optional<Number> closest(const Expr& number, const Number& from, int direction, Conditions within, Space& space) {
  const auto no_further = [&](const Number& limit) {
    return relation(direction > 0 ? Op::LessEqual : Op::GreaterEqual, number, constant(limit, number));
  };
  const auto value_in = [&](const Conditions& conditions) -> std::optional<Number> {
    const Finding finding = space.find(conditions);
    const Value value = finding.values ? space.evaluate(number, *finding.values) : Value{};
    return value.defined() ? std::optional{value.as_number()} : std::nullopt;
  };
  within.push_back(relation(direction > 0 ? Op::GreaterEqual : Op::LessEqual, number, constant(from, number)));
  if (value_in(with(within, {no_further(from)}))) return from;
  std::optional<Number> best = value_in(within);
  const Number step = step_of(number) * direction;
  for (Number empty = from; best && (*best - empty) / step > 1;) {
    const Number middle = empty + std::max(((*best - empty) / step / 2).floor(), Number{1}) * step;
    if (const auto nearer = value_in(with(within, {no_further(middle)}))) {
      best = nearer;
    } else {
      empty = middle;
    }
  }
  return best;
}

/// The terms of the borders, which span the space that they lie in.
Conditions axes_of(std::span<const Border> borders) {
  Conditions axes;
  for (const Border& border : borders) {
    for (const core::Linear::Multiple& part : core::linear(gap_of(border)).multiples) {
      const bool known = std::ranges::any_of(axes, [&](const Expr& axis) { return core::same(axis, part.term); });
      if (!known && !core::may_fault(part.term)) axes.push_back(part.term);
    }
  }
  return axes;
}

bool is_linear(const Border& border) {
  return std::ranges::none_of(core::linear(gap_of(border)).multiples, [](const core::Linear::Multiple& part) {
    return part.term->op >= Op::Multiply && part.term->op <= Op::ShiftRight;
  });
}

/// Places points on the planes that lie along one border.
class DomainPlacer {
 public:
  DomainPlacer(const Conditions& axes, const Conditions& within, Space& space)
      : axes_{axes}, within_{within}, space_{space} {}

  /// For each axis, the two points of the plane at its ends, with the other axes low.
  std::vector<Case> corners(const Expr& plane) {
    std::vector<Case> points;
    std::vector<std::vector<Number>> placed;
    for (std::size_t high = 0; high <= axes_.size(); ++high) {
      std::vector<Number> targets;
      for (const Expr& axis : axes_)
        targets.push_back(targets.size() + 1 != high ? -far : axis->op == Op::Len ? longest : far);
      const Expr point = place(plane, targets, high == 0 ? 0 : high - 1);
      if (!point || std::ranges::count(placed, targets) > 0) continue;
      points.push_back({point, "ON"});
      placed.push_back(targets);
    }
    centre_.assign(axes_.size(), 0);
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      for (const std::vector<Number>& point : placed) centre_[i] = centre_[i] + point[i] / placed.size();
    }
    return points;
  }

  /// The point of the plane that is nearest to the centre of the latest corners.
  Expr middle(const Expr& plane) {
    std::vector<Number> targets;
    for (const Number& coordinate : centre_) targets.push_back(coordinate.floor());
    return place(plane, targets, 0);
  }

 private:
  /// Fixes each axis in turn, from `first`, as near to its target as it can be, and puts that value in the target.
  Expr place(const Expr& plane, std::vector<Number>& targets, std::size_t first) {
    Conditions point{plane};
    if (!space_.find(with(within_, point)).values) return {};
    for (std::size_t n = 0; n < axes_.size(); ++n) {
      const std::size_t i = (first + n) % axes_.size();
      const int inwards = targets[i] > 0 ? -1 : 1;
      auto value = closest(axes_[i], targets[i], inwards, with(within_, point), space_);
      if (!value) value = closest(axes_[i], targets[i], -inwards, with(within_, point), space_);
      if (!value) continue;
      targets[i] = *value;
      point.push_back(relation(Op::Equal, axes_[i], constant(*value, axes_[i])));
    }
    return conjunction(point);
  }

  const Conditions& axes_;
  const Conditions& within_;
  Space& space_;
  std::vector<Number> centre_;
};

/// That a run of `summary` ends as the present run of `other` does.
Expr can_match(const Summary& summary, const Summary& other, const core::Contract& contract) {
  Conditions alike;
  for (std::size_t i = 0; i < summary.results.size(); ++i) {
    alike.push_back(relation(Op::Equal, summary.results[i], other.results[i]));
  }
  for (const core::Var& variable : contract.state) {
    const Expr own = summary.after(variable);
    if (!core::same(own, other.after(variable))) alike.push_back(relation(Op::Equal, own, other.after(variable)));
  }
  return summary.can(conjunction(alike));
}

}  // namespace

std::vector<Case> adjacent_points(std::span<const Border> borders) {
  std::vector<Case> points;
  for (const Border& border : borders) {
    for (const int side : {-1, 0, 1}) points.push_back({at_offset(border, step_of(border.left) * side)});
  }
  return points;
}

std::vector<Case> nearest_points(std::span<const Border> borders, const Conditions& within, Space& space) {
  std::vector<Case> points;
  for (const Border& border : borders) {
    const Conditions there = with(within, {border.reached});
    for (const int side : {-1, 0, 1}) {
      const auto offset =
          side == 0 ? Number{0} : closest(gap_of(border), step_of(border.left) * side, side, there, space);
      if (offset) points.push_back({at_offset(border, *offset)});
    }
  }
  return points;
}

std::vector<Case> edge_points(const core::Routine& action, std::span<const Number> edges) {
  std::vector<Case> points;
  for (const core::Var& input : action.inputs) {
    if (!input->type.is(core::Sort::Int) || (input->type.low() && input->type.high())) continue;
    for (const Number& edge : edges)
      points.push_back({relation(Op::Equal, core::reference(input), core::integer(edge))});
  }
  return points;
}

std::vector<Case> value_points(const core::Routine& action) {
  std::vector<Case> points;
  for (const core::Var& input : action.inputs) {
    const Expr value = core::reference(input);
    const core::Type& type = input->type;
    if (type.is(core::Sort::Bool)) points.insert(points.end(), {{value}, {core::negation(value)}});
    if (type.is(core::Sort::Text)) points.push_back({relation(Op::Equal, value, core::literal(Value::text(""), type))});
    if (!type.is(core::Sort::Enum) && !type.is(core::Sort::Option)) continue;
    for (std::size_t i = 0; i < type.cases().size(); ++i) points.push_back({core::is_case(value, i)});
  }
  return points;
}

std::vector<Case> domain_points(std::span<const Border> borders, const Conditions& within, Space& space) {
  std::vector<Border> straight;
  std::ranges::copy_if(borders, std::back_inserter(straight), is_linear);
  const Conditions axes = axes_of(straight);
  DomainPlacer placer{axes, within, space};
  std::vector<Case> points;
  for (const Border& border : straight) {
    // ON points satisfy the comparison, and OFF points just fail it. An equation has OFF points on both sides.
    const Op op = border.relation;
    const int on = op == Op::Less ? -1 : op == Op::Greater ? 1 : 0;
    std::vector<int> off{-1, 1};
    if (op != Op::Equal && op != Op::NotEqual) off = {op == Op::Less || op == Op::LessEqual ? on + 1 : on - 1};
    const auto plane = [&](int side) {
      const Number step = step_of(border.left);
      const auto offset = closest(gap_of(border), step * side, side == on ? (off.front() > on ? -1 : 1) : side - on,
                                  with(within, {border.reached}), space);
      return at_offset(border, offset && off.size() == 1 ? *offset : step * side);
    };
    std::ranges::move(placer.corners(plane(on)), std::back_inserter(points));
    for (const int side : off) {
      if (const Expr point = placer.middle(plane(side))) points.push_back({point, "OFF"});
    }
  }
  return points;
}

Expr strays(const Summary& summary, const Summary& other, const core::Contract& contract) {
  const Expr stuck = core::negation(other.for_some_choice(core::disjunction(other.allowed, other.cut)));
  const Expr astray = other.can(core::negation(can_match(summary, other, contract)));
  return core::disjunction(
      core::negation(other.legal()),
      core::disjunction(stuck, conjunction(core::negation(other.for_some_choice(other.cut)), astray)));
}

std::vector<Case> mutation_points(const core::Routine& action, const Summary& summary, Space& space) {
  std::vector<Case> points;
  for (const Mutant& mutant : mutants_of(space.contract(), action.index)) {
    const Expr differs = strays(summary, summarise(*mutant.action, space), space.contract());
    // A changed `def` dies with its mutant, so no condition may call one.
    const std::function<Expr(const Expr&)> unfolded = [&](const Expr& expr) -> Expr {
      const bool changed = std::ranges::count(mutant.functions, expr->function, [](auto& f) { return f.get(); }) > 0;
      return changed ? unfolded(core::unfold(*expr)) : core::map_operands(expr, unfolded);
    };
    if (std::ranges::any_of(mutant.functions, [](auto& f) { return core::is_recursive(*f); })) continue;
    points.push_back({conjunction(summary.for_some_choice(summary.allowed), unfolded(differs)),
                      fmt::format("line {}, {}", mutant.line(), mutant.change())});
  }
  return points;
}

}  // namespace troth::derive
