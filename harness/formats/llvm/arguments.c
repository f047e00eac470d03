// A kernel's arguments: from OpenCL's metadata where there is some, else from what the IR does.
#include "formats/llvm/reader.h"
#include "formats/opencl_type.h"

// The IR does not say whether an integer is signed.
static Element scalar_element(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
        return ELEMENT_F16;
    case LLVMBFloatTypeKind:
        return ELEMENT_BF16;
    case LLVMFloatTypeKind:
        return ELEMENT_F32;
    case LLVMDoubleTypeKind:
        return ELEMENT_F64;
    case LLVMIntegerTypeKind:
        break;
    default:
        return ELEMENT_UNKNOWN;
    }
    static const Element integers[] = {[1] = ELEMENT_BOOL,
                                       [8] = ELEMENT_I8,
                                       [16] = ELEMENT_I16,
                                       [32] = ELEMENT_I32,
                                       [64] = ELEMENT_I64};
    const unsigned width = LLVMGetIntTypeWidth(type);
    return width < G_N_ELEMENTS(integers) ? integers[width] : ELEMENT_UNKNOWN;
}

static ValueType value_type(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return (ValueType){scalar_element(LLVMGetElementType(type)), LLVMGetVectorSize(type)};
    return (ValueType){scalar_element(type), 1};
}

static uint32_t elements_in(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return elements_in(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return (1U << value_type(type).element) & ~(1U << ELEMENT_UNKNOWN);
    uint32_t elements = 0;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        elements |= elements_in(LLVMStructGetTypeAtIndex(type, i));
    return elements;
}

// What a function does through one pointer.
typedef struct Usage {
    LLVMTypeRef structure; // a struct that it indexes, or NULL
    ValueType type;        // of the first access
    uint32_t elements;     // of all accesses
    bool reads;
    bool writes;
    bool escapes;
} Usage;

static void note_access(Usage *usage, LLVMValueRef value, bool reads, bool writes) {
    const ValueType type = value_type(LLVMTypeOf(value));
    if (!usage->reads && !usage->writes)
        usage->type = type;
    else if (type.element != usage->type.element)
        usage->type = (ValueType){ELEMENT_UNKNOWN, 1};
    else if (type.lanes != usage->type.lanes)
        usage->type.lanes = 1;
    usage->elements |= elements_in(LLVMTypeOf(value));
    usage->reads |= reads;
    usage->writes |= writes;
}

// Returns whether `user` is another pointer into the same memory.
static bool note_use(Usage *usage, LLVMValueRef pointer, LLVMValueRef user) {
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMLoad:
        note_access(usage, user, true, false);
        return false;
    case LLVMStore:
        if (LLVMGetOperand(user, 0) == pointer)
            break;
        note_access(usage, LLVMGetOperand(user, 0), false, true);
        return false;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        note_access(usage, LLVMGetOperand(user, 1), true, true);
        return false;
    case LLVMGetElementPtr:
        if (LLVMGetTypeKind(LLVMGetGEPSourceElementType(user)) == LLVMStructTypeKind &&
            !usage->structure)
            usage->structure = LLVMGetGEPSourceElementType(user);
        return true;
    case LLVMAddrSpaceCast:
    case LLVMBitCast:
    case LLVMPHI:
    case LLVMSelect:
        return true;
    case LLVMICmp:
        return false;
    default:
        break;
    }
    usage->escapes = true;
    return false;
}

static Usage usage_of(LLVMValueRef parameter) {
    Usage usage = {.type = {ELEMENT_UNKNOWN, 1}};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    g_ptr_array_add(pointers, parameter);
    for (guint i = 0; i < pointers->len; i++) {
        for (LLVMUseRef use = LLVMGetFirstUse(pointers->pdata[i]); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            if (note_use(&usage, pointers->pdata[i], user) && g_hash_table_add(seen, user))
                g_ptr_array_add(pointers, user);
        }
    }
    return usage;
}

static LLVMAttributeRef attribute_of(LLVMValueRef function, unsigned index, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, index + 1,
                                       LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

// The type of an argument that is passed by value, or NULL for a pointer.
static LLVMTypeRef passed_type(LLVMValueRef function, unsigned index) {
    LLVMAttributeRef copied = attribute_of(function, index, "byval");
    if (!copied)
        copied = attribute_of(function, index, "byref");
    if (copied)
        return LLVMGetTypeAttributeValue(copied);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index));
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? NULL : type;
}

static void set_struct(Argument *argument, LLVMTypeRef type) {
    const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    argument->elements = elements_in(type);
    if (name && !argument->type_name)
        argument->type_name = g_strdup(name + (g_str_has_prefix(name, "struct.") ? 7 : 0));
}

static void read_pointer(LLVMValueRef function, unsigned index, Argument *argument) {
    LLVMValueRef parameter = LLVMGetParam(function, index);
    const Usage usage = usage_of(parameter);
    const bool is_shared =
        LLVMGetPointerAddressSpace(LLVMTypeOf(parameter)) == ADDRESS_SPACE_SHARED;
    argument->kind = is_shared ? ARGUMENT_SHARED : ARGUMENT_BUFFER;
    if (usage.structure)
        set_struct(argument, usage.structure);
    else if (usage.type.element == ELEMENT_UNKNOWN)
        argument->elements = usage.elements;
    else
        argument->type = usage.type;
    if (attribute_of(function, index, "readonly") ||
        (usage.reads && !usage.writes && !usage.escapes))
        argument->access = ACCESS_READ;
    else if (attribute_of(function, index, "writeonly") ||
             (usage.writes && !usage.reads && !usage.escapes))
        argument->access = ACCESS_WRITE;
    else if (usage.reads && usage.writes)
        argument->access = ACCESS_READ_WRITE;
}

static void read_plain(LLVMValueRef function, unsigned index, Kernel *kernel) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(LLVMGetParam(function, index), &length);
    Argument *argument = kernel_add_argument(kernel, length ? name : NULL, ARGUMENT_SCALAR);
    LLVMTypeRef type = passed_type(function, index);
    if (!type)
        read_pointer(function, index, argument);
    else if (LLVMGetTypeKind(type) == LLVMTargetExtTypeKind)
        argument->kind = ARGUMENT_IMAGE;
    else if ((argument->type = value_type(type)).element == ELEMENT_UNKNOWN)
        set_struct(argument, type);
}

typedef struct OpenclArguments {
    GPtrArray *spaces;
    GPtrArray *names;
    GPtrArray *types;
    GPtrArray *qualifiers;
    GPtrArray *accesses;
} OpenclArguments;

static char *string_at(const GPtrArray *operands, unsigned index) {
    unsigned length = 0;
    const char *text = index < operands->len && operands->pdata[index]
                           ? LLVMGetMDString(operands->pdata[index], &length)
                           : NULL;
    return g_strndup(text ? text : "", length);
}

static void read_struct_members(LLVMValueRef function, Argument *argument) {
    g_autofree char *name = g_strconcat("struct.", argument->type_name, NULL);
    LLVMTypeRef type =
        LLVMGetTypeByName2(LLVMGetModuleContext(LLVMGetGlobalParent(function)), name);
    if (type)
        set_struct(argument, type);
}

// The metadata follows the source. The signature may not: a CPU's ABI splits and joins structs.
static void read_opencl(LLVMValueRef function, const OpenclArguments *all, unsigned index,
                        Kernel *kernel) {
    enum { PRIVATE = 0, CONSTANT = 2 };
    g_autofree char *name = string_at(all->names, index);
    g_autofree char *type = string_at(all->types, index);
    g_autofree char *qualifiers = string_at(all->qualifiers, index);
    g_autofree char *access = string_at(all->accesses, index);
    LLVMValueRef number = all->spaces->pdata[index];
    const uint64_t space = LLVMIsAConstantInt(number) ? LLVMConstIntGetZExtValue(number) : PRIVATE;
    size_t length = 0;
    const char *value_name = all->spaces->len == LLVMCountParams(function)
                                 ? LLVMGetValueName2(LLVMGetParam(function, index), &length)
                                 : NULL;
    Argument *argument =
        kernel_add_argument(kernel, *name || length == 0 ? name : value_name, ARGUMENT_SCALAR);
    argument_set_opencl_type(argument, type);
    argument->access = access_from_opencl(access);
    if (argument->access != ACCESS_UNKNOWN || g_str_equal(type, "sampler_t")) {
        argument->kind = ARGUMENT_IMAGE;
        return;
    }
    if (argument->type_name)
        read_struct_members(function, argument);
    if (space == PRIVATE)
        return;
    argument->kind = space == ADDRESS_SPACE_SHARED ? ARGUMENT_SHARED : ARGUMENT_BUFFER;
    argument->access =
        space == CONSTANT || strstr(qualifiers, "const") ? ACCESS_READ : ACCESS_READ_WRITE;
}

void llvm_read_arguments(LLVMValueRef function, Kernel *kernel) {
    g_autoptr(GPtrArray) spaces = llvm_function_metadata(function, "kernel_arg_addr_space");
    g_autoptr(GPtrArray) names = llvm_function_metadata(function, "kernel_arg_name");
    g_autoptr(GPtrArray) types = llvm_function_metadata(function, "kernel_arg_base_type");
    g_autoptr(GPtrArray) qualifiers = llvm_function_metadata(function, "kernel_arg_type_qual");
    g_autoptr(GPtrArray) accesses = llvm_function_metadata(function, "kernel_arg_access_qual");
    const OpenclArguments all = {spaces, names, types, qualifiers, accesses};
    for (unsigned i = 0; i < spaces->len; i++)
        read_opencl(function, &all, i, kernel);
    for (unsigned i = 0; spaces->len == 0 && i < LLVMCountParams(function); i++)
        read_plain(function, i, kernel);
}
