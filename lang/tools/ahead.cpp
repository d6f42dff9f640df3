// paraml-ahead OUTPUT IMAGE SOURCE
//
// Compiles a program against the library's image, and writes what lang::readAhead reads.
#include "lang/ahead.hpp"

#include <fstream>
#include <iostream>
#include <stdexcept>

#include "lang/front/frontend.hpp"
#include "lang/support/deep_stack.hpp"
#include "lang/support/files.hpp"

namespace {

using namespace paraml;

std::string compile(std::string_view image, const front::Source& source) {
  front::Frontend frontend(image);
  std::vector<front::Diagnostic> diagnostics;
  const std::optional<front::Input> input = frontend.elaborate({&source, 1}, diagnostics);
  if (!input) {
    throw std::runtime_error(front::render(diagnostics.at(0)));
  }
  return lang::writeAhead(lang::Compiler(frontend, {}).compile(input->declarations, {}, false));
}

}  // namespace

int main(int count, char** words) {
  if (count != 4) {
    std::cerr << "usage: paraml-ahead OUTPUT IMAGE SOURCE\n";
    return 2;
  }
  try {
    std::string bytes;
    onDeepStack([&] { bytes = compile(readSource(words[2]), {words[3], readSource(words[3])}); });
    if (!(std::ofstream(words[1], std::ios::binary) << bytes << std::flush)) {
      throw std::runtime_error(std::string("cannot write ") + words[1]);
    }
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << "paraml-ahead: " << failure.what() << "\n";
    return 1;
  }
}
