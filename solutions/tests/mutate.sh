#!/usr/bin/env bash
# Takes one synchronising call or pragma out of a source file. Every other line keeps its number.
#
#   mutate.sh SOURCE.cu     lists them, as "LINE NAME"
#   mutate.sh SOURCE.cu N   prints the source without the Nth
set -euo pipefail

LC_ALL=C awk -v chosen="${2:-0}" '
    function blanked(text) {
        gsub(/[^\n]/, " ", text)
        return text
    }
    function line_ends(text) {
        gsub(/[^\n]/, "", text)
        return text
    }
    function without_comments_and_strings(text,    code) {
        while (match(text, /\/\/[^\n]*|\/\*([^*]|\*+[^*\/])*\*+\/|"([^"\\\n]|\\.)*"|\047([^\047\\\n]|\\.)*\047/)) {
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
        if (name ~ /^(__sync(threads|warp)|__threadfence(_block|_system)?|omp_set_(nest_)?lock)$/)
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
    function found(name, from, to, instead) {
        if (!chosen)
            print length(line_ends(substr(source, 1, from - 1))) + 1, name
        else if (++count == chosen)
            printf "%s", substr(source, 1, from - 1) instead \
                line_ends(substr(source, from, to - from)) substr(source, to)
    }
    { source = source $0 "\n" }
    END {
        code = without_comments_and_strings(source)
        for (at = 1; match(substr(code, at), /#[ \t]*pragma([^\n\\]|\\\n)*|[A-Za-z0-9_]+/); ) {
            from = at + RSTART - 1
            at = from + RLENGTH
            token = substr(code, from, RLENGTH)
            if (match(token, /^#[ \t]*pragma[ \t]+omp[ \t]+(barrier|critical|atomic|single|ordered|flush|taskwait|taskgroup)/))
                found(substr(token, 1, RLENGTH), from, at, "")
            else if (stand_in(token) != "" && substr(code, at) ~ /^[ \t\n]*\(/)
                found(token, from, after_arguments(at), stand_in(token))
        }
        exit count < chosen
    }
' "$1"
