// The parts of the cubin reader. They share the ELF reader's state, with no Machine.
#pragma once

#include "formats/elf/reader.h"

enum { SASS_ENTRY_FLAG = 0x10 }; // in a kernel's st_other

// code.c: adds the functions and their sites, and sets the program's `cpu`.
bool sass_read_code(ElfReader *reader, const char *listing, GError **error);

// ops.c: gives each instruction its ops.
void sass_classify(Function *function);

// attributes.c: prints the tables of attributes, and adds the kernels that they describe.
bool sass_is_attribute_table(const Section *section);
bool sass_read_attributes(ElfReader *reader, GError **error);

// debug_info.c
void sass_read_debug_info(ElfReader *reader, const Artifact *artifact);

// lines.c: gives the instructions their frames from a line table whose addresses are Locations.
// Fills `files`, from a file's number to its ProgramFile, if there is one table.
void sass_read_lines(ElfReader *reader, GBytes *bytes, GHashTable *files);
