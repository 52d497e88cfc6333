// A host function gets a pointer, and runs later. This follows what it points to: a block from the
// heap, or a variable of a function that may return first.
#ifndef HALOLAB_SIM_RUNTIME_QUEUE_CALLBACK_DATA_H
#define HALOLAB_SIM_RUNTIME_QUEUE_CALLBACK_DATA_H

#include <stdbool.h>
#include <stdint.h>

// In the call that is given the pointer.
void callback_data_lend(const void *data, bool to_graph);
// `code` is in the program, just after the call that ends the data's life.
void callback_data_note_free(const void *code, const void *block);
void callback_data_note_return(const void *code, uintptr_t start, uintptr_t end);
// Before a graph runs a host node. Reports data that are gone, and returns false for those.
bool callback_data_check(const void *data);

#endif
