#include "host/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>

#include "cellrt/cell.hpp"
#include "cellrt/system.hpp"
#include "host/descriptor.hpp"
#include "host/machine_file.hpp"
#include "lang/support/files.hpp"

namespace paraml::host {
namespace {

using Command = Options::Command;

constexpr std::size_t stressNurseryBytes = 4096;
constexpr cellrt::Shape largestScaled{32, 32};

constexpr std::uint64_t usualSharingMegabytes = 256;
/// Simulated cells are all in this OS process, and forget only what is beyond their budgets.
constexpr std::uint64_t simulatedSharingMegabytes = 4096;
constexpr std::uint64_t mostMegabytes = std::uint64_t{1} << 40U;

constexpr const char* help =
    R"(paraML: Standard ML in which any closure can become a process on another cell.

Usage:
  paraml [OPTIONS]                             start the REPL
  paraml run [OPTIONS] FILE... [--] [ARG...]   run a program
  paraml check [OPTIONS] FILE...               only type-check it
  paraml scale [OPTIONS] FILE... [--] [ARG...] simulate it on 1, 4, ... 1,024 cells

A FILE is Standard ML (.sml, .sig, .fun, .ML), an ML Basis file (.mlb) or a group (.cm).

Options:
  --cells N | ROWSxCOLS         how many cells (default: one for each core)
  --engine native|interp        how code runs (default: native on x86-64)
  --transport shm|zmq           whether cells also talk through shared memory (default: shm)
  --sharing MEGABYTES           a cell's budget for data that need not cross again (default: 256)
  --max-stack SIZE              the most stack for one process, such as 64M (default: 1G)
  --max-heap SIZE               the most heap for one cell (default: half the machine's memory)
  --simulate N | ROWSxCOLS      run on so many cells of a simulated AP1000
  --machine NAME | FILE.json    what is simulated: ap1000 (the default), cluster, or your own
  --seed N                      which legal schedule the simulation takes (default: 0)
  --faults N                    let N simulated cells die, at moments that the seed chooses
  --explore K                   try K seeds, and name the first whose output differs
  --stats                       print the time, each cell's busy share, and the traffic
  --trace FILE.json             write a trace for Perfetto
  --report FILE.html            write a page that shows the run
  --mlb-path-var 'NAME PATH'    what $(NAME) means in an ML Basis file
  --mlb-path-map FILE           the same, for each line of FILE
  --version                     print the version
  -h, --help                    print this help

In the REPL, :help lists its commands. `man paraml` says more.
)";

std::optional<std::uint64_t> parseNumber(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<std::uint32_t> parseCount(std::string_view text) {
  const std::uint64_t count = parseNumber(text).value_or(0);
  return count >= 1 && count <= cellrt::Shape::maxCells ? std::optional<std::uint32_t>(count)
                                                        : std::nullopt;
}

cellrt::Shape squarest(std::uint32_t cells) {
  std::uint32_t rows = 1;
  for (std::uint32_t divisor = 2; divisor * divisor <= cells; ++divisor) {
    rows = cells % divisor == 0 ? divisor : rows;
  }
  return {rows, cells / rows};
}

/// Takes "NAME PATH" or "NAME=PATH".
void setPathVariable(Options& options, const std::string& definition) {
  const std::string line = boost::trim_copy(definition);
  const std::size_t end = line.find_first_of(" \t=");
  if (end == std::string::npos) {
    throw CLI::ValidationError(
        fmt::format("expected a path variable and its path, but found \"{}\"", line));
  }
  options.pathVariables[line.substr(0, end)] = boost::trim_copy(line.substr(end + 1));
}

void readPathMap(Options& options, const std::string& file) {
  constexpr std::string_view byteOrderMark = "\uFEFF";
  std::string text = readSource(file);
  std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
  for (std::string line; std::getline(lines >> std::ws, line);) {
    setPathVariable(options, line);
  }
}

bool isSourceName(std::string_view word) {
  return kindOfSource(word) != SourceKind::Unknown;
}

/// Whether it is a file that starts with `#!`. A pipe is left unread.
bool isScript(const std::string& path) {
  std::error_code ignored;
  std::string start(2, ' ');
  return std::filesystem::is_regular_file(path, ignored) &&
         std::ifstream(path).read(start.data(), 2) && start == "#!";
}

void addShapeOption(CLI::App& app, const std::string& name, Options& options) {
  app.add_option_function<std::string>(name, [&options, name](const std::string& text) {
    const std::optional<cellrt::Shape> shape = parseShape(text);
    if (!shape) {
      throw CLI::ValidationError(
          name, fmt::format("expected N or ROWSxCOLS, for 1 to {} cells, but found \"{}\"",
                            cellrt::Shape::maxCells, text));
    }
    options.shape = *shape;
  });
}

void addNumberOption(CLI::App& app, const std::string& name, std::uint64_t least, auto& number) {
  app.add_option_function<std::string>(name, [&number, name, least](const std::string& text) {
    const std::optional<std::uint64_t> parsed = parseNumber(text);
    if (!parsed || *parsed < least) {
      throw CLI::ValidationError(
          name, fmt::format("expected a whole number from {} up, but found \"{}\"", least, text));
    }
    const std::uint64_t given = *parsed;
    number = given;
  });
}

/// A size is in megabytes, unless it has a unit.
void addSizeOption(CLI::App& app, const std::string& name, std::optional<std::uint64_t>& size) {
  app.add_option_function<std::string>(name, [&size, name](const std::string& text) {
    const std::map<std::string, unsigned> shifts{{"", 0},    {"M", 0},  {"MB", 0}, {"G", 10},
                                                 {"GB", 10}, {"T", 20}, {"TB", 20}};
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const std::uint64_t count = parseNumber(text.substr(0, digits)).value_or(0);
    const auto unit = shifts.find(boost::to_upper_copy(boost::trim_copy(text.substr(digits))));
    if (count == 0 || unit == shifts.end() || count > mostMegabytes >> unit->second) {
      throw CLI::ValidationError(
          name, fmt::format("expected a size such as 512M or 4G, but found \"{}\"", text));
    }
    size = count << unit->second;
  });
}

void declareSimulationOptions(CLI::App& app, Options& options) {
  addShapeOption(app, "--simulate", options);
  addNumberOption(app, "--seed", 0, options.seed);
  addNumberOption(app, "--faults", 0, options.faults);
  addNumberOption(app, "--explore", 1, options.explored);
  app.add_option_function<std::string>("--machine", [&](const std::string& name) {
    try {
      options.simulated = machineNamed(name);
    } catch (const std::runtime_error& error) {
      throw CLI::ValidationError("--machine", error.what());
    }
  });
  app.add_flag("--stats", options.stats);
  app.add_option("--trace", options.traceFile);
  app.add_option("--report", options.reportFile);
}

/// Refuses the options that make no sense together, and sets those that follow from others.
void settleSimulationOptions(const CLI::App& app, Options& options) {
  const auto refuse = [&](std::initializer_list<const char*> names, const char* reason) {
    for (const char* name : names) {
      if (app.count(name) > 0) {
        throw CLI::ValidationError(fmt::format("{} {}", name, reason));
      }
    }
  };
  if (options.command == Command::Scale) {
    refuse({"--explore", "--stats", "--trace"}, "does not go with scale");
    options.shape = app.count("--simulate") > 0 ? options.shape : largestScaled;
  }
  if (options.command == Command::Scale || app.count("--simulate") > 0) {
    refuse({"--cells"}, "is for real cells; --simulate gives the number of simulated ones");
    refuse({"--transport"}, "is for real cells");
    options.simulated = options.simulated.value_or(cellrt::MachineModel());
  } else {
    refuse({"--machine", "--seed", "--faults", "--explore"}, "needs --simulate");
  }
  if (options.command != Command::Run) {
    refuse({"--explore"}, "goes with run");
  } else if (options.explored > 0) {
    refuse({"--stats", "--trace", "--report"}, "is for one run: use it with --seed");
  }
  for (const std::string& file : {options.traceFile, options.reportFile}) {
    if (isSourceName(file) || std::ranges::count(options.files, file) > 0) {
      throw CLI::ValidationError(fmt::format("{} would be overwritten; is a name missing?", file));
    }
  }
  const auto resolved = [](const std::string& file) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
  };
  if (!resolved(options.traceFile).empty() &&
      resolved(options.traceFile) == resolved(options.reportFile)) {
    throw CLI::ValidationError("--trace and --report need a file each");
  }
  if (!options.traceFile.empty()) {
    options.detail = cellrt::Detail::Events;
  } else if (options.stats || !options.reportFile.empty()) {
    options.detail = cellrt::Detail::Summary;
  }
}

void declareOptions(CLI::App& app, Options& options) {
  app.set_version_flag("--version");
  const auto setEngine = [&](const std::string& name) {
    if (name != "native" && name != "interp") {
      throw CLI::ValidationError("--engine",
                                 fmt::format("expected native or interp, but found \"{}\"", name));
    }
    if (name == "native" && interp::defaultEngine() != interp::EngineKind::Native) {
      throw CLI::ValidationError("--engine", "there is no native engine for this processor");
    }
    options.engine =
        name == "native" ? interp::EngineKind::Native : interp::EngineKind::Interpreter;
  };
  app.option_defaults()->take_last();
  addShapeOption(app, "--cells", options);
  addNumberOption(app, "--sharing", 0, options.sharingMegabytes);
  addSizeOption(app, "--max-stack", options.stackMegabytes);
  addSizeOption(app, "--max-heap", options.heapMegabytes);
  declareSimulationOptions(app, options);
  app.add_option_function<std::string>("--engine", setEngine);
  app.add_option_function<std::string>("--transport", [&](const std::string& name) {
    if (name != "shm" && name != "zmq") {
      throw CLI::ValidationError("--transport",
                                 fmt::format("expected shm or zmq, but found \"{}\"", name));
    }
    options.sharesMemory = name == "shm";
  });
  for (const auto& [name, take] :
       {std::pair{"--mlb-path-var", &setPathVariable}, std::pair{"--mlb-path-map", &readPathMap}}) {
    app.add_option_function<std::string>(name, std::bind_front(take, std::ref(options)))
        ->trigger_on_parse();
  }
  app.add_flag("--stress", options.stress);
  app.add_flag("--gc-stats", options.gcStats);
  app.add_flag("--check-ir", options.compiler.check);
  app.add_option("--disable-pass", options.compiler.disabled)->take_all()->allow_extra_args(false);
  app.add_option("--dump-pass", options.compiler.dumped)->take_all()->allow_extra_args(false);
  if (options.command == Command::Cell) {
    app.add_flag("--serves-repl", options.servesRepl);
    app.add_option("--detail", options.detail);
    app.add_option_function<std::int64_t>(
        "--origin", [&](std::int64_t time) { options.origin = cellrt::Time(time); });
    app.add_option("--self", options.self)->required();
    app.add_option("--incarnation", options.incarnation);
    app.add_option("--lane", options.lane);
    app.add_option("--sockets", options.socketFolder)->required();
  }
}

/// Takes the words that follow the options: the files, and then the program's arguments. A script
/// is one file, and all that follows it is its own.
void takeOperands(Options& options, const std::vector<std::string>& words) {
  if (!words.empty() && words[0].starts_with('-')) {
    throw CLI::ValidationError("unknown option " + words[0]);
  }
  if (words.empty()) {
    if (options.command != Command::Repl) {
      throw CLI::ValidationError("a file is needed");
    }
    return;
  }
  const bool alone = options.command == Command::Cell || isScript(words[0]);
  if (options.command == Command::Repl) {
    if (!alone) {
      throw CLI::ValidationError(fmt::format(
          "unexpected \"{}\"; to run a program, use paraml run [OPTIONS] FILE.sml", words[0]));
    }
    options.command = Command::Run;
  }
  auto rest = words.begin() + 1;
  if (options.command == Command::Check) {
    rest = words.end();
  } else if (!alone) {
    rest = std::find_if_not(rest, words.end(), isSourceName);
  }
  options.files.assign(words.begin(), rest);
  options.arguments.assign(rest + (!alone && rest != words.end() && *rest == "--" ? 1 : 0),
                           words.end());
}

}  // namespace

interp::MachineOptions Options::machineOptions() const {
  return {.engine = engine,
          .heap = {.nurseryBytes = stress ? stressNurseryBytes : 0,
                   .limitBytes = heapMegabytes.value_or(0) << 20U},
          .moveStacks = stress,
          .stackLimitBytes =
              stackMegabytes ? *stackMegabytes << 20U : interp::MachineOptions().stackLimitBytes};
}

cellrt::CellOptions Options::cellOptions(cellrt::NodeId node) const {
  const std::uint64_t megabytes = sharingMegabytes.value_or(
      simulated ? std::min(usualSharingMegabytes, simulatedSharingMegabytes / shape.nodes())
                : usualSharingMegabytes);
  return {.shape = shape,
          .self = node,
          .incarnation = incarnation,
          .programName = program(),
          .arguments = arguments,
          .folder = startingFolder(),
          .interactive = command == Command::Repl || servesRepl,
          .simulated = simulated.has_value(),
          .sharingBytes = std::min(megabytes, mostMegabytes) << 20U,
          .detail = detail,
          .origin = origin};
}

std::optional<cellrt::Shape> parseShape(std::string_view text) {
  const std::size_t times = text.find('x');
  const std::optional<std::uint32_t> first = parseCount(text.substr(0, times));
  if (!first || times == std::string_view::npos) {
    return first ? std::optional(squarest(*first)) : std::nullopt;
  }
  const std::optional<std::uint32_t> columns = parseCount(text.substr(times + 1));
  if (!columns || *first * *columns > cellrt::Shape::maxCells) {
    return std::nullopt;
  }
  return cellrt::Shape{*first, *columns};
}

std::variant<Options, int> parseCommandLine(std::vector<std::string> words) {
  Options options;
  options.shape = squarest(cellrt::usableCores());
  const std::map<std::string, Command> commands{{"run", Command::Run},
                                                {"check", Command::Check},
                                                {"scale", Command::Scale},
                                                {"cell", Command::Cell}};
  if (!words.empty() && commands.contains(words[0])) {
    options.command = commands.at(words[0]);
    words.erase(words.begin());
  }
  CLI::App app;
  app.prefix_command();
  declareOptions(app, options);
  try {
    std::ranges::reverse(words);
    app.parse(words);
    takeOperands(options, app.remaining());
    settleSimulationOptions(app, options);
    return options;
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", help);
    return 0;
  } catch (const CLI::CallForVersion&) {
    fmt::print("paraml {}\n", PARAML_VERSION);
    return 0;
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "paraml: {}\nTry paraml --help.\n", error.what());
    return usageStatus;
  }
}

std::vector<std::string> cellCommandLine(const Options& options, cellrt::NodeId cell,
                                         cellrt::Incarnation incarnation,
                                         const std::string& socketFolder, std::optional<int> lane) {
  std::vector<std::string> words{
      "cell",
      fmt::format("--self={}", cell),
      fmt::format("--incarnation={}", incarnation),
      fmt::format("--cells={}x{}", options.shape.rows, options.shape.columns),
      options.engine == interp::EngineKind::Native ? "--engine=native" : "--engine=interp",
      fmt::format("--detail={}", static_cast<int>(options.detail)),
      fmt::format("--origin={}", options.origin.count()),
      "--sockets=" + socketFolder};
  if (options.sharingMegabytes) {
    words.push_back(fmt::format("--sharing={}", *options.sharingMegabytes));
  }
  if (options.stackMegabytes) {
    words.push_back(fmt::format("--max-stack={}", *options.stackMegabytes));
  }
  if (options.heapMegabytes) {
    words.push_back(fmt::format("--max-heap={}", *options.heapMegabytes));
  }
  if (lane) {
    words.push_back(fmt::format("--lane={}", *lane));
  }
  if (options.stress) {
    words.emplace_back("--stress");
  }
  if (options.command == Command::Repl) {
    words.emplace_back("--serves-repl");
  }
  if (options.gcStats) {
    words.emplace_back("--gc-stats");
  }
  words.push_back(options.program());
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());
  return words;
}

}  // namespace paraml::host
