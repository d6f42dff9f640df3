// The stopped program's variables, their parts, and changes to them.
#pragma once

#include <deque>

#include "host/debug/grids.hpp"
#include "host/debug/scene.hpp"

namespace paraml::host::debug {

/// Good for one stop.
class Values {
 public:
  explicit Values(Target& target);

  std::vector<Variable> variables(ProcessAddress process, std::size_t frame);
  std::vector<Variable> globals();
  std::vector<Variable> parts(ValueId id, std::uint64_t first, std::size_t most);
  void set(ValueId id, const std::string& literal);
  std::vector<double> sample(ValueId id, const std::vector<Range>& ranges);
  Variable element(ValueId id, const std::vector<std::uint64_t>& index);

  std::string exceptionText(cellrt::NodeId node, gc::Word exception);
  /// Adds the mailboxes to a view. One has no name or type, but a variable that holds it has.
  void addMail(ProcessAddress process, const protocol::Examine::Answer& answer, ProcessView& view);

 private:
  struct Entry {
    std::string name;
    cellrt::NodeId node = 0;
    Datum value;
    bool isKnown = true;       ///< Whether its bits are
    std::optional<Slot> slot;  ///< If it is an element
    std::shared_ptr<Grid> grid;
  };

  std::vector<Entry> localEntries(ProcessAddress process, std::size_t frame);
  std::vector<Entry> globalEntries();
  std::vector<Variable> show(std::vector<Entry> entries);
  Variable show(Entry entry);
  Entry& at(ValueId id);

  /// Sees through the program's own abstract types.
  front::Type* opened(front::Type* type);
  std::uint64_t countParts(const Entry& entry);
  std::vector<Entry> partsOf(const Entry& entry, std::uint64_t first, std::size_t most);
  /// All of them, unless it is a sequence.
  std::vector<Entry> fewPartsOf(const Entry& entry);
  /// Where `set` would store, and what type.
  std::optional<std::pair<Slot, front::Type*>> targetOf(const Entry& entry);
  void findMailboxes(const Entry& entry, int depth, std::map<cellrt::Id, Entry>& holders);

  Target& target_;
  front::Context& context_;
  Heaps heaps_;
  std::deque<Entry> entries_;
};

}  // namespace paraml::host::debug
