// The primitives of OS.FileSys, and the names of the system's errors.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "interp/basis/descriptor_supply.hpp"
#include "interp/basis/groups.hpp"
#include "interp/basis/outcome.hpp"
#include "interp/basis/path.hpp"

namespace paraml::interp::basis {
namespace {

using PathBuffer = std::array<char, PATH_MAX>;

struct Folder final : gc::External {
  struct Close {
    void operator()(DIR* stream) const { closedir(stream); }
  };

  Folder(DIR* opened, std::string_view path) : stream(opened), name(path) {}
  std::string describe() const override { return "the open folder " + name; }

  std::unique_ptr<DIR, Close> stream;  ///< Null once closed
  std::string name;
};

Folder& folderOf(Value handle) {
  return static_cast<Folder&>(gc::Heap::externalOf(handle));
}

Value openFolder(PrimitiveCall& call, std::string_view path) {
  DIR* stream = opendir(systemPath(call, path).c_str());
  if (const Int result = noteDescriptor(*call.heap, stream != nullptr ? dirfd(stream) : -1);
      result < 0) {
    return outcome::failure(result);
  }
  return call.heap->makeExternal(std::make_unique<Folder>(stream, path));
}

Value readFolder(PrimitiveCall& call, Value handle) {
  DIR* stream = folderOf(handle).stream.get();
  if (stream == nullptr) {
    return outcome::failure(-EBADF);
  }
  errno = 0;
  while (const dirent* entry = readdir(stream)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") {
      return some(*call.heap, call.heap->makeString(name));
    }
  }
  return errno == 0 ? none : outcome::failure();
}

Int rewindFolder(Value handle) {
  DIR* stream = folderOf(handle).stream.get();
  if (stream == nullptr) {
    return -EBADF;
  }
  rewinddir(stream);
  return 0;
}

void closeFolder(Value handle) {
  folderOf(handle).stream.reset();
}

/// Checks what chdir would, but changes only this process's folder.
Int enterFolder(PrimitiveCall& call, std::string_view path) {
  PathBuffer folder;
  if (realpath(systemPath(call, path).c_str(), folder.data()) == nullptr ||
      access((std::string(folder.data()) + "/.").c_str(), X_OK) != 0) {
    return outcome::lastError();
  }
  call.world->setWorkingFolder(folder.data());
  return 0;
}

Value currentFolder(PrimitiveCall& call) {
  return call.heap->makeString(call.world->workingFolder());
}

Int makeFolder(PrimitiveCall& call, std::string_view path) {
  return outcome::of(mkdir(systemPath(call, path).c_str(), 0777));
}

Int removeFolder(PrimitiveCall& call, std::string_view path) {
  return outcome::of(rmdir(systemPath(call, path).c_str()));
}

Value statusOf(PrimitiveCall& call, std::string_view path, bool followLinks) {
  struct stat status{};
  if (fstatat(AT_FDCWD, systemPath(call, path).c_str(), &status,
              followLinks ? 0 : AT_SYMLINK_NOFOLLOW) != 0) {
    return outcome::failure();
  }
  return call.heap->makeRecord(
      {Value::fromInt(static_cast<Int>(status.st_dev)),
       Value::fromInt(static_cast<Int>(status.st_ino)), Value::fromBool(S_ISDIR(status.st_mode)),
       Value::fromBool(S_ISLNK(status.st_mode)), Value::fromInt(status.st_mtim.tv_nsec),
       Value::fromInt(status.st_mtim.tv_sec), Value::fromInt(status.st_size)});
}

Int touch(PrimitiveCall& call, std::string_view path) {
  return outcome::of(utimensat(AT_FDCWD, systemPath(call, path).c_str(), nullptr, 0));
}

Int setTime(PrimitiveCall& call, std::string_view path, Int seconds, Int nanoseconds) {
  const timespec time{.tv_sec = seconds, .tv_nsec = nanoseconds};
  const std::array times{time, time};
  return outcome::of(utimensat(AT_FDCWD, systemPath(call, path).c_str(), times.data(), 0));
}

Value readLink(PrimitiveCall& call, std::string_view path) {
  PathBuffer target;
  const ssize_t length = readlink(systemPath(call, path).c_str(), target.data(), target.size());
  if (length < 0) {
    return outcome::failure();
  }
  return call.heap->makeString({target.data(), static_cast<std::size_t>(length)});
}

Value resolve(PrimitiveCall& call, std::string_view path) {
  PathBuffer resolved;
  if (realpath(systemPath(call, path).c_str(), resolved.data()) == nullptr) {
    return outcome::failure();
  }
  return call.heap->makeString(resolved.data());
}

Int removeFile(PrimitiveCall& call, std::string_view path) {
  return outcome::of(unlink(systemPath(call, path).c_str()));
}

Int renameFile(PrimitiveCall& call, std::string_view from, std::string_view to) {
  return outcome::of(std::rename(systemPath(call, from).c_str(), systemPath(call, to).c_str()));
}

/// A bool, unless the error has to do with neither the path nor its permissions.
Int mayAccess(PrimitiveCall& call, std::string_view path, bool read, bool write, bool execute) {
  const int modes = (read ? R_OK : 0) | (write ? W_OK : 0) | (execute ? X_OK : 0);
  if (access(systemPath(call, path).c_str(), modes) == 0) {
    return 1;
  }
  constexpr std::array refusals{EACCES,  ELOOP, ENAMETOOLONG, ENOENT,
                                ENOTDIR, EPERM, EROFS,        ETXTBSY};
  return std::ranges::count(refusals, errno) != 0 ? 0 : outcome::lastError();
}

Value makeTemporary(PrimitiveCall& call) {
  const char* folder = std::getenv("TMPDIR");
  std::string path =
      systemPath(call, folder != nullptr && *folder != '\0' ? folder : P_tmpdir) + "/paraml-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (const Int result = noteDescriptor(*call.heap, descriptor); result < 0) {
    return outcome::failure(result);
  }
  close(descriptor);
  return call.heap->makeString(path);
}

Value errorMessage(PrimitiveCall& call, int error) {
  return call.heap->makeString(std::strerror(error));
}

/// As Posix.Error spells them: ENOENT is "noent", and E2BIG "toobig".
Value errorName(PrimitiveCall& call, int error) {
  const char* known = error == E2BIG ? "ETOOBIG" : strerrorname_np(error);
  std::string name = known != nullptr ? known + 1 : "error" + std::to_string(error);
  std::ranges::transform(name, name.begin(), [](char c) { return std::tolower(c); });
  return call.heap->makeString(name);
}

}  // namespace

void addFileSystemPrimitives(PrimitiveTable& table) {
  table["folder_open"] = adapt<openFolder>;
  table["folder_read"] = adapt<readFolder>;
  table["folder_rewind"] = adapt<rewindFolder>;
  table["folder_close"] = adapt<closeFolder>;
  table["folder_enter"] = adapt<enterFolder>;
  table["folder_current"] = adapt<currentFolder>;
  table["folder_make"] = adapt<makeFolder>;
  table["folder_remove"] = adapt<removeFolder>;
  table["path_status"] = adapt<statusOf>;
  table["path_touch"] = adapt<touch>;
  table["path_set_time"] = adapt<setTime>;
  table["path_read_link"] = adapt<readLink>;
  table["path_resolve"] = adapt<resolve>;
  table["path_remove"] = adapt<removeFile>;
  table["path_rename"] = adapt<renameFile>;
  table["path_access"] = adapt<mayAccess>;
  table["path_temporary"] = adapt<makeTemporary>;
  table["error_message"] = adapt<errorMessage>;
  table["error_name"] = adapt<errorName>;
}

}  // namespace paraml::interp::basis
