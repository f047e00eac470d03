#include "formats/spirv/debug.h"

#include "formats/spirv/debug_facts.h"

// The words of a debug instruction's operands.
enum {
    FIRST = SPIRV_EXT_OPERANDS,
    // Functions, variables and members all start with a name, a type, a source, a line and a
    // column.
    DECLARED_SOURCE = FIRST + 2,
    DECLARED_LINE = FIRST + 3,
    DECLARED_COLUMN = FIRST + 4,
};

// What one record stands for.
typedef struct Meaning {
    const ProgramFile *file; // of an OpString, a source or a scope
    const char *function;    // of a scope
    bool wrapped;            // the scope is in a kernel's body, whose caller the compiler made
    const Frame *frame;      // of a DebugInlinedAt
} Meaning;

struct SpirvDebugReader {
    const SpirvModule *module;
    Program *program;
    Meaning *meanings; // by record index

    // The file whose text is being joined from its pieces.
    ProgramFile *open_file;
    GString *text;

    // Each lasts to the end of its block.
    const SpirvRecord *line;
    const SpirvRecord *scope;
    const Frame *frame; // of the two, once it has been asked for
};

SpirvDebugReader *spirv_debug_reader_new(const SpirvModule *module, Program *program) {
    SpirvDebugReader *reader = g_new(SpirvDebugReader, 1);
    *reader = (SpirvDebugReader){
        .module = module,
        .program = program,
        .meanings = g_new0(Meaning, module->count + 1),
        .text = g_string_new(NULL),
    };
    return reader;
}

// For SPIR-V 1.0, glslang puts its options before the text, as comments.
static const char *skip_added_lines(const char *text) {
    const char *at = text;
    while (strncmp(at, "// OpModuleProcessed ", strlen("// OpModuleProcessed ")) == 0 &&
           strchr(at, '\n'))
        at = strchr(at, '\n') + 1;
    return at != text && g_str_has_prefix(at, "#line 1\n") ? at + strlen("#line 1\n") : text;
}

static void close_file(SpirvDebugReader *reader) {
    const char *text = skip_added_lines(reader->text->str);
    if (reader->open_file && *text)
        reader->open_file->text = program_string(reader->program, text);
    reader->open_file = NULL;
    g_string_truncate(reader->text, 0);
}

void spirv_debug_reader_free(SpirvDebugReader *reader) {
    g_string_free(reader->text, TRUE);
    g_free(reader->meanings);
    g_free(reader);
}

static Meaning *meaning_at(const SpirvDebugReader *reader, const SpirvRecord *record,
                           uint32_t word) {
    return &reader->meanings[spirv_operand(reader->module, record, word)->index];
}

static const char *string_at(const SpirvDebugReader *reader, const SpirvRecord *record,
                             uint32_t word) {
    return spirv_debug_string(reader->module, record, word);
}

// The file that an OpString names, or NULL.
static ProgramFile *file_at(SpirvDebugReader *reader, const SpirvRecord *record, uint32_t word) {
    if (spirv_operand(reader->module, record, word)->opcode != SpvOpString)
        return NULL;
    Meaning *meaning = meaning_at(reader, record, word);
    if (!meaning->file)
        meaning->file = program_file(reader->program, string_at(reader, record, word));
    return (ProgramFile *)meaning->file;
}

static void open_file(SpirvDebugReader *reader, ProgramFile *file, const char *text) {
    close_file(reader);
    reader->open_file = file;
    g_string_append(reader->text, text);
}

static void continue_file(SpirvDebugReader *reader, const char *text) {
    // No module has more text than it has bytes, unless it names one string again and again.
    if (reader->text->len < reader->module->word_count * sizeof(uint32_t))
        g_string_append(reader->text, text);
}

// glslang marks nothing as artificial: not its built-ins, nor the "@data" of an HLSL buffer.
bool spirv_debug_is_artificial(const char *name, uint32_t flags) {
    return !*name || *name == '@' || *name == '$' || g_str_has_prefix(name, "gl_") ||
           (flags & NonSemanticShaderDebugInfo100FlagArtificial);
}

const ProgramFile *spirv_debug_reader_file(const SpirvDebugReader *reader,
                                           const SpirvRecord *record) {
    return reader->meanings[record->index].file;
}

static void declare(SpirvDebugReader *reader, const SpirvRecord *record, DeclarationKind kind,
                    uint32_t flags_word) {
    const char *name = string_at(reader, record, FIRST);
    const uint32_t flags = spirv_debug_number(reader->module, record, flags_word);
    if (kind == DECLARATION_FUNCTION)
        name = reader->meanings[record->index].function;
    if (spirv_debug_is_artificial(name, flags))
        return;
    const Declaration declaration = {
        .kind = kind,
        .name = program_string(reader->program, name),
        .file = meaning_at(reader, record, DECLARED_SOURCE)->file,
        .line = spirv_debug_number(reader->module, record, DECLARED_LINE),
        .column = spirv_debug_number(reader->module, record, DECLARED_COLUMN),
    };
    g_array_append_val(reader->program->declarations, declaration);
}

static void take_function(SpirvDebugReader *reader, const SpirvRecord *record) {
    const char *name = string_at(reader, record, FIRST);
    g_autofree char *plain = spirv_source_name(name);
    reader->meanings[record->index] = (Meaning){
        .file = meaning_at(reader, record, DECLARED_SOURCE)->file,
        .function = program_string(reader->program, plain),
        .wrapped = spirv_is_wrapped(name),
    };
    declare(reader, record, DECLARATION_FUNCTION, FIRST + 7);
}

static void take_block(SpirvDebugReader *reader, const SpirvRecord *record, uint32_t parent_word) {
    Meaning meaning = *meaning_at(reader, record, parent_word);
    meaning.file = meaning_at(reader, record, FIRST)->file;
    reader->meanings[record->index] = meaning;
}

static void take_inlined_at(SpirvDebugReader *reader, const SpirvRecord *record) {
    const Meaning *scope = meaning_at(reader, record, FIRST + 1);
    const Frame frame = {
        .function = scope->function,
        .file = scope->file,
        .line = spirv_debug_number(reader->module, record, FIRST),
        .caller = scope->wrapped ? NULL : meaning_at(reader, record, FIRST + 2)->frame,
    };
    reader->meanings[record->index].frame = program_frame(reader->program, frame);
}

static void set_place(SpirvDebugReader *reader, const SpirvRecord *line, const SpirvRecord *scope) {
    reader->line = line;
    reader->scope = scope;
    reader->frame = NULL;
}

// OpNoLine ends only an OpLine, and DebugNoLine only a DebugLine.
static void end_line(SpirvDebugReader *reader, const SpirvRecord *record) {
    if (reader->line && reader->line->role == record->role)
        set_place(reader, NULL, reader->scope);
}

static void take_debug(SpirvDebugReader *reader, const SpirvRecord *record) {
    switch (spirv_debug_opcode(record)) {
    case SPIRV_DEBUG(Source):
        open_file(reader, file_at(reader, record, FIRST), string_at(reader, record, FIRST + 1));
        reader->meanings[record->index].file = reader->open_file;
        break;
    case SPIRV_DEBUG(SourceContinued):
        continue_file(reader, string_at(reader, record, FIRST));
        break;
    case SPIRV_DEBUG(Function):
        take_function(reader, record);
        break;
    case SPIRV_DEBUG(LexicalBlock):
        take_block(reader, record, FIRST + 3);
        break;
    case SPIRV_DEBUG(LexicalBlockDiscriminator):
        take_block(reader, record, FIRST + 2);
        break;
    case SPIRV_DEBUG(InlinedAt):
        take_inlined_at(reader, record);
        break;
    case SPIRV_DEBUG(LocalVariable):
        declare(reader, record, DECLARATION_VARIABLE, FIRST + 6);
        break;
    case SPIRV_DEBUG(GlobalVariable):
        declare(reader, record, DECLARATION_VARIABLE, FIRST + 8);
        break;
    case SPIRV_DEBUG(TypeMember):
        declare(reader, record, DECLARATION_MEMBER,
                FIRST + 7 + (record->role == SPIRV_DEBUG_OPENCL));
        break;
    case SPIRV_DEBUG(Scope):
        reader->program->has_inline_chains = true;
        set_place(reader, reader->line, record);
        break;
    case SPIRV_DEBUG(NoScope):
        set_place(reader, reader->line, NULL);
        break;
    case SPIRV_DEBUG(Line):
        set_place(reader, record, reader->scope);
        break;
    case SPIRV_DEBUG(NoLine):
        end_line(reader, record);
        break;
    default:
        break;
    }
}

void spirv_debug_reader_take(SpirvDebugReader *reader, const SpirvRecord *record) {
    spirv_note_debug_facts(reader->program, reader->module, record);
    if (spirv_debug_opcode(record) >= 0)
        take_debug(reader, record);
    else if (record->opcode == SpvOpSource)
        open_file(reader, file_at(reader, record, 3), spirv_string(record, 4));
    else if (record->opcode == SpvOpSourceContinued)
        continue_file(reader, spirv_string(record, 1));
    else if (record->opcode == SpvOpLine)
        set_place(reader, record, reader->scope);
    else if (record->opcode == SpvOpNoLine)
        end_line(reader, record);
    else if (spirv_ends_block(record))
        set_place(reader, NULL, NULL);
    if (record->index + 1 == reader->module->count)
        close_file(reader);
}

const Frame *spirv_debug_reader_frame(SpirvDebugReader *reader, const char *function) {
    const SpirvRecord *line = reader->line;
    if (!line || reader->frame)
        return reader->frame;
    Frame frame = {.function = function};
    if (line->opcode == SpvOpLine) {
        frame.file = file_at(reader, line, 1);
        frame.line = spirv_word(line, 2);
        frame.column = spirv_word(line, 3);
    } else {
        frame.file = meaning_at(reader, line, FIRST)->file;
        frame.line = spirv_debug_number(reader->module, line, FIRST + 1);
        frame.column = spirv_debug_number(reader->module, line, FIRST + 3);
        frame.end_line = spirv_debug_number(reader->module, line, FIRST + 2);
        frame.end_column = spirv_debug_number(reader->module, line, FIRST + 4);
    }
    if (reader->scope) {
        const Meaning *scope = meaning_at(reader, reader->scope, FIRST);
        frame.function = scope->function ? scope->function : function;
        frame.caller = scope->wrapped ? NULL : meaning_at(reader, reader->scope, FIRST + 1)->frame;
    }
    reader->frame = program_frame(reader->program, frame);
    return reader->frame;
}
