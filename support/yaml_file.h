// Reads a YAML file strictly. The first mistake is kept as "FILE:LINE: cause" and later calls
// carry on with fallback values, so a reader checks for an error once, at the end.
#ifndef HALOLAB_SUPPORT_YAML_FILE_H
#define HALOLAB_SUPPORT_YAML_FILE_H

#include "support/alloc.h"

#include <stdbool.h>
#include <yaml.h>

typedef struct {
    const char *path;
    yaml_document_t document;
    bool loaded;
    char *error;
} YamlFile;

typedef const yaml_node_t *YamlNode; // NULL stands for "absent" everywhere

// Returns the top mapping, after checking that its `format` is `format`.
YamlNode yaml_open(YamlFile *file, const char *path, int format);
// Returns the error, which the caller frees, or NULL.
char *yaml_close(YamlFile *file);
PRINTF_LIKE(3) void yaml_refuse(YamlFile *file, YamlNode node, const char *format, ...);

// Refuses a mapping that repeats a key or has one outside `keys`, which is separated by spaces.
void yaml_allow_keys(YamlFile *file, YamlNode mapping, const char *keys);
YamlNode yaml_optional(YamlFile *file, YamlNode mapping, const char *key);
YamlNode yaml_required(YamlFile *file, YamlNode mapping, const char *key);

size_t yaml_length(YamlFile *file, YamlNode sequence);
YamlNode yaml_item(YamlFile *file, YamlNode sequence, size_t index);

// Valid until the file is closed.
const char *yaml_string(YamlFile *file, YamlNode node, const char *fallback);
double yaml_number(YamlFile *file, YamlNode node, double least, double most, double fallback);
int yaml_integer(YamlFile *file, YamlNode node, int least, int most, int fallback);
bool yaml_boolean(YamlFile *file, YamlNode node, bool fallback);
// The position of the value among `choices`, which is separated by spaces.
int yaml_choice(YamlFile *file, YamlNode node, const char *choices, int fallback);

#endif
