// Other OS processes that this one starts.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <vector>

namespace paraml::host {

/// As `execve` wants them. The pointers are into `words`.
std::vector<char*> pointersTo(std::span<std::string> words);

/// Takes a status from `waitpid`.
std::string describeExit(int status);

/// Waits for a child to exit, and says how it did.
std::string reap(pid_t pid);

}  // namespace paraml::host
