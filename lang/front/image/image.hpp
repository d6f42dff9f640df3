// Writing the library's image, and reading it as programs need its parts.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "lang/front/context.hpp"

namespace paraml {
class InputArchive;
}

namespace paraml::front {

/// What users may see of the library's top level. Each type in it gets a name by which they can.
Environment publicFace(const Environment& top);

/// What each part of the library adds to its top level, by name.
using PartEnvironments = std::map<std::string, Environment>;

std::string writeImage(const Context& context, const Environment& top,
                       const PartEnvironments& parts,
                       const std::deque<core::Declaration>& declarations);

/// Loads the top level at once, and any other environment when it is first looked into.
class ImageReader {
 public:
  /// Makes a new `context` into the one from which the image was written.
  ImageReader(std::string_view image, Context& context);

  const Fixities& topFixities() const { return fixities_; }
  /// Empty if the library has no such part.
  const Environment& part(const std::string& name);

  /// All that the library's declarations bind.
  std::vector<core::VariableId> variables() const;

  /// Nothing unless the variable is bound by a declaration of the library.
  std::optional<core::Declaration> declarationOf(core::VariableId variable) const;

  /// The number is that of one of the library's exception declarations.
  const Exception* exception(std::uint32_t declaration);

 private:
  std::uint32_t tableEntry(std::size_t table, std::size_t index) const;

  /// The object whose number comes next.
  template <class T>
  T* reference(InputArchive& in);
  template <class T>
  T* object(std::uint32_t number);
  template <class T>
  std::span<T* const> references(InputArchive& in);

  // Each reads one record. The last argument only chooses among them.
  Type* read(InputArchive& in, std::uint32_t number, Type* /*kind*/);
  TypeName* read(InputArchive& in, std::uint32_t number, TypeName* /*kind*/);
  Quantifier* read(InputArchive& in, std::uint32_t number, Quantifier* /*kind*/);
  Exception* read(InputArchive& in, std::uint32_t number, Exception* /*kind*/);
  Value* read(InputArchive& in, std::uint32_t number, Value* /*kind*/);
  TypeStructure* read(InputArchive& in, std::uint32_t number, TypeStructure* /*kind*/);
  Environment* read(InputArchive& in, std::uint32_t number, Environment* /*kind*/);
  Signature* read(InputArchive& in, std::uint32_t number, Signature* /*kind*/);
  Functor* read(InputArchive& in, std::uint32_t number, Functor* /*kind*/);

  Symbol symbol(InputArchive& in);
  Scheme scheme(InputArchive& in);
  std::span<const NamedValue> constructors(InputArchive& in);
  std::span<const FixityDirective> fixities(InputArchive& in);
  std::vector<Entry> entries(InputArchive& in);
  void readDenotation(InputArchive& in, Value& value);

  std::string_view image_;
  Context& context_;
  std::uint32_t objectTable_ = 0;
  std::uint32_t variableTable_ = 0;
  std::uint32_t exceptionTable_ = 0;
  std::uint32_t variables_ = 0;
  Fixities fixities_;
  std::map<std::string, std::uint32_t> parts_;
  std::unordered_map<std::uint32_t, void*> loaded_;
};

}  // namespace paraml::front
