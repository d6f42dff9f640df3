#include "host/value_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "cellrt/parcel.hpp"
#include "host/layout.hpp"
#include "host/name_printer.hpp"
#include "host/scalar_printer.hpp"
#include "lang/front/state.hpp"
#include "lang/front/types/entry_printer.hpp"

namespace paraml::host {
namespace {

using front::Builtin;
using front::Constructor;
using front::Type;
using gc::Value;

constexpr std::size_t maxDepth = 20;
constexpr std::size_t maxElements = 100;
constexpr std::size_t maxValues = 2000;

constexpr const char* hidden = "-";
constexpr const char* elided = "...";

gc::Word elementOf(Value sequence, std::size_t index) {
  switch (sequence.header().kind()) {
    case gc::Kind::Bytes:
      return code::tagged(static_cast<unsigned char>(sequence.bytes()[index]));
    case gc::Kind::Raw32: {
      std::uint32_t bits = 0;
      std::memcpy(&bits, sequence.bytes() + (index * sizeof bits), sizeof bits);
      return bits;
    }
    default:
      return sequence.fields()[index];
  }
}

/// The fields of a record in label order; nothing if their layout depends on a type variable.
std::optional<std::vector<gc::Word>> fieldsOf(Value record, std::span<Type* const> types) {
  constexpr core::RepTerm word = core::repTerm(code::Rep::Word);
  std::size_t nextWord = 0;
  std::size_t nextRaw = std::ranges::count(types, word, front::repOf);
  std::vector<gc::Word> fields;
  for (Type* type : types) {
    const core::RepTerm rep = front::repOf(type);
    if (core::isVariable(rep)) {
      return std::nullopt;
    }
    fields.push_back(record.fields()[rep == word ? nextWord++ : nextRaw++]);
  }
  return fields;
}

class ValuePrinter {
 public:
  ValuePrinter(front::Frontend::State& state, const cellrt::Shape& shape)
      : state_(state),
        shape_(shape),
        types_(state.context.types),
        builtins_(state.context.builtins) {}

  /// An `operand` is put in parentheses if it is an application.
  Layout print(gc::Word bits, Type* type, bool operand = false) {
    if (path_.size() >= maxDepth || ++printed_ > maxValues) {
      return std::string(elided);
    }
    path_.push_back(0);
    Layout text = printAt(Value::fromBits(bits), front::resolve(type), operand);
    path_.pop_back();
    return text;
  }

 private:
  Layout printAt(Value value, Type* type, bool operand) {
    switch (type->kind) {
      case Type::Kind::Function:
        return std::string("fn");
      case Type::Kind::Record:
        return record(value, type);
      case Type::Kind::Constructed:
        break;
      default:
        return std::string(hidden);
    }
    if (type->name->equality == front::Equality::Always && closesCycle(value)) {
      return std::string(elided);
    }
    if (std::optional<Layout> known =
            type->name->stamp == 0 ? abstract(value, type) : std::nullopt) {
      return *std::move(known);
    }
    switch (type->name->builtin) {
      case Builtin::List:
        return list(value, type);
      case Builtin::Vector:
      case Builtin::Array:
        return sequence(value, type->parts[0]);
      case Builtin::ByteVector:
      case Builtin::ByteArray:
        return sequence(value, builtins_.type(Builtin::Word8));
      case Builtin::CharArray:
        return sequence(value, builtins_.type(Builtin::Char));
      case Builtin::Exn:
        return exception(value, operand);
      default:
        return type->name->constructors.empty()
                   ? scalarText(value, type->name->builtin).value_or(hidden)
                   : constructed(value, type, operand);
    }
  }

  /// Every cycle passes through a ref or an array.
  bool closesCycle(Value mutableObject) {
    const bool seen = std::ranges::find(path_, mutableObject.bits()) != path_.end();
    path_.back() = mutableObject.bits();
    return seen;
  }

  /// What `item` gives for 0, 1, ... while `more` holds.
  template <class More, class Item>
  std::vector<Layout> itemsOf(const More& more, const Item& item) {
    std::vector<Layout> items;
    for (std::size_t index = 0; more(index); ++index) {
      if (index == maxElements || printed_ >= maxValues) {
        items.emplace_back(elided);
        break;
      }
      items.push_back(item(index));
    }
    return items;
  }

  /// The library's abstract types that are worth seeing, by the representations that it gives them.
  std::optional<Layout> abstract(Value value, const Type* type) {
    const std::string& name = type->name->name;
    if (name == "Time.time") {
      return timeText(value);
    }
    if (name == "Channel.t") {
      return nameText(value);
    }
    if (name == "Process.t") {
      const std::array parts{type->parts[0], builtins_.type(Builtin::Int)};
      const std::optional<std::vector<gc::Word>> fields = fieldsOf(value, parts);
      return fields ? nameText(Value::fromBits(fields->back())) : hidden;
    }
    const bool slice = name == "VectorSlice.slice" || name == "ArraySlice.slice";
    if (!slice && name != "substring") {
      return std::nullopt;
    }
    const Value base = value.field(0);
    const std::size_t start = value.field(1).toInt();
    const std::size_t length = value.field(2).toInt();
    if (slice) {
      return Layout::prefixed("<slice ", sequence(base, type->parts[0], start, length), ">");
    }
    return "<substring " + stringText(base.text().substr(start, length)) + ">";
  }

  std::string nameText(Value name) const {
    return describeName(cellrt::Packer::unwrap<cellrt::Name>(name), shape_);
  }

  Layout record(Value value, const Type* type) {
    const std::optional<std::vector<gc::Word>> fields = fieldsOf(value, type->parts);
    if (!fields) {
      return std::string(hidden);
    }
    const bool tuple = type->isTuple() || fields->empty();
    const auto field = [&](std::size_t index) {
      Layout item = print((*fields)[index], type->parts[index]);
      return tuple
                 ? item
                 : Layout::prefixed(front::textOf(type->labels()[index]) + " = ", std::move(item));
    };
    const auto more = [&](std::size_t index) { return index < fields->size(); };
    return Layout::list(tuple ? "(" : "{", itemsOf(more, field), tuple ? ")" : "}", tuple);
  }

  Layout list(Value rest, Type* type) {
    const std::array cell{type->parts[0], type};
    if (!rest.isImmediate() && !fieldsOf(rest, cell)) {
      return std::string(hidden);
    }
    const auto takeHead = [&](std::size_t /*index*/) {
      const std::vector<gc::Word> fields = fieldsOf(rest, cell).value();
      rest = Value::fromBits(fields[1]);
      return print(fields[0], cell[0]);
    };
    const auto more = [&](std::size_t /*index*/) { return !rest.isImmediate(); };
    return Layout::list("[", itemsOf(more, takeHead), "]", true);
  }

  Layout sequence(Value value, Type* element, std::size_t start = 0,
                  std::optional<std::size_t> length = std::nullopt) {
    std::vector<Layout> items =
        itemsOf([&](std::size_t index) { return index < length.value_or(value.header().length()); },
                [&](std::size_t index) { return print(elementOf(value, start + index), element); });
    const bool array = value.header().isMutable();
    return Layout::list(array ? "[|" : "#[", std::move(items), array ? "|]" : "]", true);
  }

  static Layout applied(std::string_view name, Layout argument, bool operand) {
    return Layout::prefixed(fmt::format("{}{} ", operand ? "(" : "", name), std::move(argument),
                            operand ? ")" : "");
  }

  Layout constructed(Value value, const Type* type, bool operand) {
    const std::span<const front::NamedValue> constructors = type->name->constructors;
    const front::NamedValue* chosen = &constructors.front();
    if (constructors.size() > 1) {
      const gc::Word number = value.isImmediate() ? value.toInt() : value.header().tag();
      chosen = &*std::ranges::find(constructors, number, [](const front::NamedValue& named) {
        return named.value->constructor()->number;
      });
    }
    const Constructor::Layout layout = chosen->value->constructor()->layout;
    if (layout == Constructor::Layout::Constant) {
      return front::textOf(chosen->name);
    }
    Type* argument = front::resolve(types_.apply(chosen->value->scheme, type->parts))->parts[0];
    // The argument of a flattened constructor is laid out in the constructor's own record.
    const bool inPlace =
        layout == Constructor::Layout::Transparent || layout == Constructor::Layout::Flattened;
    return applied(chosen->name->text,
                   print(inPlace ? value.bits() : value.fields()[0], argument, true), operand);
  }

  Layout exception(Value value, bool operand) {
    const Value description = value.field(1);
    const std::string_view name = description.field(0).text();
    const front::Exception* declared = state_.exception(description.field(1).toInt());
    if (declared == nullptr || declared->argument == nullptr) {
      return std::string(name);
    }
    return applied(name, print(value.fields()[2], declared->argument, true), operand);
  }

  front::Frontend::State& state_;
  const cellrt::Shape& shape_;
  front::TypeStore& types_;
  const front::Builtins& builtins_;
  std::vector<gc::Word> path_;  ///< For each enclosing value: its address if it is mutable, or 0
  std::size_t printed_ = 0;
};

/// The text of a variable's value; a signature may have made a constructor into a variable.
Layout valueText(ValuePrinter printer, const front::Value& value, const BitsOfVariable& bitsOf) {
  if (front::resolve(value.scheme.body)->kind == Type::Kind::Function) {
    return std::string("fn");
  }
  if (const auto* variable = std::get_if<front::Value::Variable>(&value.denotation)) {
    return printer.print(bitsOf(variable->id), value.scheme.body);
  }
  if (const Constructor* constructor = value.constructor();
      constructor != nullptr && constructor->layout == Constructor::Layout::Constant) {
    return printer.print(code::tagged(constructor->number), value.scheme.body);
  }
  const bool visible = value.exception() != nullptr &&
                       front::resolve(value.scheme.body)->name->builtin == Builtin::Exn;
  return visible ? front::textOf(value.exception()->name) : std::string(hidden);
}

}  // namespace

std::string describeInput(front::Frontend& frontend, const cellrt::Shape& shape,
                          const front::Input& input, const BitsOfVariable& bitsOf,
                          std::optional<std::size_t> columns) {
  const std::size_t width = columns.value_or(front::unlimitedWidth);
  std::string text;
  for (const auto& [name, fixity] : input.additions->fixities) {
    using enum front::Fixity::Kind;
    text += fixity.kind == Nonfix
                ? fmt::format("nonfix {}\n", name->text)
                : fmt::format("{} {} {}\n", fixity.kind == Left ? "infix" : "infixr",
                              fixity.precedence, name->text);
  }
  for (const front::Entry& entry : input.additions->environment.entries()) {
    const auto* value = entry.as<const front::Value>();
    const Layout shown =
        value != nullptr ? valueText({frontend.state(), shape}, *value, bitsOf) : std::string();
    text +=
        describe(frontend.state().context, entry, shown.render(front::valueIndent, width), width);
  }
  return text;
}

std::string describeException(front::Frontend& frontend, const cellrt::Shape& shape,
                              gc::Value exception) {
  front::Frontend::State& state = frontend.state();
  return ValuePrinter(state, shape)
      .print(exception.bits(), state.context.builtins.type(Builtin::Exn))
      .render(0, front::unlimitedWidth);
}

}  // namespace paraml::host
