// The host's standard output and error. Text for both goes out in the order given.
//
// A line that the main program has begun is kept back once other processes may print, so that
// their lines do not land in the middle of it. A terminal shows it all the same.
#pragma once

#include <unistd.h>

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "host/status_line.hpp"
#include "interp/world.hpp"

namespace paraml::host {

class Console {
 public:
  using Stream = interp::StandardStream;

  explicit Console(int output = STDOUT_FILENO, int error = STDERR_FILENO);

  void writeMain(Stream stream, std::string_view text);
  void writeLines(Stream stream, std::string_view text);

  /// A message of paraml's own, written at once and after all else.
  void say(Stream stream, std::string_view text);

  /// Keeps a line below all other output on a terminal, until `flush(true)` or an empty text.
  void showStatus(std::string_view text);

  /// On a terminal that can show colour, unless NO_COLOR is set and not empty.
  bool coloursErrors() const;

  /// How many columns standard output has, if it is a terminal.
  std::optional<std::size_t> columns() const;

  /// Ends the line that a terminal's cursor has been left in, if any.
  void startLine();
  /// The terminal has echoed a newline.
  void noteLineEnd() { midLine_ = false; }

  /// `clear` is called before anything is written to a terminal.
  void beforeShowing(std::function<void()> clear) { beforeShowing_ = std::move(clear); }

  /// Whether text came by `writeMain`, `writeLines` or `say`.
  enum class Author : std::uint8_t { Main, Others, Paraml };
  /// Sees all text first, and gives the part of it that is to be written.
  using Filter = std::function<std::string_view(Author, Stream, std::string_view)>;
  void setFilter(Filter filter) { filter_ = std::move(filter); }

  /// From now on, other processes may print.
  void share() { shared_ = true; }

  void flush(bool everything);

  /// Flushes what should not wait for the buffer to fill. To be called often.
  void flushIfDue();

 private:
  using Clock = std::chrono::steady_clock;

  struct Lane {
    int descriptor = -1;
    bool terminal = false;
    std::string mainLine;
  };

  Lane& laneOf(Stream stream) { return lanes_[stream == Stream::Output ? 0 : 1]; }
  void releaseMainLine(Stream stream);
  void append(Stream stream, std::string_view text);
  void writeBuffer();

  std::array<Lane, 2> lanes_;
  StatusLine status_;
  Filter filter_;
  std::function<void()> beforeShowing_;
  bool midLine_ = false;  ///< On the terminal
  bool shared_ = false;
  Stream buffered_ = Stream::Output;
  std::string buffer_;
  bool unflushed_ = false;
  std::optional<Clock::time_point> due_;
};

}  // namespace paraml::host
