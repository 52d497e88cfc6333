// Finds the PTX text in nvcc's container.
#include "sim/runtime/work/fatbin.h"
#include "support/tests/fuzzing.h"

#include <fatbinary_section.h>

// A container says how long its header and its body are.
enum { HEADER_BYTES_AT = 6, BODY_BYTES_AT = 8, HEADER_BYTES = 16 };

// The program's loader has put a container in memory, so its own sizes are all that there is to go
// by. Here they are made true.
static PtxTexts texts_in(const char *bytes, size_t length) {
    if (length < HEADER_BYTES)
        return (PtxTexts){0};
    char *container = memcpy(allocate(length, 1), bytes, length);
    memcpy(container + HEADER_BYTES_AT, &(uint16_t){HEADER_BYTES}, sizeof(uint16_t));
    memcpy(container + BODY_BYTES_AT, &(uint64_t){length - HEADER_BYTES}, sizeof(uint64_t));
    PtxTexts texts = fatbin_texts(
        &(__fatBinC_Wrapper_t){FATBINC_MAGIC, FATBINC_VERSION, (const void *)container, NULL}, 86);
    free(container);
    return texts;
}

static void free_texts(PtxTexts *texts) {
    FOR_EACH (text, *texts)
        free(*text);
    LIST_FREE(*texts);
}

static bool try_fatbin(const Text *input) {
    PtxTexts texts = texts_in(input->bytes, input->length);
    bool found = texts.count > 0;
    FOR_EACH (text, texts)
        REQUIRE(memmem(input->bytes, input->length, *text, strlen(*text)));
    free_texts(&texts);
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    return try_bytes(bytes, length, try_fatbin);
}
