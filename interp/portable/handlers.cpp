// Every handler ends in a tail call, which the build has the compiler turn into a jump. So no
// handler may let the address of a local escape, or have one with a destructor.
#include "interp/portable/handlers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "interp/inspector.hpp"
#include "interp/journal.hpp"
#include "interp/operations.hpp"
#include "interp/portable/compute.hpp"
#include "interp/portable/notes.hpp"
#include "interp/portable/processor.hpp"
#include "lang/code/marks.hpp"

namespace paraml::interp::portable {

namespace {

using code::Op;
using code::Rep;
using gc::Value;
using Fuel = std::int64_t;

/// Reads the operands of a step of a common Shape.
template <std::size_t Count, std::uint32_t Constants>
struct Few {
  static constexpr bool isConstant(std::size_t index) { return (Constants >> index & 1U) != 0; }
  static constexpr std::size_t count(const Step* /*step*/) { return Count; }
  static const Word* trailer(const Step* step) { return step->operands() + Count; }

  /// Past the last operand, 0.
  template <std::size_t Index>
  static Word get(const Step* step, const Word* frame) {
    if constexpr (Index >= Count) {
      return 0;
    } else if constexpr (isConstant(Index)) {
      return step->operands()[Index];
    } else {
      return frame[asSigned(step->operands()[Index])];
    }
  }

  /// Reads them all, and then calls `put(index, bits)` for each.
  template <typename Put>
  [[gnu::always_inline]] static void each(const Step* step, const Word* frame,
                                          Processor& /*processor*/, Put put) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      [[maybe_unused]] const std::array<Word, Count> values{get<Index>(step, frame)...};
      (put(Index, values[Index]), ...);
    }(std::make_index_sequence<Count>());
  }
};

/// The same for any other Shape.
struct Many {
  static std::size_t count(const Step* step) { return step->operands()[0]; }
  static const Word* trailer(const Step* step) { return step->operands() + 1 + 2 * count(step); }

  template <typename Put>
  [[gnu::always_inline]] static void each(const Step* step, const Word* frame, Processor& processor,
                                          Put put) {
    const Word* values = gather(step, frame, processor.scratch);
    for (std::size_t index = 0; index < count(step); ++index) {
      put(index, values[index]);
    }
  }

  [[gnu::noinline]] static const Word* gather(const Step* step, const Word* frame,
                                              std::vector<Word>& values) {
    if (values.size() < count(step)) {
      values.resize(count(step));
    }
    const Word* operand = step->operands() + 1;
    for (std::size_t index = 0; index < count(step); ++index, operand += 2) {
      values[index] = operand[0] != 0 ? operand[1] : frame[asSigned(operand[1])];
    }
    return values.data();
  }
};

[[gnu::always_inline]] inline Stop run(const Step* step, Word* frame, Processor& processor,
                                       Fuel fuel) {
  return step->handler(step, frame, processor, fuel);
}

// Ways of going on. The slow ones stay out of line, so that handlers need no frame of their own.

[[gnu::noinline]] Stop collectAndRun(const Step* next, Word* frame, Processor& processor,
                                     Fuel fuel) {
  processor.call.fuel = fuel;
  frame = processor.collect(next, frame);
  processor.heedBlame(next, frame);
  return run(next, frame, processor, processor.call.fuel);
}

[[gnu::always_inline]] inline Stop runAfterAllocating(const Step* next, Word* frame,
                                                      Processor& processor, Fuel fuel) {
  if (processor.nursery.next > processor.nursery.limit) [[unlikely]] {
    return collectAndRun(next, frame, processor, fuel);
  }
  return run(next, frame, processor, fuel);
}

Stop unwind(Word exception, Processor& processor, Fuel fuel) {
  if (processor.handler == 0) {
    return processor.finish(Stop::Raised, exception, fuel);
  }
  const auto [next, frame] = processor.enterHandler(exception);
  // The handler's block may loop without allocating, and Overflow is made afresh each time.
  return runAfterAllocating(next, frame, processor, fuel);
}

[[gnu::noinline]] Stop overflow(const Step* next, Word* frame, Processor& processor, Fuel fuel) {
  const Word exception = makeException(processor.heap, code::overflowStamp).bits();
  processor.noteRaise(Site::before(next), frame, exception);
  return unwind(exception, processor, fuel);
}

[[gnu::noinline]] Stop enterSlowly(Descriptor& callee, Word* frame, Processor& processor,
                                   Fuel fuel) {
  processor.call.fuel = fuel;
  frame = processor.prepareCall(callee, frame);
  return run(static_cast<const Entry*>(callee.entry)->first(), frame, processor, fuel);
}

[[gnu::always_inline]] inline Stop enter(Descriptor& callee, Word* frame, Processor& processor,
                                         Fuel fuel) {
  const auto* entry = static_cast<const Entry*>(callee.entry);
  if (frame - processor.stack.begin < entry->stackWords) [[unlikely]] {
    return enterSlowly(callee, frame, processor, fuel);
  }
  return run(entry->first(), frame, processor, fuel);
}

// Operations.

template <Op Operation, typename Real, typename List>
[[gnu::always_inline]] inline Word evaluate(const Step* step, const Word* frame,
                                            Processor& processor, Fuel& fuel) {
  const Word x = List::template get<0>(step, frame);
  const Word y = List::template get<1>(step, frame);
  if constexpr (Operation == Op::EqualDeep) {
    if (x == y || ((x | y) & 1U) != 0) {
      return tag(x == y);
    }
    processor.call.fuel = fuel;
    const bool equal = equalDeep(Value::fromBits(x), Value::fromBits(y), processor.call.fuel);
    fuel = processor.call.fuel;
    return tag(equal);
  } else if constexpr (Operation == Op::Field) {
    return Value::fromBits(x).fields()[step->b];
  } else if constexpr (Operation == Op::Freeze) {
    *Value::fromBits(x).object() &= ~gc::Header::mutableBit;
    return x;
  } else {
    return compute<Real>(Operation, x, y);
  }
}

template <Op Operation, typename Real, typename List>
Stop operate(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  frame[step->a] = evaluate<Operation, Real, List>(step, frame, processor, fuel);
  return run(Step::at(List::trailer(step)), frame, processor, fuel);
}

template <Op Operation, typename List>
Stop operateOrOverflow(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Step* next = Step::at(List::trailer(step) + 1);
  std::int64_t result = 0;
  if (overflows(Operation, List::template get<0>(step, frame), List::template get<1>(step, frame),
                result)) [[unlikely]] {
    return overflow(next, frame, processor, fuel);
  }
  frame[step->a] = static_cast<Word>(result);
  return run(next, frame, processor, fuel);
}

template <Op Operation, Rep Element, typename List>
Stop store(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  constexpr std::size_t last = Operation == Op::SetRef ? 1 : 2;
  const Value object = Value::fromBits(List::template get<0>(step, frame));
  const std::size_t index = Operation == Op::SetRef ? 0 : List::template get<1>(step, frame) >> 1U;
  const Word bits = List::template get<last>(step, frame);
  constexpr bool isNarrow = Operation == Op::Store && Element == Rep::Real32;
  constexpr std::size_t width = Operation == Op::StoreByte ? 1 : sizeof(Word) / (isNarrow ? 2 : 1);
  beforeStore(*processor.call.world, object, index * width, width);
  if constexpr (Operation == Op::StoreByte) {
    object.bytes()[index] = static_cast<char>(bits >> 1U);
  } else if constexpr (isNarrow) {
    const auto narrow = static_cast<std::uint32_t>(bits);
    std::memcpy(object.bytes() + index * sizeof narrow, &narrow, sizeof narrow);
  } else if constexpr (Element == Rep::Word && !List::isConstant(last)) {
    processor.heap.store(object, index, Value::fromBits(bits));
  } else {
    object.fields()[index] = bits;
  }
  return run(Step::at(List::trailer(step)), frame, processor, fuel);
}

template <Op Operation, typename List>
Stop newSequence(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const std::int64_t length = code::untagged(List::template get<0>(step, frame));
  Fuel& left = processor.call.fuel;
  left = fuel;
  const Step* next = Step::at(List::trailer(step) + 1);
  processor.place = {next, frame};
  const Value sequence = Operation == Op::NewBytes
                             ? newBytes(processor.heap, length, left)
                             : newArray(processor.heap, length, List::template get<1>(step, frame),
                                        static_cast<Rep>(step->b), left);
  frame[step->a] = sequence.bits();
  return runAfterAllocating(next, frame, processor, left);
}

template <typename List>
Stop allocate(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Word* trailer = List::trailer(step);
  Word* object = processor.nursery.next;
  List::each(step, frame, processor,
             [=](std::size_t index, Word bits) { object[1 + index] = bits; });
  object[0] = trailer[0];
  processor.nursery.next = object + 1 + List::count(step);
  frame[step->a] = reinterpret_cast<Word>(object);
  return runAfterAllocating(Step::at(trailer + 2), frame, processor, fuel);
}

[[gnu::noinline]] Stop park(const Step* next, Word* frame, Processor& processor, Fuel fuel) {
  if (processor.heap.wantsCollection()) {
    frame = processor.collect(next, frame);
  }
  return processor.suspend(Stop::Parked, next, frame, fuel);
}

template <typename List>
Stop primitive(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Word* trailer = List::trailer(step);
  PrimitiveCall& call = processor.call;
  List::each(step, frame, processor,
             [&](std::size_t index, Word bits) { call.arguments[index] = bits; });
  call.fuel = fuel;
  const Step* next = Step::at(trailer + 2);
  processor.place = {next, frame};
  frame[step->a] = reinterpret_cast<Primitive>(trailer[0])(call);
  if (call.parked) {
    return park(next, frame, processor, call.fuel);
  }
  return runAfterAllocating(next, frame, processor, call.fuel);
}

// Control.

template <Op Test, typename Real, typename List, bool Outcome>
Stop branch(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  if (evaluate<Test, Real, List>(step, frame, processor, fuel) == tag(Outcome)) {
    return run(step->plus(step->a), frame, processor, fuel);
  }
  return run(Step::at(List::trailer(step)), frame, processor, fuel);
}

template <typename List>
Stop select(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Word distance = List::trailer(step)[List::template get<0>(step, frame) >> 1U];
  return run(step->plus(asSigned(distance)), frame, processor, fuel);
}

template <typename List, bool Fuelled>
Stop jump(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Word* slots = List::trailer(step);
  if constexpr (Fuelled) {
    if (fuel < step->b) [[unlikely]] {
      const Word* end = slots;
      List::each(step, frame, processor, [&](std::size_t, Word) { ++end; });
      return run(reinterpret_cast<const Step*>(end), frame, processor, fuel);
    }
    fuel -= step->b;
  }
  List::each(step, frame, processor,
             [=](std::size_t index, Word bits) { frame[asSigned(slots[index])] = bits; });
  return run(step->plus(step->a), frame, processor, fuel);
}

Stop spendFuel(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  fuel -= asSigned(step->operands()[0]);
  if (fuel < 0) [[unlikely]] {
    return processor.suspend(Stop::OutOfFuel, step->plus(fuelStepWords), frame, fuel);
  }
  return run(step->plus(fuelStepWords), frame, processor, fuel);
}

/// Puts the operands in the first slots of the frame `to`.
template <typename List>
[[gnu::always_inline]] inline void pass(const Step* step, const Word* frame, Processor& processor,
                                        Word* to) {
  List::each(step, frame, processor,
             [=](std::size_t index, Word bits) { to[slotAt(index)] = bits; });
}

template <typename List, bool IsKnown, bool IsTail>
Stop call(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Word* trailer = List::trailer(step);
  Descriptor* callee = nullptr;
  if constexpr (IsKnown) {
    callee = reinterpret_cast<Descriptor*>(*trailer++);
  } else {
    callee = &Descriptor::of(Value::fromBits(List::template get<0>(step, frame)).field(0));
  }
  Word* calleeFrame = frame;
  if constexpr (!IsTail) {
    const Step* next = Step::at(trailer + 2);
    calleeFrame -= Linkage::before(next).frameSize;
    calleeFrame[0] = reinterpret_cast<Word>(next);
  }
  pass<List>(step, frame, processor, calleeFrame);
  return enter(*callee, calleeFrame, processor, fuel);
}

template <typename List>
Stop leave(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const auto* next = reinterpret_cast<const Step*>(frame[0] & ~seenBit);
  const Linkage linkage = Linkage::before(next);
  Word* callerFrame = frame + linkage.frameSize;
  if constexpr (std::is_same_v<List, Few<1, 0>> || std::is_same_v<List, Few<1, 1>>) {
    callerFrame[linkage.result] = List::template get<0>(step, frame);
  } else {
    pass<List>(step, frame, processor, frame);
  }
  return run(next, callerFrame, processor, fuel);
}

Stop pushHandler(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  Word* record = frame + step->b;
  record[0] = processor.handler;
  record[-1] = reinterpret_cast<Word>(step);
  processor.handler = static_cast<std::size_t>(processor.stack.end - record);
  return run(step->plus(Step::words + 1), frame, processor, fuel);
}

Stop popHandler(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  processor.handler = *(processor.stack.end - processor.handler);
  return run(step->plus(Step::words), frame, processor, fuel);
}

template <Op Operation, typename List>
Stop raise(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Word exception = List::template get<0>(step, frame);
  if constexpr (Operation == Op::Raise) {
    processor.noteRaise(Site::before(Step::at(List::trailer(step) + 1)), frame, exception);
  } else if (processor.inspector != nullptr) [[unlikely]] {
    processor.noteUnwinding(exception, true, Cursor::above(frame));
  }
  return unwind(exception, processor, fuel);
}

Stop finish(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  return processor.finish(Stop::Returned, frame[step->a], fuel);
}

// The debugger's.

[[gnu::always_inline]] inline const Step* countStatement(const Step* step) {
  ++*const_cast<Word*>(step->operands());
  return step->plus(statementStepWords);
}

Stop statement(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  return run(countStatement(step), frame, processor, fuel);
}

/// The same, and then the step that follows, which saves a jump.
template <Handler Next>
[[gnu::flatten]] Stop statementThen(const Step* step, Word* frame, Processor& processor,
                                    Fuel fuel) {
  return Next(countStatement(step), frame, processor, fuel);
}

template <Handler... Next>
Handler statementAmong(Handler next) {
  Handler found = nullptr;
  ((found = next == Next ? statementThen<Next> : found), ...);
  return found;
}

/// For the steps of two operands with which statements often start.
template <typename List>
Handler statementBefore(Handler next) {
  using enum Op;
  return statementAmong<branch<Equal, double, List, false>, branch<Equal, double, List, true>,
                        branch<Less, double, List, false>, branch<Less, double, List, true>,
                        branch<LessEqual, double, List, false>,
                        branch<LessEqual, double, List, true>, operateOrOverflow<AddInt, List>,
                        operateOrOverflow<SubInt, List>, operateOrOverflow<MulInt, List>,
                        operate<MulReal, double, List>, allocate<List>>(next);
}

Stop armedStatement(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Step* next = countStatement(step);
  processor.place = {next, frame};
  processor.inspector->reach(processor.fiber.world(), static_cast<std::uint32_t>(step->a),
                             (Site::before(next).note->flags & code::marks::outermost) != 0);
  return runAfterAllocating(next, frame, processor, fuel);
}

/// Without this, a loop whose tail calls pass through the library would fill the stack.
Stop slide(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Cursor caller = Cursor::above(frame);
  if (caller.site->note != nullptr && (caller.site->note->flags & code::marks::keptTail) != 0) {
    for (Slot slot = slotAt(0); slot > -step->a; --slot) {
      caller.frame[slot] = frame[slot];
    }
    frame = caller.frame;
  }
  return run(step->plus(Step::words), frame, processor, fuel);
}

Stop landing(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  const Step* next = step->plus(Step::words + 1);
  processor.place = {next, frame};
  processor.inspector->comeBack(processor.fiber.world());
  return runAfterAllocating(next, frame, processor, fuel);
}

Stop rejoin(const Step* step, Word* frame, Processor& processor, Fuel fuel) {
  return run(reinterpret_cast<const Step*>(step->operands()[0]), frame, processor, fuel);
}

// Choosing a handler: run-time facts become template arguments.

/// Gives `choose(std::integral_constant<std::size_t, value>())`, for a value below `Limit`.
template <std::size_t Limit, typename Choose>
Handler withConstant(std::size_t value, Choose choose) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    using Case = Handler (*)(Choose&);
    static constexpr Case cases[] = {[](Choose& chosen) -> Handler {
      return chosen(std::integral_constant<std::size_t, Index>());
    }...};
    return cases[value](choose);
  }(std::make_index_sequence<Limit>());
}

/// Gives `choose(List())`, for a shape that is known to be common and to have `Count` operands.
template <std::size_t Count, typename Choose>
Handler withOperands(Shape shape, Choose choose) {
  constexpr std::uint32_t all = (1U << Count) - 1;
  constexpr std::size_t mixtures = Shape{Count, all}.isCommon() ? all + 1 : 2;
  return withConstant<mixtures>(shape.constants,
                                [&](auto constants) { return choose(Few<Count, constants>()); });
}

template <typename Choose>
Handler withList(Shape shape, Choose choose) {
  if (!shape.isCommon()) {
    return choose(Many());
  }
  return withConstant<code::maxArguments + 1>(
      shape.count, [&](auto count) { return withOperands<count>(shape, choose); });
}

constexpr bool isWithin(Op op, Op first, Op last) {
  return op >= first && op <= last;
}

constexpr std::size_t operandCountOf(Op op) {
  using enum Op;
  if (op == Store || op == StoreByte) {
    return 3;
  }
  const bool isUnary = isWithin(op, Tag, UntagUnsigned) || isWithin(op, NegReal, BitsToReal) ||
                       op == IsImmediate || op == Length || op == Freeze || op >= NewBytes;
  return isUnary ? 1 : 2;
}

constexpr bool dependsOnWidth(Op op) {
  using enum Op;
  return isWithin(op, AddReal, BitsToReal) || isWithin(op, EqualReal, LessEqualReal) || op == Load;
}

template <Op Operation, typename List>
Handler handlerOf(Rep rep) {
  using enum Op;
  if constexpr (code::effectOf(Operation) == code::Effect::Raises) {
    return operateOrOverflow<Operation, List>;
  } else if constexpr (code::isStore(Operation)) {
    if (rep == Rep::Word) {
      return store<Operation, Rep::Word, List>;
    }
    return rep == Rep::Real32 ? store<Operation, Rep::Real32, List>
                              : store<Operation, Rep::Raw, List>;
  } else if constexpr (Operation == NewArray || Operation == NewBytes) {
    return newSequence<Operation, List>;
  } else if constexpr (Operation == Switch) {
    return select<List>;
  } else if constexpr (Operation == Raise || Operation == Reraise) {
    return raise<Operation, List>;
  } else if constexpr (dependsOnWidth(Operation)) {
    return rep == Rep::Real32 ? operate<Operation, float, List> : operate<Operation, double, List>;
  } else if constexpr (Operation <= TagOf) {
    return operate<Operation, double, List>;
  } else {
    return nullptr;
  }
}

template <Op Test, typename List, bool Outcome>
Handler branchOf(Rep rep) {
  if constexpr (dependsOnWidth(Test)) {
    if (rep == Rep::Real32) {
      return branch<Test, float, List, Outcome>;
    }
  }
  return branch<Test, double, List, Outcome>;
}

}  // namespace

Handler operationHandler(Op op, Rep rep, Shape shape) {
  return withConstant<std::size(code::opNames)>(static_cast<std::size_t>(op), [&](auto index) {
    constexpr auto operation = static_cast<Op>(index());
    return withOperands<operandCountOf(operation)>(
        shape, [&]<typename List>(List) { return handlerOf<operation, List>(rep); });
  });
}

Handler branchHandler(Op test, Rep rep, Shape shape, bool outcome) {
  constexpr auto first = static_cast<std::size_t>(Op::Equal);
  constexpr auto count = static_cast<std::size_t>(Op::EqualDeep) + 1 - first;
  return withConstant<count>(static_cast<std::size_t>(test) - first, [&](auto index) {
    constexpr auto operation = static_cast<Op>(first + index());
    return withOperands<operandCountOf(operation)>(shape, [&]<typename List>(List) {
      return outcome ? branchOf<operation, List, true>(rep) : branchOf<operation, List, false>(rep);
    });
  });
}

Handler listHandler(ListStep kind, Shape shape) {
  if (kind == ListStep::CallClosure || kind == ListStep::TailCallClosure) {
    return withOperands<2>(shape, [&]<typename List>(List) {
      return kind == ListStep::CallClosure ? call<List, false, false> : call<List, false, true>;
    });
  }
  return withList(shape, [&]<typename List>(List) -> Handler {
    switch (kind) {
      case ListStep::Allocate:
        return allocate<List>;
      case ListStep::Primitive:
        return primitive<List>;
      case ListStep::Call:
        return call<List, true, false>;
      case ListStep::TailCall:
        return call<List, true, true>;
      case ListStep::Return:
        return leave<List>;
      case ListStep::Jump:
        return jump<List, false>;
      default:
        return jump<List, true>;
    }
  });
}

Handler statementHandler(Handler next) {
  const std::array fused{
      statementBefore<Few<2, 0>>(next), statementBefore<Few<2, 1>>(next),
      statementBefore<Few<2, 2>>(next),
      statementAmong<leave<Few<1, 0>>, leave<Few<1, 1>>, operate<Op::Field, double, Few<1, 0>>,
                     jump<Few<1, 0>, false>, jump<Few<1, 1>, false>, spendFuel>(next)};
  const auto* found = std::ranges::find_if(fused, [](Handler each) { return each != nullptr; });
  return found != fused.end() ? *found : statement;
}

Handler plainHandler(PlainStep kind) {
  constexpr Handler handlers[] = {spendFuel,      pushHandler, popHandler, finish, statement,
                                  armedStatement, slide,       landing,    rejoin};
  return handlers[static_cast<std::size_t>(kind)];
}

}  // namespace paraml::interp::portable
