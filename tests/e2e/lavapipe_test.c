// karat's verdict for lavapipe's profile, against that of the driver under the validation layer.
#include <glob.h>

#include "base/text.h"
#include "tests/support/test.h"

// VkDescriptorType
#define COMBINED "1"
#define SAMPLED_IMAGE "2"
#define STORAGE_IMAGE "3"
#define UNIFORM_TEXELS "4"
#define STORAGE_TEXELS "5"
#define UNIFORM "6"
#define STORAGE "7"

#define PLAIN "0 " STORAGE " 0 0 0 0"
#define VERTEX "0 " STORAGE " 0 0 0 1"
#define EXTENSION(name) "#extension GL_" name " : require\n"
#define TYPES EXTENSION("EXT_shader_explicit_arithmetic_types")

// "@" stands for a limit, or for the next figure past it. Each shader also has `float o[]`.
typedef struct Shader {
    const char *layout; // as tests/oracle/pipeline.c takes it
    const char *declarations;
    const char *body;
} Shader;

static const struct {
    const char *limit;
    int step;
    int others; // that the shader has beside "@"
    Shader shader;
} limits[] = {
    {"maxComputeSharedMemorySize", 4, 0, {PLAIN, "shared float t[@ / 4];", "o[0] = t[1];"}},
    {"maxComputeWorkGroupInvocations",
     2,
     0,
     {PLAIN, "layout(local_size_x = 2, local_size_y = @ / 2) in;", ""}},
    {"maxPushConstantsSize",
     4,
     0,
     {"0 " STORAGE " 0 0 @ 0", "layout(push_constant) uniform P { float k[@ / 4]; };",
      "o[0] = k[1];"}},
    {"maxPushConstantsSize",
     4,
     0,
     {"0 " STORAGE " 0 0 @ 0",
      "layout(push_constant) uniform P { layout(offset = @ - 4) float k; };", "o[0] = k;"}},
    {"maxUniformBufferRange",
     16,
     0,
     {"0 " UNIFORM " 1 @ 0 0", "layout(binding = 1) uniform U { vec4 k[@ / 16]; };",
      "o[0] = k[1].x;"}},
    {"maxStorageBufferRange",
     4,
     0,
     {"0 " STORAGE " 1 @ 0 0", "layout(binding = 1) buffer S { float k[@ / 4]; };",
      "o[0] = k[1];"}},
    {"maxBoundDescriptorSets",
     1,
     1,
     {"@ " STORAGE " 1 0 0 0", "layout(set = @, binding = 1) buffer S { float k; };", "o[0] = k;"}},
    {"maxPerStageDescriptorStorageBuffers",
     1,
     1,
     {"0 " STORAGE " @ 0 0 0",
      "layout(binding = 1) buffer S { float k; } s[@];\n"
      "layout(binding = 1) buffer T { int k; } alias[@];",
      "o[0] = s[1].k + alias[0].k;"}},
    {"maxPerStageDescriptorUniformBuffers",
     1,
     0,
     {"0 " UNIFORM " @ 0 0 0", "layout(binding = 1) uniform U { float k; } u[@];",
      "o[0] = u[1].k;"}},
    {"maxPerStageDescriptorSamplers",
     1,
     0,
     {"0 " COMBINED " @ 0 0 0", "layout(binding = 1) uniform sampler2D t[@];",
      "o[0] = textureLod(t[1], vec2(0), 0).x;"}},
    {"maxPerStageDescriptorStorageImages",
     1,
     0,
     {"0 " STORAGE_IMAGE " @ 0 0 0", "layout(binding = 1, r32f) uniform image2D t[@];",
      "o[0] = imageLoad(t[1], ivec2(0)).x;"}},
    {"maxPerStageDescriptorStorageImages",
     1,
     0,
     {"0 " STORAGE_TEXELS " @ 0 0 0", "layout(binding = 1, r32f) uniform imageBuffer t[@];",
      "o[0] = imageLoad(t[1], 0).x;"}},
    {"maxPerStageDescriptorSampledImages",
     1,
     0,
     {"0 " UNIFORM_TEXELS " @ 0 0 0", "layout(binding = 1) uniform textureBuffer t[@];",
      "o[0] = texelFetch(t[1], 0).x;"}},
    {"maxPerStageResources",
     1,
     1,
     {"0 " SAMPLED_IMAGE " @ 0 0 0",
      EXTENSION("EXT_samplerless_texture_functions") "layout(binding = 1) uniform texture2D t[@];",
      "o[0] = texelFetch(t[1], ivec2(0), 0).x;"}},
    {"maxVertexInputAttributes",
     1,
     0,
     {"0 " STORAGE " 0 0 0 @", "layout(location = @ - 1) in vec4 last;", "o[0] = last.x;"}},
};

#define PLANE(kind, value)                                                                         \
    {PLAIN, EXTENSION("KHR_shader_subgroup_" kind), "o[0] = float(" value ");"}
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are literals that are joined
#define ATOMIC(extension, declaration, operation)                                                  \
    {"0 " STORAGE " 1 0 0 0", TYPES EXTENSION(extension) declaration, operation ";"}
// NOLINTEND(bugprone-macro-parentheses)
#define IN_BUFFER(member) "layout(binding = 1) buffer S { " member "; };"

static const Shader features[] = {
    {PLAIN, "", "o[0] = float(sqrt(double(o[1])));"},
    {PLAIN, TYPES, "o[0] = float(int64_t(o[1]) << 33);"},
    {PLAIN, TYPES, "o[0] = float(float16_t(o[1]) * float16_t(o[2]));"},
    {PLAIN, TYPES, "o[0] = float(int16_t(o[1]) + int8_t(o[2]));"},
    {"0 " STORAGE " 1 0 0 0", TYPES IN_BUFFER("uint8_t b; float16_t h"), "o[0] = b + h;"},
    {"0 " STORAGE " 1 0 0 0",
     EXTENSION("EXT_scalar_block_layout") "layout(binding = 1, scalar) buffer S { vec3 k[]; };",
     "o[0] = k[1].x;"},
    PLANE("basic", "subgroupElect()"),
    PLANE("vote", "subgroupAll(o[1] > 0)"),
    PLANE("arithmetic", "subgroupAdd(o[1])"),
    PLANE("ballot", "subgroupBallot(o[1] > 0).x"),
    PLANE("shuffle", "subgroupShuffle(o[1], 1)"),
    PLANE("shuffle_relative", "subgroupShuffleUp(o[1], 1)"),
    PLANE("clustered", "subgroupClusteredAdd(o[1], 4)"),
    PLANE("quad", "subgroupQuadBroadcast(o[1], 1)"),
    {PLAIN, EXTENSION("NV_shader_subgroup_partitioned"), "o[0] = subgroupPartitionNV(o[1]).x;"},
    {VERTEX, EXTENSION("KHR_shader_subgroup_vote"), "o[0] = float(subgroupAll(o[1] > 0));"},
    {VERTEX, "", "o[0] = 1;"},
    ATOMIC("EXT_shader_atomic_int64", IN_BUFFER("uint64_t k"), "atomicAdd(k, 1ul)"),
    ATOMIC("EXT_shader_atomic_int64", "shared uint64_t k;", "atomicAdd(k, 1ul)"),
    ATOMIC("EXT_shader_atomic_float", IN_BUFFER("float k"), "atomicAdd(k, 1.0)"),
    ATOMIC("EXT_shader_atomic_float", IN_BUFFER("double k"), "atomicAdd(k, 1.0lf)"),
    ATOMIC("EXT_shader_atomic_float", IN_BUFFER("double k"), "atomicExchange(k, 1.0lf)"),
    ATOMIC("EXT_shader_atomic_float2", "shared float k;", "atomicMax(k, 1.0)"),
    ATOMIC("EXT_shader_atomic_float2", IN_BUFFER("float16_t k"), "atomicAdd(k, 1.0hf)"),
    {PLAIN, EXTENSION("ARB_shader_clock"), "o[0] = clock2x32ARB().x;"},
    {PLAIN, EXTENSION("EXT_shader_realtime_clock"), "o[0] = clockRealtime2x32EXT().x;"},
    {PLAIN, EXTENSION("EXT_null_initializer") "shared float k = {};", "o[0] = k;"},
    {PLAIN, EXTENSION("EXT_shared_memory_block") "shared S { float k; };", "o[0] = k;"},
    {PLAIN, EXTENSION("EXT_debug_printf"), "debugPrintfEXT(\"%f\", o[0]);"},
    {PLAIN, EXTENSION("NV_shader_sm_builtins"), "o[0] = gl_SMCountNV;"},
    {PLAIN, EXTENSION("AMD_shader_trinary_minmax"), "o[0] = min3(o[1], o[2], o[3]);"},
    {PLAIN, "#pragma use_vulkan_memory_model\n" EXTENSION("KHR_memory_scope_semantics"),
     "o[0] = 1;"},
    {"0 " STORAGE " 0 0 8 0",
     EXTENSION("EXT_buffer_reference") "layout(buffer_reference) buffer R { float k; };\n"
                                       "layout(push_constant) uniform P { R r; };",
     "o[0] = r.k;"},
    {"0 " STORAGE " 2 0 0 0",
     EXTENSION("EXT_nonuniform_qualifier") "layout(binding = 1) buffer S { float k; } s[2];",
     "o[0] = s[nonuniformEXT(int(o[1]))].k;"},
    {"0 " STORAGE_IMAGE " 1 0 0 0", "layout(binding = 1, r32f) uniform image2DMS t;",
     "o[0] = imageLoad(t, ivec2(0), 1).x;"},
    {"0 " COMBINED " 1 0 0 0",
     EXTENSION("ARB_sparse_texture2") "layout(binding = 1) uniform sampler2D t;",
     "vec4 k; o[0] = sparseTextureLodARB(t, vec2(0), 0, k);"},
};

static void use_lavapipe(void) {
    need_program("vulkaninfo");
    need_program("cc");
    glob_t found = {0};
    if (glob("/usr/share/vulkan/icd.d/lvp_icd*.json", 0, NULL, &found) != 0 ||
        !exists("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json"))
        skip_test("lavapipe or the validation layer is not installed");
    g_setenv("VK_ICD_FILENAMES", found.gl_pathv[0], TRUE);
    globfree(&found);
    // The layer and the driver keep caches.
    const char *here = keep(g_get_current_dir());
    g_setenv("XDG_CACHE_HOME", here, TRUE);
    assert_exit(0, sh("vulkaninfo --json -o card.json"));
    put("karat.yaml", "devices:\n  card: {from: card.json}\n");
    assert_exit(0, sh("cc -o pipeline '%s' -lvulkan", project_path("tests/oracle/pipeline.c")));
}

static void add_shader(GString *questions, const char *name, const Shader *shader, int64_t figure) {
    const char *number = format("%" G_GINT64_FORMAT, figure);
    const char *file =
        format("%s.%s", name, g_str_has_suffix(shader->layout, " 0") ? "comp" : "vert");
    put(file, format("//@ device: card\n//@ debug: none\n#version 460\n%s\n"
                     "layout(binding = 0) buffer O { float o[]; };\nvoid main() { %s }\n",
                     keep(text_replace(shader->declarations, "@", number)), shader->body));
    g_string_append_printf(questions, "dump/%s.spv %s\n", file,
                           keep(text_replace(shader->layout, "@", number)));
}

// Returns the driver's verdicts, once karat has given the same on the same modules.
static const char *agreed_verdicts(const GString *questions) {
    put("questions", questions->str);
    assert_exit(1, sh("karat run --no-golden --dump-dir passes --json result.json"));
    assert_exit(0, sh("mkdir dump && for file in *.comp *.vert; do "
                      "cp passes/\"$file\"*/module.spv \"dump/$file.spv\" || exit; done"));
    const Outcome driver = assert_exit(0, sh("./pipeline < questions"));
    const json_t *cases = json_object_get(parse_json(get("result.json")), "cases");
    ck_assert_uint_eq(json_array_size(cases), count_of(questions->str, "\n"));
    g_autoptr(GString) differences = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *test = json_array_get(cases, i);
        const json_t *finding = json_array_get(json_object_get(test, "findings"), 0);
        if (finding)
            ck_assert_str_eq(json_text_at(finding, "check"), "device");
        const char *verdict =
            format("/%s.spv %s\n", json_text_at(test, "fixture"), finding ? "refuses" : "takes");
        if (!strstr(driver.out, verdict))
            g_string_append_printf(differences, "karat: %s", verdict + 1);
    }
    ck_assert_msg(differences->len == 0, "%.1000s", differences->str);
    return driver.out;
}

TEST(lavapipe_and_karat_agree_on_both_sides_of_each_limit) {
    use_lavapipe();
    g_autoptr(json_t) profile = json_loads(get("card.json"), JSON_DECODE_INT_AS_REAL, NULL);
    const json_t *stated = profile;
    for (const char *const *key =
             (const char *const[]){"capabilities", "device", "properties",
                                   "VkPhysicalDeviceProperties", "limits", NULL};
         *key; key++)
        stated = json_object_get(stated, *key);
    const int64_t resources =
        (int64_t)json_number_value(json_object_get(stated, "maxPerStageResources"));
    size_t reachable = 0;
    g_autoptr(GString) questions = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        const int64_t most =
            (int64_t)json_number_value(json_object_get(stated, limits[i].limit)) - limits[i].others;
        ck_assert_int_gt(most, 0);
        // The limit on all resources, which counts `o`, can come before that on one kind.
        reachable +=
            !g_str_has_prefix(limits[i].limit, "maxPerStageDescriptor") || most < resources;
        add_shader(questions, format("at%zu", i), &limits[i].shader, most);
        add_shader(questions, format("past%zu", i), &limits[i].shader, most + limits[i].step);
    }
    const char *verdicts = agreed_verdicts(questions);
    ck_assert(!g_regex_match_simple("past\\S* takes", verdicts, 0, 0));
    ck_assert_uint_eq(count_of(verdicts, "takes"), reachable);
}

TEST(lavapipe_and_karat_agree_on_each_feature) {
    use_lavapipe();
    g_autoptr(GString) questions = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        add_shader(questions, format("feature%zu", i), &features[i], 0);
    const char *verdicts = agreed_verdicts(questions);
    assert_has(verdicts, "takes");
    assert_has(verdicts, "refuses");
}
