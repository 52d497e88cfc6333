#include "grader/system/family.h"

#include "support/list.h"
#include "support/text.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

// Positions in /proc/PID/stat, as proc(5) numbers them.
enum { PARENT = 4, USER_TICKS = 14, CHILD_SYSTEM_TICKS = 17, RESIDENT_PAGES = 24 };

typedef struct {
    pid_t id, parent;
    uint64_t ticks, pages;
} Process;

typedef LIST(Process) Processes;

static bool read_process(const char *id, Process *process) {
    char line[1024];
    int file = open(phrase("/proc/%.20s/stat", id).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, line, sizeof line - 1);
    close(file);
    line[length > 0 ? length : 0] = '\0';
    char *at = strrchr(line, ')'); // the name before it may hold anything
    if (!at || strlen(at) < sizeof ") S")
        return false;
    at += strlen(") S");
    *process = (Process){.id = (pid_t)strtol(id, NULL, 10)};
    for (int field = PARENT; field <= RESIDENT_PAGES; field++) {
        uint64_t value = strtoull(at, &at, 10);
        if (field == PARENT)
            process->parent = (pid_t)value;
        if (field >= USER_TICKS && field <= CHILD_SYSTEM_TICKS)
            process->ticks += value;
        if (field == RESIDENT_PAGES)
            process->pages = value;
    }
    return true;
}

static Processes find_family(void) {
    Processes all = {0}, family = {0};
    DIR *proc = opendir("/proc");
    for (const struct dirent *entry; proc && (entry = readdir(proc));) {
        Process process;
        if (isdigit((unsigned char)entry->d_name[0]) && read_process(entry->d_name, &process))
            PUSH(all, process);
    }
    if (proc)
        closedir(proc);
    for (size_t done = 0; done <= family.count; done++) {
        pid_t parent = done == 0 ? getpid() : family.items[done - 1].id;
        FOR_EACH (process, all)
            if (process->parent == parent)
                PUSH(family, *process);
    }
    LIST_FREE(all);
    return family;
}

Usage family_usage(void) {
    Processes family = find_family();
    Usage usage = {.processes = (int)family.count};
    FOR_EACH (process, family) {
        usage.processor_seconds += (double)process->ticks / (double)sysconf(_SC_CLK_TCK);
        usage.memory_bytes += process->pages * (uint64_t)sysconf(_SC_PAGESIZE);
    }
    LIST_FREE(family);
    return usage;
}

void family_signal(int number, int spared) {
    Processes family = find_family();
    FOR_EACH (process, family)
        if (process->id != spared)
            kill(process->id, number);
    LIST_FREE(family);
}
