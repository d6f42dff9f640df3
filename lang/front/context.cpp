// The initial basis of the Definition's appendix C, and the library's structure `Builtin`.
#include "lang/front/context.hpp"

#include <string_view>

#include "lang/code/rep.hpp"

namespace paraml::front {
namespace {

struct BuiltinType {
  Builtin which;
  std::string_view bound;    ///< At top level, or else in `Builtin`
  std::string_view printed;  ///< Empty at top level
  std::uint32_t arity;
  Equality equality;
  bool comparesBits;
};

constexpr Equality never = Equality::Never;
constexpr Equality usually = Equality::IfArgumentsDo;

constexpr std::array<BuiltinType, builtinCount> builtinTypes{{
    {Builtin::Int, "int", "", 0, usually, true},
    {Builtin::Real, "real", "", 0, never, false},
    {Builtin::Word, "word", "", 0, usually, true},
    {Builtin::Int8, "int8", "Int8.int", 0, usually, true},
    {Builtin::Int16, "int16", "Int16.int", 0, usually, true},
    {Builtin::Int31, "int31", "Int31.int", 0, usually, true},
    {Builtin::Int32, "int32", "Int32.int", 0, usually, true},
    {Builtin::Int64, "int64", "Int64.int", 0, usually, true},
    {Builtin::IntInf, "intinf", "IntInf.int", 0, usually, false},
    {Builtin::Word8, "word8", "Word8.word", 0, usually, true},
    {Builtin::Word16, "word16", "Word16.word", 0, usually, true},
    {Builtin::Word31, "word31", "Word31.word", 0, usually, true},
    {Builtin::Word32, "word32", "Word32.word", 0, usually, true},
    {Builtin::Word64, "word64", "Word64.word", 0, usually, true},
    {Builtin::Real32, "real32", "Real32.real", 0, never, false},
    {Builtin::Char, "char", "", 0, usually, true},
    {Builtin::String, "string", "", 0, usually, false},
    {Builtin::Exn, "exn", "", 0, never, false},
    {Builtin::Bool, "bool", "", 0, usually, true},
    {Builtin::List, "list", "", 1, usually, false},
    {Builtin::Ref, "ref", "", 1, Equality::Always, true},
    {Builtin::Array, "array", "", 1, Equality::Always, true},
    {Builtin::Vector, "vector", "", 1, usually, false},
    {Builtin::ByteVector, "bytevector", "Word8Vector.vector", 0, usually, false},
    {Builtin::ByteArray, "bytearray", "Word8Array.array", 0, usually, true},
    {Builtin::CharArray, "chararray", "CharArray.array", 0, usually, true},
    {Builtin::External, "external", "external", 0, never, false},
    {Builtin::Exp, "exp", "Exp.t", 1, never, false},
}};

class Installer {
 public:
  explicit Installer(Context& context)
      : context_(context),
        types_(context.types),
        builtins_(context.builtins),
        alpha_(types_.quantifier(1)) {}

  void install() {
    makeTypeNames();
    makeConstructors();
    bindTypes();
    bindComparisons();
    // First, so that their declaration numbers are their stamps.
    for (const char* name : code::engineExceptions) {
      exception(name);
    }
    builtins_.match = exception("Match");
    builtins_.bind = exception("Bind");
    context_.fixities[symbol("=")] = {Fixity::Kind::Left, 4};
    context_.fixities[symbol("<>")] = {Fixity::Kind::Left, 4};
    context_.fixities[symbol("::")] = {Fixity::Kind::Right, 5};
  }

 private:
  using Layout = Constructor::Layout;

  Symbol symbol(std::string_view text) { return context_.symbols.intern(text); }

  void makeTypeNames() {
    for (const BuiltinType& type : builtinTypes) {
      TypeName* name = types_.name(std::string(type.printed.empty() ? type.bound : type.printed),
                                   type.arity, type.equality);
      name->builtin = type.which;
      name->comparesBits = type.comparesBits;
      const auto index = static_cast<std::size_t>(type.which);
      builtins_.names.at(index) = name;
      builtins_.types.at(index) = type.arity == 0 ? types_.constructed(name) : nullptr;
    }
    builtins_.unit = types_.tuple({});
  }

  NamedValue constructor(const Constructor& shape, const Scheme& scheme) {
    const Value* value =
        context_.arena.make(Value{scheme, Value::Status::Constructor, context_.arena.make(shape)});
    context_.top.add({shape.name, value});
    return {shape.name, value};
  }

  void datatype(Builtin which, std::initializer_list<NamedValue> constructors) {
    builtins_.name(which)->datatype = true;
    builtins_.name(which)->constructors = context_.arena.list(constructors);
  }

  void makeConstructors() {
    const Scheme boolean{nullptr, builtins_.type(Builtin::Bool)};
    const NamedValue falsity = constructor({symbol("false"), Layout::Constant, 0, 2, 0}, boolean);
    const NamedValue truth = constructor({symbol("true"), Layout::Constant, 1, 2, 0}, boolean);
    datatype(Builtin::Bool, {falsity, truth});
    builtins_.falsity = falsity.value;
    builtins_.truth = truth.value;

    Type* element = alpha_->parameters[0];
    Type* list = types_.constructed(builtins_.name(Builtin::List), alpha_->parameters);
    const NamedValue nil = constructor({symbol("nil"), Layout::Constant, 0, 1, 1}, {alpha_, list});
    const NamedValue cons =
        constructor({symbol("::"), Layout::Flattened, 1, 1, 1},
                    {alpha_, types_.function(types_.tuple(std::array{element, list}), list)});
    datatype(Builtin::List, {nil, cons});
    builtins_.nil = nil.value;
    builtins_.cons = cons.value;

    Type* reference = types_.constructed(builtins_.name(Builtin::Ref), alpha_->parameters);
    datatype(Builtin::Ref, {constructor({symbol("ref"), Layout::Reference, 0, 0, 1},
                                        {alpha_, types_.function(element, reference)})});
  }

  void bindTypes() {
    Environment* hidden = context_.arena.make(Environment());
    for (const BuiltinType& type : builtinTypes) {
      TypeName* name = builtins_.name(type.which);
      const Scheme function =
          type.arity == 0 ? Scheme{nullptr, builtins_.type(type.which)} : types_.functionOf(name);
      Environment& home = type.printed.empty() ? context_.top : *hidden;
      home.add(
          {symbol(type.bound), context_.arena.make(TypeStructure{function, name->constructors})});
    }
    context_.top.add(
        {symbol("unit"), context_.arena.make(TypeStructure{{nullptr, builtins_.unit}})});
    context_.top.add({symbol("Builtin"), hidden});
  }

  /// `<>` is here too, as only the front end knows the types at which it is a single test.
  void bindComparisons() {
    const Quantifier* quantifier = types_.quantifier(1);
    Type* operand = quantifier->parameters[0];
    operand->equality = true;
    const Scheme scheme{quantifier, types_.function(types_.tuple(std::array{operand, operand}),
                                                    builtins_.type(Builtin::Bool))};
    for (const bool negated : {false, true}) {
      context_.top.add(
          {symbol(negated ? "<>" : "="), context_.arena.make(Value{scheme, Value::Status::Variable,
                                                                   Value::Comparison{negated}})});
    }
  }

  const Exception* exception(std::string_view name) {
    const Exception* declared = context_.newException(symbol(name), nullptr);
    const Scheme scheme{nullptr, builtins_.type(Builtin::Exn)};
    context_.top.add(
        {declared->name, context_.arena.make(Value{scheme, Value::Status::Exception, declared})});
    return declared;
  }

  Context& context_;
  TypeStore& types_;
  Builtins& builtins_;
  const Quantifier* alpha_;
};

}  // namespace

Context::Context() {
  Installer(*this).install();
}

Exception* Context::newException(Symbol name, Type* argument) {
  Exception* exception = arena.make(
      Exception{name, static_cast<std::uint32_t>(exceptions.size()), std::nullopt, argument});
  exceptions.push_back(exception);
  return exception;
}

}  // namespace paraml::front
