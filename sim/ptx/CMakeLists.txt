# Object libraries, because the forms are found through linker sections: nothing refers to them
# by name, so an archive would drop them.
set(lane_options -fno-strict-aliasing -ffp-contract=off -fno-math-errno)
set(vector_sources forms_common.c forms_memory.c forms_warp.c)

add_library(halolab-ptx-core OBJECT
    access.c address.c async_copy.c atomic.c barrier.c builder.c builtins.c byte_set.c clash.c
    collective.c control_flow.c declaration.c decode.c decode_arithmetic.c decode_control.c
    decode_convert.c decode_memory.c effort.c families.c forms.c forms_convert.c forms_float.c
    forms_half.c forms_integer.c forms_packed.c frame.c grid.c half.c history.c instruction.c
    lexer.c memory_barrier.c module.c number_map.c optimise.c ordering.c parse_unit.c pressure.c
    races.c skipped_barrier.c special.c store_targets.c taint.c taint_memory.c traffic.c types.c
    unwritten.c vector_clock.c warp.c ${vector_sources})
target_compile_options(halolab-ptx-core PRIVATE ${lane_options} -fvisibility=hidden)
set_source_files_properties(${vector_sources} PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
# Packing a record's fields into vectors goes through the stack, and stalls.
set_source_files_properties(races.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
set_source_files_properties(forms_convert.c forms_float.c half.c
                            PROPERTIES COMPILE_OPTIONS -frounding-math)

add_library(halolab-ptx INTERFACE)
target_sources(halolab-ptx INTERFACE $<TARGET_OBJECTS:halolab-ptx-core>)
target_link_libraries(halolab-ptx INTERFACE halolab-trace halolab-support m)

function(add_vector_level level)
    add_library(halolab-ptx-${level} OBJECT ${vector_sources})
    target_compile_options(halolab-ptx-${level} PRIVATE ${lane_options} ${ARGN})
    target_compile_definitions(halolab-ptx-${level} PRIVATE FORM_SECTION="ptx_forms_${level}")
    target_sources(halolab-ptx INTERFACE $<TARGET_OBJECTS:halolab-ptx-${level}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mtune=skylake)
    add_vector_level(avx2 ${avx2})
    # For its masks and 64-bit arithmetic. In the benchmark, 512-bit vectors are slower.
    add_vector_level(avx512 ${avx2} -mavx512vl -mavx512dq -mavx512bw -mprefer-vector-width=256)
endif()

add_subdirectory(tests)
