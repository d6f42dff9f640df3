// A file that is written beside the one that it is to replace. Whenever the program or the machine
// stops, the path has all of its old contents or all of the new. A symbolic link is followed, and
// stays. Results are outcomes (interp/basis/outcome.hpp).
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "interp/basis/outcome.hpp"

namespace paraml::interp::basis {

class Draft final : public gc::External {
 public:
  Draft() = default;
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() override { discard(); }

  std::string describe() const override { return "the unfinished file " + path_.string(); }

  /// Only a regular file that may be written is replaced, and it keeps its permissions.
  Int begin(const std::string& path);

  /// Only a hint, which not every file system takes.
  void reserve(Int bytes) const;
  Int write(std::string_view bytes);

  /// A path to the draft that holds only on this machine, for other processes to `writeAt`.
  std::string localPath() const;
  static Int writeAt(const std::string& path, Int offset, std::string_view bytes);

  /// Waits for the disk if `durably`, or if there is an old file to lose.
  Int commit(bool durably);
  void discard();

 private:
  std::filesystem::path path_;
  std::string ownPath_;  ///< Empty unless that file is there
  int descriptor_ = -1;
  Int size_ = 0;
  bool replaces_ = false;
};

}  // namespace paraml::interp::basis
