#include "interp/native/stubs.hpp"

#include <climits>

#include "interp/journal.hpp"
#include "interp/native/assembler.hpp"
#include "interp/operations.hpp"

namespace paraml::interp::native {

namespace {

using code::Rep;
using gc::Header;
using gc::Kind;
using gc::Word;

/// Arrays and strings of up to this many words are handled without going to C++.
constexpr std::int64_t smallWords = 32;

/// Comes back in the scratch register and rdx.
struct PrimitiveOutcome {
  Word result;
  bool mustStop;
};

PrimitiveOutcome runPrimitive(Context& shared, Primitive primitive) noexcept {
  try {
    const Word result = primitive(shared.call);
    return {result, shared.call.parked || shared.call.heap->wantsCollection()};
  } catch (...) {
    *shared.failure = std::current_exception();
    return {gc::Value().bits(), true};
  }
}

using HostFunction = Word (*)(Context&) noexcept;

Word hostDiffer(Context& shared) noexcept {
  return equalDeep(shared.call.value(0), shared.call.value(1), shared.call.fuel) ? 0 : 1;
}

/// After a failure the heap wants a collection, so that the stub stops.
template <typename Make>
Word makeSequence(Context& shared, Make make) noexcept {
  try {
    return make(shared.call).bits();
  } catch (...) {
    *shared.failure = std::current_exception();
    shared.call.heap->requestMajorCollection();
    return gc::Value().bits();
  }
}

template <Rep rep>
Word hostNewArray(Context& shared) noexcept {
  return makeSequence(shared, [](PrimitiveCall& call) {
    return newArray(*call.heap, call.integer(0), call.arguments[1], rep, call.fuel);
  });
}

Word hostNewBytes(Context& shared) noexcept {
  return makeSequence(
      shared, [](PrimitiveCall& call) { return newBytes(*call.heap, call.integer(0), call.fuel); });
}

Word hostSaveWatched(Context& shared) noexcept {
  const PrimitiveCall& call = shared.call;
  saveWatched(*call.world, call.value(0), call.integer(1) * call.arguments[2], call.arguments[2]);
  return 0;
}

Word hostMakeRoom(Context& shared) noexcept {
  shared.call.heap->makeRoomToRemember();
  return 0;
}

Word hostOverflow(Context& shared) noexcept {
  return shared.overflow->get().bits();
}

class StubWriter : public Assembler {
 public:
  StubWriter(CodeAddress address, gc::Nursery& nursery) : Assembler(address), nursery_(nursery) {}

  void write(Stubs& stubs) {
    stubs.enter = reinterpret_cast<void (*)(Context&)>(writeEnter());
    leave_ = writeLeave();
    afterSequence_ = writeStop(Request::AfterSequence);
    stubs.keepingReals = writeHelpers(generalRegisters | realRegisters);
    stubs.losingReals = writeHelpers(generalRegisters);
    stubs.outOfFuel = writeStop(Request::OutOfFuel);
    stubs.collect = writeStop(Request::Collect);
    stubs.growStack = writeStop(Request::GrowStack);
    stubs.trace = writeStop(Request::Trace);
    stubs.traceOverflow = writeStop(Request::TraceOverflow);
    stubs.returned = writeStop(Request::Returned);
    stubs.raised = writeStop(Request::Raised);
    stubs.firstEntry = writeFirstEntry();
    stubs.apply = start();
    mov(scratch, fieldOf(firstArgument, 0));
    jmp(entryOf(scratch));
    stubs.raise = start();
    raise();
    stubs.overflow = start();
    goToHost(hostOverflow, &Assembler::callTo);
    mov(firstArgument, scratch);
    ret();
    stubs.primitive = writePrimitive();
  }

 private:
  Helpers writeHelpers(RegisterMask kept) {
    callHost_ = writeCallHost(kept & ~hostPreserved);
    const CodeAddress save = start();
    goToHost(hostSaveWatched);
    const CodeAddress newSingles = start();
    goToHost(hostNewArray<Rep::Real32>, &Assembler::callTo);
    returnIfRoom();
    const CodeAddress newRaw = writeNewArray(Kind::Raw64, hostNewArray<Rep::Raw>);
    return {.remember = writeRemember(),
            .differ = writeDiffer(),
            .newArray = {writeNewArray(Kind::Values, hostNewArray<Rep::Word>), newRaw, newSingles,
                         newRaw},
            .newBytes = writeNewArray(Kind::Bytes, hostNewBytes),
            .saveWatched = save};
  }

  CodeAddress start() {
    alignCode(CodeSpace::alignment);
    return here();
  }

  void goToHost(HostFunction function,
                void (Assembler::*transfer)(CodeAddress) = &Assembler::jumpTo) {
    mov(scratch, reinterpret_cast<std::uintptr_t>(function));
    (this->*transfer)(callHost_);
  }

  static Memory inNursery(std::size_t offset) {
    return qword_ptr(count, static_cast<std::int32_t>(offset));
  }
  void findNursery() { mov(count, reinterpret_cast<std::uintptr_t>(&nursery_)); }

  // These two overwrite the count register.
  void switchToHost() {
    findNursery();
    mov(inNursery(offsetof(gc::Nursery, next)), heapNext);
    mov(inContext(offsetof(Context, call.fuel)), fuel);
    mov(inContext(offsetof(Context, top)), stackPointer);
    mov(stackPointer, inContext(offsetof(Context, hostTop)));
  }

  void switchToFiber() {
    mov(stackPointer, inContext(offsetof(Context, top)));
    mov(fuel, inContext(offsetof(Context, call.fuel)));
    findNursery();
    mov(heapNext, inNursery(offsetof(gc::Nursery, next)));
    mov(count, inNursery(offsetof(gc::Nursery, limit)));
    mov(inContext(offsetof(Context, heapLimit)), count);
  }

  void save(RegisterMask registers, std::size_t padding = 0) {
    sub(stackPointer, bytesOf(static_cast<std::size_t>(std::popcount(registers)) + padding));
    std::size_t index = 0;
    forEachRegister(registers, [&](MachineRegister reg) {
      const Memory place = qword_ptr(stackPointer, bytesOf(index++));
      isRealRegister(reg) ? movsd(place, real(reg)) : mov(place, general(reg));
    });
  }

  void restore(RegisterMask registers, std::size_t padding = 0) {
    std::size_t index = 0;
    forEachRegister(registers, [&](MachineRegister reg) {
      const Memory place = qword_ptr(stackPointer, bytesOf(index++));
      isRealRegister(reg) ? movsd(real(reg), place) : mov(general(reg), place);
    });
    add(stackPointer, bytesOf(index + padding));
  }

  CodeAddress writeEnter() {
    static_assert(std::popcount(hostPreserved) % 2 == 0);
    const CodeAddress address = start();
    save(hostPreserved, 1);
    mov(context, hostArguments[0]);
    mov(inContext(offsetof(Context, hostTop)), stackPointer);
    switchToFiber();
    restore(savedRegisters);
    ret();
    return address;
  }

  CodeAddress writeLeave() {
    const CodeAddress address = start();
    save(savedRegisters);
    switchToHost();
    restore(hostPreserved, 1);
    ret();
    return address;
  }

  CodeAddress writeStop(Request request) {
    const CodeAddress address = start();
    mov(resized(inContext(offsetof(Context, request)), sizeof request), static_cast<int>(request));
    jumpTo(leave_);
    return address;
  }

  // Calls the HostFunction in the scratch register.
  CodeAddress writeCallHost(RegisterMask atRisk) {
    const CodeAddress address = start();
    save(atRisk);
    switchToHost();
    mov(hostArguments[0], context);
    call(scratch);
    switchToFiber();
    restore(atRisk);
    ret();
    return address;
  }

  CodeAddress writeFirstEntry() {
    const CodeAddress compile = writeStop(Request::Compile);
    const CodeAddress address = start();
    callTo(compile);
    jmp(entryOf(scratch));
    return address;
  }

  CodeAddress writePrimitive() {
    const Label stop = newLabel();
    const CodeAddress address = start();
    switchToHost();
    mov(hostArguments[0], context);
    mov(hostArguments[1], scratch);
    mov(scratch, reinterpret_cast<std::uintptr_t>(&runPrimitive));
    call(scratch);
    switchToFiber();
    mov(firstArgument, scratch);
    test(high.r8(), high.r8());
    jnz(stop);
    ret();
    bind(stop);
    writeStop(Request::AfterPrimitive);
    return address;
  }

  CodeAddress writeRemember() {
    const Label full = newLabel();
    const CodeAddress address = start();
    push(count);
    push(high);
    findNursery();
    mov(high, inNursery(offsetof(gc::Nursery, rememberedNext)));
    mov(qword_ptr(high), scratch);
    add(high, wordBytes);
    mov(inNursery(offsetof(gc::Nursery, rememberedNext)), high);
    cmp(high, inNursery(offsetof(gc::Nursery, rememberedEnd)));
    pop(high);
    pop(count);
    je(full);
    ret();
    bind(full);
    goToHost(hostMakeRoom);
    return address;
  }

  void chargeFor(const General& words) {
    static_assert(std::has_single_bit(wordsPerFuel));
    mov(scratch, words);
    shr(scratch, std::countr_zero(wordsPerFuel));
    not_(scratch);
    add(fuel, scratch);
  }

  void roundUpToWords(const General& bytes) {
    add(bytes, wordBytes - 1);
    shr(bytes, std::countr_zero(sizeof(Word)));
  }

  // Settles short strings, and records and vectors of values that nest only a little to the left.
  // For anything else it gives back the fuel, and C++ starts again.
  CodeAddress writeDiffer() {
    // `count` fields follow `left` and `right`. The stack, up to `base`, has more such triples.
    constexpr General left = high;
    constexpr General right = firstArgument;
    constexpr General other = general(argumentRegisters[1]);
    constexpr General base = general(argumentRegisters[2]);
    constexpr RegisterMask borrowed = maskOf(countRegister) | maskOf(highRegister) |
                                      maskOf(argumentRegisters[0]) | maskOf(argumentRegisters[1]) |
                                      maskOf(argumentRegisters[2]);
    constexpr std::size_t pendingWords = savedWords - std::popcount(borrowed) - 3;
    constexpr Word shape = ((Word{1} << Header::sizeShift) - 1) & ~bitsIgnoredByEquality;
    const Label objects = newLabel();
    const Label fieldsDone = newLabel();
    const Label notRecords = newLabel();
    const Label unequal = newLabel();
    const Label done = newLabel();
    const Label hard = newLabel();

    const CodeAddress address = start();
    save(borrowed);
    mov(base, stackPointer);
    mov(inContext(offsetof(Context, call.fuel)), fuel);
    mov(left, callArgument(0));
    mov(right, callArgument(1));

    // `left` and `right` are distinct objects of one shape.
    bind(objects);
    mov(scratch.r32(), dword_ptr(left));
    and_(scratch.r32(), shape);
    cmp(scratch.r32(), Header::fixed(Kind::Record, 0, 0).bits());
    jne(notRecords);
    movzx(count.r32(), word_ptr(left, Header::sizeShift / CHAR_BIT));
    cmp(count.r16(), word_ptr(left, Header::scannedShift / CHAR_BIT));
    jne(hard);
    const Label counted = labelHere();
    chargeFor(count);

    const Label nextField = labelHere();
    sub(count, 1);
    jb(fieldsDone);
    add(left, wordBytes);
    add(right, wordBytes);
    mov(scratch, qword_ptr(left));
    mov(other, qword_ptr(right));
    cmp(scratch, other);
    je(nextField);
    or_(scratch, other);
    test(scratch.r8(), 1);
    jnz(unequal);
    const Label descend = newLabel();
    test(count, count);
    jz(descend);
    lea(scratch, ptr(stackPointer, bytesOf(pendingWords)));
    cmp(scratch, base);
    jb(hard);
    push(left);
    push(right);
    push(count);
    bind(descend);
    mov(left, qword_ptr(left));
    mov(right, other);
    mov(scratch, qword_ptr(left));
    xor_(scratch, qword_ptr(right));
    test(scratch, static_cast<std::int64_t>(~bitsIgnoredByEquality));
    jz(objects);
    bind(unequal);
    mov(scratch.r32(), 1);
    bind(done);
    mov(stackPointer, base);
    restore(borrowed);
    ret();

    bind(notRecords);
    test(scratch.r8(), Header::mutableBit);
    jnz(unequal);
    mov(count, qword_ptr(left));
    shr(count, Header::sizeShift);
    cmp(scratch.r32(), Header::sequence(Kind::Values, 0).bits());
    je(counted);
    cmp(scratch.r32(), Header::sequence(Kind::Bytes, 0).bits());
    jne(hard);
    compareShortStrings(left, right, unequal, hard);
    bind(fieldsDone);
    xor_(scratch.r32(), scratch.r32());
    cmp(stackPointer, base);
    je(done);
    pop(count);
    pop(right);
    pop(left);
    jmp(nextField);

    bind(hard);
    mov(fuel, inContext(offsetof(Context, call.fuel)));
    mov(stackPointer, base);
    restore(borrowed);
    goToHost(hostDiffer);
    return address;
  }

  // Both have `count` bytes. Falls through if they are equal.
  void compareShortStrings(const General& left, const General& right, const Label& unequal,
                           const Label& tooLong) {
    const Label equal = newLabel();
    roundUpToWords(count);
    cmp(count, smallWords);
    ja(tooLong);
    chargeFor(count);
    test(count, count);
    jz(equal);
    const Label next = labelHere();
    mov(scratch, qword_ptr(left, count, 3));
    cmp(scratch, qword_ptr(right, count, 3));
    jne(unequal);
    dec(count);
    jnz(next);
    bind(equal);
  }

  CodeAddress writeNewArray(Kind kind, HostFunction large) {
    const bool isBytes = kind == Kind::Bytes;
    const Label hard = newLabel();
    const CodeAddress address = start();
    mov(scratch, callArgument(0));
    shr(scratch, 1);
    cmp(scratch, isBytes ? smallWords * wordBytes : smallWords);
    ja(hard);
    push(count);
    mov(count, scratch);
    shl(scratch, Header::sizeShift);
    or_(scratch, Header::sequence(kind, 0).with(Header::mutableBit).bits());
    if (isBytes) {
      roundUpToWords(count);
      mov(qword_ptr(heapNext, count, 3), 0);
    }
    mov(qword_ptr(heapNext), scratch);
    if (!isBytes) {
      fill();
    }
    chargeFor(count);
    mov(scratch, heapNext);
    lea(heapNext, ptr(heapNext, count, 3, wordBytes));
    pop(count);
    returnIfRoom();
    bind(hard);
    goToHost(large, &Assembler::callTo);
    returnIfRoom();
    return address;
  }

  void returnIfRoom() {
    const Label full = newLabel();
    cmp(heapNext, inContext(offsetof(Context, heapLimit)));
    ja(full);
    ret();
    bind(full);
    jumpTo(afterSequence_);
  }

  // Two elements at a time: what it writes beyond the array is free nursery.
  void fill() {
    movq(realScratch, callArgument(1));
    punpcklqdq(realScratch, realScratch);
    xor_(scratch.r32(), scratch.r32());
    const Label next = labelHere();
    movups(ptr(heapNext, scratch, 3, wordBytes), realScratch);
    add(scratch, 2);
    cmp(scratch, count);
    jb(next);
  }

  gc::Nursery& nursery_;
  CodeAddress leave_ = 0;
  CodeAddress afterSequence_ = 0;
  CodeAddress callHost_ = 0;
};

}  // namespace

Stubs::Stubs(CodeSpace& space, FrameTable& frames, gc::Nursery& nursery) {
  StubWriter writer(space.next(), nursery);
  writer.write(*this);
  space.add(writer.bytes(), "stubs");
  frames.add(apply, 0, {.registers = maskOf(argumentRegisters[0]) | maskOf(argumentRegisters[1])},
             {});
  frames.addLast(returned);
}

}  // namespace paraml::interp::native
