// A timed wait must last until its deadline, however far simulated time has fallen behind.
#include <poll.h>
#include <semaphore.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    sem_t never;
    sem_init(&never, 0, 0);
    poll(NULL, 0, 200); // the simulator sees neither this nor `times`
    struct tms unused;
    clock_t start = times(&unused);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    long nanoseconds = deadline.tv_nsec + 100000000;
    deadline = {deadline.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    sem_timedwait(&never, &deadline);
    return (times(&unused) - start) * 20 < sysconf(_SC_CLK_TCK);
}
