#include "cli/session.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"

namespace troth::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<bool> showing_progress = false;

/// The first signal asks for what is known so far; a second one ends the program as usual.
void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) {
    constexpr unsigned seconds_to_stop = 10;
    interrupted = true;
    alarm(seconds_to_stop);  // a scheduler sends one signal, and it must end even work that fails to notice
  };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // `nohup` has its way
  }
}

void show_progress(std::string_view message) {
  showing_progress = true;
  fmt::print(stderr, "\r\x1b[K{}", report::printable(message));
}

}  // namespace

void Session::declare_common(Options& options) {
  options.option("--set", "NAME=VALUE", settings_, "Override a constant");
  options.flag("--json", json_, "Print the result as JSON");
  options.option("--timeout", "SECONDS", timeout_, "Stop after this long; what is not settled is unknown");
  options.option("--jobs", "N", jobs_, "Threads to use (default: all cores)");
  options.size("--memory", memory_, "Memory that a search may use, such as 2G (default: half of the machine's)");
}

void Session::declare_tests(Options& options) {
  options.option("--tests", "FILE", tests_, "More tests: a .troth file or a CSV table");
}

void Session::declare_verdicts(Options& options) {
  options.option("--junit", "FILE", junit_, "Write the verdicts as JUnit XML too");
  options.option("--shard", "I/N", shard_, "Do only part I of N, counting from 1");
}

void Session::declare_force(Options& options) {
  options.flag("--force", force_, "Replace an output file even if a person wrote or edited it");
}

report::Style Session::style() const {
  const char* no_colour = std::getenv("NO_COLOR");
  return {isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0')};
}

Limits Session::limits() const {
  constexpr std::size_t max_jobs = 1024;
  if (timeout_ && !(*timeout_ > 0)) throw InputError{"--timeout takes a number of seconds above 0"};
  if (jobs_ && (*jobs_ == 0 || *jobs_ > max_jobs))
    throw InputError{fmt::format("--jobs takes a number from 1 to {}", max_jobs)};
  if (!interrupted) catch_interrupts();

  Limits limits{.jobs = static_cast<unsigned>(jobs_.value_or(0)), .memory = memory_, .stop = &interrupted};
  // The time-out is for the whole command, however many calls of the library it makes.
  if (timeout_)
    limits.timeout = Seconds{*timeout_} - std::chrono::floor<std::chrono::duration<long, std::deci>>(
                                              std::chrono::steady_clock::now() - started_);
  if (isatty(STDERR_FILENO) != 0) limits.progress = show_progress;
  return limits;
}

Shard Session::shard() const {
  if (!shard_) return {};
  Shard shard{0, 0};
  const char* end = shard_->data() + shard_->size();
  const char* slash = std::from_chars(shard_->data(), end, shard.index).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end || shard.index == 0 ||
      shard.index > shard.count) {
    throw InputError{fmt::format("--shard takes I/N with I from 1 to N, such as 2/4, not {}", quote(*shard_))};
  }
  return shard;
}

LoadOptions Session::load_options() const {
  LoadOptions options{.tests = {tests_.begin(), tests_.end()}};
  for (const std::string& setting : settings_) {
    const std::size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw InputError{fmt::format("--set takes NAME=VALUE, not {}", quote(setting))};
    options.constants[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return options;
}

Contract Session::load(const std::filesystem::path& file) {
  Contract contract = troth::load(file, load_options());
  for (const std::filesystem::path& input : contract.files()) reads(input);
  if (junit_) check_writable(junit_destination());
  return contract;
}

void Session::reads(const std::filesystem::path& file) { inputs_.push_back(file); }

Destination Session::destination(const std::filesystem::path& file) const {
  Destination destination{file, inputs_, force_};
  check_writable(destination);
  return destination;
}

// A build leaves reports from any tool under such a name. Any other name may be a slip, such as a contract's.
Destination Session::junit_destination() const { return {*junit_, inputs_, force_ || junit_->ends_with(".xml")}; }

void Session::write_junit(std::string_view suite, std::span<const report::JUnitCase> cases) const {
  if (junit_) save(junit_destination(), report::junit(suite, cases), {"<!--", "-->"});
}

void Session::print(std::string_view text) {
  end_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  if (errno == EPIPE) throw OutputClosed{};
  throw InputError{"cannot write to standard output: " + std::generic_category().message(errno)};
}

void Session::end_progress() {
  if (showing_progress.exchange(false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace troth::cli
