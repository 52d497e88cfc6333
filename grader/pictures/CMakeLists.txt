target_sources(halolab-grader PRIVATE
    excerpt.c field_figure.c flows.c html.c listing.c page.c signal_figure.c steps.c
    text_timeline.c timeline_figure.c topology_figure.c verdicts.c)

# The style sheet, as the bytes of a C array.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
file(READ page.css style_sheet HEX)
string(REGEX REPLACE "(..)" "0x\\1," style_sheet "${style_sheet}")
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/page.css.inc" CONTENT "${style_sheet}\n")
target_include_directories(halolab-grader PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

add_subdirectory(tests)
