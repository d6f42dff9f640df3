// What the debugger asks of the nodes. Each request names the type of its answer. The host's own
// node and simulated cells get these as they are, and real cells get them encoded.
//
// Objects are named by their addresses, which hold while the program is stopped, since nothing is
// collected then. A node accepts only those that it has given out during the stop.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "cellrt/names.hpp"
#include "cellrt/recording.hpp"
#include "gc/value.hpp"
#include "host/debug/debugger.hpp"
#include "lang/code/rep.hpp"

namespace paraml::host::debug::protocol {

using cellrt::Id;
using cellrt::NodeId;
using gc::Word;
using MarkId = std::uint32_t;

struct Nothing {
  void serialize(auto& /*archive*/) {}
};

/// Why a node has stopped of its own accord.
struct Hit {
  State::Cause cause = State::Cause::Break;
  NodeId node = 0;
  Id process = 0;                   ///< 0 for none in particular
  std::optional<MarkId> statement;  ///< If it is at the start of one
  Word exception = 0;
  void serialize(auto& archive) { archive(cause, node, process, statement, exception); }
};

// Control. Of these only Halt is answered.

struct Halt : Nothing {
  using Answer = std::optional<Hit>;
};

struct Orders {
  std::set<MarkId> breakpoints;
  bool stopsAtFailures = true;
  void serialize(auto& archive) { archive(breakpoints, stopsAtFailures); }
};

struct Step {
  Motion motion = Motion::In;
  NodeId node = 0;
  Id process = 0;
  void serialize(auto& archive) { archive(motion, node, process); }
};

struct Resume {
  std::int64_t pausedNanoseconds = 0;  ///< In all stops so far
  /// The other nodes wait until this one has hit something, or says that it is Released.
  std::optional<Step> step;
  void serialize(auto& archive) { archive(pausedNanoseconds, step); }
};

// Processes.

/// The marks at which the frames of a process stand, the outermost first.
struct Path {
  struct Entry {
    MarkId mark = 0;
    std::uint64_t repeats = 1;
    void serialize(auto& archive) { archive(mark, repeats); }
  };
  std::vector<Entry> entries;
  bool cut = false;  ///< Frames are missing before the first
  void serialize(auto& archive) { archive(entries, cut); }
};

/// Processes that were made in the same place, have the same path and do the same.
struct Group {
  bool isMain = false;
  cellrt::SiteId site = 0;
  Path path;
  std::string doing;
  std::uint64_t count = 0;
  std::vector<Id> first;
  void serialize(auto& archive) { archive(isMain, site, path, doing, count, first); }
};

struct Survey : Nothing {
  using Answer = std::vector<Group>;
};

/// Where processes have been made.
struct Origin {
  cellrt::SiteId site = 0;
  cellrt::SiteId parent = 0;  ///< That of the first process to make one there
  Path path;
  void serialize(auto& archive) { archive(site, parent, path); }
};

/// Of a whole OS process, like Counts.
struct Origins : Nothing {
  using Answer = std::vector<Origin>;
};

struct Counts : Nothing {
  using Answer = std::vector<std::uint64_t>;  ///< By mark
};

struct Load : Nothing {
  struct Answer {
    std::int64_t busyNanoseconds = 0;
    std::int64_t elapsedNanoseconds = 0;
    std::uint64_t processes = 0;
    std::uint64_t runnable = 0;
    void serialize(auto& archive) {
      archive(busyNanoseconds, elapsedNanoseconds, processes, runnable);
    }
  };
};

struct Find {
  using Answer = std::optional<Id>;
  ProcessName name;
  void serialize(auto& archive) { archive(name); }
};

struct Examine {
  struct Letter {
    std::uint64_t bytes = 0;
    std::optional<Word> box;  ///< Nothing if it is too large to unpack
    void serialize(auto& archive) { archive(bytes, box); }
  };
  struct Mailbox {
    Id id = 0;
    std::uint64_t unread = 0;
    bool awaited = false;
    std::vector<Letter> first;
    void serialize(auto& archive) { archive(id, unread, awaited, first); }
  };
  struct Answer {
    std::string doing;
    std::vector<MarkId> stack;
    bool deeper = false;
    std::vector<Mailbox> mailboxes;
    void serialize(auto& archive) { archive(doing, stack, deeper, mailboxes); }
  };
  Id process = 0;
  void serialize(auto& archive) { archive(process); }
};

struct Held {
  code::Rep rep = code::Rep::Word;
  std::optional<Word> bits;
  void serialize(auto& archive) { archive(rep, bits); }
};

struct Locals {
  struct Answer {
    MarkId mark = 0;
    std::vector<Held> values;
    void serialize(auto& archive) { archive(mark, values); }
  };
  Id process = 0;
  std::uint64_t frame = 0;
  void serialize(auto& archive) { archive(process, frame); }
};

/// Only of the host. By their indices among the marks' globals.
struct Globals : Nothing {
  using Answer = std::vector<Held>;
};

// Objects.

/// One page of an object, and with it the first pages of some of those that it reaches.
struct Read {
  static constexpr std::size_t pageBytes = 1024;

  struct Page {
    Word object = 0;
    Word header = 0;
    std::uint64_t number = 0;
    std::string bytes;
    void serialize(auto& archive) { archive(object, header, number, bytes); }
  };
  using Answer = std::vector<Page>;
  Word object = 0;
  std::uint64_t page = 0;
  void serialize(auto& archive) { archive(object, page); }
};

/// Of the external that stands for a name.
struct Describe {
  struct Answer {
    Id id = 0;
    std::string text;  ///< Of a process or a mailbox
    void serialize(auto& archive) { archive(id, text); }
  };
  Word name = 0;
  void serialize(auto& archive) { archive(name); }
};

/// The value that a cell keeps for a distributed array; unit if it has none.
struct Share {
  using Answer = Word;
  Id name = 0;
  void serialize(auto& archive) { archive(name); }
};

/// Gives the bytes of the elements of each run, as far as its sequence has them.
struct Gather {
  struct Run {
    Word object = 0;
    std::uint64_t first = 0;
    std::uint64_t step = 1;
    std::uint64_t count = 0;
    void serialize(auto& archive) { archive(object, first, step, count); }
  };
  using Answer = std::vector<std::string>;
  std::uint64_t width = sizeof(Word);  ///< Of an element
  std::vector<Run> runs;
  void serialize(auto& archive) { archive(width, runs); }
};

/// Of an element of an array, or the contents of a ref.
struct Write {
  using Answer = Nothing;
  Word object = 0;
  std::uint64_t width = sizeof(Word);
  std::uint64_t index = 0;
  Word bits = 0;
  std::optional<std::string> bytes;  ///< In place of the bits, a new byte vector
  void serialize(auto& archive) { archive(object, width, index, bits, bytes); }
};

// clang-format off
/// The requests that an agent answers.
#define PARAML_QUESTIONS(X)                                                   \
  X(Survey) X(Origins) X(Counts) X(Load) X(Find) X(Examine) X(Locals) X(Globals) \
  X(Read) X(Describe) X(Share) X(Gather) X(Write)

#define PARAML_QUESTION(Question) , Question
using Request = std::variant<Halt, Orders, Resume PARAML_QUESTIONS(PARAML_QUESTION)>;
#undef PARAML_QUESTION
// clang-format on

/// From a cell to the host. On the wire it is its text, and then its kind.
enum class Report : std::uint8_t {
  Answer,
  Refused,
  Alert,     ///< It has hit something, and waits for Halt
  Released,  ///< See Resume
  Output,
  Errors,
};

}  // namespace paraml::host::debug::protocol
