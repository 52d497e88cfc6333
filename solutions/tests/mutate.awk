# The kinds of mistake:
#   wait     a synchronising call or pragma is left out
#   bound    a comparison, an offset or a loop's start is off by one
#   operand  two operands change places, or a name becomes its opposite
#   call     another statement that is only a call is left out
#   type     a size is narrowed to an int
# All but the first are made only in what students write, between a marker and its END.

function blanked(text) {
    gsub(/[^\n]/, " ", text)
    return text
}

function line_ends(text) {
    gsub(/[^\n]/, "", text)
    return text
}

function without_comments_and_strings(text,    code) {
    while (match(text, /\/\/[^\n]*|\/\*([^*]|\*+[^*\/])*\*+\/|"([^"\\\n]|\\.)*"|'([^'\\\n]|\\.)*'/)) {
        code = code substr(text, 1, RSTART - 1) blanked(substr(text, RSTART, RLENGTH))
        text = substr(text, RSTART + RLENGTH)
    }
    return code text
}

# What stands in for a call to this function, or "" if it does not synchronise.
function stand_in(name) {
    if (name ~ /^cuda((Device|Thread|Stream|Event)Synchronize|(Stream|Event)Query)$/ ||
        name ~ /^cuda(StreamWaitEvent|EventRecord(WithFlags)?)$/)
        return "cudaError_t(cudaSuccess)"
    if (name ~ /^MPI_(Wait(all|any|some)?|Barrier|Win_fence)$/ ||
        name ~ /^pthread_(join|barrier_wait|mutex_lock|cond_wait)$/)
        return "int(0)"
    if (name ~ /^(__sync(threads|warp)|__threadfence(_block|_system)?|omp_set_(nest_)?lock)$/ ||
        name ~ /^nvshmemx?_(fence|quiet|barrier_all|signal_wait_until)(_on_stream)?$/)
        return "void(0)"
    return ""
}

function after_arguments(at,    depth, letter) {
    do {
        letter = substr(code, at++, 1)
        depth += (letter == "(") - (letter == ")")
    } while (letter != "" && (depth > 0 || letter != ")"))
    return at
}

function line_of(at) {
    return length(line_ends(substr(source, 1, at - 1))) + 1
}

function squeezed(text) {
    gsub(/[ \t\n\\]+/, " ", text)
    gsub(/^ | $/, "", text)
    return text
}

# The change is shown with the rest of its line, which tells it from others like it.
function found(kind, from, to, instead,    line, before, after) {
    line = line_of(from)
    if (kind != "wait" && !is_students[line])
        return
    if (chosen) {
        if (++count == chosen)
            printf "%s", substr(source, 1, from - 1) instead \
                line_ends(substr(source, from, to - from)) substr(source, to)
        return
    }
    before = substr(code, line_start[line], from - line_start[line])
    after = substr(code, to)
    sub(/\n.*/, "", after)
    print kind, line, function_at[line] ": " \
        squeezed(before "[[" substr(code, from, to - from) " => " instead "]]" after)
}

function find_waits(    at, from, token) {
    for (at = 1; match(substr(code, at), /#[ \t]*pragma([^\n\\]|\\\n)*|[A-Za-z0-9_]+/); ) {
        from = at + RSTART - 1
        at = from + RLENGTH
        token = substr(code, from, RLENGTH)
        if (token ~ /^#[ \t]*pragma[ \t]+omp[ \t]+(barrier|critical|atomic|single|ordered|flush|taskwait|taskgroup)/)
            found("wait", from, at, "")
        else if (stand_in(token) != "" && substr(code, at) ~ /^[ \t\n]*\(/)
            found("wait", from, after_arguments(at), stand_in(token))
    }
}

# Replaces each match, less its first `before` and last `after` letters, which only place it.
function replace_each(kind, pattern, before, after, instead,    at, from, to) {
    for (at = 1; match(substr(code, at), pattern); at = to) {
        from = at + RSTART - 1 + before
        to = at + RSTART - 1 + RLENGTH - after
        found(kind, from, to, instead)
    }
}

function replace_word(kind, word, instead) {
    replace_each(kind, "[^A-Za-z0-9_]" word "[^A-Za-z0-9_]", 1, 1, instead)
}

function find_bounds() {
    replace_each("bound", " < ", 1, 1, "<=")
    replace_each("bound", " <= ", 1, 1, "<")
    replace_each("bound", " > ", 1, 1, ">=")
    replace_each("bound", " >= ", 1, 1, ">")
    replace_each("bound", " [-+] 1[^0-9.]", 1, 1, "")
    replace_each("bound", " \\+ 2[^0-9.]", 3, 1, "1")
}

function find_operands(    name, at, from, to, parts, words, i) {
    name = "[A-Za-z_][A-Za-z0-9_]*((->|\\.)[A-Za-z0-9_]+)*"
    for (at = 1; match(substr(code, at), "[ (\\[]" name " [-/%] " name "[]);, ]"); at = to) {
        from = at + RSTART
        to = at + RSTART + RLENGTH - 2
        split(substr(code, from, to - from), parts, " ")
        found("operand", from, to, parts[3] " " parts[2] " " parts[1])
    }
    split("now next top bottom below above nx ny", words, " ")
    for (i = 1; i in words; i++)
        replace_word("operand", words[i], words[i % 2 ? i + 1 : i - 1])
}

function find_calls(    at, from, to, name) {
    for (at = 1; match(substr(code, at), /\n +(CUDA_CHECK\()?[A-Za-z_][A-Za-z0-9_]*\(/); at = to) {
        name = substr(code, at + RSTART, RLENGTH - 1)
        from = at + RSTART + match(name, /[^ ]/) - 1
        to = after_arguments(from)
        gsub(/CUDA_CHECK\(|[ (]/, "", name)
        if (stand_in(name) == "" && substr(code, to, 1) == ";" &&
            substr(code, 1, from - 1) ~ /[;{})e][ \n]*$/)
            found("call", from, to, "(void)0")
    }
}

function find_loop_starts(    at, from) {
    for (at = 1; match(substr(code, at), / = 0; [a-z_]+ </); at = from + 1) {
        from = at + RSTART + 2
        found("bound", from, from + 1, "1")
    }
}

{
    line_start[NR] = length(source) + 1
    source = source $0 "\n"
    if ($0 ~ /^ *\/\/ (STEP|SOLUTION ONLY|INSTEAD|END)/)
        inside = $0 ~ /^ *\/\/ S/
    is_students[NR] = inside
    if ($0 ~ /^[A-Za-z_]/ && match($0, /[A-Za-z0-9_]+\(/) && $0 !~ /__launch_bounds__\([^(]*$/)
        current = substr($0, RSTART, RLENGTH - 1)
    function_at[NR] = current
}

END {
    code = without_comments_and_strings(source)
    find_waits()
    find_bounds()
    find_loop_starts()
    find_operands()
    find_calls()
    replace_word("type", "size_t", "int")
    replace_word("type", "ptrdiff_t", "int")
    exit count < chosen
}
