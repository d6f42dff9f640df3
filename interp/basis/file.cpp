#include "interp/basis/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <new>

#include "interp/basis/data.hpp"
#include "interp/basis/primitives.hpp"

namespace paraml::interp::basis {
namespace {

/// Like the descriptors themselves, these belong to the OS process. The list is never destroyed,
/// for a file may outlast it otherwise.
std::list<File*>& openOutputs() {
  static auto* files = new std::list<File*>();
  return *files;
}

template <class Call>
Int uninterrupted(Call call) {
  Int result = call();
  while (result < 0 && errno == EINTR) {
    result = call();
  }
  return result < 0 && errno == EAGAIN ? outcome::again : outcome::of(result);
}

bool becomesReady(int descriptor, short events, int milliseconds) {
  pollfd request{.fd = descriptor, .events = events};
  return uninterrupted([&] { return poll(&request, 1, milliseconds); }) != 0;
}

bool hasLostOutput = false;

}  // namespace

File::File(int descriptor, std::string name, Access access)
    : descriptor_(descriptor),
      name_(std::move(name)),
      access_(access),
      ownBuffer_(std::make_unique_for_overwrite<char[]>(capacity)),
      buffer_(ownBuffer_.get()) {
  struct stat status{};
  regular_ = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  if (access_ == Access::Append && regular_) {
    lseek(descriptor_, 0, SEEK_END);
  }
  if (isOutput()) {
    letWritesFail();
    settings_.mode = !regular_ && isatty(descriptor_) != 0 ? BufferMode::Line : BufferMode::Block;
    entry_ = openOutputs().insert(openOutputs().end(), this);
  }
}

File::~File() {
  if (isOutput()) {
    finish();
  }
  close();
}

File& File::standardInput() {
  static auto* input = new File(STDIN_FILENO, "<stdIn>", Access::Read);
  return *input;
}

File& File::emptyInput() {
  static auto* input = new File(open("/dev/null", O_RDONLY | O_CLOEXEC), "<stdIn>", Access::Read);
  return *input;
}

bool File::isReady() const {
  if (regular_ || (!isOutput() && (marks_->start < marks_->end || atEnd_))) {
    return true;
  }
  return becomesReady(descriptor_, isOutput() ? POLLOUT : POLLIN, 0);
}

// Asking first serves a descriptor that must be left blocking, such as standard input, and a named
// pipe that no writer has yet opened, where a read would report an end.
Int File::fill() {
  if (marks_->start == marks_->end && !atEnd_) {
    if (!isReady()) {
      return outcome::again;
    }
    const Int count = uninterrupted([&] { return read(descriptor_, buffer_, capacity); });
    if (count < 0) {
      return count;
    }
    marks_->start = 0;
    marks_->end = count;
    atEnd_ = count == 0;
  }
  return static_cast<Int>(marks_->end - marks_->start);
}

std::size_t File::accept(std::string_view bytes) {
  const std::size_t count = std::min(bytes.size(), capacity - marks_->end);
  std::memcpy(buffer_ + marks_->end, bytes.data(), count);
  marks_->end += count;
  return count;
}

Value File::openWindow(gc::Heap& heap) {
  using gc::Header;
  // A window in the heap costs as much as some hundreds of calls without one.
  constexpr unsigned leastAsks = 256;
  if (settings_.state == StreamState::Closed || (ownBuffer_ && ++windowAsks_ < leastAsks)) {
    return none;
  }
  if (ownBuffer_) {
    const auto array = [&](gc::Kind kind, std::size_t length) {
      return heap.allocateOld(Header::sequence(kind, length).with(Header::mutableBit));
    };
    const Value marks = array(gc::Kind::Raw64, sizeof(Marks) / sizeof(gc::Word));
    const Value bytes = array(gc::Kind::Bytes, capacity);
    window_ = gc::Root(heap, some(heap, heap.makeRecord({marks, bytes})));
    std::ranges::copy(buffered(), bytes.bytes() + ownMarks_.start);
    marks_ = new (marks.fields()) Marks(ownMarks_);
    buffer_ = bytes.bytes();
    ownBuffer_.reset();
  }
  const bool takesBytes =
      isOutput() && settings_.state == StreamState::Active && settings_.mode == BufferMode::Block;
  marks_->limit = takesBytes ? capacity : 0;
  return window_.get();
}

Int File::drain() {
  while (marks_->start < marks_->end) {
    const Int count = send(buffered());
    if (count < 0) {
      return count;
    }
    consume(count);
  }
  discard();
  return 0;
}

Int File::send(std::string_view bytes) {
  return uninterrupted([&] { return write(descriptor_, bytes.data(), bytes.size()); });
}

Int File::position() const {
  const Int offset = outcome::of(lseek(descriptor_, 0, SEEK_CUR));
  return offset < 0 ? offset : offset - static_cast<Int>(buffered().size());
}

Int File::seek(Int position) {
  const Int offset = outcome::of(lseek(descriptor_, position, SEEK_SET));
  if (offset >= 0) {
    discard();
    passEnd();
  }
  return offset;
}

Int File::size() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 ? status.st_size : outcome::lastError();
}

Int File::close() {
  if (settings_.state == StreamState::Closed) {
    return 0;
  }
  settings_.state = StreamState::Closed;
  discard();
  shutWindow();
  ownBuffer_.reset();
  marks_ = &ownMarks_;
  discard();
  window_ = {};
  buffer_ = nullptr;
  if (isOutput()) {
    openOutputs().erase(entry_);
  }
  return outcome::of(::close(std::exchange(descriptor_, -1)));
}

void File::drainAll() {
  for (File* file : openOutputs()) {
    file->drain();
  }
}

bool File::finishAll() {
  for (File* file : openOutputs()) {
    file->finish();
  }
  return !hasLostOutput;
}

void File::finish() {
  Int result = drain();
  while (result == outcome::again) {
    becomesReady(descriptor_, POLLOUT, -1);
    result = drain();
  }
  if (result < 0) {
    std::fprintf(stderr, "paraml: the end of %s was not written: %s\n", name_.c_str(),
                 std::strerror(static_cast<int>(-result)));
    hasLostOutput = true;
    discard();
  }
}

}  // namespace paraml::interp::basis
