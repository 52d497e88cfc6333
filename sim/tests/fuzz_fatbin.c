// Finds the PTX text in nvcc's container.
#include "sim/runtime/work/fatbin.h"
#include "support/tests/fuzzing.h"

#include <fatbinary_section.h>

// A container says how long its header and its body are.
enum { HEADER_BYTES_AT = 6, BODY_BYTES_AT = 8, HEADER_BYTES = 16 };

// The program's loader has put a container in memory, so its own sizes are all that there is to go
// by. Here they are made true.
static bool try_fatbin(const Text *input) {
    size_t length = input->length;
    if (length < HEADER_BYTES)
        return false;
    char *container = memcpy(allocate(length, 1), input->bytes, length);
    memcpy(container + HEADER_BYTES_AT, &(uint16_t){HEADER_BYTES}, sizeof(uint16_t));
    memcpy(container + BODY_BYTES_AT, &(uint64_t){length - HEADER_BYTES}, sizeof(uint64_t));
    PtxTexts texts = fatbin_texts(
        &(__fatBinC_Wrapper_t){FATBINC_MAGIC, FATBINC_VERSION, (const void *)container, NULL},
        &(Architecture){.major = 8, .minor = 6});
    bool found = texts.count > 0;
    FOR_EACH (text, texts)
        REQUIRE(text->start >= container && text->start + text->length <= container + length &&
                !memchr(text->start, 0, text->length));
    LIST_FREE(texts);
    free(container);
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    return try_bytes(bytes, length, try_fatbin);
}
