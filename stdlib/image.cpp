#include "stdlib/image.hpp"

asm(".pushsection .rodata\n"
    ".balign 8\n"
    "paramlImageBegin:\n"
    ".incbin \"" PARAML_IMAGE
    "\"\n"
    "paramlImageEnd:\n"
    ".incbin \"" PARAML_TEXT
    "\"\n"
    "paramlTextEnd:\n"
    ".incbin \"" PARAML_CODE
    "\"\n"
    "paramlCodeEnd:\n"
    ".popsection\n");

extern "C" const char paramlImageBegin[];
extern "C" const char paramlImageEnd[];
extern "C" const char paramlTextEnd[];
extern "C" const char paramlCodeEnd[];

namespace paraml::stdlib {

std::string_view image() {
  return {paramlImageBegin, paramlImageEnd};
}

std::string_view code() {
  return {paramlTextEnd, paramlCodeEnd};
}

std::string_view text() {
  return {paramlImageEnd, paramlTextEnd};
}

}  // namespace paraml::stdlib
