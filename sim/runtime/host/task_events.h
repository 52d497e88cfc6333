// The event of a task with `detach`. Such a task is complete only once the event is fulfilled.
#ifndef HALOLAB_SIM_RUNTIME_HOST_TASK_EVENTS_H
#define HALOLAB_SIM_RUNTIME_HOST_TASK_EVENTS_H

// Its address is the program's omp_event_handle_t.
typedef struct TaskEvent TaskEvent;

TaskEvent *task_event_create(void);
// Makes the calling thread follow the one that fulfils it, and frees it.
void task_event_await(TaskEvent *event);

#endif
