#pragma once

#include <string>
#include <string_view>

#include "cellrt/network.hpp"
#include "gc/value.hpp"
#include "interp/world.hpp"

namespace paraml::cellrt {

/// What the host's node needs from the program round it.
class Supervisor {
 public:
  /// Text from the main program, in pieces of any size.
  virtual void writeMain(interp::StandardStream stream, std::string_view text) = 0;

  /// Whole lines from any other process, or the unfinished line that one left at its end.
  virtual void writeLines(interp::StandardStream stream, std::string_view text) = 0;

  /// Writes out what is buffered. A line that the main program has not finished may be kept back
  /// from mixing with other lines, unless `everything` is set.
  virtual void flush(bool everything) = 0;

  /// The exception as ML would print it, and where it was raised.
  virtual std::string describeRaise(gc::Value exception, const std::string& origin) = 0;

  /// Shows a farm's progress, if there is a terminal for it. An empty text takes it away.
  virtual void showStatus(std::string_view text) = 0;

 protected:
  ~Supervisor() = default;
};

}  // namespace paraml::cellrt
