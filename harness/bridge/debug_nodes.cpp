#include "bridge/debug_nodes.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

// Only the raw accessors are used: the others trust that an operand has its proper class.
// NOLINTBEGIN(clang-analyzer-security.ArrayBound): a node's operands lie before it

static const char *text(const MDString *string) {
    return string ? string->getString().data() : nullptr;
}

template <typename Node> static void read_named(DebugNode &out, NodeKind kind, const Node *node) {
    out.kind = kind;
    out.name = text(node->getRawName());
    out.file = wrap(node->getRawFile());
    out.scope = wrap(node->getRawScope());
    out.line = node->getLine();
}

static void read_type(DebugNode &out, const DIType *type) {
    read_named(out, NODE_TYPE, type);
    out.flags = type->getFlags();
    out.bits = int64_t(type->getSizeInBits());
    out.number = int64_t(type->getOffsetInBits());
    if (const auto *basic = dyn_cast<DIBasicType>(type)) {
        out.encoding = dwarf::AttributeEncodingString(basic->getEncoding()).data();
    } else if (const auto *derived = dyn_cast<DIDerivedType>(type)) {
        out.type = wrap(derived->getRawBaseType());
    } else if (const auto *composite = dyn_cast<DICompositeType>(type)) {
        out.type = wrap(composite->getRawBaseType());
        out.elements = wrap(composite->getRawElements());
    } else if (const auto *signature = dyn_cast<DISubroutineType>(type)) {
        out.elements = wrap(signature->getRawTypeArray());
    }
}

static void read_scope(DebugNode &out, const DIScope *scope) {
    out.file = wrap(scope->getRawFile());
    if (const auto *type = dyn_cast<DIType>(scope)) {
        read_type(out, type);
    } else if (const auto *function = dyn_cast<DISubprogram>(scope)) {
        read_named(out, NODE_SUBPROGRAM, function);
        out.linkage_name = text(function->getRawLinkageName());
        out.scope = wrap(function->getRawUnit());
        out.type = wrap(function->getRawType());
        out.elements = wrap(function->getRawRetainedNodes());
        out.flags = function->getFlags();
        out.is_definition = function->isDefinition();
    } else if (const auto *part = dyn_cast<DILexicalBlockBase>(scope)) {
        const auto *block = dyn_cast<DILexicalBlock>(part);
        out.kind = block ? NODE_BLOCK : NODE_BLOCK_FILE;
        out.scope = wrap(part->getRawScope());
        out.line = block ? block->getLine() : 0;
        out.column = block ? block->getColumn() : 0;
    } else if (const auto *file = dyn_cast<DIFile>(scope)) {
        out.kind = NODE_FILE;
        out.name = text(file->getRawFilename());
        out.directory = text(file->getRawDirectory());
        out.source = text(file->getRawSource());
        if (const auto checksum = file->getRawChecksum()) {
            std::underlying_type_t<DIFile::ChecksumKind> kind = 0; // bitcode can give any number
            memcpy(&kind, &checksum->Kind, sizeof kind);
            if (kind >= DIFile::CSK_MD5 && kind <= DIFile::CSK_Last)
                out.encoding = checksum->getKindAsString().data();
            out.checksum = text(checksum->Value);
        }
    } else if (const auto *unit = dyn_cast<DICompileUnit>(scope)) {
        out.kind = NODE_UNIT;
#if LLVM_VERSION_MAJOR >= 22
        const DISourceLanguageName language = unit->getSourceLanguage();
        if (!language.hasVersionedName())
            out.name = dwarf::LanguageString(language.getName()).data();
#else
        out.name = dwarf::LanguageString(unit->getSourceLanguage()).data();
#endif
        out.encoding = DICompileUnit::emissionKindString(unit->getEmissionKind());
        out.elements = wrap(unit->getRawGlobalVariables());
    }
}

static void read_entry(DebugNode &out, const DINode *node) {
    out.tag = node->getTag();
    out.tag_name = dwarf::TagString(out.tag).data();
    if (const auto *scope = dyn_cast<DIScope>(node)) {
        read_scope(out, scope);
    } else if (const auto *variable = dyn_cast<DIVariable>(node)) {
        const auto *local = dyn_cast<DILocalVariable>(variable);
        read_named(out, local ? NODE_LOCAL : NODE_GLOBAL, variable);
        out.type = wrap(variable->getRawType());
        out.flags = local ? local->getFlags() : DINode::FlagZero;
        out.number = local ? local->getArg() : 0;
    } else if (const auto *range = dyn_cast<DISubrange>(node)) {
        const auto *count = mdconst::dyn_extract_or_null<ConstantInt>(range->getRawCountNode());
        out.kind = NODE_SUBRANGE;
        out.number = count ? count->getValue().trySExtValue().value_or(-1) : -1;
    } else if (const auto *enumerator = dyn_cast<DIEnumerator>(node)) {
        const APInt &value = enumerator->getValue();
        out.kind = NODE_ENUMERATOR;
        out.name = text(enumerator->getRawName());
        out.number =
            (enumerator->isUnsigned() ? value.zextOrTrunc(64) : value).trySExtValue().value_or(0);
    }
}

DebugNode bridge_debug_node(LLVMMetadataRef node) {
    DebugNode out = {};
    if (const auto *location = dyn_cast_or_null<DILocation>(unwrap(node))) {
        out.kind = NODE_LOCATION;
        out.scope = wrap(location->getRawScope());
        out.inlined_at = wrap(location->getRawInlinedAt());
        out.line = location->getLine();
        out.column = location->getColumn();
    } else if (const auto *entry = dyn_cast_or_null<DINode>(unwrap(node))) {
        read_entry(out, entry);
    } else if (const auto *global = dyn_cast_or_null<DIGlobalVariableExpression>(unwrap(node))) {
        out.kind = NODE_GLOBAL_EXPRESSION;
        out.type = wrap(global->getRawVariable());
        out.elements = wrap(global->getRawExpression());
    }
    return out;
}

size_t bridge_operand_count(LLVMMetadataRef node) {
    const auto *tuple = dyn_cast_or_null<MDNode>(unwrap(node));
    return tuple ? tuple->getNumOperands() : 0;
}

LLVMMetadataRef bridge_operand(LLVMMetadataRef node, size_t index) {
    return wrap(unwrap<MDNode>(node)->getOperand(unsigned(index)).get());
}

void bridge_each_operation(LLVMMetadataRef expression,
                           void (*visit)(void *, const char *, const uint64_t *, size_t),
                           void *data) {
    const auto *node = dyn_cast_or_null<DIExpression>(unwrap(expression));
    if (!node || !node->isValid())
        return;
    for (const DIExpression::ExprOperand &operation : node->expr_ops())
        visit(data, dwarf::OperationEncodingString(unsigned(operation.getOp())).str().c_str(),
              operation.get() + 1, operation.getNumArgs());
}

void bridge_each_variable_record(LLVMValueRef instruction,
                                 void (*visit)(void *, const VariableRecord *), void *data) {
    for (DbgVariableRecord &record :
         filterDbgVars(unwrap<Instruction>(instruction)->getDbgRecordRange())) {
        SmallVector<LLVMValueRef> values;
        // With assignment tracking, the record that is linked to an alloca declares the variable.
        const auto *slot =
            record.isDbgAssign() && isa_and_nonnull<ValueAsMetadata>(record.getRawAddress())
                ? dyn_cast<AllocaInst>(record.getAddress())
                : nullptr;
        if (slot && slot->getMetadata(LLVMContext::MD_DIAssignID) == record.getRawAssignID())
            values.push_back(wrap(slot));
        const bool is_address = record.isDbgDeclare() || !values.empty();
        if (values.empty())
            for (const Value *value : record.location_ops())
                values.push_back(wrap(value));
        const VariableRecord plain = {wrap(record.getRawVariable()),
                                      wrap(record.getDebugLoc().getAsMDNode()),
                                      wrap(record.getRawExpression()),
                                      values.data(),
                                      values.size(),
                                      is_address};
        visit(data, &plain);
    }
}

// NOLINTEND(clang-analyzer-security.ArrayBound)
