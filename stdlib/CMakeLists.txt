# The library is elaborated now, and its image is embedded in the program.
set(lists basis.list smlnj-lib.list parallel.list processes.list elements.list kernel.list
          arrays.list collectives.list forall.list simd.list cellular.list)
list(TRANSFORM lists PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.sml *.sig *.fun)
set(image ${CMAKE_CURRENT_BINARY_DIR}/library.image)
add_custom_command(OUTPUT ${image}
                   COMMAND paraml-image ${image} ${lists}
                   DEPENDS paraml-image ${lists} ${sources}
                   COMMENT "Elaborating the library")

# So is its text, in which the REPL finds the comments of the signatures.
set(text ${CMAKE_CURRENT_BINARY_DIR}/library.text)
add_custom_command(OUTPUT ${text}
                   COMMAND ${CMAKE_COMMAND} -E cat ${sources} > ${text}
                   DEPENDS ${sources}
                   COMMENT "Collecting the library's text")

# Every program in L runs the same ML, so that need not be compiled at each start.
set(driver ${CMAKE_CURRENT_BINARY_DIR}/l.units)
add_custom_command(OUTPUT ${driver}
                   COMMAND paraml-ahead ${driver} ${image} l/main.sml
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   DEPENDS paraml-ahead ${image}
                   COMMENT "Compiling the driver of L")

add_library(paraml_stdlib STATIC image.cpp ${image} ${text} ${driver})
target_include_directories(paraml_stdlib PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(paraml_stdlib PRIVATE PARAML_IMAGE="${image}" PARAML_TEXT="${text}"
                           PARAML_DRIVER="${driver}")
set_source_files_properties(image.cpp PROPERTIES OBJECT_DEPENDS "${image};${text};${driver}")
# A compiler cache cannot see what .incbin reads.
set_target_properties(paraml_stdlib PROPERTIES CXX_COMPILER_LAUNCHER "")
