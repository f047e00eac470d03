#include "directive/budget.h"
#include "offline_device/builder.h"
#include "tests/support/test.h"

#include "base/text.h"

#define VALUES(...) ((const char *[]){__VA_ARGS__, NULL})

static Device device_with_words(void) {
    Device device;
    device_init(&device, 32);
    device_register_type(&device, ELEMENT_F32, USE_ARITHMETIC | USE_BUFFER);
    device_register_type(&device, ELEMENT_U32, USE_BUFFER);
    return device;
}

static int64_t add(Builder *builder, const char *name, ParameterKind kind, Element element) {
    return builder_add(builder, (Parameter){.name = name, .kind = kind, .type = {element, 1}});
}

static const char *errors_of(const Definition *definition) {
    return keep(strings_join(definition->errors, "\n"));
}

TEST(the_type_table_starts_empty_and_never_stores_bool) {
    Device device;
    device_init(&device, 64);
    ck_assert_int_eq(device.plane_size_min, 64);
    ck_assert_int_eq(device.plane_size_max, 64);
    for (size_t i = 0; i < ELEMENT_TOTAL; i++)
        ck_assert_uint_eq(device.type_uses[i], 0);
    device_register_type(&device, ELEMENT_BOOL, USE_CONVERSION | USE_BUFFER);
    ck_assert_uint_eq(device.type_uses[ELEMENT_BOOL], USE_CONVERSION);
}

TEST(properties_are_set_from_text) {
    Device device = device_with_words();
    ck_assert_ptr_null(device_set(&device, "Max_Bindings", VALUES("4")));
    ck_assert_ptr_null(device_set(&device, "max_cube_dim", VALUES("8", "unlimited", "null")));
    ck_assert_ptr_null(device_set(&device, "non_semantic_info", VALUES("False")));
    ck_assert_ptr_null(device_set(&device, "buffer_types", VALUES("U32", "i8")));
    ck_assert_int_eq(device.max_bindings, 4);
    ck_assert_int_eq(device.max_cube_dim[1], UNLIMITED);
    ck_assert_int_eq(device.max_cube_dim[2], UNKNOWN);
    ck_assert(!device.non_semantic_info);
    ck_assert_uint_eq(device.type_uses[ELEMENT_F32], USE_ARITHMETIC);
    ck_assert_uint_eq(device.type_uses[ELEMENT_I8], USE_BUFFER);
}

static const struct {
    const char *property;
    const char *values[4];
    const char *message;
} bad_properties[] = {
    {"max_binding", {"4"}, "did you mean 'max_bindings'"},
    {"max_bindings", {"-1"}, "whole number"},
    {"max_bindings", {"4k"}, "not '4k'"},
    {"max_bindings", {NULL}, "one value"},
    {"max_units_per_cube", {"0"}, "from 1"},
    {"max_cube_dim", {"8", "8"}, "three values"},
    {"max_cube_dim", {"8", "8", "x"}, "not 'x'"},
    {"non_semantic_info", {"maybe"}, "true or false"},
    {"buffer_types", {"u32", "f23"}, "unknown type 'f23'"},
    {"buffer_types", {"bool"}, "no device stores bool"},
};

TEST_EACH(a_bad_property_is_refused_and_changes_nothing, bad_properties) {
    Device device = device_with_words();
    const char *before = keep(device_to_text(&device));
    assert_has(keep(device_set(&device, bad_properties[row].property, bad_properties[row].values)),
               bad_properties[row].message);
    ck_assert_str_eq(keep(device_to_text(&device)), before);
}

TEST_ROWS(the_info_block_groups_scalars_by_type, 2) {
    Builder *builder = builder_new("k", NULL);
    ck_assert_int_eq(add(builder, "rows", PARAMETER_SCALAR, ELEMENT_U32), 0);
    ck_assert_int_eq(add(builder, "in", PARAMETER_BUFFER, ELEMENT_F32), 0);
    ck_assert_int_eq(add(builder, "shift", PARAMETER_SCALAR, ELEMENT_I8), 0);
    ck_assert_int_eq(add(builder, "out", PARAMETER_BUFFER, ELEMENT_F32), 1);
    ck_assert_int_eq(add(builder, "columns", PARAMETER_SCALAR, ELEMENT_U32), 1);
    ck_assert_int_eq(add(builder, "gain", PARAMETER_SCALAR, ELEMENT_F32), 0);
    Launch launch = default_launch;
    launch.address_bits = row == 0 ? 32 : 64;
    g_autoptr(Definition) definition = builder_build(builder, &launch);
    const int64_t offsets[] = {16, 24, 8, row == 0 ? 28 : 32, 20, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++)
        ck_assert_int_eq(definition_parameter(definition, i)->offset, offsets[i]);
    ck_assert_int_eq(definition->info.static_meta_offset, 24);
    ck_assert_int_eq(definition->info.dynamic_meta_offset, row == 0 ? 32 : 40);
    ck_assert(!definition->info.has_dynamic_meta);
}

TEST(tensors_have_shapes_and_an_inplace_output_has_no_binding) {
    Builder *builder = builder_new("k", NULL);
    add(builder, "table", PARAMETER_BUFFER, ELEMENT_F32);
    add(builder, "in", PARAMETER_TENSOR, ELEMENT_F32);
    builder_add(builder, (Parameter){.name = "picture",
                                     .kind = PARAMETER_IMAGE,
                                     .descriptor = DESCRIPTOR_SAMPLED_IMAGE});
    ck_assert_int_eq(
        builder_add(builder, (Parameter){.name = "out", .kind = PARAMETER_INPLACE, .input = "in"}),
        1);
    ck_assert_int_eq(add(builder, "tiles", PARAMETER_TENSOR_MAP, ELEMENT_F32), 3);
    g_autoptr(Definition) definition = builder_build(builder, &default_launch);
    ck_assert_int_eq(definition->bindings, 3);
    ck_assert_int_eq(definition_parameter(definition, 1)->shape_offset, 12);
    ck_assert_int_eq(definition_parameter(definition, 4)->shape_offset, 16);
    ck_assert_int_eq(definition_parameter(definition, 1)->stride_offset, 20);
    ck_assert_int_eq(definition_parameter(definition, 4)->stride_offset, 24);
    ck_assert_int_eq(definition->info.dynamic_meta_offset, 32);
    ck_assert(definition->info.has_dynamic_meta);
}

TEST(a_parameter_of_unknown_kind_leaves_the_layout_unknown) {
    Builder *builder = builder_new("k", NULL);
    add(builder, "p", PARAMETER_UNKNOWN, ELEMENT_UNKNOWN);
    ck_assert_int_eq(add(builder, "out", PARAMETER_BUFFER, ELEMENT_F32), UNKNOWN);
    g_autoptr(Definition) definition = builder_build(builder, &default_launch);
    ck_assert_int_eq(definition->bindings, UNKNOWN);
    ck_assert_int_eq(definition->info.dynamic_meta_offset, UNKNOWN);
}

static Definition *build_past_every_limit(const Device *device) {
    Builder *builder = builder_new("greedy", device);
    add(builder, "flags", PARAMETER_BUFFER, ELEMENT_BOOL);
    builder_add(builder, (Parameter){.name = "records",
                                     .kind = PARAMETER_BUFFER,
                                     .elements = 1U << ELEMENT_F32 | 1U << ELEMENT_F64});
    for (int i = 2; i < 33; i++)
        add(builder, format("b%d", i), PARAMETER_BUFFER, ELEMENT_F32);
    const Launch launch = {
        .cube_dim = {1, 1025, 1}, .plane = 64, .shared_bytes = 65540, .address_bits = 32};
    return builder_build(builder, &launch);
}

TEST(every_error_is_collected) {
    const Device device = device_with_words();
    g_autoptr(Definition) definition = build_past_every_limit(&device);
    const char *errors = errors_of(definition);
    assert_has(errors, "kernel 'greedy': 65540 bytes of shared memory");
    assert_has(errors, "cube dimension y is 1025");
    assert_has(errors, "1025 units a cube");
    assert_has(errors, "a plane size of 64");
    assert_has(errors, "so 'b32' has none");
    assert_has(errors, "'flags' holds bool");
    assert_has(errors, "'records' holds f64");
    ck_assert_uint_eq(definition->errors->len, 7);
}

TEST(with_no_device_nothing_is_checked) {
    g_autoptr(Definition) definition = build_past_every_limit(NULL);
    ck_assert_str_eq(errors_of(definition), "");
    ck_assert_int_eq(definition->bindings, 33);
}

TEST(a_cube_too_large_to_count_is_refused) {
    Device device = device_with_words();
    device.max_cube_dim[0] = device.max_cube_dim[1] = device.max_cube_dim[2] = UNLIMITED;
    Launch launch = default_launch;
    launch.cube_dim[0] = launch.cube_dim[1] = launch.cube_dim[2] = 1LL << 31;
    g_autoptr(Definition) definition = builder_build(builder_new("k", &device), &launch);
    assert_has(errors_of(definition), "max_units_per_cube");
}

TEST(inplace_faults_are_logged_under_the_kernel) {
    Device device = device_with_words();
    device_register_type(&device, ELEMENT_F64, USE_BUFFER);
    Builder *builder = builder_new("k", &device);
    add(builder, "in", PARAMETER_BUFFER, ELEMENT_F32);
    Parameter output = {.name = "out", .kind = PARAMETER_INPLACE, .type = {ELEMENT_F64, 1}};
    output.input = "in";
    ck_assert_int_eq(builder_add(builder, output), 0);
    output.input = "nothing";
    ck_assert_int_eq(builder_add(builder, output), UNKNOWN);
    g_autoptr(Definition) definition = builder_build(builder, &default_launch);
    assert_has(errors_of(definition), "kernel 'k': the in-place output 'out' overwrites 'nothing'");
    ck_assert_uint_eq(definition->warnings->len, 1);
    assert_has(definition->warnings->pdata[0], "kernel 'k': the in-place output 'out' writes f64");
}

static const struct {
    const char *text;
    const char *holds; // for the figures 31, 32 and 33
} budgets[] = {
    {"vgprs<=32", "yyn"},         {"VGPRs < 32", "ynn"},
    {"vgprs=32,", "nyn"},         {"vgprs==32", "nyn"},
    {"shared-bytes>=32", "nyy"},  {"k.bindings>32", "nny"},
    {"k<float>.vgprs<32", "ynn"}, {"a::k<pair<int, unsigned int>, 4>.vgprs >= 32", "nyy"},
};

TEST_EACH(a_budget_term_holds_up_to_its_bound, budgets) {
    g_autoptr(GArray) terms = budget_parse(budgets[row].text, NULL);
    ck_assert_uint_eq(terms->len, 1);
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(budget_term_holds(&g_array_index(terms, BudgetTerm, 0), 31 + i),
                         budgets[row].holds[i] == 'y');
}

static const char *const bad_budgets[][2] = {
    {" ", "needs a term"},
    {"vgpr<=32", "did you mean 'vgprs'"},
    {"vgprs", "needs <="},
    {"vgprs=<32", "needs <="},
    {"vgprs<=", "whole number"},
    {"vgprs<=-1", "whole number"},
    {"scratch=0 vgprs<=3x", "not '3x'"},
};

TEST_EACH(a_bad_budget_is_refused, bad_budgets) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(budget_parse(bad_budgets[row][0], &error));
    assert_has(error->message, bad_budgets[row][1]);
}

static const struct {
    const char *triple;
    const char *cpu;
    int64_t capability;
    bool runs;
} codes[] = {
    {"sass", "sm_90a", 90, true},      {"sass", "sm_80", 90, false},
    {"sass", "sm_80", 86, true},       {"sass", "sm_89", 86, false},
    {"nvptx64", "sm_50", 90, true},    {"nvptx64", "sm_90a", 100, false},
    {"nvptx64", "sm_100f", 103, true}, {"nvptx64", "sm_100f", 120, false},
    {"spirv", "1.5", 90, true},        {"x86_64-unknown-linux-gnu", NULL, 90, false},
    {"sass", "sm_120", UNKNOWN, true},
};

TEST_EACH(a_gpu_runs_the_code_that_cuda_would_load, codes) {
    Device device;
    device_init(&device, 32);
    device.compute_capability = codes[row].capability;
    g_autofree char *refusal = device_refuse_code(&device, codes[row].triple, codes[row].cpu);
    ck_assert_int_eq(!refusal, codes[row].runs);
}
