#include "host/cluster/hosts.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <map>

#include "host/text.hpp"

namespace paraml::host {
namespace {

using cellrt::NodeId;
using cellrt::Shape;

constexpr std::size_t longestName = 255;
constexpr int mostRanges = 8;  ///< Pairs of brackets in one name

[[noreturn]] void refuse(std::string_view expected, std::string_view found) {
  const bool cut = found.size() > longestName;
  throw std::runtime_error(fmt::format("expected {}, but found {:?}{}", expected,
                                       found.substr(0, longestName), cut ? "..." : ""));
}

[[noreturn]] void refuseSize() {
  throw std::runtime_error(fmt::format("there can be at most {} cells", Shape::maxCells));
}

NodeId countIn(std::string_view text) {
  const std::optional<std::uint64_t> count = parseNumber(text);
  if (!count || *count > Shape::maxCells) {
    refuse(fmt::format("a number of cells up to {}", Shape::maxCells), text);
  }
  return *count;
}

bool isIpv6(const std::string& text) {
  in6_addr address{};
  return inet_pton(AF_INET6, text.c_str(), &address) == 1;
}

/// No launcher, and no shell behind one, can take such a word for anything but a name.
bool isPlainName(std::string_view text) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == '-';
  };
  return !text.empty() && text.size() <= longestName && !text.starts_with('-') &&
         std::ranges::all_of(text, isPlain);
}

/// At each separator outside brackets, leaving out the empty pieces.
std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces(1);
  bool inBrackets = false;
  for (const char letter : text) {
    inBrackets = letter == '[' || (inBrackets && letter != ']');
    if (inBrackets || separators.find(letter) == std::string_view::npos) {
      pieces.back() += letter;
    } else if (!pieces.back().empty()) {
      pieces.emplace_back();
    }
  }
  std::erase(pieces, "");
  return pieces;
}

/// `rack[1-2]n[08-10,15]` stands for eight names.
void expand(const std::string& pattern, std::vector<std::string>& names) {
  const std::size_t open = pattern.find('[');
  const std::size_t close = pattern.find(']', open);
  if (close == std::string::npos || pattern.find('[', open + 1) < close) {
    if (!isPlainName(pattern)) {
      refuse("a machine's name", pattern);
    }
    if (parseNumber(pattern).value_or(UINT64_MAX) <= Shape::maxCells) {
      refuse("a machine's name (write a count as NAME:4)", pattern);
    }
    if (names.size() == Shape::maxCells) {
      refuseSize();
    }
    names.push_back(pattern);
    return;
  }
  std::vector<std::string> ranges;
  boost::split(ranges, pattern.substr(open + 1, close - open - 1),
               [](char letter) { return letter == ','; });
  for (const std::string& range : ranges) {
    const std::string first = range.substr(0, range.find('-'));
    const std::optional<std::uint64_t> low = parseNumber(first);
    const std::optional<std::uint64_t> high = parseNumber(range.substr(range.find('-') + 1));
    if (!low || !high || *high < *low) {
      refuse("a range such as 01-16", range);
    }
    for (std::uint64_t number = *low; number <= *high; ++number) {
      expand(fmt::format("{}{:0{}}{}", pattern.substr(0, open), number, first.size(),
                         pattern.substr(close + 1)),
             names);
    }
  }
}

/// Takes `[USER@]NAME`, with a count as `NAME:4`, `NAME*4`, `4*NAME` or `4/NAME`.
HostEntry parseEntry(std::string word) {
  HostEntry entry;
  const std::size_t first = word.find_first_of("*/");
  if (first != std::string::npos && parseNumber(word.substr(0, first))) {
    entry.cells = countIn(word.substr(0, first));
    word.erase(0, first + 1);
  }
  if (const std::size_t at = word.find('@'); at != std::string::npos) {
    entry.user = word.substr(0, at);
    word.erase(0, at + 1);
    if (!isPlainName(entry.user)) {
      refuse("a user's name", entry.user);
    }
  }
  const std::size_t last = word.find_last_of(":*]");
  if (!entry.cells && last != std::string::npos && word[last] != ']' && !isIpv6(word)) {
    entry.cells = countIn(word.substr(last + 1));
    word.erase(last);
  }
  const bool bracketed = word.starts_with('[') && word.ends_with(']');
  const std::string inner = bracketed ? word.substr(1, word.size() - 2) : "";
  entry.name = isIpv6(inner) ? inner : word;
  return entry;
}

/// Takes a word after a name: `4`, or a setting of Open MPI's or MPICH's.
void applySetting(HostEntry& entry, const std::string& word, std::optional<NodeId>& most) {
  const std::size_t equals = word.find('=');
  const std::string key = equals == std::string::npos ? "" : word.substr(0, equals);
  const std::string value = word.substr(equals + 1);
  if (parseNumber(word) || key == "slots" || key == "cpu" || key == "count") {
    if (entry.cells) {
      refuse("one count for a machine", word);
    }
    entry.cells = countIn(value);
  } else if (key == "max_slots" || key == "max-slots") {
    most = countIn(value);
  } else if ((key == "user" || key == "username") && isPlainName(value)) {
    entry.user = value;
  } else if (key != "ifhn" && key != "binding") {
    refuse("a count such as slots=4, or a comma before another machine", word);
  }
}

class HostList {
 public:
  void addLine(std::string_view line) {
    for (const std::string& item : split(line, ",")) {
      addItem(item);
    }
  }

  std::vector<HostEntry> take() {
    std::erase_if(entries_, [](const HostEntry& entry) { return entry.cells == 0U; });
    return std::move(entries_);
  }

 private:
  void addItem(std::string_view item) {
    std::vector<std::string> words;
    for (const std::string& word : split(item, " \t\r\n")) {
      const auto joins = [](char letter) { return letter == '=' || letter == ':'; };
      if (!words.empty() && !words.back().ends_with("::") &&
          (joins(word.front()) || joins(words.back().back()))) {
        words.back() += word;
      } else {
        words.push_back(word);
      }
    }
    if (words.empty()) {
      return;
    }
    HostEntry entry = parseEntry(words.front());
    std::optional<NodeId> most;
    for (const std::string& word : std::span(words).subspan(1)) {
      applySetting(entry, word, most);
    }
    std::vector<std::string> names;
    if (isIpv6(entry.name)) {
      names.push_back(entry.name);
    } else if (std::ranges::count(entry.name, '[') > mostRanges) {
      refuse("a machine's name", entry.name);
    } else {
      expand(entry.name, names);
    }
    for (std::string& name : names) {
      add({std::move(name), entry.user, entry.cells ? entry.cells : most});
    }
  }

  void add(const HostEntry& entry) {
    // Even a machine without cells counts, so that the work has a bound.
    total_ += std::max<NodeId>(entry.cells.value_or(1), 1);
    if (total_ > Shape::maxCells) {
      refuseSize();
    }
    const auto [place, isNew] = places_.emplace(entry.login(), entries_.size());
    if (isNew) {
      entries_.push_back(entry);
    } else {
      std::optional<NodeId>& cells = entries_[place->second].cells;
      cells = cells.value_or(1) + entry.cells.value_or(1);
    }
  }

  std::vector<HostEntry> entries_;
  std::map<std::string, std::size_t> places_;
  std::uint64_t total_ = 0;
};

}  // namespace

std::vector<HostEntry> parseHosts(std::string_view text) {
  HostList list;
  for (const std::string& line : split(text, "\r\n")) {
    list.addLine(line);
  }
  std::vector<HostEntry> entries = list.take();
  if (entries.empty()) {
    refuse("a machine", text);
  }
  return entries;
}

std::vector<HostEntry> readHostFile(const std::string& path) {
  HostList list;
  int number = 0;
  for (const std::string& line : readLines(path)) {
    ++number;
    try {
      list.addLine(line.substr(0, line.find('#')));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("{}:{}: {}", path, number, error.what()));
    }
  }
  std::vector<HostEntry> entries = list.take();
  if (entries.empty()) {
    throw std::runtime_error(path + " names no machine");
  }
  return entries;
}

std::vector<NodeId> spread(NodeId total, std::span<const NodeId> weights) {
  const std::uint64_t sum = std::accumulate(weights.begin(), weights.end(), std::uint64_t{0});
  std::vector<NodeId> shares;
  std::uint64_t weightSoFar = 0;
  NodeId given = 0;
  for (const NodeId weight : weights) {
    weightSoFar += weight;
    shares.push_back((((weightSoFar * total) + sum - 1) / sum) - given);
    given += shares.back();
  }
  return shares;
}

}  // namespace paraml::host
