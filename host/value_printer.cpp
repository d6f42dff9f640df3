#include "host/value_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "host/layout.hpp"
#include "host/objects.hpp"
#include "host/scalar_printer.hpp"
#include "lang/front/state.hpp"
#include "lang/front/types/entry_printer.hpp"

namespace paraml::host {
namespace {

using front::Builtin;
using front::Constructor;
using front::Type;
using gc::Value;
using gc::Word;

constexpr std::size_t maxDepth = 20;
constexpr std::size_t maxElements = 100;
constexpr std::size_t maxValues = 2000;

constexpr const char* hidden = "-";
constexpr const char* elided = "...";

class ValuePrinter {
 public:
  /// It may be one that `seesThrough` the program's own abstract types.
  ValuePrinter(front::Frontend::State& state, Objects& objects, bool seesThrough = false)
      : state_(state),
        objects_(objects),
        seesThrough_(seesThrough),
        types_(state.context.types),
        builtins_(state.context.builtins) {}

  /// An `operand` is put in parentheses if it is an application.
  Layout print(gc::Word bits, Type* type, bool operand = false) {
    if (path_.size() >= maxDepth || ++printed_ > maxValues) {
      return std::string(elided);
    }
    path_.push_back(0);
    Layout text = printAt(bits, front::resolve(type), operand);
    path_.pop_back();
    return text;
  }

 private:
  Layout printAt(Word value, Type* type, bool operand) {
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
    if (Type* element = elementType(type, builtins_)) {
      return sequence(value, element);
    }
    if (type->name->builtin == Builtin::List) {
      return list(value, type);
    }
    if (type->name->builtin == Builtin::Exn) {
      return exception(value, operand);
    }
    if (!type->name->constructors.empty()) {
      return constructed(value, type, operand);
    }
    if (seesThrough_ && type->name->stamp != 0 && type->name->realisation) {
      return print(value, types_.apply(*type->name->realisation, type->parts), operand);
    }
    return scalar(value, type->name->builtin);
  }

  /// Every cycle passes through a ref or an array.
  bool closesCycle(Word mutableObject) {
    const bool seen = std::ranges::find(path_, mutableObject) != path_.end();
    path_.back() = mutableObject;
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
  std::optional<Layout> abstract(Word value, const Type* type) {
    const std::string& name = type->name->name;
    if (name == "Time.time") {
      return withInteger(value, timeText);
    }
    if (name == "Channel.t") {
      return objects_.nameText(value);
    }
    if (name == "Process.t") {
      const std::array parts{type->parts[0], builtins_.type(Builtin::Int)};
      const std::optional<std::vector<Word>> fields = objects_.fieldsOf(value, parts);
      return fields ? objects_.nameText(fields->back()) : hidden;
    }
    if (name == "Forall.array" || name == "Forall2.array" || name == "Forall3.array" ||
        name == "ForallN.array") {
      return distributedArray(value);
    }
    const bool slice = name == "VectorSlice.slice" || name == "ArraySlice.slice";
    if (!slice && name != "substring") {
      return std::nullopt;
    }
    const Word base = objects_.field(value, 0);
    const std::size_t start = code::untagged(objects_.field(value, 1));
    const std::size_t length = code::untagged(objects_.field(value, 2));
    if (slice) {
      return Layout::prefixed("<slice ", sequence(base, type->parts[0], start, length), ">");
    }
    return "<substring " + text(base, start, length) + ">";
  }

  /// The elements are on the cells. A handle's first field is an InternalArray.t, whose last is
  /// the list of its extents.
  std::string distributedArray(Word value) {
    constexpr std::size_t shapeField = 4;
    std::string extents;
    for (Word rest = objects_.field(objects_.field(value, 0), shapeField); !isImmediate(rest);
         rest = objects_.field(rest, 1)) {
      extents += extents.empty() ? "" : " x ";
      extents += std::to_string(code::untagged(objects_.field(rest, 0)));
    }
    return "<array of " + extents + ">";
  }

  Layout record(Word value, const Type* type) {
    const std::optional<std::vector<Word>> fields = objects_.fieldsOf(value, type->parts);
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

  Layout list(Word rest, Type* type) {
    const std::array cell{type->parts[0], type};
    if (!isImmediate(rest) && !objects_.fieldsOf(rest, cell)) {
      return std::string(hidden);
    }
    const auto takeHead = [&](std::size_t /*index*/) {
      const std::vector<Word> fields = objects_.fieldsOf(rest, cell).value();
      rest = fields[1];
      return print(fields[0], cell[0]);
    };
    const auto more = [&](std::size_t /*index*/) { return !isImmediate(rest); };
    return Layout::list("[", itemsOf(more, takeHead), "]", true);
  }

  Layout sequence(Word value, Type* element, std::size_t start = 0,
                  std::optional<std::size_t> length = std::nullopt) {
    std::vector<Layout> items = itemsOf(
        [&](std::size_t index) { return index < length.value_or(objects_.header(value).length()); },
        [&](std::size_t index) { return print(objects_.element(value, start + index), element); });
    const bool array = objects_.header(value).isMutable();
    return Layout::list(array ? "[|" : "#[", std::move(items), array ? "|]" : "]", true);
  }

  static Layout applied(std::string_view name, Layout argument, bool operand) {
    return Layout::prefixed(fmt::format("{}{} ", operand ? "(" : "", name), std::move(argument),
                            operand ? ")" : "");
  }

  Layout constructed(Word value, const Type* type, bool operand) {
    const auto [name, argument, argumentType] = objects_.constructionOf(value, type, types_);
    if (argumentType == nullptr) {
      return front::textOf(name);
    }
    return applied(name->text, print(argument, argumentType, true), operand);
  }

  Layout exception(Word value, bool operand) {
    const Word description = objects_.field(value, 1);
    const Word text = objects_.field(description, 0);
    const std::string name = objects_.bytes(text, 0, objects_.header(text).length());
    const front::Exception* declared =
        state_.exception(code::untagged(objects_.field(description, 1)));
    if (declared == nullptr || declared->argument == nullptr) {
      return name;
    }
    return applied(name, print(objects_.field(value, 2), declared->argument, true), operand);
  }

  /// Only so much of a string can be shown.
  std::string text(Word bytes, std::size_t start, std::size_t length) {
    return stringText(objects_.bytes(bytes, start, std::min(length, maxCharacters + 4)));
  }

  /// Gives `show` an integer of any size, in this OS process.
  std::string withInteger(Word value, const auto& show) {
    if (isImmediate(value)) {
      return show(Value::fromBits(value));
    }
    const gc::Header header = objects_.header(value);
    std::vector<Word> copy(1 + header.words(), header.bits());
    objects_.copy(value, 0, {reinterpret_cast<char*>(&copy[1]), header.length()});
    return show(Value::fromObject(copy.data()));
  }

  std::string scalar(Word value, Builtin type) {
    if (type == Builtin::String) {
      return text(value, 0, objects_.header(value).length());
    }
    const auto show = [&](Value local) { return scalarText(local, type).value_or(hidden); };
    return type == Builtin::IntInf ? withInteger(value, show) : show(Value::fromBits(value));
  }

  front::Frontend::State& state_;
  Objects& objects_;
  bool seesThrough_;
  front::TypeStore& types_;
  const front::Builtins& builtins_;
  std::vector<Word> path_;  ///< For each enclosing value: its address if it is mutable, or 0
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
  LocalObjects objects(shape, shape.host());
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
        value != nullptr ? valueText({frontend.state(), objects}, *value, bitsOf) : std::string();
    text +=
        describe(frontend.state().context, entry, shown.render(front::valueIndent, width), width);
  }
  return text;
}

std::string describeException(front::Frontend& frontend, const cellrt::Shape& shape,
                              gc::Value exception) {
  front::Frontend::State& state = frontend.state();
  LocalObjects objects(shape, shape.host());
  return ValuePrinter(state, objects)
      .print(exception.bits(), state.context.builtins.type(Builtin::Exn))
      .render(0, front::unlimitedWidth);
}

std::string describeValue(front::Frontend& frontend, Objects& objects, gc::Word bits,
                          front::Type* type) {
  return ValuePrinter(frontend.state(), objects, true)
      .print(bits, type)
      .render(0, front::unlimitedWidth);
}

}  // namespace paraml::host
