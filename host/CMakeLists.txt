find_package(CLI11 REQUIRED)
find_package(cereal REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

paraml_library(paraml_host)
target_link_libraries(paraml_host PUBLIC paraml_cellrt paraml_stdlib
                      PRIVATE CLI11::CLI11 PkgConfig::libedit PkgConfig::zeromq cereal::cereal)
target_compile_definitions(paraml_host PRIVATE PARAML_VERSION="${PROJECT_VERSION}")

find_package(nlohmann_json 3 REQUIRED)
include(report/page.cmake)
paraml_embed_page(${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
target_sources(paraml_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
target_link_libraries(paraml_host PRIVATE nlohmann_json::nlohmann_json)

file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     debug/page/*.js debug/page/*.css debug/page/*.html debug/page/*.svg)
list(APPEND page_files report/page/axes.js report/page/dom.js report/page/drawing.js
                       report/page/format.js report/page/theme.css)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/server_files.cpp)
add_custom_command(OUTPUT ${embedded}
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=${embedded} "-DFILES=${page_files}"
                           -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/debug/server_files.cmake
                   DEPENDS ${page_files} debug/server_files.cmake
                   COMMENT "Embedding the debugger's page" VERBATIM)
target_sources(paraml_host PRIVATE ${embedded})

add_executable(paraml tools/main.cpp)
# The compiler makes many small objects, and takes a quarter less time with this allocator.
find_library(MIMALLOC mimalloc REQUIRED)
target_link_libraries(paraml PRIVATE paraml_host ${MIMALLOC})
# The machines of a cluster compare this hash.
target_link_options(paraml PRIVATE LINKER:--build-id)
