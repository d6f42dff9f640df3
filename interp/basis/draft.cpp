#include "interp/basis/draft.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace paraml::interp::basis {
namespace {

Int writeAll(int descriptor, Int offset, std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const Int written =
        outcome::of(pwrite(descriptor, bytes.data() + done, bytes.size() - done, offset + done));
    if (written < 0 && written != -EINTR) {
      return written;
    }
    done += std::max<Int>(written, 0);
  }
  return 0;
}

}  // namespace

Int Draft::begin(const std::string& path) {
  std::error_code error;
  path_ = std::filesystem::weakly_canonical(path, error);
  if (error || path_.empty()) {
    return error ? -error.value() : -ENOENT;
  }
  struct stat old{};
  replaces_ = stat(path_.c_str(), &old) == 0;
  if (replaces_ && !S_ISREG(old.st_mode)) {
    return S_ISDIR(old.st_mode) ? -EISDIR : -ENOTSUP;
  }
  if (replaces_ && access(path_.c_str(), W_OK) != 0) {
    return outcome::lastError();
  }
  for (Int number = getpid(); descriptor_ < 0; ++number) {
    const std::string name = path_.string() + "." + std::to_string(number) + ".part";
    descriptor_ = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) {
      ownPath_ = name;
    } else if (errno != EEXIST) {
      return outcome::lastError();
    }
  }
  if (replaces_) {
    // Some file systems have no permissions to set.
    fchmod(descriptor_, old.st_mode & ACCESSPERMS);
  }
  return 0;
}

void Draft::reserve(Int bytes) const {
  fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, bytes);
}

Int Draft::write(std::string_view bytes) {
  return writeAll(descriptor_, std::exchange(size_, size_ + bytes.size()), bytes);
}

std::string Draft::localPath() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor_);
}

Int Draft::writeAt(const std::string& path, Int offset, std::string_view bytes) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return outcome::lastError();
  }
  const Int result = writeAll(descriptor, offset, bytes);
  const Int closing = outcome::of(close(descriptor));
  return result != 0 ? result : closing;
}

Int Draft::commit(bool durably) {
  if (((durably || replaces_) && fsync(descriptor_) != 0) ||
      close(std::exchange(descriptor_, -1)) != 0 ||
      std::rename(ownPath_.c_str(), path_.c_str()) != 0) {
    return outcome::lastError();
  }
  ownPath_.clear();
  // Not every file system can flush a folder, and without that the old file is merely kept.
  const int folder =
      durably ? open(path_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
  return 0;
}

void Draft::discard() {
  if (descriptor_ >= 0) {
    close(std::exchange(descriptor_, -1));
  }
  if (!ownPath_.empty()) {
    unlink(std::exchange(ownPath_, "").c_str());
  }
}

}  // namespace paraml::interp::basis
