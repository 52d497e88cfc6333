# One library for each folder. A folder may use only those that were declared before it, so there can
# be no cycle. docs/architecture.md shows the order.

file(CONFIGURE OUTPUT layers/nothing.c CONTENT "int main(void) {\n    return 0;\n}\n")
file(WRITE "${PROJECT_BINARY_DIR}/layers/uses.txt" "") # for the test of what each folder includes

# halolab_layer(NAME [OBJECT | SHARED] SOURCES files... [USES layers...] [LIBRARIES targets...]
#               [OPTIONS compiler options...]) makes this folder's library, halolab-NAME.
#
# It is an archive, unless it is one of these:
#   OBJECT  All of it is linked, for code that nothing calls by name, which an archive would drop.
#   SHARED  It holds the layers that it uses, so its own users can call only what it exports.
function(halolab_layer name)
    cmake_parse_arguments(ARG "OBJECT;SHARED" "" "SOURCES;USES;LIBRARIES;OPTIONS" ${ARGN})
    set(library halolab-${name})
    set(compiled ${library})
    list(TRANSFORM ARG_USES PREPEND halolab- OUTPUT_VARIABLE layers)
    set(linked ${layers} halolab-support ${ARG_LIBRARIES})
    if(ARG_SHARED)
        add_library(${library} SHARED ${ARG_SOURCES})
        target_link_libraries(${library} PRIVATE ${linked})
    elseif(ARG_OBJECT)
        # An object library gives its objects only to its direct users. This gives them to all.
        set(compiled ${library}-objects)
        add_library(${compiled} OBJECT ${ARG_SOURCES})
        target_link_libraries(${compiled} PRIVATE ${linked})
        add_library(${library} INTERFACE)
        target_link_libraries(${library} INTERFACE $<TARGET_OBJECTS:${compiled}> ${linked})
        add_dependencies(${library} ${compiled}) # with make, linking them does not build them
    else()
        add_library(${library} STATIC ${ARG_SOURCES})
        target_link_libraries(${library} PUBLIC ${linked})
    endif()
    target_compile_options(${compiled} PRIVATE ${ARG_OPTIONS})
    set_target_properties(${library} PROPERTIES LAYER_OPTIONS "${ARG_OPTIONS}"
                                                LAYER_LINKED "${linked}")
    record_folders_reached(${library} ${layers})
    if(EXISTS "${PROJECT_SOURCE_DIR}/solutions/tests") # a handout is spared the time
        link_alone(${name})
    endif()
endfunction()

# halolab_layer_variant(NAME VARIANT SOURCES files... [OPTIONS compiler options...]) compiles files
# for an OBJECT or SHARED layer with further options, as halolab-NAME-VARIANT. Variants are linked
# in the order of these calls.
function(halolab_layer_variant name variant)
    cmake_parse_arguments(ARG "" "" "SOURCES;OPTIONS" ${ARGN})
    set(library halolab-${name})
    set(compiled ${library}-${variant})
    get_target_property(type ${library} TYPE)
    get_property(options TARGET ${library} PROPERTY LAYER_OPTIONS)
    get_property(linked TARGET ${library} PROPERTY LAYER_LINKED)
    add_library(${compiled} OBJECT ${ARG_SOURCES})
    target_compile_options(${compiled} PRIVATE ${options} ${ARG_OPTIONS})
    target_link_libraries(${compiled} PRIVATE ${linked})
    if(type STREQUAL "SHARED_LIBRARY")
        target_sources(${library} PRIVATE $<TARGET_OBJECTS:${compiled}>)
    elseif(type STREQUAL "INTERFACE_LIBRARY")
        target_link_libraries(${library} INTERFACE $<TARGET_OBJECTS:${compiled}>)
        add_dependencies(${library} ${compiled})
    else()
        message(FATAL_ERROR "${name} is an archive, so it can have no variants")
    endif()
endfunction()

# Adds this folder's line to uses.txt: its name, and then every folder that it may include.
function(record_folders_reached library)
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    set(folders support ${folder})
    foreach(used IN LISTS ARGN)
        if(NOT TARGET ${used})
            message(FATAL_ERROR "${folder} uses ${used}, which does not come before it")
        endif()
        get_target_property(reached ${used} FOLDERS_REACHED)
        list(APPEND folders ${reached})
    endforeach()
    list(REMOVE_DUPLICATES folders)
    set_target_properties(${library} PROPERTIES FOLDERS_REACHED "${folders}")
    list(JOIN folders " " folders)
    file(APPEND "${PROJECT_BINARY_DIR}/layers/uses.txt" "${folder} ${folders}\n")
endfunction()

# A program would find a later folder's function by luck. This link has only what was declared.
function(link_alone name)
    set(library halolab-${name})
    get_target_property(type ${library} TYPE)
    if(type STREQUAL "SHARED_LIBRARY")
        if(NOT HALOLAB_SANITIZE) # clang leaves the sanitisers' functions to the program
            target_link_options(${library} PRIVATE -Wl,--no-undefined)
        endif()
        return()
    endif()
    add_executable(alone-${name} "${PROJECT_BINARY_DIR}/layers/nothing.c")
    if(type STREQUAL "STATIC_LIBRARY")
        target_link_libraries(alone-${name} PRIVATE
            -Wl,--whole-archive "$<TARGET_FILE:${library}>" -Wl,--no-whole-archive)
    endif()
    target_link_libraries(alone-${name} PRIVATE ${library})
    set_target_properties(alone-${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/layers")
endfunction()

# halolab_embed(TARGET FILE...): makes FILE.inc, which holds a file's bytes for a C array.
function(halolab_embed target)
    foreach(file IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        file(READ ${file} bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${file}.inc" CONTENT "${bytes}\n")
    endforeach()
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
