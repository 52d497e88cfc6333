#include "grader/run/imports.h"

#include <elf.h>
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

enum { MOST_SYMBOLS = 1 << 16, LONGEST_NAME = 64 };

static bool read_at(int file, void *into, size_t bytes, uint64_t offset) {
    return offset <= INT64_MAX && pread(file, into, bytes, (off_t)offset) == (ssize_t)bytes;
}

static bool read_section(int file, const Elf64_Ehdr *header, uint64_t index, Elf64_Shdr *section) {
    return index < header->e_shnum &&
           read_at(file, section, sizeof *section, header->e_shoff + index * sizeof *section);
}

static bool lists_any(int file, const Elf64_Shdr *symbols, const Elf64_Shdr *names,
                      bool (*is_sought)(const char *symbol)) {
    Elf64_Sym symbol;
    for (uint64_t i = 0; i < symbols->sh_size / sizeof symbol && i < MOST_SYMBOLS; i++) {
        char name[LONGEST_NAME + 1] = "";
        if (read_at(file, &symbol, sizeof symbol, symbols->sh_offset + i * sizeof symbol) &&
            symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_WEAK &&
            read_at(file, name, LONGEST_NAME, names->sh_offset + symbol.st_name) && is_sought(name))
            return true;
    }
    return false;
}

bool imports_any(const char *program, bool (*is_sought)(const char *symbol)) {
    int file = open(program, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    Elf64_Ehdr header;
    Elf64_Shdr symbols = {0}, names;
    bool is_elf = read_at(file, &header, sizeof header, 0) && header.e_ident[EI_MAG0] == ELFMAG0 &&
                  header.e_ident[EI_CLASS] == ELFCLASS64;
    for (uint64_t i = 0; is_elf && symbols.sh_type != SHT_DYNSYM; i++)
        is_elf = read_section(file, &header, i, &symbols);
    bool found = is_elf && read_section(file, &header, symbols.sh_link, &names) &&
                 lists_any(file, &symbols, &names, is_sought);
    close(file);
    return found;
}
