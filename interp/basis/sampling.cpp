// The primitives of MonteCarlo: Philox in vector instructions, and replacing a file atomically.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <string>

#include "interp/basis/groups.hpp"
#include "interp/basis/outcome.hpp"
#include "interp/basis/path.hpp"
#include "interp/basis/philox.hpp"
#include "interp/journal.hpp"

namespace paraml::interp::basis {
namespace {

/// `buffer` is a stream's.
void fillWithPhilox(PrimitiveCall& call, Value buffer, Int offset, Int stride, Raw key, Raw low,
                    Raw high, bool stepsHigh) {
  constexpr Int fuelPerBlock = 60;
  call.charge(fuelPerBlock * static_cast<Int>(philox::batchSize));
  beforeStore(*call.world, buffer, 0, buffer.header().words() * sizeof(gc::Word));
  philox::makeBlocks({buffer.fields() + offset, static_cast<std::size_t>(stride), key.bits,
                      low.bits, high.bits, stepsHigh});
}

/// Writes the text and waits until it is on the disk.
Int writeDurably(const std::string& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "wxe");
  if (file == nullptr) {
    return outcome::lastError();
  }
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  const Int failure = written ? 0 : outcome::lastError();
  const Int closing = outcome::of(std::fclose(file));
  return failure != 0 ? failure : closing;
}

/// Whenever the program or the machine stops, the file has all of its old text or all of the new.
/// A symbolic link is followed, and stays.
Int replaceFile(PrimitiveCall& call, std::string_view name, std::string_view text) {
  chargeBytes(call, text.size());
  std::error_code error;
  const std::filesystem::path path =
      std::filesystem::weakly_canonical(systemPath(call, name), error);
  if (error || path.empty()) {
    return error ? -error.value() : -ENOENT;
  }
  const std::string draft = path.string() + "." + std::to_string(getpid()) + ".part";
  unlink(draft.c_str());
  Int result = writeDurably(draft, text);
  if (result == 0) {
    result = outcome::of(std::rename(draft.c_str(), path.c_str()));
  }
  if (result != 0) {
    unlink(draft.c_str());
    return result;
  }
  // Not every file system can flush a folder, and without that the old file is merely kept.
  const int folder = open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
  return 0;
}

}  // namespace

void addSamplingPrimitives(PrimitiveTable& table) {
  table["philox_fill"] = adapt<fillWithPhilox>;
  table["path_replace"] = adapt<replaceFile>;
}

}  // namespace paraml::interp::basis
