#include "host/status_line.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "host/descriptor.hpp"

namespace paraml::host {
namespace {

constexpr std::string_view eraseRest = "\x1b[K";
constexpr const char* failure = "cannot write to standard error";

bool isPiped(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

bool canErase() {
  const char* terminal = std::getenv("TERM");
  return terminal == nullptr || std::string_view(terminal) != "dumb";
}

/// The terminal then belongs to the shell's prompt, or to another job.
bool isInBackground(int terminal) {
  const pid_t foreground = tcgetpgrp(terminal);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

StatusLine::StatusLine(int output, int error)
    : descriptor_(error), wanted_(isatty(error) != 0 && !isPiped(output) && canErase()) {}

void StatusLine::draw() {
  if (text_.empty() || isInBackground(descriptor_)) {
    erase();
    return;
  }
  // A line that wrapped could not be erased. The two spare columns take the echo of Ctrl-C.
  winsize size{};
  const bool isSized = ioctl(descriptor_, TIOCGWINSZ, &size) == 0 && size.ws_col > 3;
  const std::string visible = text_.substr(0, isSized ? size.ws_col - 3U : text_.size());
  writeAll(descriptor_, "\r" + visible + std::string(eraseRest), failure);
  drawn_ = true;
}

void StatusLine::erase() {
  if (std::exchange(drawn_, false) && !isInBackground(descriptor_)) {
    writeAll(descriptor_, "\r" + std::string(eraseRest), failure);
  }
}

}  // namespace paraml::host
