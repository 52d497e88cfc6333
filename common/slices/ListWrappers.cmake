# cmake -DNM=... -DLIBRARY=... -DOUTPUT=... -P ListWrappers.cmake
# Writes a --wrap option for every wrapper that the library defines.
execute_process(COMMAND "${NM}" -g --defined-only "${LIBRARY}"
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " __wrap_[A-Za-z0-9_]+" options "${symbols}")
list(TRANSFORM options REPLACE "^ __wrap_" "--wrap=")
list(SORT options)

# In `-Xlinker @slices.wrap` it is the host compiler that expands the file, and that -Xlinker then
# covers only the first word. Each later option needs its own.
list(JOIN options "\n-Xlinker " text)
file(WRITE "${OUTPUT}" "${text}\n")
