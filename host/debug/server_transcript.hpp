// The end of what a program has printed, for its page. Any thread may use it.
#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <vector>

namespace paraml::host::debug {

class Transcript {
 public:
  struct Piece {
    bool isError = false;
    std::string text;
  };

  struct Tail {
    std::uint64_t version = 0;
    bool cut = false;  ///< Earlier output has been dropped
    std::vector<Piece> pieces;
  };

  void append(bool isError, std::string_view text);
  void clear();

  /// Without its pieces, if the reader has that version.
  Tail tail(std::uint64_t known);

 private:
  std::mutex mutex_;
  std::deque<Piece> pieces_;
  std::size_t bytes_ = 0;
  std::uint64_t version_ = 0;
  bool cut_ = false;
};

}  // namespace paraml::host::debug
