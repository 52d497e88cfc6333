// Stands between a program and stdio, whose own reads and writes go round input_output.c. So each
// call that may reach a channel gives the order itself.
#include "sim/runtime/host/channels.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/select.h>
#include <unistd.h>

static _Atomic unsigned long changes; // to what streams lead to
static _Atomic bool has_redirected;   // or else the standard streams lead out of the process
static _Atomic uint64_t descriptors_put_to;

// A file that is read by the character would cost a system call for each.
static bool leads_to_channel(const void *code, FILE *file) {
    static _Thread_local struct {
        FILE *file;
        unsigned long changes;
    } last_plain;
    unsigned long now = changes;
    bool is_standard = file == stdin || file == stdout || file == stderr;
    if (!file || (is_standard && !has_redirected) || !has_several_threads() ||
        (file == last_plain.file && now == last_plain.changes) || !is_programs_io(code))
        return false;
    if (file->_fileno >= 0 && is_channel(file->_fileno)) // fileno would set errno
        return true;
    last_plain.file = file;
    last_plain.changes = now;
    return false;
}

static void note_put(FILE *file) {
    descriptors_put_to |= (uint64_t)1 << fileno(file) % 64;
    channel_note_put(fileno(file), NULL, 0);
}

// fflush takes NULL for every stream.
static void before_putting(const void *code, FILE *file) {
    if (leads_to_channel(code, file))
        note_put(file);
    for (int descriptor = 0; !file && descriptors_put_to && descriptor < FD_SETSIZE; descriptor++)
        if (descriptors_put_to >> descriptor % 64 & 1 && is_programs_io(code))
            channel_note_put(descriptor, NULL, 0);
}

static bool before_taking(const void *code, FILE *file) {
    return leads_to_channel(code, file) && channel_begin_wait();
}

static void after_taking(bool has_waited, FILE *file) {
    channel_end_wait(has_waited);
    if (has_waited)
        channel_note_found(fileno(file), feof(file));
}

// `file` says which argument is the stream.
#define PUTS(name, file)                                                                           \
    HOOK(Word, name, (Word a, Word b, Word c, Word d)) {                                           \
        before_putting(CALLER, (FILE *)(file));                                                    \
        return CALL_REAL(LIBC(name), a, b, c, d);                                                  \
    }

#define TAKES(name, file)                                                                          \
    HOOK(Word, name, (Word a, Word b, Word c, Word d)) {                                           \
        bool waits = before_taking(CALLER, (FILE *)(file));                                        \
        Word result = CALL_REAL(LIBC(name), a, b, c, d);                                           \
        after_taking(waits, (FILE *)(file));                                                       \
        return result;                                                                             \
    }

static int with_format(RealFunction *real, bool takes, const void *code, FILE *file, Word format,
                       va_list arguments) {
    if (!takes)
        before_putting(code, file);
    bool waits = takes && before_taking(code, file);
    int result = ((int (*)(FILE *, Word, va_list))(void (*)(void))real)(file, format, arguments);
    after_taking(waits, file);
    return result;
}

// One that takes `...`, and its twin that takes a list. Both are passed on to `real`.
#define FORMAT_HOOKS(name, listed, real, takes, file, ...)                                         \
    HOOK(int, listed, (__VA_ARGS__, va_list arguments)) {                                          \
        return with_format(LIBC(real), takes, CALLER, file, format, arguments);                    \
    }                                                                                              \
    HOOK(int, name, (__VA_ARGS__, ...)) {                                                          \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int result = with_format(LIBC(real), takes, CALLER, file, format, arguments);              \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

#define FORMATS(name, listed, takes)                                                               \
    FORMAT_HOOKS(name, listed, listed, takes, file, FILE *file, Word format)
#define STANDARD_FORMATS(name, listed, on_file, file)                                              \
    FORMAT_HOOKS(name, listed, on_file, (file) == stdin, file, Word format)

#define REDIRECTS(name, is_standard)                                                               \
    HOOK(Word, name, (Word a, Word b, Word c)) {                                                   \
        Word result = CALL_REAL(LIBC(name), a, b, c, 0);                                           \
        has_redirected |= (is_standard) && is_programs_io(CALLER);                                 \
        changes++;                                                                                 \
        return result;                                                                             \
    }

REDIRECTS(dup2, (int)b <= STDERR_FILENO)
REDIRECTS(dup3, (int)b <= STDERR_FILENO)
REDIRECTS(freopen, true)
REDIRECTS(freopen64, true)

PUTS(puts, stdout)
PUTS(putchar, stdout)
STANDARD_FORMATS(printf, vprintf, vfprintf, stdout)
PUTS(fflush, a)
PUTS(fflush_unlocked, a)
PUTS(fputc, b)
PUTS(fputc_unlocked, b)
PUTS(putc, b)
PUTS(putc_unlocked, b)
PUTS(__overflow, a) // which the last becomes when it is inlined
PUTS(fputs, b)
PUTS(fputs_unlocked, b)
PUTS(fwrite_unlocked, d)
PUTS(fputwc, b)
PUTS(putwc, b)
PUTS(fputws, b)
FORMATS(fprintf, vfprintf, false)
FORMATS(fwprintf, vfwprintf, false)

TAKES(getchar, stdin)
STANDARD_FORMATS(__isoc99_scanf, __isoc99_vscanf, __isoc99_vfscanf, stdin)
STANDARD_FORMATS(__isoc23_scanf, __isoc23_vscanf, __isoc23_vfscanf, stdin)
TAKES(fgetc, a)
TAKES(fgetc_unlocked, a)
TAKES(getc, a)
TAKES(getc_unlocked, a)
TAKES(__uflow, a)
TAKES(fgets, c)
TAKES(fgets_unlocked, c)
TAKES(fread_unlocked, d)
TAKES(getline, c)
TAKES(getdelim, d)
TAKES(__getdelim, d)
TAKES(fgetwc, a)
TAKES(getwc, a)
TAKES(fgetws, c)
FORMATS(fscanf, vfscanf, true)
FORMATS(__isoc99_fscanf, __isoc99_vfscanf, true)
FORMATS(__isoc23_fscanf, __isoc23_vfscanf, true)
FORMATS(__isoc99_fwscanf, __isoc99_vfwscanf, true)
FORMATS(__isoc23_fwscanf, __isoc23_vfwscanf, true)

HOOK(int, fclose, (FILE * file)) {
    if (leads_to_channel(CALLER, file)) {
        if (__fpending(file) > 0)
            note_put(file);
        channel_note_closed(fileno(file));
    }
    changes++;
    return UNHOOKED(fclose)(file);
}

HOOK(int, vdprintf, (int descriptor, const char *format, va_list arguments)) {
    if (is_programs_io(CALLER))
        channel_note_put(descriptor, NULL, 0);
    return UNHOOKED(vdprintf)(descriptor, format, arguments);
}

HOOK(int, dprintf, (int descriptor, const char *format, ...)) {
    if (is_programs_io(CALLER))
        channel_note_put(descriptor, NULL, 0);
    va_list arguments;
    va_start(arguments, format);
    int result = UNHOOKED(vdprintf)(descriptor, format, arguments);
    va_end(arguments);
    return result;
}

// A channel's reader may go on at once, so its bytes are noted first.
size_t __wrap_fwrite(const void *from, size_t size, size_t count, FILE *file) {
    bool is_noted = leads_to_channel(CALLER, file);
    if (is_noted) {
        host_access(CALLER, from, count * size, USE_READ);
        note_put(file);
    }
    size_t written = fwrite(from, size, count, file);
    if (!is_noted)
        host_access(CALLER, from, written * size, USE_READ);
    return written;
}

size_t __wrap_fread(void *to, size_t size, size_t count, FILE *file) {
    bool waits = before_taking(CALLER, file);
    size_t read = fread(to, size, count, file);
    after_taking(waits, file);
    host_access(CALLER, to, read * size, USE_WRITE);
    return read;
}
