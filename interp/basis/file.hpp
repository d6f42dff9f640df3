// An open file with its buffer, for reading or for writing.
//
// Nothing here waits while ML could run: what would have to wait gives outcome::again. Counts and
// positions are given as outcomes (interp/basis/outcome.hpp) too.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <string_view>

#include "gc/heap.hpp"
#include "interp/basis/outcome.hpp"

namespace paraml::interp::basis {

/// These three are numbered as InternalFile.access, InternalFile.state and IO.buffer_mode.
enum class Access : std::uint8_t { Read, Write, Append };
enum class StreamState : std::uint8_t { Active, Detached, Closed };
enum class BufferMode : std::uint8_t { None, Line, Block };

struct StreamSettings {
  StreamState state = StreamState::Active;
  BufferMode mode = BufferMode::Block;
};

class File final : public gc::External {
 public:
  static constexpr std::size_t capacity = std::size_t{1} << 16U;

  /// Owns `descriptor`, which is non-blocking if it is to be written.
  File(int descriptor, std::string name, Access access);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() override;

  /// That of the OS process. Its descriptor is never closed.
  static File& standardInput();
  static File& emptyInput();

  std::string describe() const override { return "the open file " + name_; }

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }
  bool isOutput() const { return access_ != Access::Read; }
  bool isRegular() const { return regular_; }
  StreamSettings& settings() { return settings_; }

  /// Whether a read or a write would go ahead at once.
  bool isReady() const;

  /// What has been read and not taken, or accepted and not written.
  std::string_view buffered() const {
    return {buffer_ + marks_->start, marks_->end - marks_->start};
  }

  /// Reads if the buffer is empty. Gives the number of bytes there, which is 0 at an end until
  /// `passEnd` is called.
  Int fill();
  void consume(std::size_t count) { marks_->start += count; }
  void passEnd() { atEnd_ = false; }

  /// Buffers as much as there is room for, and gives that count.
  std::size_t accept(std::string_view bytes);

  /// Moves the buffer and its marks into the heap, if they are not yet there, so that ML can take
  /// and put single bytes without a call. Gives an InternalFile.window option: none for the first
  /// calls, and once closed.
  Value openWindow(gc::Heap& heap);
  /// ML puts no more bytes by itself until the window is opened again.
  void shutWindow() { marks_->limit = 0; }

  /// Writes out the buffer. What could not be written stays there.
  Int drain();
  void discard() { marks_->start = marks_->end = 0; }

  /// One write, past the buffer.
  Int send(std::string_view bytes);

  /// Of the next byte to be taken or written, the buffer being drained.
  Int position() const;
  Int seek(Int position);
  Int size() const;

  Int close();

  /// Drains every output file as far as it can without waiting. A failure will recur when the
  /// file's own process next writes.
  static void drainAll();

  /// Drains every output file, waiting if need be, and reports failures on standard error. False
  /// if there has been any such report, now or when a file was collected.
  static bool finishAll();

 private:
  /// Indices of the buffer, which holds the bytes from `start` up to `end`.
  struct Marks {
    std::size_t start = 0;
    std::size_t end = 0;
    std::size_t limit = 0;  ///< ML may put a byte at `end` if that is less than this
  };

  void finish();

  int descriptor_;
  std::string name_;
  Access access_;
  StreamSettings settings_;
  bool regular_ = false;
  bool atEnd_ = false;
  std::unique_ptr<char[]> ownBuffer_;
  Marks ownMarks_;
  unsigned windowAsks_ = 0;
  gc::Root window_;  ///< Takes the place of those two, with objects that never move
  char* buffer_;
  Marks* marks_ = &ownMarks_;
  std::list<File*>::iterator entry_;  ///< Among the open output files, if it is one
};

}  // namespace paraml::interp::basis
