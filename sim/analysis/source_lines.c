#include "sim/analysis/source_lines.h"

#include "sim/trace/toolchain_path.h"
#include "support/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char *object;
    uint64_t offset;
    SourceLine line;
} Answer;

// Thousands of operations share a few call stacks.
static LIST(Answer) answers;

// The byte that three octal digits stand for, or -1.
static int octal_at(const char *digits) {
    if (strspn(digits, "01234567") < 3)
        return -1;
    return (digits[0] - '0') * 64 + (digits[1] - '0') * 8 + digits[2] - '0';
}

// In host code nvcc writes each byte of a non-ASCII letter as three bare digits: Zo303253.
static char *real_path(const char *path) {
    Text mended = {0};
    bool in_letter = false;
    for (const char *at = path; *at; at += in_letter ? 3 : 1) {
        int byte = octal_at(at);
        in_letter = (in_letter && byte >> 6 == 2) || (byte >> 6 == 3 && octal_at(at + 3) >> 6 == 2);
        text_add(&mended, "%c", in_letter ? byte : *at);
    }
    if (access(path, F_OK) != 0 && access(text_string(&mended), F_OK) == 0)
        return text_take(&mended);
    text_free(&mended);
    return copy_string(path);
}

// A call that one of the kit's headers makes for an answer is shown where the answer asked for it.
static bool is_users_path(const char *path) {
    return path[0] == '/' && !is_toolchain_path(path) && !strstr(path, "/common/include/");
}

// Picks from lines like "/path/file.cu:12 (discriminator 1)", the innermost inlined call first.
static SourceLine first_user_line(FILE *output) {
    SourceLine found = {0};
    char text[4200];
    while (fgets(text, sizeof text, output)) {
        char *colon = strrchr(text, ':');
        if (!colon || found.file)
            continue;
        *colon = '\0';
        long line = strtol(colon + 1, NULL, 10);
        if (line > 0 && is_users_path(text))
            found = (SourceLine){real_path(text), (int)line, found.by_thrust};
        else
            found.by_thrust |= strstr(text, "/thrust/") || strstr(text, "/cub/");
    }
    return found;
}

static SourceLine ask_addr2line(const char *object, uint64_t offset) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (SourceLine){0};
    Phrase address = phrase("%#" PRIx64, offset);
    char *arguments[] = {ADDR2LINE, "-i", "-e", (char *)object, address.text, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    // An installation may be on a computer that has it elsewhere.
    const char *program = access(ADDR2LINE, X_OK) == 0 ? ADDR2LINE : "addr2line";
    bool started = posix_spawnp(&child, program, &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    SourceLine line = output ? first_user_line(output) : (SourceLine){0};
    if (output)
        fclose(output);
    if (started)
        waitpid(child, NULL, 0);
    return line;
}

static SourceLine line_in_object(const char *object, uint64_t offset) {
    FOR_EACH (answer, answers)
        if (answer->offset == offset && equal(answer->object, object))
            return answer->line;
    PUSH(answers, {copy_string(object), offset, ask_addr2line(object, offset)});
    return LAST(answers).line;
}

SourceLine source_line(const Trace *trace, const Site *site) {
    SourceLine line = {.file = site->file, .line = site->line};
    bool by_thrust = false;
    for (int i = 0; i < site->frame_count && !line.file; i++)
        FOR_EACH (object, trace->objects)
            if (object->process == site->process && site->frames[i] >= object->start &&
                site->frames[i] < object->end) {
                line = line_in_object(object->path, site->frames[i] - object->bias);
                by_thrust = line.by_thrust |= by_thrust;
            }
    return line;
}
