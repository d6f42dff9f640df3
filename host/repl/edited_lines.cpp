// libedit reads its keys through a function of ours, which serves the processes meanwhile. Before
// their output is shown the line being typed is erased, and afterwards it is drawn again.
#include <fmt/format.h>
#include <termios.h>

#include <array>
#include <clocale>
#include <cwchar>

#include "host/repl/completion.hpp"
#include "host/repl/history.hpp"
#include "host/repl/lines.hpp"
#include "host/repl/standard_input.hpp"

namespace paraml::host {
namespace {

constexpr std::size_t tabColumns = 8;
constexpr const char* indentation = "  ";

/// While this is on, the terminal puts what is pasted between two marks, the first of which is
/// bound as a key. It is off while ML runs, since ML may read the terminal.
void markPastes(bool on) {
  fmt::print("\x1b[?2004{}", on ? 'h' : 'l');
  std::fflush(stdout);
}
constexpr std::wstring_view endOfPaste = L"\x1b[201~";

/// Terminals paste a line's end as a carriage return. Other control characters are left out.
std::wstring asTyped(std::wstring_view pasted) {
  std::wstring text;
  for (const wchar_t character : pasted) {
    if (character == L'\r' || character == L'\n') {
      text += L'\n';
    } else if (character >= L' ' || character == L'\t') {
      text += character;
    }
  }
  return text.erase(text.find_last_not_of(L'\n') + 1);
}

/// Beside the keys of Emacs, which libedit has.
constexpr std::array<std::pair<const char*, const char*>, 9> extraKeys{{
    {"\\e[200~", "paraml-paste"},
    {"^I", "paraml-complete"},
    {"^R", "em-inc-search-prev"},
    {"^W", "ed-delete-prev-word"},
    {"\\e[1~", "ed-move-to-beg"},
    {"\\e[4~", "ed-move-to-end"},
    {"\\e[3~", "ed-delete-next-char"},
    {"\\e[1;5C", "em-next-word"},
    {"\\e[1;5D", "ed-prev-word"},
}};

/// How many rows below the prompt's the end of `text` is.
std::size_t rowAfter(std::size_t column, std::wstring_view text, std::size_t columns) {
  std::size_t row = 0;
  for (const wchar_t character : text) {
    const std::size_t width =
        character == L'\t' ? tabColumns - (column % tabColumns) : std::max(wcwidth(character), 0);
    column += width;
    if (character == L'\n' || column >= columns) {
      column = column > columns ? width : 0;
      ++row;
    }
  }
  return row;
}

class EditedLines final : public Lines {
 public:
  EditedLines(Session& session, Console& console, Signals& signals)
      : session_(session), input_(session), console_(console), signals_(signals) {
    EditLine* editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_HIST, history, history_.entries());
    el_set(editor, EL_PROMPT, +[](EditLine* from) { return of(from).prompt_.data(); });
    el_set(editor, EL_GETCFN, +[](EditLine* from, wchar_t* key) { return of(from).readKey(*key); });
    el_set(
        editor, EL_ADDFN, "paraml-complete", "Complete a name",
        +[](EditLine* from, int /*key*/) { return of(from).onTab(); });
    el_set(
        editor, EL_ADDFN, "paraml-paste", "Insert what is pasted",
        +[](EditLine* from, int /*key*/) { return of(from).onPaste(); });
    for (const auto& [key, function] : extraKeys) {
      el_set(editor, EL_BIND, key, function, nullptr);
    }
    // Pasted lines may be for TextIO.stdIn, and must keep their newlines.
    el_set(editor, EL_SETTY, "-d", "-inlcr", nullptr);
    el_source(editor, nullptr);
    console_.beforeShowing([this] { erase(); });
  }

  ~EditedLines() override { console_.beforeShowing(nullptr); }

  Line read(const std::string& prompt) override {
    console_.startLine();
    prompt_ = prompt;
    signals_.takeDisturbance();
    el_resize(editor_.get());
    // A key that is pressed as soon as the prompt shows must find the terminal ready.
    el_set(editor_.get(), EL_PREP_TERM, 1);
    tcgetattr(STDIN_FILENO, &editingMode_);
    drawn_ = true;
    int count = 0;
    markPastes(true);
    const char* text = el_gets(editor_.get(), &count);
    markPastes(false);
    drawn_ = false;
    if (failure_) {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    }
    if (signals_.takeInterrupt()) {
      console_.say(Console::Stream::Output, "^C\n");
      return {Line::Kind::Interrupted};
    }
    if (text == nullptr) {
      console_.say(Console::Stream::Output, "\n");
      return {};
    }
    return {Line::Kind::Text, text};
  }

  void remember(const std::string& input) override { history_.add(input); }

 private:
  using Editor = std::unique_ptr<EditLine, decltype(&el_end)>;

  static Editor makeEditor() {
    // Source text is UTF-8, whatever the user's locale.
    std::setlocale(LC_CTYPE, "C.UTF-8");
    return {el_init("paraml", stdin, stdout, stderr), el_end};
  }

  static EditedLines& of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<EditedLines*>(self);
  }

  /// No exception may pass through libedit, which has the terminal's mode to restore.
  int readKey(wchar_t& key) {
    try {
      return awaitKey(key) ? 1 : 0;
    } catch (...) {
      failure_ = std::current_exception();
      return 0;
    }
  }

  bool awaitKey(wchar_t& key) {
    constexpr auto incomplete = static_cast<std::size_t>(-2);
    std::mbstate_t state{};
    while (true) {
      const auto found = input_.await([&] { return !drawn_ || signals_.disturbed(); });
      restore();
      if (signals_.interrupted()) {
        el_cursor(editor_.get(), std::numeric_limits<std::int16_t>::max());
        erase();
        restore();
        return false;
      }
      if (found == StandardInput::State::Ended) {
        return false;
      }
      if (found == StandardInput::State::Ready) {
        const char byte = StandardInput::unread().front();
        const std::size_t length = std::mbrtowc(&key, &byte, 1, &state);
        StandardInput::consume(1);
        if (length <= 1) {
          return true;
        }
        state = length == incomplete ? state : std::mbstate_t{};
      }
    }
  }

  std::size_t columns() const { return console_.columns().value_or(1); }

  void erase() {
    if (!std::exchange(drawn_, false)) {
      return;
    }
    const LineInfoW& line = *el_wline(editor_.get());
    const std::size_t row = rowAfter(prompt_.size(), {line.buffer, line.cursor}, columns());
    fmt::print("\r{}\x1b[J", row > 0 ? fmt::format("\x1b[{}A", row) : "");
    std::fflush(stdout);
  }

  void restore() {
    if (signals_.takeDisturbance()) {
      tcsetattr(STDIN_FILENO, TCSADRAIN, &editingMode_);
      markPastes(true);
      erase();
      el_resize(editor_.get());
    }
    if (!drawn_) {
      console_.startLine();
      el_set(editor_.get(), EL_REFRESH);
      drawn_ = true;
    }
  }

  unsigned char onPaste() {
    std::wstring pasted;
    while (!pasted.ends_with(endOfPaste)) {
      wchar_t key = 0;
      if (readKey(key) == 0) {
        return CC_EOF;
      }
      pasted += key;
    }
    pasted.resize(pasted.size() - endOfPaste.size());
    el_winsertstr(editor_.get(), asTyped(pasted).c_str());
    return CC_REFRESH;
  }

  unsigned char onTab() {
    const LineInfo& line = *el_line(editor_.get());
    const std::string before(line.buffer, line.cursor);
    // Nobody types as fast as the rest of a paste arrives.
    const bool pasted = !StandardInput::unread().empty();
    if (pasted || before.empty() || std::isspace(static_cast<unsigned char>(before.back())) != 0) {
      el_insertstr(editor_.get(), pasted ? "\t" : indentation);
      return CC_REFRESH;
    }
    const Completion completion = complete(session_.frontend(), before);
    if (!completion.addition.empty()) {
      el_insertstr(editor_.get(), completion.addition.c_str());
      return CC_REFRESH;
    }
    if (completion.choices.size() < 2) {
      return CC_REFRESH_BEEP;
    }
    console_.say(Console::Stream::Output, inColumns(completion.choices, columns()));
    restore();
    return CC_NORM;
  }

  Session& session_;
  StandardInput input_;
  Console& console_;
  Signals& signals_;
  Editor editor_ = makeEditor();
  InputHistory history_;
  std::string prompt_;
  termios editingMode_{};
  bool drawn_ = false;  ///< The prompt and the line are on the screen, with the cursor in them
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<Lines> editedLines(Session& session, Console& console, Signals& signals) {
  return std::make_unique<EditedLines>(session, console, signals);
}

}  // namespace paraml::host
