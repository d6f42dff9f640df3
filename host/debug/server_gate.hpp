// Who may talk to the debugger, and what each address means.
//
// Whoever can is able to read and change the program's data. So every address starts with a secret
// token, which keeps out the machine's other users. The checks of Host and Origin keep out other
// sites in the same browser, even one that has learnt the token or has rebound its name to
// loopback.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace paraml::host::debug {

struct Reply {
  unsigned status = 200;
  std::string_view type = "text/plain; charset=utf-8";
  std::string body;
};

struct Header {
  std::string_view name;
  std::string_view value;
};

/// Those that every reply has.
std::span<const Header> protectiveHeaders();

class Gate {
 public:
  struct Visit {
    std::string_view method;
    std::string_view target;
    std::string_view host;
    std::optional<std::string_view> origin;
  };

  struct Question {};  ///< Its body is for the debugger
  struct Watch {};     ///< It stays open for announcements, for as long as its page does

  /// Draws a new token.
  Gate();

  const std::string& token() const { return token_; }

  bool admits(const Visit& visit) const;

  /// Only for a visit that is admitted.
  std::variant<Reply, Question, Watch> route(const Visit& visit) const;

 private:
  std::string token_;
};

}  // namespace paraml::host::debug
