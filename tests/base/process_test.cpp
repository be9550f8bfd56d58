#include "base/process.hpp"

#include <atomic>
#include <csignal>
#include <string>

#include "support/catch.hpp"
#include "troth/diagnostic.hpp"

namespace troth {
namespace {

using Status = Process::Status;

ProcessOptions shell(const std::string& script) { return {{"sh", "-c", script}}; }
Budget patient() { return Budget{}.at_most(Seconds{60}); }

std::string line_of(Process& process) {
  std::string line;
  REQUIRE(process.read_line(line, patient()) == Status::Done);
  return line;
}

TEST_CASE("a process is read a line at a time, whatever its line ends", "[process]") {
  Process process{{{"cat"}}};
  REQUIRE(process.write("one\r\n\nlast", patient()) == Status::Done);
  process.close_input();
  CHECK(line_of(process) == "one");
  CHECK(line_of(process).empty());
  CHECK(line_of(process) == "last");
  std::string line;
  CHECK(process.read_line(line, patient()) == Status::Closed);
  CHECK(process.wait(patient()).value().success());
}

TEST_CASE("writing more than the pipes hold blocks neither side", "[process]") {
  Process process{{{"cat"}}};
  const std::string text(std::size_t{1} << 20, 'x');
  REQUIRE(process.write(text + "\n", patient()) == Status::Done);
  CHECK(line_of(process) == text);
}

TEST_CASE("writing to a process that has ended raises no signal", "[process]") {
  Process process{shell("exit 3")};
  CHECK(process.write(std::string(std::size_t{1} << 20, 'x'), patient()) == Status::Closed);
  CHECK(process.wait(patient()).value().str() == "exited with status 3");
}

TEST_CASE("a process gets extra environment, and its last errors are kept", "[process]") {
  ProcessOptions options = shell("echo $WORD; seq 1 5000 >&2; kill -9 $$");
  options.environment = {{"WORD", "hello"}};
  Process process{options};
  CHECK(line_of(process) == "hello");
  CHECK(process.wait(patient()).value().signal == SIGKILL);
  CHECK(process.error_tail(2) == "4999\n5000");
}

TEST_CASE("a read gives up on silence, on a stop and on an endless line", "[process]") {
  std::string line;
  Process silent{{{"cat"}}};
  CHECK(silent.read_line(line, Budget{}.at_most(Seconds{0.01})) == Status::Expired);
  const std::atomic<bool> stop = true;
  CHECK(silent.read_line(line, Budget{{.stop = &stop}}) == Status::Expired);

  Process endless{{.command = {"cat", "/dev/zero"}, .max_line = 1000}};
  CHECK(endless.read_line(line, patient()) == Status::TooLong);
}

TEST_CASE("the end of a process is seen while its children hold the pipes", "[process]") {
  Process process{shell("sleep 600 &")};
  std::string line;
  CHECK(process.read_line(line, patient()) == Status::Closed);
}

TEST_CASE("a process is killed when its object goes", "[process]") {
  int id = 0;
  {
    Process process{shell("echo $$; exec sleep 600")};
    id = std::stoi(line_of(process));
  }
  CHECK(::kill(id, 0) != 0);
}

TEST_CASE("a program that cannot be started is named", "[process]") {
  CHECK_THROWS_WITH(Process{{{"no-such-program"}}}, "cannot start no-such-program: there is no such program in PATH");
#ifndef __SANITIZE_THREAD__  // which turns `vfork` into `fork`, so the child cannot pass back its error
  CHECK_THROWS_AS(Process{{{"./no/such/program"}}}, InputError);
#endif
}

}  // namespace
}  // namespace troth
