# Joins the files of page/ into one page, and writes the C++ file that holds it to `output`.
#
# A page that stands alone cannot import. So the modules lose their imports and share one scope,
# each after those whose constants it needs.
function(paraml_embed_page output)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  macro(read_page_file name variable)
    file(READ ${folder}/page/${name} ${variable})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/page/${name})
  endmacro()

  set(script "")
  foreach(module format dom drawing axes summary torus timeline matrix costs scale main)
    read_page_file(${module}.js text)
    string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
    string(APPEND script "${text}\n")
  endforeach()
  read_page_file(theme.css theme)
  read_page_file(page.css style)
  read_page_file(page.html page)

  string(REGEX REPLACE "@data@.*" "" head "${page}")
  string(REGEX REPLACE ".*@data@" "" tail "${page}")
  string(CONFIGURE "${head}" head @ONLY)
  string(CONFIGURE "${tail}" tail @ONLY)
  configure_file(${folder}/page_template.cpp.in ${output} @ONLY)
endfunction()
