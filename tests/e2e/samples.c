#include "tests/e2e/samples.h"

#include "base/bounds.h"
#include "base/files.h"
#include "formats/format.h"

const char opencl_kernel[] = "float square(float x) {\n"
                             "    return x * x;\n"
                             "}\n"
                             "\n"
                             "kernel void k(global float *cells, uint len) {\n"
                             "    uint pos = get_global_id(0);\n"
                             "    if (pos < len)\n"
                             "        cells[pos] = square(cells[pos]);\n"
                             "}\n";

const char glsl_kernel[] = "#version 450\n"
                           "layout(local_size_x = 64) in;\n"
                           "layout(binding = 0) buffer Cells { float cells[]; };\n"
                           "float square(float x) {\n"
                           "    return x * x;\n"
                           "}\n"
                           "void main() {\n"
                           "    uint pos = gl_GlobalInvocationID.x;\n"
                           "    cells[pos] = square(cells[pos]);\n"
                           "}\n";

void put_opencl(const char *directives) {
    put("fixtures/k.cl", format("%s%s", directives, opencl_kernel));
}

void put_glsl(const char *directives) {
    put("fixtures/k.comp", format("%s%s", directives, glsl_kernel));
}

void put_script_suite(const char *more) {
    // The shell would try to run a directive, so those are taken out.
    put("run.sh", "script=$(grep -v '^//' \"$1\"); eval \"$script\"\n");
    put("karat.yaml",
        format("compilers:\n"
               "  script:\n"
               "    command: [sh, run.sh, \"{input}\", \"{dump_dir}\", \"{defines}\"]\n"
               "    output: text\n"
               "    extensions: [gen]\n"
               "%s",
               more));
}

void put_script(const char *name, const char *word) {
    put(format("fixtures/%s.gen", name),
        format("printf '#line 1\\nvoid k() {\\n  store(%s);\\n}\\n'\n", word));
}

const char *goldens(void) {
    return assert_exit(0, sh("find golden -type f -exec cksum {} + | sort -k3")).out;
}

const json_t *case_in(const char *report, const char *id) {
    const json_t *cases = json_object_get(parse_json(get(report)), "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (g_str_has_prefix(json_text_at(json_array_get(cases, i), "id"), id))
            return json_array_get(cases, i);
    ck_abort_msg("no case %s in %s", id, report);
    return NULL;
}

Program *program_in(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(path, MAX_ARTIFACT_BYTES, "an artifact", &error);
    const Artifact artifact = {.format = bytes ? format_detect(bytes, &error) : NULL,
                               .bytes = bytes};
    Program *program = artifact.format ? artifact_read(&artifact, &error) : NULL;
    ck_assert_msg(program, "%s: %s", path, error ? error->message : "");
    return program;
}
