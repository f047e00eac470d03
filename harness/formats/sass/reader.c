#include "formats/sass/reader.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/process.h"
#include "formats/sass/sass.h"

// nvdisasm leaves out each instruction's scheduling bits, so a checksum stands for those.
static void append_checksums(const ElfReader *reader) {
    enum { DIGITS = 16 };
    GString *out = reader->program->layout;
    for (guint i = 0; i < reader->object->loaded->len; i++) {
        const Section *section = reader->object->loaded->pdata[i];
        if (!section_is_code(section))
            continue;
        g_autofree char *sum =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, section->data, section->header.sh_size);
        elf_append_name(g_string_append(out, "encoding of "), section->name);
        g_string_append_printf(out, ": %.*s\n", DIGITS, sum);
    }
}

Program *cubin_read_listing(const Artifact *artifact, const Object *object, const char *listing,
                            GError **error) {
    g_autoptr(Program) program = program_new("SASS");
    g_auto(ElfReader) reader = elf_reader_new(object, NULL, program);
    program->triple = "sass";
    elf_read_layout(&reader);
    if (!elf_read_data(&reader, sass_is_attribute_table, error) ||
        !sass_read_code(&reader, listing, error) || !sass_read_attributes(&reader, error))
        return NULL;
    append_checksums(&reader);
    sass_read_debug_info(&reader, artifact);
    symbols_hide_wrappers(reader.symbols, program);
    return g_steal_pointer(&program);
}

static Process *disassemble(const Object *object, GError **error) {
    enum { TIMEOUT_SECONDS = 600, MAX_LISTING_BYTES = 4 * MAX_ARTIFACT_BYTES };
    g_autofree char *program = g_find_program_in_path("nvdisasm");
    if (!program) {
        error_set(error, ERROR_MACHINE,
                  "SASS needs nvdisasm, which is not on the PATH: it comes with NVIDIA's CUDA "
                  "toolkit, and in conda-forge's package cuda-nvdisasm");
        return NULL;
    }
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *path = scratch ? g_build_filename(scratch->path, "k.cubin", NULL) : NULL;
    if (!path || !file_write(path, object->data, object->size, error))
        return NULL;
    return process_run(&(Command){.arguments = (const char *[]){program, "-c", path, NULL},
                                  .timeout_seconds = TIMEOUT_SECONDS,
                                  .output_limit = MAX_LISTING_BYTES},
                       error);
}

Program *cubin_read(const Artifact *artifact, const Object *object, GError **error) {
    g_autoptr(Process) process = disassemble(object, error);
    if (!process)
        return NULL;
    if (process_succeeded(process))
        return cubin_read_listing(artifact, object, process->output->str, error);
    g_autofree char *end = process_end_text(process->end, process->code);
    const char *words = g_strrstr(process->output->str, "nvdisasm ");
    const char *cause = words && strchr(words, ':') ? strchr(words, ':') : "";
    error_set(error, ERROR_INPUT, "nvdisasm %s%.*s", end, (int)strcspn(cause, "\n"), cause);
    return NULL;
}
