// A line at the foot of a terminal that is redrawn in place, such as a progress bar. Whoever writes
// anything else to the terminal calls `erase` first, and `draw` once the cursor starts a line
// again.
#pragma once

#include <string>

namespace paraml::host {

class StatusLine {
 public:
  /// It is drawn on `error`, and only if that is a terminal. Nor is it if `output` is a pipe, whose
  /// reader may be writing to the same terminal.
  StatusLine(int output, int error);

  bool isWanted() const { return wanted_; }

  /// Empty for none.
  void set(std::string_view text) { text_ = text; }

  void draw();
  void erase();

 private:
  int descriptor_;
  bool wanted_;
  bool drawn_ = false;
  std::string text_;
};

}  // namespace paraml::host
