#include "engine/solver/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/solver/invariant.hpp"

namespace troth::solver {

namespace {

constexpr std::uint64_t first_effort = 400'000;
constexpr std::uint64_t effort_growth = 5;
constexpr double steps_a_second = 200'000;  // far below Z3's usual rate, so this only stops what ignores its limit
constexpr std::size_t most_terms_to_borrow = 1000;
constexpr std::size_t easy_refinements = 48;
constexpr std::size_t hard_refinements = 20;

Answer unknown(std::string reason) { return {.reason = std::move(reason)}; }

// In order of promise. No one method decides all that another does.
std::vector<Solver::Method> methods_for(const Features& uses) {
  const Dialect plain{uses.bits, uses.strings};
  const Dialect words{true, uses.strings};
  std::vector<Solver::Method> methods;
  if (uses.quantifiers) {
    methods = {{plain, "(then simplify qe-light smt)"}, {plain, "default"}};
    if (uses.nonlinear || uses.bits) std::swap(methods[0], methods[1]);
    if (!uses.bits && !uses.strings) methods.push_back({plain, "(then simplify qe smt)"});
  } else if (uses.bits && !uses.unbounded) {
    return {{words, "qfbv"}};
  } else if (uses.nonlinear || uses.bits || uses.strings) {
    methods = {{plain, "default"}, {plain, "smt"}};
  } else {
    methods = {{plain}};
  }
  if (!uses.bits && (uses.wraps || (!uses.unbounded && (uses.nonlinear || uses.quantifiers)))) {
    // Beside other theories, Z3 is lost in the integer form of a machine word.
    const bool words_first = uses.wraps && !uses.integers_only;
    methods.insert(methods.begin() + (words_first ? 0 : 1),
                   {words, uses.quantifiers || uses.unbounded ? "default" : "qfbv"});
  }
  return methods;
}

// What must still be asked; nothing if a condition is false.
std::optional<std::vector<Term>> open_conditions(std::span<const Term> conditions) {
  if (all_of(conditions).is_false()) return std::nullopt;
  std::vector<Term> open{conditions.begin(), conditions.end()};
  std::erase(open, Term::truth(true));
  return open;
}

Status status_in(const std::vector<Reply>& replies) {
  for (const Reply& reply : replies) {
    if (reply.word == "sat") return Status::Sat;
    if (reply.word == "unsat") return Status::Unsat;
    if (reply.parts.size() != 2 || reply.parts[0].word != "error") continue;
    // After any error Z3 may hold less than it was told, so its answer counts for nothing.
    const std::string& message = reply.parts[1].word;
    if (message.find("unknown constant") != message.npos || message.find("ort mismatch") != message.npos) {
      throw InternalError{"Z3 refused a query: " + message};
    }
    break;
  }
  return Status::Unknown;
}

}  // namespace

Answer Solver::check(std::span<const Term> conditions, Prefer prefer) try {
  const auto open = open_conditions(conditions);
  if (!open) return {Status::Unsat};
  // The plainest values often do, and then no process is needed.
  if (borrowing_ || open->empty()) {
    const auto plainest = std::make_shared<Model::Assignment>(Model::Assignment{this, {}});
    const auto holds = [&](Term condition) { return plainest->fold(condition).is_true(); };
    if (!features(*open).quantifiers && std::ranges::all_of(*open, holds)) return {Status::Sat, Model{plainest}};
  }
  Attempt successful;
  Answer answer = decide(*open, true, successful);
  if (!answer.sat() || prefer == Prefer::Any) return answer;
  successful.effort = first_effort;
  const auto with = [&](std::span<const Term> more) {
    std::vector<Term> all = *open;
    all.insert(all.end(), more.begin(), more.end());
    // A wish about the letters of a string means nothing where strings are only names.
    if (features(more).strings && !successful.method.dialect.strings) return unknown({});
    return ask(all, successful, true);
  };
  const std::size_t queries = successful.method.tactic.empty() ? easy_refinements : hard_refinements;
  answer.model = readable(answer.model, atoms_of(*open), queries, with);
  return answer;
} catch (const Exhausted& exhausted) {
  epoch_ = 0;
  return unknown(exhausted.what());
}

Answer Solver::refute(std::span<const Term> conditions) try {
  const auto open = open_conditions(conditions);
  if (!open) return {Status::Unsat};
  Attempt successful;
  const Answer answer = open->empty() ? Answer{Status::Sat} : decide(*open, false, successful);
  return answer.sat() ? unknown("no proof was found for all sizes") : answer;
} catch (const Exhausted& exhausted) {
  epoch_ = 0;
  return unknown(exhausted.what());
}

Features Solver::features(std::span<const Term> conditions) {
  Features all;
  for (Term condition : conditions) {
    auto known = features_.find(condition);
    if (known == features_.end()) known = features_.emplace(condition, features_of(condition)).first;
    all.include(known->second);
  }
  return all;
}

// The methods take turns, with more effort in each round, until each has given up of its own accord.
Answer Solver::decide(std::span<const Term> conditions, bool wants_model, Attempt& successful) {
  std::vector<Method> methods = methods_for(features(conditions));
  Answer answer;
  for (std::uint64_t effort = first_effort; !methods.empty(); effort *= effort_growth) {
    constexpr std::uint64_t most_effort = 1U << 31U;
    for (auto method = methods.begin(); method != methods.end();) {
      terms_.budget().check();
      successful = {*method, methods.size() == 1 || effort > most_effort ? 0 : effort};
      answer = ask(conditions, successful, wants_model);
      if (!answer.unknown()) return answer;
      method = answer.reason.empty() && successful.effort != 0 ? method + 1 : methods.erase(method);
    }
  }
  terms_.budget().check();
  return answer.reason.empty() ? unknown("Z3 stopped without an answer") : answer;
}

std::optional<std::vector<Reply>> Solver::exchange(const std::string& commands, const Budget& budget) {
  const auto output = Worker::of_this_thread().exchange(commands, budget);
  return output ? std::optional{parse_replies(*output)} : std::nullopt;
}

std::string Solver::commands_for(std::span<const Term> conditions, const Attempt& attempt, bool integers_only) {
  Worker& worker = Worker::of_this_thread();
  const bool incremental = attempt.method.tactic.empty();
  if (!borrowing_ && borrowed_) epoch_ = 0;
  std::string commands;
  if (!incremental || epoch_ != worker.epoch() || printer_.dialect() != attempt.method.dialect ||
      (logic_ == Logic::Integers && !integers_only)) {
    logic_ = !incremental ? Logic::OneQuery : integers_only ? Logic::Integers : Logic::Any;
    borrowed_ = borrowing_ && incremental && worker.is_running();
    commands = worker.take_over(logic_, !borrowed_);
    printer_ = Printer{attempt.method.dialect};
    levels_.clear();
    epoch_ = incremental ? worker.epoch() : 0;
  }
  const auto kept = std::ranges::mismatch(levels_, conditions, {}, &Level::condition).in1;
  if (kept != levels_.end()) {
    commands += fmt::format("(pop {})", levels_.end() - kept);
    printer_.forget_after(kept->declared);
    levels_.erase(kept, levels_.end());
  }
  for (Term condition : conditions.subspan(levels_.size())) {
    levels_.push_back({condition, printer_.declared().size()});
    commands += (incremental ? "(push)" : "") + printer_.assertion(condition);
  }
  const std::string check = incremental ? "(check-sat)" : fmt::format("(check-sat-using {})", attempt.method.tactic);
  if (attempt.effort == 0) return commands + check;
  return commands + fmt::format("(set-option :rlimit {}){}(set-option :rlimit 0)", attempt.effort, check);
}

// An `Unknown` with no reason means that more effort might help.
Answer Solver::ask(std::span<const Term> conditions, const Attempt& attempt, bool wants_model) {
  const Budget& budget = terms_.budget();
  const Seconds backstop{static_cast<double>(attempt.effort) / steps_a_second};
  if (terms_.size() > most_terms_to_borrow) borrowing_ = false;
  const auto replies = exchange(commands_for(conditions, attempt, features(conditions).integers_only),
                                attempt.effort == 0 ? budget : budget.at_most(backstop));
  const Status status = replies ? status_in(*replies) : Status::Unknown;
  Worker::of_this_thread().holds(status == Status::Unknown ? Logic::OneQuery : logic_, levels_.size());
  if (status == Status::Sat && wants_model) {
    borrowing_ = false;
    return borrowed_ ? ask(conditions, attempt, true) : read_model(conditions, attempt);
  }
  if (status == Status::Unknown) epoch_ = 0;
  if (borrowing_) borrowed_ = true;
  if (status != Status::Unknown || !replies) return {status};
  const auto output = Worker::of_this_thread().exchange("(get-info :reason-unknown)", budget).value_or("");
  const bool gave_up = attempt.effort == 0 || output.find("incomplete") != output.npos;
  return unknown(gave_up ? "Z3 cannot decide a formula of this kind" : "");
}

Answer Solver::read_model(std::span<const Term> conditions, const Attempt& attempt) {
  const Atoms atoms{printer_.declared().begin(), printer_.declared().end()};
  const auto assignment = std::make_shared<Model::Assignment>(Model::Assignment{this, {}});
  if (!atoms.empty()) {
    std::string names;
    for (Term atom : atoms) names += Printer::name(atom) + " ";
    const auto replies = exchange(fmt::format("(get-value ({}))", names), terms_.budget());
    if (!replies || replies->size() != 1 || replies->front().parts.size() != atoms.size() ||
        replies->front().parts.front().parts.empty()) {
      return unknown("Z3 gave no model");
    }
    const Values values = printer_.read(atoms, replies->front().parts);
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      if (!values[i].defined()) return rational_near(conditions, attempt, atoms[i]);
      assignment->known.emplace(atoms[i], terms_.constant(atoms[i].sort(), values[i]));
    }
  }
  const auto is_false = [&](Term condition) { return assignment->fold(condition).is_false(); };
  if (std::ranges::any_of(conditions, is_false)) return unknown("Z3 gave a model that does not satisfy the formula");
  return {Status::Sat, Model{assignment}};
}

// Troth's reals are rational, so an irrational value is pinned to a decimal near it, and the rest are sought again.
Answer Solver::rational_near(std::span<const Term> conditions, const Attempt& attempt, Term irrational) {
  const auto replies =
      exchange(fmt::format("(set-option :pp.decimal true)(get-value ({}))(set-option :pp.decimal false)",
                           Printer::name(irrational)),
               terms_.budget());
  const bool readable = replies && replies->size() == 1 && replies->front().parts.size() == 1;
  const auto near = readable ? read_number(replies->front().parts[0].parts.at(1)) : std::nullopt;
  std::vector<Term> pinned{conditions.begin(), conditions.end()};
  pinned.emplace_back();
  for (const Number scale : {1, 10, 1000, 1'000'000'000}) {
    for (int up = 0; near && irrational.sort() == TermSort::Real && up < 2; ++up) {
      pinned.back() = equal(irrational, irrational.like(((*near * scale).floor() + up) / scale));
      if (Answer answer = ask(pinned, attempt, true); answer.sat()) return answer;
    }
  }
  return unknown("the only solutions found are irrational");
}

Answer Solver::reaches(const TransitionSystem& system) try {
  const std::vector parts{system.initial, system.step, system.bad};
  if (system.initial.is_false() || system.bad.is_false()) return {Status::Unsat};
  const Features uses = features(parts);
  if (uses.strings) return unknown("Z3's logic for Horn clauses has no operators on text");
  Printer printer{{uses.bits, uses.strings}};
  const auto reached = [](const Atoms& atoms) {
    std::string call = "(reached true";
    for (Term atom : atoms) call += " " + Printer::name(atom);
    return call + ")";
  };
  const auto clause = [&](const std::string& premise, Term condition, const std::string& conclusion) {
    std::vector<Term> all = system.now;
    all.insert(all.end(), system.next.begin(), system.next.end());
    all.push_back(condition);
    all.push_back(terms_.atom(TermSort::Bool));  // a quantifier needs at least one variable
    const Atoms atoms = atoms_of(all);
    return fmt::format("(assert (forall {} (=> (and {} {} {}) {})))\n", printer.binders(atoms), premise,
                       printer.in_range(atoms), printer.formula(condition), conclusion);
  };
  std::string commands = "(set-logic HORN)(declare-fun reached (Bool";
  for (Term atom : system.now) commands += " " + printer.sort(atom);
  commands += ") Bool)" + clause("true", system.initial, reached(system.now));
  commands += clause(reached(system.now), system.step, reached(system.next));
  commands += clause(reached(system.now), system.bad, "false");
  // Lemmas about one variable each settle some systems, and sums of variables others.
  Status status = Status::Unknown;
  for (const bool split : {true, false}) {
    const Budget& whole = terms_.budget();
    const auto replies =
        exchange(fmt::format("{}(set-option :fp.spacer.iuc.split_farkas_literals {}){}(check-sat)",
                             Worker::of_this_thread().take_over(Logic::OneQuery, true), split, commands),
                 split ? whole.at_most(std::min(whole.remaining() / 3, Seconds{1})) : whole);
    status = replies ? status_in(*replies) : Status::Unknown;
    if (status != Status::Unknown) break;
  }
  // The clauses have a solution exactly when an invariant keeps the bad states out.
  if (status == Status::Unsat) return {Status::Sat};
  if (status == Status::Sat) {
    std::vector<core::Expr> meanings{core::truth(true)};
    meanings.insert(meanings.end(), system.meanings.begin(), system.meanings.end());
    const auto model = exchange("(get-model)", terms_.budget());
    const bool has_definition = model && model->size() == 1 && !model->front().parts.empty();
    return {.status = Status::Unsat,
            .invariant = has_definition ? read_condition(model->front().parts.back(), meanings) : nullptr};
  }
  terms_.budget().check();
  return unknown("Z3 found no invariant");
} catch (const Exhausted& exhausted) {
  return unknown(exhausted.what());
}

}  // namespace troth::solver
