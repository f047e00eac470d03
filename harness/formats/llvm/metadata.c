// Files, frames and declarations from a module's debug metadata.
#include "formats/llvm/metadata.h"

#include <llvm-c/DebugInfo.h>

#include "formats/symbols.h"

Metadata *metadata_new(Program *program) {
    Metadata *metadata = g_new(Metadata, 1);
    *metadata = (Metadata){program,
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL)};
    return metadata;
}

void metadata_free(Metadata *metadata) {
    g_hash_table_unref(metadata->files);
    g_hash_table_unref(metadata->subprograms);
    g_hash_table_unref(metadata->names);
    g_hash_table_unref(metadata->frames);
    g_hash_table_unref(metadata->types);
    g_free(metadata);
}

static const ProgramFile *file_of(Metadata *metadata, LLVMMetadataRef node) {
    ProgramFile *file = g_hash_table_lookup(metadata->files, node);
    if (file)
        return file;
    const DebugNode given = bridge_debug_node(node);
    if (given.kind != NODE_FILE)
        return NULL;
    const char *name = given.name ? given.name : "";
    g_autofree char *path = g_build_filename(
        given.directory && !g_path_is_absolute(name) ? given.directory : "", name, NULL);
    file = program_file(metadata->program, path);
    if (given.source && *given.source)
        file->text = program_string(metadata->program, given.source);
    if (g_strcmp0(given.encoding, "CSK_MD5") == 0)
        file->md5 = program_string(metadata->program, given.checksum);
    g_hash_table_insert(metadata->files, node, file);
    return file;
}

Position metadata_position(Metadata *metadata, const DebugNode *node) {
    LLVMMetadataRef file =
        node->kind == NODE_LOCATION ? bridge_debug_node(node->scope).file : node->file;
    return (Position){file_of(metadata, file), node->line, node->column};
}

const char *metadata_name(Metadata *metadata, LLVMMetadataRef node) {
    const char *name = g_hash_table_lookup(metadata->names, node);
    if (!name) {
        const DebugNode given = bridge_debug_node(node);
        name = given.name ? given.name : given.linkage_name;
        name = symbol_source_name(metadata->program, name ? name : "");
        g_hash_table_insert(metadata->names, node, (char *)name);
    }
    return name;
}

LLVMMetadataRef metadata_subprogram(Metadata *metadata, LLVMMetadataRef scope) {
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    void *subprogram = NULL;
    while (!g_hash_table_lookup_extended(metadata->subprograms, scope, NULL, &subprogram)) {
        const DebugNode node = bridge_debug_node(scope);
        g_hash_table_insert(metadata->subprograms, scope,
                            node.kind == NODE_SUBPROGRAM ? scope : NULL);
        if (node.kind == NODE_BLOCK || node.kind == NODE_BLOCK_FILE) {
            g_ptr_array_add(blocks, scope);
            scope = node.scope;
        }
    }
    for (guint i = 0; i < blocks->len; i++)
        g_hash_table_insert(metadata->subprograms, blocks->pdata[i], subprogram);
    return subprogram;
}

static void read_location(Metadata *metadata, LLVMMetadataRef location, bool in_kernel) {
    const DebugNode node = bridge_debug_node(location);
    Frame frame = {
        .function = metadata_name(metadata, metadata_subprogram(metadata, node.scope)),
        .file = metadata_position(metadata, &node).file,
        .line = node.line,
        .column = node.column,
        .caller = g_hash_table_lookup(metadata->frames, node.inlined_at),
    };
    // A kernel cannot call itself, so this is its body, inlined in clang's wrapper.
    if (in_kernel && frame.caller && !bridge_debug_node(node.inlined_at).inlined_at &&
        frame.function == frame.caller->function)
        frame.caller = NULL;
    g_hash_table_insert(metadata->frames, location,
                        (Frame *)program_frame(metadata->program, frame));
}

const Frame *metadata_frame(Metadata *metadata, LLVMMetadataRef location, bool in_kernel) {
    const Frame *known = g_hash_table_lookup(metadata->frames, location);
    if (known || !location)
        return known;
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (LLVMMetadataRef at = location; !g_hash_table_contains(metadata->frames, at);) {
        const DebugNode node = bridge_debug_node(at);
        if (node.kind != NODE_LOCATION)
            break;
        g_hash_table_insert(metadata->frames, at, NULL);
        g_ptr_array_add(chain, at);
        at = node.inlined_at;
    }
    for (guint i = chain->len; i > 0; i--)
        read_location(metadata, chain->pdata[i - 1], in_kernel);
    return g_hash_table_lookup(metadata->frames, location);
}

GPtrArray *metadata_named(LLVMModuleRef module, const char *name) {
    GPtrArray *nodes = g_ptr_array_new();
    g_ptr_array_set_size(nodes, (gint)LLVMGetNamedMetadataNumOperands(module, name));
    LLVMGetNamedMetadataOperands(module, name, (LLVMValueRef *)nodes->pdata);
    for (guint i = 0; i < nodes->len; i++)
        nodes->pdata[i] = LLVMValueAsMetadata(nodes->pdata[i]);
    return nodes;
}

GPtrArray *metadata_attached(LLVMValueRef global) {
    GPtrArray *nodes = g_ptr_array_new();
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(nodes, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return nodes;
}

static void read_declaration(Metadata *metadata, LLVMMetadataRef at, const DebugNode *node) {
    Declaration declaration = {.line = node->line};
    if (node->kind == NODE_SUBPROGRAM && node->is_definition)
        declaration.kind = DECLARATION_FUNCTION;
    else if (node->kind == NODE_LOCAL || node->kind == NODE_GLOBAL)
        declaration.kind = DECLARATION_VARIABLE;
    else if (g_strcmp0(node->tag_name, "DW_TAG_member") == 0)
        declaration.kind = DECLARATION_MEMBER;
    else
        return;
    if (!node->name || node->flags & LLVMDIFlagArtificial)
        return;
    declaration.name = metadata_name(metadata, at);
    declaration.file = file_of(metadata, node->file);
    g_array_append_val(metadata->program->declarations, declaration);
}

// The first unit is the source's own; the others are those of libraries that were linked in.
static void read_unit(Program *program, LLVMModuleRef module, const DebugNode *unit) {
    LLVMMetadataRef flag = LLVMGetModuleFlag(module, "Dwarf Version", strlen("Dwarf Version"));
    LLVMValueRef version = NULL;
    if (flag && LLVMGetMetadataKind(flag) == LLVMConstantAsMetadataMetadataKind)
        version = LLVMIsAConstantInt(
            LLVMGetOperand(LLVMMetadataAsValue(LLVMGetModuleContext(module), flag), 0));
    DebugFacts *facts = &program->debug;
    facts->format = version ? program_printf(program, "LLVM metadata for DWARF %llu",
                                             LLVMConstIntGetZExtValue(version))
                            : "LLVM metadata";
    facts->kind = g_strcmp0(unit->encoding, "FullDebug") == 0 ? "full" : "line tables";
    facts->language = unit->name ? unit->name + strlen("DW_LANG_") : NULL;
    facts->directory = program_string(program, bridge_debug_node(unit->file).directory);
}

static void add_record_roots(void *roots, const VariableRecord *record) {
    g_ptr_array_add(roots, record->variable);
    g_ptr_array_add(roots, record->location);
}

static GPtrArray *find_roots(LLVMModuleRef module) {
    GPtrArray *roots = g_ptr_array_new();
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
        g_ptr_array_extend_and_steal(roots, metadata_attached(at));
    g_ptr_array_extend_and_steal(roots, metadata_named(module, "llvm.dbg.cu"));
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        g_ptr_array_extend_and_steal(roots, metadata_attached(function));
        for (LLVMValueRef at = llvm_first_instruction(function); at;
             at = llvm_next_instruction(at)) {
            bridge_each_variable_record(at, add_record_roots, roots);
            g_ptr_array_add(roots, LLVMInstructionGetDebugLoc(at));
        }
    }
    return roots;
}

// Follows calls and blocks outwards. `starts` has, for each node so far, where its walk began.
static bool leads_into_circle(GHashTable *starts, LLVMMetadataRef start) {
    for (LLVMMetadataRef at = start;;) {
        const DebugNode node = bridge_debug_node(at);
        if (node.kind != NODE_LOCATION && node.kind != NODE_BLOCK && node.kind != NODE_BLOCK_FILE)
            return false;
        if (g_hash_table_contains(starts, at))
            return g_hash_table_lookup(starts, at) == start;
        g_hash_table_insert(starts, at, start);
        at = node.kind == NODE_LOCATION ? node.inlined_at : node.scope;
    }
}

// The nodes come in the order in which LLVM prints them.
void metadata_read_module(Metadata *metadata, LLVMModuleRef module) {
    g_autoptr(GPtrArray) roots = find_roots(module);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    for (guint i = roots->len; i > 0; i--)
        g_ptr_array_add(pending, roots->pdata[i - 1]);
    while (pending->len > 0) {
        LLVMMetadataRef at = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        if (bridge_operand_count(at) == 0 || !g_hash_table_add(seen, at))
            continue;
        const DebugNode node = bridge_debug_node(at);
        if (node.kind == NODE_FILE)
            file_of(metadata, at);
        if (leads_into_circle(starts, at))
            metadata->program->invalid = "its debug info has a call or a block within itself";
        read_declaration(metadata, at, &node);
        for (size_t i = bridge_operand_count(at); i > 0; i--)
            g_ptr_array_add(pending, bridge_operand(at, i - 1));
    }
    declarations_drop_repeats(metadata->program);
    g_autoptr(GPtrArray) units = metadata_named(module, "llvm.dbg.cu");
    const DebugNode unit = bridge_debug_node(units->len > 0 ? units->pdata[0] : NULL);
    if (unit.kind == NODE_UNIT)
        read_unit(metadata->program, module, &unit);
}
