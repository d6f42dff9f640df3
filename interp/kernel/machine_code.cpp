#include "interp/kernel/machine_code.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <new>
#include <string>

#ifdef PARAML_NATIVE_ENGINE
#include "interp/kernel/x86/generate.hpp"
#endif

namespace paraml::interp::kernel {

bool isAvailable(Target target) {
#ifdef PARAML_NATIVE_ENGINE
  if (target == Target::Avx2) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
  }
  if (target == Target::Avx512) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("bmi2");
  }
#endif
  return target == Target::Portable;
}

Target bestTarget() {
  const char* setting = std::getenv("PARAML_KERNELS");
  const std::string_view wish = setting == nullptr ? "" : setting;
  if (wish != "portable" && wish != "avx2" && isAvailable(Target::Avx512)) {
    return Target::Avx512;
  }
  return wish != "portable" && isAvailable(Target::Avx2) ? Target::Avx2 : Target::Portable;
}

#ifdef PARAML_NATIVE_ENGINE

std::int64_t MachineCode::lanes(Target target, const Program& program) {
  return x86::laneCount(target, program);
}

bool MachineCode::canShift(Target target, std::int64_t lanes, const Access& load) {
  return target == Target::Avx512 &&
         (load.width != 0 || (lanes == 64 && __builtin_cpu_supports("avx512vbmi")));
}

MachineCode::MachineCode(Target target, const Program& program, const Layout& layout) {
  const x86::Assembled code = x86::generate(target, program, layout);
  const auto page = static_cast<std::size_t>(getpagesize());
  bytes_ = (code.bytes.size() + page - 1) / page * page;
  frameBytes_ = code.frameBytes;
  address_ = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address_ == MAP_FAILED) {
    throw std::bad_alloc();
  }
  std::memcpy(address_, code.bytes.data(), code.bytes.size());
  if (mprotect(address_, bytes_, PROT_READ | PROT_EXEC) != 0) {
    munmap(address_, bytes_);
    throw std::bad_alloc();
  }
  if (std::getenv("PARAML_PERF_MAP") != nullptr) {
    std::ofstream("/tmp/perf-" + std::to_string(getpid()) + ".map", std::ios::app)
        << std::hex << reinterpret_cast<std::uintptr_t>(address_) << ' ' << code.bytes.size()
        << std::dec << " kernel of " << program.instructions.size() << " instructions, "
        << lanes(target, program) << " lanes\n";
  }
}

#else

std::int64_t MachineCode::lanes(Target /*target*/, const Program& /*program*/) {
  return 1;
}

bool MachineCode::canShift(Target /*target*/, std::int64_t /*lanes*/, const Access& /*load*/) {
  return false;
}

MachineCode::MachineCode(Target /*target*/, const Program& /*program*/, const Layout& /*layout*/) {
  std::abort();  // No such Target is available.
}

#endif

MachineCode::~MachineCode() {
  munmap(address_, bytes_);
}

}  // namespace paraml::interp::kernel
