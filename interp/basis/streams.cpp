// The primitives of stdlib/basis/io/file.sml, which says what each gives.
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "interp/basis/descriptor_supply.hpp"
#include "interp/basis/file.hpp"
#include "interp/basis/groups.hpp"
#include "interp/basis/path.hpp"

namespace paraml::interp {

/// By the number of the standard stream. A process has none until it first changes one.
struct StandardStreamChanges {
  std::array<basis::StreamSettings, 3> settings{{{.mode = basis::BufferMode::Block},
                                                 {.mode = basis::BufferMode::Line},
                                                 {.mode = basis::BufferMode::None}}};
  std::array<gc::Root, 3> redirections;  ///< ML options
};

namespace basis {
namespace {

/// An InternalFile.file: the number of a standard stream, or a record that holds a File.
class Stream {
 public:
  Stream(PrimitiveCall& call, Value handle) : call_(call), handle_(handle) {}

  bool isStandard() const { return handle_.isImmediate(); }

  /// Standard output and standard error are the World's, and have no File.
  bool isWorlds() const { return isStandard() && number() != 0; }
  StandardStream worldStream() const { return static_cast<StandardStream>(number()); }

  File& file() const {
    if (isStandard()) {
      return call_.world->hasStandardInput() ? File::standardInput() : File::emptyInput();
    }
    return static_cast<File&>(gc::Heap::externalOf(handle_.field(0)));
  }

  bool isUnchanged() const { return isStandard() && !call_.world->standardStreamChanges; }

  StreamState state() const { return isUnchanged() ? StreamState::Active : settings().state; }
  bool isClosed() const { return state() == StreamState::Closed; }

  StreamSettings& settings() const {
    return isStandard() ? changes().settings[number()] : file().settings();
  }

  /// Output through the file's window does not look at the settings.
  StreamSettings& change() const {
    if (!isStandard()) {
      file().shutWindow();
    }
    return settings();
  }

  gc::Root& redirection() const { return changes().redirections[number()]; }

  /// Passes on the outcome of an operation on the file, parking first if it should be awaited.
  Int finish(Int result, bool wait) const {
    call_.charge(systemCallFuel);
    if (result == outcome::again && wait) {
      if (file().isOutput()) {
        call_.world->wakeWhenWritable(file().descriptor());
      } else {
        call_.world->wakeWhenReadable(file().descriptor());
      }
      call_.park();
    }
    return result;
  }

 private:
  std::size_t number() const { return handle_.toInt(); }

  [[gnu::noinline]] StandardStreamChanges& changes() const {
    std::shared_ptr<StandardStreamChanges>& changes = call_.world->standardStreamChanges;
    if (!changes) {
      changes = std::make_shared<StandardStreamChanges>();
    }
    return *changes;
  }

  PrimitiveCall& call_;
  Value handle_;
};

bool isNamedPipe(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode);
}

Value openFile(PrimitiveCall& call, std::string_view name, Access access) {
  constexpr std::array flags{O_RDONLY, O_WRONLY | O_CREAT | O_TRUNC, O_WRONLY | O_CREAT | O_APPEND};
  const std::string path = systemPath(call, name);
  const Int descriptor = noteDescriptor(
      *call.heap,
      open(path.c_str(), flags.at(static_cast<int>(access)) | O_CLOEXEC | O_NONBLOCK | O_NOCTTY,
           0666));
  if (descriptor == -ENXIO && isNamedPipe(path)) {
    // The pipe has no reader yet, and the system gives no notice when one comes.
    call.world->wakeAt(call.world->now() + std::chrono::milliseconds(5));
    call.park();
    return outcome::failure(outcome::again);
  }
  if (descriptor < 0) {
    return outcome::failure(descriptor);
  }
  return call.heap->makeExternal(
      std::make_unique<File>(static_cast<int>(descriptor), std::string(name), access));
}

Int closeFile(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  if (stream.isStandard()) {
    stream.settings().state = StreamState::Closed;
    return 0;
  }
  return stream.finish(stream.file().close(), false);
}

StreamState state(PrimitiveCall& call, Value handle) {
  return Stream(call, handle).state();
}

void detach(PrimitiveCall& call, Value handle) {
  Stream(call, handle).change().state = StreamState::Detached;
}

BufferMode mode(PrimitiveCall& call, Value handle) {
  return Stream(call, handle).settings().mode;
}

void setMode(PrimitiveCall& call, Value handle, BufferMode mode) {
  Stream(call, handle).change().mode = mode;
}

Value name(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  if (stream.isWorlds()) {
    return call.heap->makeString(stream.worldStream() == StandardStream::Output ? "<stdOut>"
                                                                                : "<stdErr>");
  }
  return call.heap->makeString(stream.file().name());
}

Value descriptor(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  if (stream.isClosed()) {
    return none;
  }
  return some(*call.heap,
              stream.isStandard() ? handle : Value::fromInt(stream.file().descriptor()));
}

Value redirection(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  return stream.isUnchanged() ? none : stream.redirection().get();
}

void redirect(PrimitiveCall& call, Value handle, Value target) {
  Stream(call, handle).redirection() = gc::Root(*call.heap, target);
}

Int ready(PrimitiveCall& call, Value handle, bool wait) {
  const Stream stream(call, handle);
  if (stream.isClosed()) {
    return outcome::closed;
  }
  return stream.isWorlds() || stream.file().isReady() ? 0 : stream.finish(outcome::again, wait);
}

Int fill(PrimitiveCall& call, Value handle, bool wait) {
  const Stream stream(call, handle);
  if (stream.isClosed()) {
    return outcome::closed;
  }
  File& file = stream.file();
  return file.buffered().empty() ? stream.finish(file.fill(), wait)
                                 : static_cast<Int>(file.buffered().size());
}

/// Standard input keeps its buffer for the other processes when one closes it.
std::string_view unread(const Stream& stream) {
  return stream.isClosed() ? std::string_view("") : stream.file().buffered();
}

Value takePrefix(PrimitiveCall& call, const Stream& stream, std::size_t count) {
  const std::string_view bytes = unread(stream).substr(0, count);
  stream.file().consume(bytes.size());
  chargeBytes(call, bytes.size());
  return call.heap->makeString(bytes);
}

Value take(PrimitiveCall& call, Value handle, Int count) {
  const Stream stream(call, handle);
  stream.file().passEnd();
  return takePrefix(call, stream, count);
}

Value takeLine(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  const std::string_view bytes = unread(stream);
  return takePrefix(call, stream, std::min(bytes.find('\n'), bytes.size()) + 1);
}

Int peek(PrimitiveCall& call, Value handle) {
  const std::string_view bytes = unread(Stream(call, handle));
  return bytes.empty() ? -1 : static_cast<unsigned char>(bytes.front());
}

Int next(PrimitiveCall& call, Value handle) {
  const Int byte = peek(call, handle);
  if (byte >= 0) {
    Stream(call, handle).file().consume(1);
  }
  return byte;
}

Value window(PrimitiveCall& call, Value handle) {
  return Stream(call, handle).file().openWindow(*call.heap);
}

Int accept(PrimitiveCall& call, Value handle, std::string_view text, Int start, Int count) {
  constexpr Int finished = -1;
  const Stream stream(call, handle);
  if (stream.state() != StreamState::Active) {
    return outcome::closed;
  }
  const std::string_view bytes(text.data() + start, count);
  if (stream.isWorlds()) {
    chargeBytes(call, bytes.size());
    call.world->write(stream.worldStream(), bytes);
    return finished;
  }
  const std::size_t taken = stream.file().accept(bytes);
  chargeBytes(call, taken);
  const BufferMode mode = stream.settings().mode;
  const bool due = taken < bytes.size() || mode == BufferMode::None ||
                   (mode == BufferMode::Line && bytes.find('\n') != std::string_view::npos);
  return due ? static_cast<Int>(taken) : finished;
}

/// For standard output and standard error.
bool acceptByte(PrimitiveCall& call, Value handle, char byte) {
  const Stream stream(call, handle);
  if (stream.state() != StreamState::Active) {
    return false;
  }
  call.world->write(stream.worldStream(), {&byte, 1});
  return true;
}

/// After a failure, which ML reports, the buffer is dropped so that nothing is reported twice.
Int flush(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  if (stream.isWorlds()) {
    call.world->flush(stream.worldStream());
    call.park();
    return 0;
  }
  File& file = stream.file();
  if (!file.isOutput() || file.buffered().empty()) {
    return 0;
  }
  const Int result = file.drain();
  if (result != outcome::again) {
    file.discard();
  }
  return stream.finish(result, true);
}

Int send(PrimitiveCall& call, Value handle, std::string_view text, Int start, Int count,
         bool wait) {
  const Stream stream(call, handle);
  if (stream.isClosed()) {
    return outcome::closed;
  }
  const std::string_view bytes(text.data() + start, count);
  chargeBytes(call, bytes.size());
  if (stream.isWorlds()) {
    call.world->write(stream.worldStream(), bytes);
    return count;
  }
  return stream.finish(stream.file().send(bytes), wait);
}

bool hasPositions(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  return !stream.isWorlds() && !stream.isClosed() && stream.file().isRegular();
}

Int position(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  return stream.isClosed() ? outcome::closed : stream.finish(stream.file().position(), false);
}

Int seek(PrimitiveCall& call, Value handle, Int position) {
  const Stream stream(call, handle);
  return stream.isClosed() ? outcome::closed : stream.finish(stream.file().seek(position), false);
}

Int size(PrimitiveCall& call, Value handle) {
  const Stream stream(call, handle);
  return stream.isClosed() ? outcome::closed : stream.finish(stream.file().size(), false);
}

}  // namespace

void addStreamPrimitives(PrimitiveTable& table) {
  table["file_open"] = adapt<openFile>;
  table["file_close"] = adapt<closeFile>;
  table["file_state"] = adapt<state>;
  table["file_detach"] = adapt<detach>;
  table["file_mode"] = adapt<mode>;
  table["file_set_mode"] = adapt<setMode>;
  table["file_name"] = adapt<name>;
  table["file_descriptor"] = adapt<descriptor>;
  table["file_redirection"] = adapt<redirection>;
  table["file_redirect"] = adapt<redirect>;
  table["file_ready"] = adapt<ready>;
  table["file_fill"] = adapt<fill>;
  table["file_take"] = adapt<take>;
  table["file_take_line"] = adapt<takeLine>;
  table["file_peek"] = adapt<peek>;
  table["file_next"] = adapt<next>;
  table["file_window"] = adapt<window>;
  table["file_accept"] = adapt<accept>;
  table["file_accept_byte"] = adapt<acceptByte>;
  table["file_flush"] = adapt<flush>;
  table["file_send"] = adapt<send>;
  table["file_has_positions"] = adapt<hasPositions>;
  table["file_position"] = adapt<position>;
  table["file_seek"] = adapt<seek>;
  table["file_size"] = adapt<size>;
}

}  // namespace basis
}  // namespace paraml::interp
