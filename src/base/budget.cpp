#include "base/budget.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace troth {
namespace {

using namespace std::chrono_literals;

constexpr Seconds a_year = 365 * 24h;

Budget::Clock::time_point after(Seconds time) {
  return Budget::Clock::now() + std::chrono::duration_cast<Budget::Clock::duration>(std::min(time, a_year));
}

/// The cores that this process may use, which under a scheduler such as Slurm are fewer than the machine's.
unsigned cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<unsigned>(CPU_COUNT(&allowed)) : 1;
}

}  // namespace

struct Budget::Shared {
  explicit Shared(Limits given) : limits{std::move(given)} {}

  Limits limits;
  Clock::time_point deadline = after(limits.timeout.value_or(a_year));
  std::mutex reporting;
  Clock::time_point next_report = after(1s);
};

Budget::Budget(const Limits& limits)
    : shared_{std::make_shared<Shared>(limits)},
      deadline_{shared_->deadline},
      allowance_{limits.timeout.value_or(a_year)},
      jobs_{limits.jobs > 0 ? limits.jobs : cores()} {}

Budget Budget::at_most(Seconds time) const {
  Budget shorter = *this;
  if (const auto end = after(time); end < deadline_) {
    shorter.deadline_ = end;
    shorter.allowance_ = time;
  }
  return shorter;
}

Budget Budget::by_default(Seconds time) const {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  time *= 8;  // so that instrumented code gets about as far
#endif
  return shared_->limits.timeout ? *this : at_most(time);
}

Budget Budget::excusing(Seconds time) const {
  Budget longer = *this;
  longer.deadline_ = std::min(deadline_ + std::chrono::duration_cast<Clock::duration>(time), shared_->deadline);
  return longer;
}

Budget Budget::alone() const {
  Budget single = *this;
  single.jobs_ = 1;
  return single;
}

bool Budget::expired() const { return interrupted() || Clock::now() >= deadline_; }
bool Budget::interrupted() const { return shared_->limits.stop != nullptr && shared_->limits.stop->load(); }

void Budget::check() const {
  if (interrupted()) throw Exhausted{"it was interrupted"};
  if (expired())
    throw Exhausted{fmt::format("time ran out after {:.3g} s; --timeout gives it more", allowance_.count())};
}

Seconds Budget::remaining() const { return std::max<Seconds>(deadline_ - Clock::now(), 0s); }

std::size_t Budget::memory() const {
  if (shared_->limits.memory > 0) return shared_->limits.memory;
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  rlimit cap{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &cap);
  return std::min<std::size_t>(installed, cap.rlim_cur) / 2;
}

void Budget::progress(const std::function<std::string()>& message) const {
  if (!shared_->limits.progress) return;
  const std::scoped_lock lock{shared_->reporting};
  if (Clock::now() < shared_->next_report) return;
  shared_->next_report = after(200ms);
  shared_->limits.progress(message());
}

void parallel_for(std::size_t count, const Budget& budget, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex failing;
  std::size_t first_failed = count;
  std::exception_ptr failure;

  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        next = count;  // every lesser item has been started, so the least failure is still found
        const std::scoped_lock lock{failing};
        if (i < first_failed) {
          first_failed = i;
          failure = std::current_exception();
        }
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < std::min<std::size_t>(budget.jobs(), count); ++i) others.emplace_back(drain);
    drain();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace troth
