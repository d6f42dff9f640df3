// What a front end can ask of a program that is being debugged. All answers are plain data.
//
// One thread runs the program, inside `run`. Any other may call the rest: a call waits until the
// program's thread has answered, which is at once while it is stopped and within a slice otherwise.
// A call that cannot be done throws Refusal, whose text is for the user.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace paraml::host {
struct Options;
}

namespace paraml::host::debug {

struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Lines and columns count from 1; line 0 is no place.
struct Place {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto operator<=>(const Place&) const = default;
};

/// "main", or a process's number as ML prints it.
using ProcessName = std::string;

struct State {
  enum class Kind : std::uint8_t { Running, Stopped, Ended };
  enum class Cause : std::uint8_t { Start, Breakpoint, Step, Break, Deadlock, Exception };

  Kind kind = Kind::Running;
  std::uint64_t serial = 0;  ///< Grows with each change of state
  // Of a stop:
  Cause cause = Cause::Start;
  ProcessName process;  ///< The one to show first
  Place place;          ///< Where that stands
  std::string text;     ///< The exception, the deadlock's explanation, or how the program ended

  int status = 0;           ///< The exit status, once it has ended
  std::string whyNotBack;   ///< Empty if Motion::Back is possible
  std::string backRepeats;  ///< If not empty, an effect outside that Back would have again

  // Only of an L program:
  std::uint64_t steps = 0;  ///< How many it has made
  std::string rule;         ///< That of the last step
  Place ruleAt;             ///< The statement to which that applied
  std::string remaining;    ///< The program that is left to run
};

enum class Motion : std::uint8_t {
  Run,
  In,    ///< To the process's next statement. The others run meanwhile, as for the next two
  Over,  ///< The same, but not in a function that it calls
  Out,
  Back,           ///< To its statement before, by replay. Refused while `backRepeats` is set
  BackRepeating,  ///< The same, once the user has agreed to that
};

struct SourceText {
  std::string name;
  std::string text;
  std::vector<std::uint32_t> lines;  ///< Those on which a statement starts, in order
};

/// A node of the activation tree, which stands for all the processes that have come this way.
struct Activity {
  enum class Kind : std::uint8_t { Process, Forall, Call, Branch, Loop, Statement };

  Kind kind = Kind::Process;
  std::uint32_t id = 0;      ///< For `members`
  std::uint32_t parent = 0;  ///< An earlier node's id; a root has its own
  std::string label;
  Place place;
  std::uint64_t repeats = 1;    ///< The most times that a recursion repeats this call
  std::uint64_t processes = 0;  ///< At or below it
  std::uint64_t here = 0;       ///< Those that stand at it
  std::string doing;            ///< What those do: "running", "waits for mail", ...
};

struct Marker {
  Place place;
  std::uint64_t processes = 0;
  std::vector<std::uint32_t> activities;  ///< The ids of the nodes at which they stand
};

struct Activities {
  std::vector<Activity> tree;  ///< Indexed by id, in the order of a walk from the top
  std::vector<Marker> markers;
};

struct Frame {
  std::string function;
  Place place;
  std::string calls;  ///< The function that it calls there, as the source names it
};

struct Mailbox {
  std::string name;
  std::uint64_t unread = 0;
  std::vector<std::string> first;  ///< A few of the messages, as far as their type is known
};

struct ProcessView {
  ProcessName name;
  std::string where;  ///< "the host", "cell 3"
  std::string doing;
  std::vector<Frame> stack;  ///< The program's own frames, the innermost first; at most 200
  bool deeper = false;       ///< There are more
  std::vector<Mailbox> mailboxes;
};

/// Good until the program moves.
using ValueId = std::uint32_t;

struct Variable {
  enum class Element : std::uint8_t { Bool, Integer, Real };

  ValueId id = 0;
  std::string name;
  std::string type;
  std::string text;         ///< As the REPL would print it, and bounded likewise
  std::uint64_t parts = 0;  ///< How many fields, elements or contents it has
  bool settable = false;  ///< It is a ref, or the element of an array, of a type that has literals
  /// Not empty if it can be drawn: an array, vector, Array2, array of arrays, distributed array,
  /// plural value or grid of numbers or booleans.
  std::vector<std::uint64_t> shape;
  Element element = Element::Integer;
};

/// `count` indices along one axis.
struct Range {
  std::uint64_t first = 0;
  std::uint64_t step = 1;
  std::uint64_t count = 1;
};

struct Profile {
  struct Count {
    Place place;
    std::string construct;  ///< "val", "function f", "then", "else", "case", "while", ...
    std::uint64_t times = 0;
    std::uint64_t elements = 0;  ///< In L: the active ones, summed over those times
  };
  struct Load {
    std::string name;  ///< "the host", "cell 3"
    double busySeconds = 0;
    std::uint64_t processes = 0;
    std::uint64_t runnable = 0;
  };

  std::vector<Count> counts;  ///< Of each statement, in the order of the source
  std::vector<Load> cells;    ///< The host's is last
  double seconds = 0;         ///< For which the program has run, without its stops
};

/// Called on the program's thread, so these must not call the debugger.
struct Listener {
  std::function<void(const State&)> changed;
  /// What the program prints, and the compiler's messages. They also go where `paraml run` puts
  /// them.
  std::function<void(bool isError, std::string_view text)> printed;
};

class Debugger {
 public:
  virtual ~Debugger() = default;

  /// Compiles the program and runs it, with a stop before its first statement. Returns only after
  /// `quit`, when no cell is left, and gives the exit status.
  virtual int run() = 0;
  /// Does not wait.
  virtual void quit() = 0;

  // At any time.
  virtual State state() = 0;
  virtual std::vector<SourceText> sources() = 0;
  /// Replaces those of a file. Each moves down to a line that has a statement; gives those lines.
  virtual std::vector<std::uint32_t> setBreakpoints(const std::string& file,
                                                    const std::vector<std::uint32_t>& lines) = 0;
  /// Whether an exception that ends a process other than the main one is a stop, as it is at first.
  virtual void stopAtFailures(bool stops) = 0;
  /// Break. The stop comes as a change of state.
  virtual void interrupt() = 0;
  /// Ends the run, and begins another with the same breakpoints.
  virtual void restart() = 0;

  // While it is stopped; `profile` and Back also after its end.
  virtual void resume(Motion motion, const ProcessName& process) = 0;
  virtual Activities activities() = 0;
  /// The first few of the processes that stand at a node of the latest `activities`.
  virtual std::vector<ProcessName> members(std::uint32_t activity, std::size_t most) = 0;
  virtual ProcessView process(const ProcessName& name) = 0;
  /// Of a frame of `ProcessView::stack`, the latest declared first.
  virtual std::vector<Variable> variables(const ProcessName& name, std::size_t frame) = 0;
  /// The top-level values that the main program has bound so far, the latest first.
  virtual std::vector<Variable> globals() = 0;
  virtual std::vector<Variable> parts(ValueId value, std::uint64_t first, std::size_t most) = 0;
  /// `literal` is as in ML: 3, ~2.5, true, #"a", "text", or a constant constructor.
  virtual void set(ValueId value, const std::string& literal) = 0;
  /// One range for each axis of `Variable::shape`; a slice has a count of 1 on all but two. Gives
  /// the elements row by row, with NaN for any that is missing. Only those leave their cells.
  virtual std::vector<double> sample(ValueId value, const std::vector<Range>& ranges) = 0;
  /// One element of what can be drawn, exactly.
  virtual Variable element(ValueId value, const std::vector<std::uint64_t>& index) = 0;
  virtual Profile profile() = 0;
};

/// For the ML program that `options` name. Throws if a file cannot be read.
std::unique_ptr<Debugger> makeMlDebugger(const Options& options, Listener listener);

}  // namespace paraml::host::debug
