# The library is elaborated and compiled now, and its image and code are embedded in the program.
set(lists basis.list smlnj-lib.list parallel.list processes.list elements.list kernel.list
          arrays.list collectives.list forall.list simd.list cellular.list)
list(TRANSFORM lists PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.sml *.sig *.fun)
set(image ${CMAKE_CURRENT_BINARY_DIR}/library.image)
set(code ${CMAKE_CURRENT_BINARY_DIR}/library.code)
add_custom_command(OUTPUT ${image} ${code}
                   COMMAND paraml-image ${image} ${code} ${lists}
                   DEPENDS paraml-image ${lists} ${sources}
                   COMMENT "Compiling the library")

# So is its text, in which the REPL finds the comments of the signatures.
set(text ${CMAKE_CURRENT_BINARY_DIR}/library.text)
add_custom_command(OUTPUT ${text}
                   COMMAND ${CMAKE_COMMAND} -E cat ${sources} > ${text}
                   DEPENDS ${sources}
                   COMMENT "Collecting the library's text")

add_library(paraml_stdlib STATIC image.cpp ${image} ${code} ${text})
target_include_directories(paraml_stdlib PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(paraml_stdlib PRIVATE PARAML_IMAGE="${image}" PARAML_CODE="${code}"
                           PARAML_TEXT="${text}")
set_source_files_properties(image.cpp PROPERTIES OBJECT_DEPENDS "${image};${code};${text}")
# A compiler cache cannot see what .incbin reads.
set_target_properties(paraml_stdlib PROPERTIES CXX_COMPILER_LAUNCHER "")
