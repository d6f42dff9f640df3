// Each `read` here mirrors a `write` in writer.cpp.
//
// The only cycles pass through a type name, which is therefore registered before its parts are
// read. Another object on such a cycle may be read twice; nothing depends on its identity.
#include <cstring>

#include "lang/front/image/format.hpp"
#include "lang/front/image/image.hpp"

namespace paraml::front {
namespace {

template <class T>
T take(InputArchive& in) {
  T value{};
  in(value);
  return value;
}

/// The index of `T` among the alternatives of a variant.
template <class Variant, class T>
constexpr std::size_t alternative = Variant(T{}).index();

}  // namespace

std::uint32_t ImageReader::tableEntry(std::size_t table, std::size_t index) const {
  std::uint32_t entry = 0;
  std::memcpy(&entry, image_.substr(table + (index * sizeof entry)).data(), sizeof entry);
  return entry;
}

template <class T>
T* ImageReader::object(std::uint32_t number) {
  if (number == 0) {
    return nullptr;
  }
  if (const auto known = loaded_.find(number); known != loaded_.end()) {
    return static_cast<T*>(known->second);
  }
  InputArchive in(image_.substr(tableEntry(objectTable_, number)));
  T* result = read(in, number, static_cast<T*>(nullptr));
  loaded_.emplace(number, result);
  return result;
}

template <class T>
T* ImageReader::reference(InputArchive& in) {
  return object<T>(take<std::uint32_t>(in));
}

template <class T>
std::span<T* const> ImageReader::references(InputArchive& in) {
  const std::span<T*> objects = context_.arena.array<T*>(in.readCount());
  for (T*& element : objects) {
    element = reference<T>(in);
  }
  return objects;
}

ImageReader::ImageReader(std::string_view image, Context& context)
    : image_(image), context_(context) {
  InputArchive in(image.substr(tableEntry(image.size() - sizeof(std::uint32_t), 0)));
  auto root = take<ImageRoot>(in);
  objectTable_ = root.objectTable;
  variableTable_ = root.variableTable;
  exceptionTable_ = root.exceptionTable;
  variables_ = root.variables;
  context.variables = root.variables;
  context.labels = root.labels;
  context.types.reserveRepVariables(root.repVariables);
  context.exceptions.resize(root.exceptions);
  context.files = std::move(root.files);
  for (const auto& [name, fixity] : fixities(in)) {
    context.fixities[name] = fixity;
  }
  fixities_ = context.fixities;
  context.library = object<Environment>(root.top);
  context.top = *context.library;
  for (std::size_t index = 0; index < root.parts.size(); ++index) {
    parts_.emplace(root.partNames[index], root.parts[index]);
  }
}

const Environment& ImageReader::part(const std::string& name) {
  const auto found = parts_.find(name);
  return found != parts_.end() ? *object<Environment>(found->second)
                               : *context_.arena.make(Environment());
}

std::vector<core::VariableId> ImageReader::variables() const {
  std::vector<core::VariableId> bound;
  for (std::uint32_t index = 0; index < variables_; ++index) {
    if (tableEntry(variableTable_, index) != 0) {
      bound.push_back(core::VariableId{index});
    }
  }
  return bound;
}

std::optional<core::Declaration> ImageReader::declarationOf(core::VariableId variable) const {
  const auto index = static_cast<std::uint32_t>(variable);
  const std::uint32_t offset = index < variables_ ? tableEntry(variableTable_, index) : 0;
  if (offset == 0) {
    return std::nullopt;
  }
  InputArchive in(image_.substr(offset));
  return take<core::Declaration>(in);
}

const Exception* ImageReader::exception(std::uint32_t declaration) {
  if (context_.exceptions.at(declaration) == nullptr) {
    const Exception* loaded = object<Exception>(tableEntry(exceptionTable_, declaration));
    context_.exceptions[declaration] = loaded;
  }
  return context_.exceptions[declaration];
}

Symbol ImageReader::symbol(InputArchive& in) {
  const std::string_view text = in.readText();
  return text.empty() ? nullptr : context_.symbols.intern(text);
}

Scheme ImageReader::scheme(InputArchive& in) {
  return {reference<Quantifier>(in), reference<Type>(in)};
}

std::span<const NamedValue> ImageReader::constructors(InputArchive& in) {
  const auto result = context_.arena.array<NamedValue>(in.readCount());
  for (NamedValue& constructor : result) {
    constructor = {symbol(in), reference<Value>(in)};
  }
  return result;
}

std::span<const FixityDirective> ImageReader::fixities(InputArchive& in) {
  const auto result = context_.arena.array<FixityDirective>(in.readCount());
  for (FixityDirective& directive : result) {
    directive.name = symbol(in);
    in(directive.fixity.kind, directive.fixity.precedence);
  }
  return result;
}

Type* ImageReader::read(InputArchive& in, std::uint32_t /*number*/, Type* /*kind*/) {
  Type* type = context_.arena.make(Type{.kind = take<Type::Kind>(in)});
  if (type->kind == Type::Kind::Parameter) {
    type->level = Type::unlimited;
    in(type->equality, type->index, type->repVariable);
    return type;
  }
  type->name = reference<TypeName>(in);
  type->parts = references<Type>(in);
  if (type->kind == Type::Kind::Record) {
    const std::span<Symbol> labels = context_.arena.array<Symbol>(type->parts.size());
    for (Symbol& label : labels) {
      label = symbol(in);
    }
    type->labelData = labels.data();
  }
  summarise(type);
  return type;
}

TypeName* ImageReader::read(InputArchive& in, std::uint32_t number, TypeName* /*kind*/) {
  if (const auto builtin = take<Builtin>(in); builtin != Builtin::None) {
    return context_.builtins.name(builtin);
  }
  TypeName* name = context_.arena.make(TypeName{});
  loaded_.emplace(number, name);
  in(name->name, name->arity, name->equality, name->datatype, name->comparesBits);
  if (const Scheme realisation = scheme(in); realisation.body != nullptr) {
    name->realisation = realisation;
  }
  name->constructors = constructors(in);
  return name;
}

Quantifier* ImageReader::read(InputArchive& in, std::uint32_t /*number*/, Quantifier* /*kind*/) {
  const std::span<Type* const> parameters = references<Type>(in);
  return context_.arena.make(Quantifier{{parameters.begin(), parameters.end()}, {}});
}

Exception* ImageReader::read(InputArchive& in, std::uint32_t /*number*/, Exception* /*kind*/) {
  Exception* exception = context_.arena.make(Exception{symbol(in)});
  in(exception->declaration, exception->stamp);
  exception->argument = reference<Type>(in);
  return exception;
}

Value* ImageReader::read(InputArchive& in, std::uint32_t /*number*/, Value* /*kind*/) {
  Value* value = context_.arena.make(Value{scheme(in), take<Value::Status>(in), {}});
  readDenotation(in, *value);
  return value;
}

void ImageReader::readDenotation(InputArchive& in, Value& value) {
  using Denotation = decltype(value.denotation);
  switch (take<std::size_t>(in)) {
    case alternative<Denotation, Value::Variable>: {
      Value::Variable variable{take<core::VariableId>(in), std::nullopt};
      if (take<bool>(in)) {
        variable.arguments = references<Type>(in);
      }
      value.denotation = variable;
      break;
    }
    case alternative<Denotation, const Constructor*>: {
      Constructor* constructor = context_.arena.make(Constructor{symbol(in)});
      in(constructor->layout, constructor->number, constructor->constants, constructor->boxed);
      value.denotation = constructor;
      break;
    }
    case alternative<Denotation, const Exception*>:
      value.denotation = exception(take<std::uint32_t>(in));
      break;
    case alternative<Denotation, Value::Primitive>:
      value.denotation = Value::Primitive{symbol(in), take<std::uint32_t>(in)};
      break;
    case alternative<Denotation, Value::Comparison>:
      value.denotation = Value::Comparison{take<bool>(in)};
      break;
    case alternative<Denotation, Value::Overloaded>: {
      const auto instances = context_.arena.array<Value::Instance>(in.readCount());
      for (Value::Instance& instance : instances) {
        instance = {take<Builtin>(in), reference<Value>(in)};
      }
      value.denotation = Value::Overloaded{instances};
      break;
    }
    default:
      break;
  }
}

TypeStructure* ImageReader::read(InputArchive& in, std::uint32_t /*number*/,
                                 TypeStructure* /*kind*/) {
  return context_.arena.make(TypeStructure{scheme(in), constructors(in)});
}

Environment* ImageReader::read(InputArchive& in, std::uint32_t /*number*/, Environment* /*kind*/) {
  return context_.arena.make(Environment([this, record = in.rest()] {
    InputArchive later(record);
    return entries(later);
  }));
}

std::vector<Entry> ImageReader::entries(InputArchive& in) {
  std::vector<Entry> result(in.readCount());
  for (Entry& entry : result) {
    entry.name = symbol(in);
    switch (take<std::size_t>(in)) {
      case alternative<Meaning, const Value*>:
        entry.meaning = reference<Value>(in);
        break;
      case alternative<Meaning, const TypeStructure*>:
        entry.meaning = reference<TypeStructure>(in);
        break;
      case alternative<Meaning, const Environment*>:
        entry.meaning = reference<Environment>(in);
        break;
      case alternative<Meaning, const Signature*>:
        entry.meaning = reference<Signature>(in);
        break;
      default:
        entry.meaning = reference<Functor>(in);
    }
  }
  return result;
}

Signature* ImageReader::read(InputArchive& in, std::uint32_t /*number*/, Signature* /*kind*/) {
  return context_.arena.make(Signature{references<TypeName>(in), reference<Environment>(in)});
}

Functor* ImageReader::read(InputArchive& in, std::uint32_t /*number*/, Functor* /*kind*/) {
  return context_.arena.make(
      Functor{symbol(in), reference<Signature>(in), reference<Environment>(in), nullptr,
              ast::FunctorText{in.readText(), take<core::Position>(in), fixities(in)}});
}

}  // namespace paraml::front
