// The kernel descriptor: the 64 bytes from which the hardware sets up a kernel's waves.
#include "formats/elf/reader.h"

enum { DESCRIPTOR_BYTES = 64, WORDS = DESCRIPTOR_BYTES / 4, ENTRY_BYTE = 16 };
enum { RESOURCES_3 = 11, RESOURCES_1, RESOURCES_2, PROPERTIES };

typedef struct Field {
    uint8_t word;
    uint8_t bit;
    uint8_t width;
    const char *name;
    uint8_t first_generation; // 9 for gfx90a
    uint8_t last_generation;  // 0 for all later ones
} Field;

#define FIELD(word, bit, width, name) {word, bit, width, name, 0, 0}

static const Field fields[] = {
    FIELD(0, 0, 32, "group_segment_fixed_size"),
    FIELD(1, 0, 32, "private_segment_fixed_size"),
    FIELD(2, 0, 32, "kernarg_size"),
    FIELD(RESOURCES_1, 0, 6, "vgpr_blocks"),
    FIELD(RESOURCES_1, 6, 4, "sgpr_blocks"),
    FIELD(RESOURCES_1, 10, 2, "priority"),
    FIELD(RESOURCES_1, 12, 2, "float_round_mode_32"),
    FIELD(RESOURCES_1, 14, 2, "float_round_mode_16_64"),
    FIELD(RESOURCES_1, 16, 2, "float_denorm_mode_32"),
    FIELD(RESOURCES_1, 18, 2, "float_denorm_mode_16_64"),
    {RESOURCES_1, 21, 1, "dx10_clamp", 0, 11},
    {RESOURCES_1, 21, 1, "round_robin_scheduling", 12, 0},
    {RESOURCES_1, 23, 1, "ieee_mode", 0, 11},
    {RESOURCES_1, 26, 1, "fp16_overflow", 9, 0},
    {RESOURCES_1, 29, 1, "workgroup_processor_mode", 10, 0},
    {RESOURCES_1, 30, 1, "memory_ordered", 10, 0},
    {RESOURCES_1, 31, 1, "forward_progress", 10, 0},
    FIELD(RESOURCES_2, 0, 1, "enable_private_segment"),
    FIELD(RESOURCES_2, 1, 5, "user_sgpr_count"),
    FIELD(RESOURCES_2, 7, 1, "system_sgpr_workgroup_id_x"),
    FIELD(RESOURCES_2, 8, 1, "system_sgpr_workgroup_id_y"),
    FIELD(RESOURCES_2, 9, 1, "system_sgpr_workgroup_id_z"),
    FIELD(RESOURCES_2, 10, 1, "system_sgpr_workgroup_info"),
    FIELD(RESOURCES_2, 11, 2, "system_vgpr_workitem_id"),
    FIELD(RESOURCES_2, 24, 7, "exceptions"),
    {RESOURCES_3, 0, 6, "accum_offset_blocks", 9, 9},
    {RESOURCES_3, 16, 1, "tg_split", 9, 9},
    {RESOURCES_3, 0, 4, "shared_vgpr_count", 10, 11},
    {RESOURCES_3, 4, 6, "inst_pref_size", 11, 11},
    {RESOURCES_3, 4, 8, "inst_pref_size", 12, 0},
    FIELD(PROPERTIES, 0, 1, "user_sgpr_private_segment_buffer"),
    FIELD(PROPERTIES, 1, 1, "user_sgpr_dispatch_ptr"),
    FIELD(PROPERTIES, 2, 1, "user_sgpr_queue_ptr"),
    FIELD(PROPERTIES, 3, 1, "user_sgpr_kernarg_segment_ptr"),
    FIELD(PROPERTIES, 4, 1, "user_sgpr_dispatch_id"),
    FIELD(PROPERTIES, 5, 1, "user_sgpr_flat_scratch_init"),
    FIELD(PROPERTIES, 6, 1, "user_sgpr_private_segment_size"),
    {PROPERTIES, 10, 1, "wavefront_size32", 10, 0},
    FIELD(PROPERTIES, 11, 1, "uses_dynamic_stack"),
    FIELD(PROPERTIES, 16, 7, "user_sgpr_kernarg_preload_length"),
    FIELD(PROPERTIES, 23, 9, "user_sgpr_kernarg_preload_offset"),
};

bool amdgpu_is_descriptor(const Object *object, const ElfSymbol *symbol, Location start,
                          Location end) {
    const Relocation *first = object_relocation_in(object, start, end);
    return object->header.e_machine == EM_AMDGPU && g_str_has_suffix(symbol->name, ".kd") &&
           symbol->location == start && end - start == DESCRIPTOR_BYTES &&
           (!first ||
            (first->location == start + ENTRY_BYTE && !object_next_relocation(object, first, end)));
}

// 9 for "gfx90a" and "gfx9-4-generic", 12 for "gfx1201".
static unsigned generation_of(const char *cpu) {
    const char *digits = cpu + strlen("gfx");
    return digits[0] == '1' ? 10U + (unsigned)(digits[1] - '0') : (unsigned)(digits[0] - '0');
}

// It is the distance from the descriptor to the code. Returns whether its bytes are accounted for.
static bool append_entry(const ElfReader *reader, const uint8_t *data, Location start) {
    GString *out = g_string_append(reader->program->layout, "    entry ");
    const Relocation *relocation =
        object_relocation_in(reader->object, start, start + DESCRIPTOR_BYTES);
    uint64_t distance = 0;
    memcpy(&distance, data + ENTRY_BYTE, sizeof distance);
    if (relocation)
        elf_append_relocation(reader, relocation, -ENTRY_BYTE, "", out);
    else
        elf_append_location(reader, start + distance, "", out);
    g_string_append_c(out, '\n');
    return !relocation && object_section_at(reader->object, start + distance);
}

// A field that is zero is left out. The bits that no field has are shown by their word.
void amdgpu_append_descriptor(const ElfReader *reader, const uint8_t *data, Location start) {
    GString *out = reader->program->layout;
    const unsigned generation = generation_of(reader->program->cpu);
    uint32_t words[WORDS];
    memcpy(words, data, sizeof words);
    if (append_entry(reader, data, start))
        memset((uint8_t *)words + ENTRY_BYTE, 0, sizeof(uint64_t));
    for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++) {
        if (generation < field->first_generation ||
            (field->last_generation != 0 && generation > field->last_generation))
            continue;
        const uint32_t value = words[field->word] >> field->bit & UINT32_MAX >> (32 - field->width);
        if (value != 0)
            g_string_append_printf(out, "    %s %u\n", field->name, value);
        words[field->word] ^= value << field->bit;
    }
    for (unsigned i = 0; i < WORDS; i++)
        if (words[i] != 0)
            g_string_append_printf(out, "    other bits at byte %u: %#010x\n", i * 4, words[i]);
}
