# `cmake --install`, and CPack's packages. The installation can be moved: sim/machine/shipped.c
# finds it from the place of the running code.
#
#   bin/halolab              a link to the next
#   lib/halolab/bin/, lib/   the programs, and what answers are linked with
#   share/halolab/           the kit's sources, which `init` and `handout` copy from
set(private lib/halolab)
set(shared share/halolab)

set(libraries halolab-sim halolab-slices halolab-compiler-step)
if(HALOLAB_MPICXX)
    list(APPEND libraries halolab-sim-mpi)
    install(FILES "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/mpi-ext.h" DESTINATION ${private}/lib)
endif()
install(TARGETS halolab DESTINATION ${private}/bin)
install(TARGETS ${libraries} DESTINATION ${private}/lib)
install(PROGRAMS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/halolab-probe"
                 "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/halolab-measure" DESTINATION ${private}/bin)
foreach(file libcudart.so halolab-nvtx.o slices.wrap watch-host.specs)
    install(FILES "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${file}" DESTINATION ${private}/lib)
endforeach()
install(DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/simulated" DESTINATION ${private}/lib)

file(CONFIGURE OUTPUT install/installed CONTENT "Halolab ${PROJECT_VERSION} is installed here.\n")
install(FILES "${PROJECT_BINARY_DIR}/install/installed" DESTINATION ${private}/lib)

# Not labs/, which may hold someone's answers, nor a course file with its secret.
foreach(folder .devcontainer cmake common docs grader problems setup sim slides solutions support)
    if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
        install(DIRECTORY ${folder} DESTINATION ${shared}
                PATTERN *.sh PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                         GROUP_EXECUTE WORLD_READ WORLD_EXECUTE
                REGEX "(~|/course\\.yml|/solutions/[^/]*/(diffusion|poisson))$" EXCLUDE)
    endif()
endforeach()
install(FILES .gitattributes .gitignore CMakeLists.txt CMakePresets.json Containerfile LICENSE
              README.md CHANGELOG.md
        DESTINATION ${shared} OPTIONAL)
install(PROGRAMS halolab DESTINATION ${shared})

# A new workspace has the labs as a learner should find them. A handout's course file has no secret.
install(CODE "set(halolab [=[$<TARGET_FILE:halolab>]=])")
install(CODE [[
    execute_process(COMMAND mktemp -d OUTPUT_VARIABLE workspace OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND "${halolab}" init "${workspace}" OUTPUT_QUIET
                    COMMAND_ERROR_IS_FATAL ANY)
    foreach(part labs course.yml machines)
        file(INSTALL "${workspace}/${part}" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/halolab"
             OPTIONAL)
    endforeach()
    file(MAKE_DIRECTORY "${workspace}/bin")
    file(CREATE_LINK ../lib/halolab/bin/halolab "${workspace}/bin/halolab" SYMBOLIC)
    file(INSTALL "${workspace}/bin/halolab" DESTINATION "${CMAKE_INSTALL_PREFIX}/bin")
    file(REMOVE_RECURSE "${workspace}")
]])

set(CPACK_GENERATOR TGZ)
find_program(dpkg_shlibdeps dpkg-shlibdeps NO_CACHE)
if(dpkg_shlibdeps)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME halolab)
set(CPACK_PACKAGE_FILE_NAME
    "halolab-${PROJECT_VERSION}-cuda${HALOLAB_CUDA_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Multi-GPU programming labs, with a grader and a simulator")
set(CPACK_PACKAGE_DESCRIPTION
    "It needs nvcc ${HALOLAB_CUDA_MAJOR}, and no GPU. Start with `halolab init DIR`.")
set(CPACK_PACKAGE_CONTACT "The Halolab project")
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianDepends.cmake")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, make, binutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenmpi-dev, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bubblewrap, gdb, git")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
