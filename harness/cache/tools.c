#include "cache/tools.h"

#include <link.h>
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#include "base/files.h"

static size_t padded(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static bool append_build_id(GString *out, const char *notes, const ElfW(Phdr) * segment) {
    const size_t alignment = MAX(segment->p_align, 4);
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        const size_t start = padded(at + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU") {
            g_string_append_len(out, notes + start, note->n_descsz);
            return true;
        }
        at = padded(start + note->n_descsz, alignment);
    }
    return false;
}

static void append_stamp(GString *out, const char *path) {
    g_autofree char *stamp = file_stamp(path);
    g_string_append_printf(out, "%s\n", stamp ? stamp : "");
}

static int append_object(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *out) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        const char *start = (const char *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE && append_build_id(out, start, segment))
            return 0;
    }
    append_stamp(out, *object->dlpi_name ? object->dlpi_name : "/proc/self/exe");
    return 0;
}

// For `-mcpu=native`, where machines share the folder.
static void append_host(GString *out) {
    char *features = LLVMGetHostCPUFeatures();
    char *name = LLVMGetHostCPUName();
    g_string_append_printf(out, "%s %s\n", name, features);
    LLVMDisposeMessage(name);
    LLVMDisposeMessage(features);
}

void tools_append_identity(GString *out) {
    // What clang's driver and preprocessor read.
    static const char *const variables[] = {"CPATH",
                                            "C_INCLUDE_PATH",
                                            "CPLUS_INCLUDE_PATH",
                                            "OBJC_INCLUDE_PATH",
                                            "SOURCE_DATE_EPOCH",
                                            "CCC_OVERRIDE_OPTIONS",
                                            "RC_DEBUG_PREFIX_MAP",
                                            "RC_DEBUG_OPTIONS"};
    dl_iterate_phdr(append_object, out);
    g_autoptr(GPtrArray) libraries = folder_list(KARAT_LIBCLC_DIR, NULL);
    for (guint i = 0; libraries && i < libraries->len; i++) {
        g_autofree char *path = g_build_filename(KARAT_LIBCLC_DIR, libraries->pdata[i], NULL);
        append_stamp(out, path);
    }
    append_host(out);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        if (g_getenv(variables[i]))
            g_string_append_printf(out, "%s=%s\n", variables[i], g_getenv(variables[i]));
}
