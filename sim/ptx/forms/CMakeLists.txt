# Forms are found through linker sections: nothing refers to them by name.
halolab_layer(ptx-forms OBJECT USES ptx-program OPTIONS ${interpreter_options}
    SOURCES common.c convert.c float.c forms.c half.c half_float.c integer.c packed.c pairs.c)
for_each_vector_level(ptx-forms common.c pairs.c)
set_source_files_properties(convert.c float.c half.c PROPERTIES COMPILE_OPTIONS -frounding-math)
