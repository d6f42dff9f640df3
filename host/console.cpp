#include "host/console.hpp"

#include <sys/ioctl.h>

#include <cstdlib>
#include <utility>

#include "host/descriptor.hpp"
#include "interp/basis/primitives.hpp"

namespace paraml::host {
namespace {

constexpr std::size_t bufferBytes = std::size_t{1} << 16U;
constexpr std::size_t usualColumns = 80;
constexpr auto longestDelay = std::chrono::milliseconds(20);

}  // namespace

Console::Console(int output, int error)
    : lanes_{Lane{output, isatty(output) != 0}, Lane{error, isatty(error) != 0}},
      status_(output, error) {
  interp::letWritesFail();
}

void Console::writeMain(Stream stream, std::string_view text) {
  text = filter_ ? filter_(Author::Main, stream, text) : text;
  unflushed_ = true;
  if (!shared_) {
    releaseMainLine(stream == Stream::Output ? Stream::Error : Stream::Output);
  }
  const std::size_t whole = text.rfind('\n') + 1;
  if (whole > 0) {
    releaseMainLine(stream);
    append(stream, text.substr(0, whole));
  }
  std::string& line = laneOf(stream).mainLine;
  line.append(text.substr(whole));
  if (!shared_ && line.size() >= bufferBytes) {
    releaseMainLine(stream);
  }
}

void Console::writeLines(Stream stream, std::string_view text) {
  text = filter_ ? filter_(Author::Others, stream, text) : text;
  unflushed_ = true;
  // An unfinished line joins some other line in any case, so it keeps its place in time.
  if (!text.empty() && !text.ends_with('\n')) {
    releaseMainLine(stream);
  }
  append(stream, text);
}

void Console::say(Stream stream, std::string_view text) {
  text = filter_ ? filter_(Author::Paraml, stream, text) : text;
  flush(true);
  append(stream, text);
  writeBuffer();
}

void Console::showStatus(std::string_view text) {
  if (status_.isWanted()) {
    flush(false);
    status_.set(text);
    if (!midLine_) {
      status_.draw();
    }
  }
}

bool Console::coloursErrors() const {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return lanes_[1].terminal && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::optional<std::size_t> Console::columns() const {
  winsize size{};
  if (ioctl(lanes_[0].descriptor, TIOCGWINSZ, &size) != 0) {
    return std::nullopt;
  }
  return size.ws_col > 0 ? size.ws_col : usualColumns;
}

void Console::startLine() {
  flush(true);
  if (midLine_ && laneOf(Stream::Output).terminal) {
    say(Stream::Output, "\n");
  }
}

void Console::flush(bool everything) {
  if (everything) {
    status_.set("");
    status_.erase();
  }
  for (const Stream stream : {Stream::Output, Stream::Error}) {
    if (everything || !shared_ || laneOf(stream).terminal) {
      releaseMainLine(stream);
    }
  }
  writeBuffer();
  unflushed_ = false;
  due_.reset();
}

void Console::flushIfDue() {
  if (!unflushed_) {
    return;
  }
  const Clock::time_point now = Clock::now();
  due_ = due_.value_or(now + longestDelay);
  if (now >= *due_ || laneOf(Stream::Output).terminal || buffered_ == Stream::Error) {
    flush(false);
  }
}

void Console::releaseMainLine(Stream stream) {
  std::string& line = laneOf(stream).mainLine;
  append(stream, line);
  line.clear();
}

void Console::append(Stream stream, std::string_view text) {
  if (text.empty()) {
    return;
  }
  if (stream != buffered_) {
    writeBuffer();
    buffered_ = stream;
  }
  buffer_.append(text);
  if (buffer_.size() >= bufferBytes) {
    writeBuffer();
  }
}

void Console::writeBuffer() {
  if (buffer_.empty()) {
    return;
  }
  if (laneOf(buffered_).terminal) {
    status_.erase();
    if (beforeShowing_) {
      beforeShowing_();
    }
    midLine_ = !buffer_.ends_with('\n');
  }
  // What cannot be written is dropped, so that the failure itself can still be reported.
  std::string text = std::exchange(buffer_, {});
  writeAll(laneOf(buffered_).descriptor, text,
           buffered_ == Stream::Output ? "cannot write to standard output"
                                       : "cannot write to standard error");
  text.clear();
  buffer_ = std::move(text);
  if (laneOf(buffered_).terminal && !midLine_) {
    status_.draw();
  }
}

}  // namespace paraml::host
