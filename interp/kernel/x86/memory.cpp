#include "interp/kernel/x86/memory.hpp"

#include <bit>

namespace paraml::interp::kernel::x86 {
namespace {

using namespace asmjit::x86;
using enum Inst::Id;

constexpr Family maskedMoves{kIdVmovdqu8, kIdVmovdqu16, kIdVmovdqu32, kIdVmovdqu64};
constexpr Family fromBytes{kIdVmovups, kIdVpmovzxbw, kIdVpmovzxbd, kIdVpmovzxbq};

}  // namespace

Memory::Memory(Vectors& vectors, const Program& program, const Layout& layout,
               std::span<const Gp> registers)
    : vectors_(vectors),
      listing_(vectors.listing),
      accesses_(program.accesses),
      walks_(layout.walks),
      homes_(accesses_.size()) {
  for (const Window& window : layout.windows) {
    for (const auto [access, distance] : window.members) {
      inWindows_[access] = {panes_.size(), distance};
    }
    panes_.push_back({&window});
  }
  for (std::uint32_t access = 0; access < accesses_.size() && !registers.empty(); ++access) {
    if (walks_[access] != Walk::Fixed && accesses_[access].op != Op::Gather &&
        leaderOf(access).first == access) {
      homes_[access] = registers.front();
      registers = registers.subspan(1);
    }
  }
}

unsigned Memory::elementWidth(std::uint32_t access) const {
  return accesses_[access].op == Op::Ramp ? 8 : 1U << accesses_[access].width;
}

Mem Memory::field(std::uint32_t access, std::size_t offset) const {
  return qword_ptr(cursors, static_cast<std::int32_t>(access * sizeof(Cursor) + offset));
}

void Memory::enter() {
  for (std::uint32_t access = 0; access < accesses_.size(); ++access) {
    if (homes_[access]) {
      listing_.emit(kIdMov, {*homes_[access], field(access, offsetof(Cursor, at))});
    }
  }
}

void Memory::nextRow() {
  for (std::uint32_t access = 0; access < accesses_.size(); ++access) {
    const Mem step = field(access, offsetof(Cursor, rowStep));
    if (homes_[access]) {
      listing_.emit(kIdAdd, {*homes_[access], step});
    } else if (accesses_[access].op != Op::Gather && leaderOf(access).first == access) {
      listing_.emit(kIdMov, {rax, step});
      listing_.emit(kIdAdd, {field(access, offsetof(Cursor, at)), rax});
    }
  }
}

void Memory::countUnaligned() {
  std::optional<std::uint32_t> chosen;
  const auto worth = [&](std::uint32_t access) {
    return 2 * accesses_[access].width + (accesses_[access].op == Op::Store ? 1 : 0);
  };
  for (std::uint32_t access = 0; access < accesses_.size(); ++access) {
    const Op op = accesses_[access].op;
    if ((op == Op::Load || op == Op::Store) && walks_[access] == Walk::Along &&
        !inWindows_.contains(access) && (!chosen || worth(access) > worth(*chosen))) {
      chosen = access;
    }
  }
  if (!chosen) {
    listing_.emit(kIdXor, {eax, eax});
    return;
  }
  listing_.emit(kIdMov, {rax, start(*chosen)});
  listing_.emit(kIdNeg, {eax});
  listing_.emit(kIdShr, {eax, Imm(accesses_[*chosen].width)});
  listing_.emit(kIdAnd, {eax, Imm(vectors_.lanes - 1)});
}

Gp Memory::start(std::uint32_t access) {
  if (!homes_[access]) {
    listing_.emit(kIdMov, {rax, field(access, offsetof(Cursor, at))});
  }
  return homes_[access].value_or(rax);
}

Mem Memory::elements(std::uint32_t access, const Place& place) {
  const unsigned width = elementWidth(access);
  const auto [leader, distance] = leaderOf(access);
  return ptr(start(leader), column, std::countr_zero(width),
             (place.offset + distance) * static_cast<int>(width));
}

Reg Memory::loadFixed(std::uint32_t access, unsigned width) {
  const auto [entry, isNew] = fixed_.try_emplace({access, width});
  if (isNew) {
    entry->second = listing_.at(Level::Row, [&] {
      if (accesses_[access].op == Op::Ramp) {
        return vectors_.broadcast(width, field(access, offsetof(Cursor, at)));
      }
      if (width == elementWidth(access)) {
        return vectors_.broadcast(width, ptr(start(access)));
      }
      listing_.emit(kIdMovzx, {eax, byte_ptr(start(access))});
      return vectors_.broadcast(width, rax);
    });
  }
  return entry->second;
}

Reg Memory::load(std::uint32_t access, unsigned width, const Place& place) {
  if (walks_[access] == Walk::Fixed) {
    return loadFixed(access, width);
  }
  if (!place.edge && place.offset == 0 && inWindows_.contains(access)) {
    return loadFromWindow(access);
  }
  const Mem from = elements(access, place);
  const RegType type = vectors_.typeOf(width);
  const bool widens = width != elementWidth(access);
  if (place.edge && vectors_.hasAvx512) {
    return listing_.define(member(widens ? fromBytes : maskedMoves, width), type, {from},
                           {.predicate = *place.edge, .zeroes = true});
  }
  return listing_.define(widens ? member(fromBytes, width) : plainMove(width * vectors_.lanes),
                         type, {from});
}

Reg Memory::loadMask(std::uint32_t access, const Place& place) {
  // A k register's bits beyond the lanes must be clear.
  const bool takesBytes = vectors_.hasAvx512 && walks_[access] != Walk::Fixed;
  const unsigned width = takesBytes ? 1 : vectors_.widest;
  return vectors_.nonZero(width, load(access, width, place));
}

Reg Memory::ramp(std::uint32_t access, const Place& place) {
  if (walks_[access] != Walk::Along) {
    return load(access, 8, place);
  }
  listing_.emit(kIdLea, {rax, ptr(start(access), column, 0, place.offset)});
  return vectors_.binary(kIdVpaddq, vectors_.broadcast(8, rax), vectors_.counting());
}

void Memory::store(std::uint32_t access, Reg value, const Place& place) {
  const unsigned width = elementWidth(access);
  if (width == 1) {
    value = vectors_.zeroUnless(1, value, vectors_.literal(1, 1));
  }
  if (place.edge && vectors_.hasAvx512) {
    listing_.emit(member(maskedMoves, width), {elements(access, place), value},
                  {.predicate = *place.edge});
    return;
  }
  if (place.edge) {
    value = vectors_.select(width, *place.edge, value, load(access, width, place));
  }
  listing_.emit(plainMove(width * vectors_.lanes), {elements(access, place), value});
}

}  // namespace paraml::interp::kernel::x86
