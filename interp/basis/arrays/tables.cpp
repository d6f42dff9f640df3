// The primitives of stdlib/formats/rows.sml, which says what each gives.
#include <fmt/format.h>

#include <memory>
#include <span>

#include "interp/basis/arrays/fields.hpp"
#include "interp/basis/arrays/groups.hpp"

namespace paraml::interp::basis::arrays {
namespace {

/// Fit for a message.
std::string quoted(std::string_view field) {
  constexpr std::size_t longest = 40;
  std::string text(field.substr(0, longest));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, '?');
  return "`" + text + (field.size() > longest ? "...`" : "`");
}

/// The first number that has a certain mark, or better, the first in which it must be decimal.
struct Sighting {
  char mark;
  bool isSure = false;
  Int line = -1;
  std::string_view number;

  void look(std::string_view field, Int at) {
    const std::size_t index = isSure ? std::string_view::npos : field.find(mark);
    if (index != std::string_view::npos && (line < 0 || !mayGroup(field, index))) {
      *this = {mark, !mayGroup(field, index), at, field};
    }
  }

  Value save(gc::Heap& heap) const {
    return line < 0
               ? none
               : some(heap, heap.makeRecord({Value::fromInt(line), heap.makeString(quoted(number)),
                                             Value::fromBool(isSure)}));
  }
};

/// Reads whole lines, which it counts from 0. A space as the separator stands for any run of
/// blanks.
template <class T>
class RowReader {
 public:
  RowReader(std::string_view text, char separator, Int columns, bool strictly)
      : next_(text.data()),
        end_(text.data() + text.size()),
        separator_(separator),
        columns_(columns),
        strictly_(strictly) {}

  Value read(gc::Heap& heap) {
    const Value values = makeBuffer(heap, mostValues() * sizeof(T));
    out_ = reinterpret_cast<T*>(values.bytes());
    Int rows = 0;
    for (; next_ != end_; ++line_) {
      if (!skipEmptyLine()) {
        ++rows;
        if (gap_ >= 0 || !readRow()) {
          break;
        }
      }
      next_ += end_ - next_ >= 2 && next_[0] == '\r' && next_[1] == '\n' ? 2 : next_ != end_;
    }
    const Value fault = fault_.empty() ? none : some(heap, heap.makeString(fault_));
    const Value gap =
        gap_ < 0
            ? none
            : some(heap, heap.makeRecord({Value::fromInt(gap_), Value::fromBool(next_ != end_)}));
    return heap.makeRecord({values, Value::fromInt(rows), Value::fromInt(line_), fault, gap,
                            point_.save(heap), comma_.save(heap)});
  }

 private:
  Int mostValues() const {
    const Int ends = withVectors([first = next_, size = end_ - next_](auto /*width*/) {
      unsigned count = 0;
      for (Int i = 1; i < size; ++i) {
        count += (first[i - 1] == '\n') | ((first[i - 1] == '\r') & (first[i] != '\n'));
      }
      return count;
    });
    return std::min((ends + 1) * columns_, ((end_ - next_) / 2) + 1);
  }

  bool endsLine(const char* at) const { return at == end_ || *at == '\n' || *at == '\r'; }
  bool endsField(const char* at) const {
    return endsLine(at) || *at == separator_ || (separator_ == ' ' && *at == '\t');
  }
  bool isPadding(char c) const { return c == ' ' || (c == '\t' && separator_ != '\t'); }
  void skipPadding() {
    while (next_ != end_ && isPadding(*next_)) {
      ++next_;
    }
  }

  /// A line of separators, or a blank one in a single column, is a row of empty fields.
  bool skipEmptyLine() {
    const char* at = next_;
    bool isRow = columns_ == 1;
    for (; !endsLine(at) && (isPadding(*at) || *at == separator_ || *at == '"'); ++at) {
      isRow = isRow || !isPadding(*at);
    }
    if (!endsLine(at)) {
      return false;
    }
    gap_ = gap_ < 0 && isRow ? line_ : gap_;
    next_ = at;
    return true;
  }

  bool refuse(std::string cause) {
    fault_ = std::move(cause);
    return false;
  }

  bool readRow() {
    Int fields = 0;
    for (bool more = true; more && fields < columns_; more = passSeparator()) {
      if (++fields; !readPlainNumber() && !readAnyField(fields)) {
        return false;
      }
      if (fields == columns_ && endsLine(next_)) {
        return true;
      }
    }
    for (Int extra = fields + 1; !endsLine(next_); ++extra, passSeparator()) {
      fields = takeField().empty() ? fields : extra;
    }
    return fields == columns_ || refuse(fmt::format("this row has {} field{}, and the table has {}",
                                                    fields, fields == 1 ? "" : "s", columns_));
  }

  bool passSeparator() {
    if (separator_ == ' ') {
      skipPadding();
      return !endsLine(next_);
    }
    const bool more = !endsLine(next_);
    next_ += more;
    return more;
  }

  bool readPlainNumber() {
    std::conditional_t<std::is_floating_point_v<T>, T, Int> number{};
    const auto [stop, error] = std::from_chars(next_, end_, number);
    if (error != std::errc() || !endsField(stop) || !holds<T>(number) ||
        (std::is_same_v<T, Bool> && strictly_)) {
      return false;
    }
    if constexpr (std::is_floating_point_v<T>) {
      point_.look({next_, stop}, line_);
    }
    *out_++ = static_cast<T>(number);
    next_ = stop;
    return true;
  }

  std::string_view trimmed(std::string_view field) const {
    while (!field.empty() && isPadding(field.back())) {
      field.remove_suffix(1);
    }
    while (!field.empty() && isPadding(field.front())) {
      field.remove_prefix(1);
    }
    return field;
  }

  /// Without its padding and quotes.
  std::string_view takeField() {
    skipPadding();
    const char* first = next_;
    for (bool inQuotes = false; inQuotes ? !endsLine(next_) : !endsField(next_); ++next_) {
      inQuotes = inQuotes != (*next_ == '"');
    }
    const std::string_view field = trimmed({first, next_});
    const bool isQuoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
    return isQuoted ? trimmed(field.substr(1, field.size() - 2)) : field;
  }

  bool readAnyField(Int column) {
    const std::string_view field = takeField();
    if (field.empty()) {
      return refuse(fmt::format("field {} is empty", column));
    }
    const Reading reading = readField(field, strictly_, plain_, *out_);
    if (reading != Reading::Held) {
      const bool isGrouped =
          field.find_first_not_of("+-0123456789.,' \u00A0\u202F") == std::string_view::npos &&
          field.find_first_of(",' \u00A0\u202F") != std::string_view::npos;
      return refuse(fmt::format("field {}: {} is not {}", column, quoted(field),
                                reading == Reading::NotHeld ? kindName<T>
                                : isGrouped ? "a number (save numbers without thousands separators)"
                                            : "a number"));
    }
    ++out_;
    point_.look(field, line_);
    comma_.look(field, line_);
    return true;
  }

  const char* next_;
  const char* end_;
  char separator_;
  Int columns_;
  bool strictly_;
  T* out_ = nullptr;
  Int line_ = 0;
  Int gap_ = -1;
  Sighting point_{'.'};
  Sighting comma_{','};
  std::string plain_;
  std::string fault_;
};

Value parse(PrimitiveCall& call, std::string_view text, Int size, char separator, Int columns,
            Kind kind, bool strictly) {
  call.charge(4 * size);
  return withKind(kind, [&]<class T>(T) {
    return RowReader<T>(text.substr(0, size), separator, columns, strictly).read(*call.heap);
  });
}

bool isValue(std::string_view field) {
  std::string plain;
  double value = 0;
  return readField(field, false, plain, value) != Reading::NoValue;
}

constexpr std::size_t longestNumber = 32;

/// A real has the fewest digits that read back as itself, and never looks like an integer.
template <class T>
char* printNumber(char* out, T value) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) {
      return std::copy_n("nan", 3, out);
    }
    char* past = std::to_chars(out, out + longestNumber, value).ptr;
    const auto isWhole = [](char c) { return c == '-' || isDigit(c); };
    return std::all_of(out, past, isWhole) ? std::copy_n(".0", 2, past) : past;
  } else {
    return std::to_chars(out, out + longestNumber, value).ptr;
  }
}

Value print(PrimitiveCall& call, Kind kind, Value place, Int count, Int column, Int columns,
            char separator) {
  const auto text = std::make_unique_for_overwrite<char[]>(count * longestNumber);
  char* out = text.get();
  withKind(kind, [&]<class T>(T) {
    for (const T value : std::span(elementsAt<T>(place), count)) {
      out = printNumber(out, value);
      column = column + 1 == columns ? 0 : column + 1;
      *out++ = column == 0 ? '\n' : separator;
    }
  });
  call.charge(8 * (out - text.get()));
  const Value bytes = makeBuffer(*call.heap, out - text.get());
  std::copy(text.get(), out, bytes.bytes());
  return bytes;
}

}  // namespace

void addTablePrimitives(PrimitiveTable& table) {
  table["table_parse"] = adapt<parse>;
  table["table_is_value"] = adapt<isValue>;
  table["table_print"] = adapt<print>;
}

}  // namespace paraml::interp::basis::arrays
