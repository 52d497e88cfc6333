#!/usr/bin/env bash
# try_lesson.sh HALOLAB LAB-FOLDER [MPICXX MPIRUN]
#
# Tries every fenced block of a lesson. The lines just above a block say how, and a block with none
# of these fails:
#
#   <!-- prints: WORDS -->        Run it with bash. It must succeed, and print those words, however
#                                 they are spaced. May be repeated.
#   <!-- fails: WORDS -->         The same, but it must fail.
#   <!-- compiles -->             Compile it as CUDA, after lab.h and the other usual headers.
#   <!-- compiles with: int n --> The same, as the body of a function with those parameters.
#   <!-- from: FILE -->           Its lines must follow one another in FILE, whose path starts at
#                                 the lab's folder.
#   <!-- needs: WHAT -->          It needs hardware, so it is not run.
#   <!-- text -->                 It is neither commands nor code.
#
# Beside `prints`, <!-- smaller: ny=4 --> adds sizes to each `halolab run`, to keep the test quick.
#
# A block starts in the top folder of a scratch kit, where the solution stands in for the answer,
# the simulator is behind `nvcc`, and /tmp/ is private. A `./halolab` command that is not run, in
# the text or under `needs`, must name a command, options and a lab that exist. So must the names of
# CUDA, MPI and OpenMP in the text, except under the heading "If you read older material".
set -euo pipefail
shopt -s nullglob
halolab=$(realpath -- "$1") lab=$(realpath -- "$2") mpicxx=${3:-} mpirun=${4:-}
lesson=$lab/README.md
name=$(basename "$lab")
root=$(dirname "$(dirname "$lab")")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
kit=$work/kit
mkdir "$work/bin" "$work/blocks"

# fail LINE WORDS
fail() {
    echo "$lesson:$1: $2" >&2
    exit 1
}

prepare_tools() {
    ln -s "$halolab" "$work/bin/nvcc"
    [[ -z $mpicxx ]] || ln -s "$mpicxx" "$work/bin/mpicxx"
    [[ -z $mpirun ]] || ln -s "$mpirun" "$work/bin/mpirun"
    export PATH=$work/bin:$PATH REAL_HALOLAB=$halolab SCRATCH=$kit/tmp
    # What a cluster would not need: root, more ranks than cores, and no network.
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    cat >"$work/halolab" <<'END'
#!/usr/bin/env bash
case ${1:-} in
run) exec "$REAL_HALOLAB" "$@" --solution $SMALLER ;;
check | bench) exec "$REAL_HALOLAB" "$@" --solution ;;
*) exec "$REAL_HALOLAB" "$@" ;;
esac
END
    chmod +x "$work/halolab"
}

fresh_kit() {
    rm -rf "$kit"
    mkdir -p "$kit/labs" "$SCRATCH"
    cp -r "$lab" "$kit/labs"
    chmod -R u+w "$kit"
    cp "$work/halolab" "$kit"
    ln -s "$root/common" "$kit/common"
    local file
    for file in "$root/solutions/$name"/{*.cu,*.cpp,*.h,*.cuh,Makefile}; do
        [[ ! -f $file ]] || cp "$file" "$kit/labs/$name"
    done
}

# The block that opens on line N becomes blocks/N.marks and blocks/N.body. Each command in the text
# becomes a line of `commands`, after its line's number.
take_apart() {
    touch "$work/commands"
    awk -v work="$work" '
        function refuse(line, words) { print FILENAME ":" line ": " words >"/dev/stderr"; exit refused = 1 }
        { sub(/\r$/, ""); text = $0; sub(/^[ \t]+/, "", text) }
        fence && index(text, fence) == 1 && text ~ /^(`+|~+) *$/ { fence = ""; next }
        fence { print substr($0, indent + 1) >(block ".body"); next }
        match(text, /^(```+|~~~+)/) {
            if (!marks) refuse(NR, "this block has no marker; try_lesson.sh lists them")
            fence = substr(text, 1, RLENGTH); indent = length($0) - length(text); opened = NR
            block = sprintf("%s/blocks/%05d", work, NR)
            printf "%s", marks >(block ".marks"); printf "" >(block ".body"); marks = ""
            next
        }
        text ~ /^<!-- (prints|fails|smaller|compiles|from|needs|text).* -->$/ {
            marks = marks substr(text, 6, length(text) - 9) "\n"
            next
        }
        marks { refuse(NR - 1, "no block follows this marker") }
        {
            while (match(text, /`(\.\/)?halolab [^`]*/)) {
                print NR, substr(text, RSTART + 1, RLENGTH - 1) >(work "/commands")
                text = substr(text, RSTART + RLENGTH + 1)
            }
        }
        END {
            if (refused) exit 1
            if (fence) refuse(opened, "this block never ends")
            if (marks) refuse(NR, "no block follows this marker")
        }
    ' "$lesson"
}

# marked BLOCK KEY: what follows each such marker.
marked() {
    sed -n "s/^$2: //p" "$1.marks"
}

# run_block BLOCK LINE prints|fails
run_block() {
    local ended=prints printed words
    fresh_kit
    # shellcheck disable=SC2016 # the block's own shell expands it
    sed 's|/tmp/|"$SCRATCH"/|g' "$1.body" >"$work/block.sh"
    (cd "$kit" && SMALLER=$(marked "$1" smaller) bash -e -o pipefail "$work/block.sh") \
        </dev/null >"$work/output" 2>&1 || ended=fails
    cat "$1.body" "$work/output"
    [[ $ended == "$3" ]] || fail "$2" "this block should $([[ $3 == fails ]] || echo "not ")fail"
    printed=$(tr -s ' \n' '  ' <"$work/output")
    while read -r words; do
        [[ $printed == *"$words"* ]] || fail "$2" "this block does not print: $words"
    done < <(marked "$1" "$3" | tr -s ' ')
}

# One run of the compiler serves them all, and its messages name the lesson's lines.
add_code() {
    local parameters
    parameters=$(marked "$1" "compiles with")
    [[ -z $parameters ]] || echo "void block_$2($parameters) {"
    echo "#line $(($2 + 1)) \"$name/README.md\""
    cat "$1.body"
    [[ -z $parameters ]] || echo "}"
} >>"$work/code"

add_names() {
    local line word
    while IFS=: read -r line word; do
        printf '#ifndef %s\n#line %s "%s"\nnamespace named { using ::%s; }\n#endif\n' \
            "$word" "$line" "$name/README.md" "$word" >>"$work/code"
    done < <(sed '/^## If you read older material/,$d' "$lesson" |
        grep -noE '`(cuda[A-Z]|MPI_|omp_)\w+' | tr -d '`')
}

compile_code() {
    [[ -f $work/code ]] || return 0
    local headers=(stdio.h stdlib.h lab.h diffusion.h) options=(-I "$root/common/include")
    ! grep -q 'slab_' "$work/code" || headers+=(plain_kernel.cuh)
    ! grep -q 'omp[ _]' "$work/code" || headers+=(omp.h) options+=(-Xcompiler -fopenmp)
    ! grep -q 'MPI_' "$work/code" || headers+=(mpi.h) options+=(-ccbin mpicxx -DOMPI_SKIP_MPICXX)
    ! grep -q 'MPIX_' "$work/code" || headers+=(mpi-ext.h)
    ! grep -q 'nccl' "$work/code" || headers+=(nccl.h)
    ! grep -q 'nvshmem' "$work/code" || headers+=(nvshmem.h nvshmemx.h) options+=(-rdc=true)
    printf '#include <%s>\n' "${headers[@]}" | cat - "$work/code" >"$work/code.cu"
    "$halolab" cc "${options[@]}" -c "$work/code.cu" -o "$work/code.o" ||
        fail 1 "the code does not compile"
}

match_block() {
    local file
    fresh_kit
    file=$kit/labs/$name/$(marked "$1" from)
    [[ -f $file ]] || fail "$2" "there is no file $(marked "$1" from)"
    [[ $'\n'$(sed 's/^ *//' "$file")$'\n' == *$'\n'"$(sed 's/^ *//' "$1.body")"$'\n'* ]] ||
        fail "$2" "these lines are not in $(marked "$1" from)"
}

try_block() {
    local line=$((10#${1##*/})) kind
    kind=$(sed '/^smaller: /d; s/: ..*/:/' "$1.marks" | sort -u)
    case $kind in
    prints: | fails:) run_block "$1" "$line" "${kind%:}" ;;
    compiles | "compiles with:") add_code "$1" "$line" ;;
    from:) match_block "$1" "$line" ;;
    needs:) sed -n "s|^\./halolab |$line &|p" "$1.body" >>"$work/commands" ;;
    text) ;;
    *) fail "$line" "this block needs one kind of marker; try_lesson.sh lists them" ;;
    esac
}

# check_command LINE ./halolab COMMAND ARGUMENT...
check_command() {
    local line=$1 command=$3 help word labs
    [[ $command != cc && $command != test ]] || return 0 # their options are another program's
    help=$("$halolab" "$command" --help 2>&1) || fail "$line" "there is no command $command"
    for word in "${@:4}"; do
        case $word in
        -- | \#) break ;;
        --*) grep -qE -- "$word([^a-z-]|$)" <<<"$help" || fail "$line" "$command has no option $word" ;;
        [0-9][0-9])
            labs=("$root/labs/$word"-*)
            ((${#labs[@]})) || fail "$line" "there is no lab $word"
            ;;
        esac
    done
}

prepare_tools
take_apart
for marks in "$work"/blocks/*.marks; do
    try_block "${marks%.marks}"
done
add_names
compile_code
while read -ra words; do
    check_command "${words[@]}" </dev/null
done <"$work/commands"
