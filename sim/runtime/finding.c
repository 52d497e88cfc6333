#include "sim/runtime/finding.h"

#include "sim/runtime/call.h"
#include "sim/trace/writer.h"
#include "support/text.h"

#include <stdio.h>
#include <unistd.h>

enum { MOST_OF_A_SEVERITY = 50 };

static int counts[SEVERITIES];

bool has_reported_error(void) {
    return counts[SEVERITY_ERROR] > 0;
}

void locate(Finding *finding, Site site, const char *note) {
    if ((site.file || site.frame_count > 0) && finding->location_count < FINDING_LOCATIONS)
        finding->locations[finding->location_count++] = (Location){site, note};
}

static bool same_site(const Site *a, const Site *b) {
    return a->file == b->file && a->line == b->line && a->frame_count == b->frame_count &&
           memcmp(a->frames, b->frames, (size_t)a->frame_count * sizeof a->frames[0]) == 0;
}

static bool is_news(const Finding *finding) {
    static struct {
        const char *kind;
        Site site;
        int thread;
    } seen[SEVERITIES][MOST_OF_A_SEVERITY];
    int *count = &counts[finding->severity];
    const Site *site = &finding->locations[0].site;
    for (int i = 0; i < *count; i++)
        if (equal(seen[finding->severity][i].kind, finding->kind) &&
            seen[finding->severity][i].thread == finding->thread &&
            same_site(&seen[finding->severity][i].site, site))
            return false;
    if (*count == MOST_OF_A_SEVERITY)
        return false;
    seen[finding->severity][*count].kind = finding->kind;
    seen[finding->severity][*count].thread = finding->thread;
    seen[finding->severity][(*count)++].site = *site;
    return true;
}

static void report_list(const Finding *finding, const char *format, va_list arguments) {
    Finding whole = *finding;
    whole.thread = thread_order(this_thread.team_thread, this_thread.pthread);
    if (!is_news(&whole))
        return;
    char message[MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    whole.message = message;
    if (trace_is_open())
        trace_write_finding(&whole);
    else if (!equal(whole.kind, "leak")) // without its line it is only noise
        dprintf(STDERR_FILENO, "halolab: %s: %s (`halolab sim` shows where)\n",
                severity_names[whole.severity], message);
}

void report(Finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_list(finding, format, arguments);
    va_end(arguments);
}

void stop_unsupported(Finding *finding, const char *format, ...) {
    finding->kind = "unsupported";
    finding->severity = SEVERITY_UNSUPPORTED;
    va_list arguments;
    va_start(arguments, format);
    report_list(finding, format, arguments);
    va_end(arguments);
    fflush(stdout);
    _exit(2);
}
