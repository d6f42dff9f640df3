cmake_minimum_required(VERSION 3.25)
project(paraml VERSION 0.1.0 LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
                                  CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

option(PARAML_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${PARAML_WERROR}>>:-Werror>")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# One static library from every source below the calling folder, its tools/ apart.
function(paraml_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/tools/[^/]*$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

enable_testing()
# Each layer links only to those before it.
foreach(folder lang gc interp marshal cellrt stdlib host tests)
  add_subdirectory(${folder})
endforeach()

# The library is inside the program, which needs no other file to run.
include(GNUInstallDirs)
configure_file(docs/paraml.1.in paraml.1 @ONLY)
install(TARGETS paraml)
install(FILES ${PROJECT_BINARY_DIR}/paraml.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.png PATTERN *.sml)

execute_process(COMMAND git config user.name WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                OUTPUT_VARIABLE packager OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND git config user.email WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                OUTPUT_VARIABLE address OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT packager OR NOT address)
  # As Debian's own tools do, fall back on the account that builds.
  execute_process(COMMAND id -un OUTPUT_VARIABLE packager OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(address ${packager}@localhost)
endif()
if(NOT CPACK_PACKAGE_CONTACT)
  set(CPACK_PACKAGE_CONTACT "${packager} <${address}>")
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Standard ML in which closures become parallel processes")
set(CPACK_PACKAGE_DESCRIPTION
    "A Standard ML '97 compiler and REPL with the Basis Library. Any closure can\n\
become a process on another core, and worker farms run loops on all of them.")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
