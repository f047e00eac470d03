// Assembly for AMDGPU, x86-64 and AArch64: LLVM's assembler makes an object of it, which is read.
#include "base/bounds.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "formats/format.h"

// The first group of the pattern's first match, or NULL.
static char *find(const char *text, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool has(const char *text, const char *pattern) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

// `id` is such as "amdgcn-amd-amdhsa--gfx90a:xnack+".
static void add_amdgpu_options(GPtrArray *command, const char *text, const char *id) {
    g_auto(GStrv) words = g_strsplit(id, ":", -1);
    char *processor = strstr(words[0], "-gfx");
    *processor++ = '\0';
    g_autofree char *triple = text_replace(words[0], "--", "-");
    if (g_str_has_suffix(triple, "-"))
        triple[strlen(triple) - 1] = '\0';
    g_ptr_array_add(command, g_strconcat("-triple=", triple, NULL));
    g_ptr_array_add(command, g_strconcat("-mcpu=", processor, NULL));
    for (char **feature = words + 1; *feature && **feature; feature++) {
        const int length = (int)strlen(*feature) - 1;
        g_ptr_array_add(command,
                        g_strdup_printf("-mattr=%c%.*s", (*feature)[length], length, *feature));
    }
    if (has(text, "\\.amdhsa_wavefront_size32\\s+0|^\\s*s_\\w+_b64\\s+exec,|exec_b64"))
        strings_add_once(command, "-mattr=+wavefrontsize64");
    if (has(text, "^\\s*\\w+\\s.*\\bv\\d+\\.[lh]\\b"))
        strings_add_once(command, "-mattr=+real-true16");
}

// Only AMDGPU's assembly names its processor; that of a CPU is told by its registers.
static bool add_target(GPtrArray *command, const char *text, GError **error) {
    g_autofree char *id = find(text, "^\\s*\\.amdgcn_target\\s+\"([\\w-]+-gfx[\\w:+-]+)\"");
    if (id) {
        add_amdgpu_options(command, text, id);
    } else if (has(text, "^\\s*(s_endpgm|s_waitcnt|s_setpc_b64|v_mov_b32)")) {
        return error_set(error, ERROR_INPUT,
                         "the assembly does not name its GPU: add a line such as .amdgcn_target "
                         "\"amdgcn-amd-amdhsa--gfx90a\"");
    } else if (has(text,
                   "^\\s*(\\w+\\s[^\"\\n]*%([re]\\w\\w|[xyz]mm)|\\.(intel|att)_syntax|retq)")) {
        strings_add_once(command, "-triple=x86_64-unknown-linux-gnu");
    } else if (has(text, "^\\s*(\\.arch\\s+armv[89]|[\\w.]+\\s+[xwsdv]\\d+[,.]|ret\\s*$)")) {
        strings_add_once(command, "-triple=aarch64-unknown-linux-gnu");
        strings_add_once(command, "-mattr=+all");
    } else {
        return error_set(error, ERROR_INPUT,
                         "it is assembly, but not for AMDGPU, x86-64 or AArch64");
    }
    return true;
}

static bool refuse(const Process *process, GError **error) {
    g_autofree char *line = find(process->output->str, "^k\\.s:(\\d+):\\d+: error: ");
    g_autofree char *cause = find(process->output->str, "error: (.*)");
    g_autofree char *end = process_end_text(process->end, process->code);
    if (!cause)
        return error_set(error, ERROR_INPUT, "the assembler %s", end);
    return error_set(error, ERROR_INPUT, "it does not assemble%s%s: %s", line ? ", at line " : "",
                     line ? line : "", cause);
}

static GBytes *assemble(const char *text, const char *folder, GError **error) {
    g_autofree char *input = g_build_filename(folder, "k.s", NULL);
    g_autofree char *output = g_build_filename(folder, "k.o", NULL);
    g_autoptr(GPtrArray) command = strings_new();
    static const char *const start[] = {KARAT_LLVM_BINDIR "/llvm-mc", "-filetype=obj", "k.s",
                                        "-o=k.o"};
    for (size_t i = 0; i < G_N_ELEMENTS(start); i++)
        strings_add_once(command, start[i]);
    // Only that version has the checksums and the embedded source that a file may give.
    const bool is_fifth = has(text, "^\\s*\\.file\\s+0\\s");
    strings_add_once(command, is_fifth ? "-dwarf-version=5" : "-dwarf-version=4");
    if (!add_target(command, text, error) || !file_write(input, text, strlen(text), error))
        return NULL;
    g_autoptr(Process) process = process_run(&(Command){.arguments = strings_vector(command),
                                                        .folder = folder,
                                                        .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                                                        .output_limit = MEBIBYTE,
                                                        .file_limit = MAX_ARTIFACT_BYTES},
                                             error);
    if (!process || (!process_succeeded(process) && !refuse(process, error)))
        return NULL;
    return file_read(output, MAX_ARTIFACT_BYTES, "an artifact", error);
}

static Program *assembly_read(const Artifact *artifact, GError **error) {
    size_t size = 0;
    g_autofree char *data = g_bytes_unref_to_data(g_bytes_ref(artifact->bytes), &size);
    for (size_t i = 0; i < size; i++)
        data[i] = data[i] == '\0' ? (char)' ' : data[i];
    g_autofree char *text = text_decode(data, size, "the artifact", error);
    g_autoptr(Scratch) scratch = text ? scratch_new(error) : NULL;
    g_autoptr(GBytes) bytes = scratch ? assemble(text, scratch->path, error) : NULL;
    Artifact object = *artifact;
    object.format = &elf_format;
    object.bytes = bytes;
    return bytes ? artifact_read(&object, error) : NULL;
}

const Format assembly_format = {
    .name = "asm",
    .description = "assembly",
    .extension = "s",
    .telling_line = "^[ \\t]*\\.(amdgcn_target|text|globl|p2align|intel_syntax|att_syntax|arch)\\b",
    .read = assembly_read,
    .stands_for = &elf_format,
};
