// Assembler and CodeSpace: the two classes that stand on asmjit.
#include "interp/native/assembler.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

namespace paraml::interp::native {

namespace {

constexpr std::size_t spaceBytes = std::size_t{1} << 29U;

constexpr std::uint8_t callOpcode = 0xE8;
constexpr std::uint8_t jumpOpcode = 0xE9;
constexpr std::size_t transferBytes = 5;

}  // namespace

Assembler::Assembler(CodeAddress address) : address_(address) {
  holder_.init(asmjit::Environment::host(), address);
  holder_.setErrorHandler(&thrower_);
  holder_.attach(this);
  addEncodingOptions(asmjit::EncodingOptions::kOptimizeForSize |
                     asmjit::EncodingOptions::kOptimizedAlign);
}

Assembler::~Assembler() {
  holder_.detach(this);
}

void Assembler::Thrower::handleError(asmjit::Error /*error*/, const char* message,
                                     BaseEmitter* /*origin*/) {
  throw std::logic_error(std::string("cannot assemble: ") + message);
}

Label Assembler::labelHere() {
  const Label label = newLabel();
  bind(label);
  return label;
}

void Assembler::callTo(CodeAddress target) {
  transfer(callOpcode, target);
}

void Assembler::jumpTo(CodeAddress target) {
  transfer(jumpOpcode, target);
}

void Assembler::transfer(std::uint8_t opcode, CodeAddress target) {
  std::array<std::uint8_t, transferBytes> bytes{opcode};
  const auto displacement = static_cast<std::uint32_t>(target - (here() + transferBytes));
  std::memcpy(&bytes[1], &displacement, sizeof displacement);
  embed(bytes.data(), bytes.size());
}

void Assembler::testYoung(const MachineOperand& value) {
  emit(Mnemonic::kIdMov, scratch, value);
  sub(scratch, inContext(offsetof(Context, nurseryBase)));
  test(scratch, static_cast<std::int64_t>(gc::Nursery::youngMask));
}

void Assembler::raise() {
  mov(scratch, inContext(offsetof(Context, handler)));
  add(scratch, inContext(offsetof(Context, stackEnd)));
  mov(count, qword_ptr(scratch));
  mov(inContext(offsetof(Context, handler)), count);
  mov(stackPointer, scratch);
  jmp(qword_ptr(scratch, wordBytes));
}

CodeSpace::CodeSpace() {
  constexpr auto access = asmjit::VirtMem::MemoryFlags::kAccessRWX;
  asmjit::VirtMem::DualMapping mapping{};
  asmjit::Error error = asmjit::kErrorOk;
  if (std::getenv("PARAML_PERF_MAP") != nullptr) {
    // perf consults its map only for memory that no file backs.
    symbols_.open("/tmp/perf-" + std::to_string(getpid()) + ".map", std::ios::app);
    error = asmjit::VirtMem::alloc(&mapping.rw, spaceBytes, access);
    mapping.rx = mapping.rw;
  } else {
    error = allocDualMapping(&mapping, spaceBytes, access);
  }
  if (error != asmjit::kErrorOk) {
    throw std::runtime_error("cannot map memory for native code; try --engine interp");
  }
  running_ = reinterpret_cast<CodeAddress>(mapping.rx);
  writable_ = static_cast<std::uint8_t*>(mapping.rw);
}

CodeSpace::~CodeSpace() {
  asmjit::VirtMem::DualMapping mapping{reinterpret_cast<void*>(running_), writable_};
  releaseDualMapping(&mapping, spaceBytes);
}

CodeAddress CodeSpace::add(std::span<const std::uint8_t> code, std::string_view name) {
  if (code.size() > spaceBytes - used_) {
    throw std::runtime_error("out of memory for native code");
  }
  const CodeAddress address = next();
  std::memcpy(writable_ + used_, code.data(), code.size());
  used_ += (code.size() + alignment - 1) / alignment * alignment;
  if (symbols_.is_open()) {
    symbols_ << std::hex << address << ' ' << code.size() << ' ' << name << '\n' << std::flush;
  }
  return address;
}

CodeAddress CodeSpace::addJump(CodeAddress target) {
  const CodeAddress address = add(std::array<std::uint8_t, transferBytes>{jumpOpcode}, "watermark");
  patch(address + transferBytes, target);
  return address;
}

void CodeSpace::patch(CodeAddress end, CodeAddress target) {
  const auto displacement = static_cast<std::uint32_t>(target - end);
  std::memcpy(writable_ + offsetOf(end) - sizeof displacement, &displacement, sizeof displacement);
}

}  // namespace paraml::interp::native
