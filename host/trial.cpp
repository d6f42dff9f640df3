#include "host/trial.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include "host/run.hpp"

namespace paraml::host {
namespace {

constexpr std::string_view trying = "cannot start a run";

std::string contentsOf(const Descriptor& file) {
  lseek(file.get(), 0, SEEK_SET);
  std::string text;
  while (readSome(file.get(), text, trying)) {
  }
  return text;
}

[[noreturn]] void runInChild(const Options& options, const Descriptor& elapsed) {
  int status = failureStatus;
  try {
    Run run(options);
    status = run.runFiles(sourcesOf(options));
    writeAll(elapsed.get(), std::to_string(run.elapsed().count()), trying);
  } catch (const std::exception& error) {
    fmt::print(stderr, "paraml: {}\n", error.what());
  }
  _exit(status);
}

}  // namespace

Trial tryRun(const Options& options) {
  const Descriptor output(memfd_create("output", MFD_CLOEXEC), trying);
  const Descriptor errors(memfd_create("errors", MFD_CLOEXEC), trying);
  const Descriptor elapsed(memfd_create("elapsed", MFD_CLOEXEC), trying);
  const off_t inputStart = lseek(STDIN_FILENO, 0, SEEK_CUR);
  std::fflush(stdout);
  const pid_t child = fork();
  if (child < 0) {
    throwSystemError(trying);
  }
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (inputStart < 0) {
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    }
    dup2(output.get(), STDOUT_FILENO);
    dup2(errors.get(), STDERR_FILENO);
    runInChild(options, elapsed);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  lseek(STDIN_FILENO, inputStart, SEEK_SET);
  constexpr int signalled = 128;
  return {contentsOf(output), contentsOf(errors),
          WIFSIGNALED(status) ? signalled + WTERMSIG(status) : WEXITSTATUS(status),
          cellrt::Time(std::stoll("0" + contentsOf(elapsed)))};
}

}  // namespace paraml::host
