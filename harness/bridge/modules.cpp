#include "bridge/modules.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/AMDGPUEmitPrintf.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

LLVMModuleRef bridge_parse_module(LLVMContextRef context, const char *bytes, size_t size,
                                  const char *name,
                                  const char *(*layout)(void *, const char *, const char *),
                                  void *data, Sink sink) {
    SinkStream log(sink);
    const auto choose = [&](StringRef triple, StringRef own) -> std::optional<std::string> {
        return layout(data, triple.str().c_str(), own.str().c_str());
    };
    const MemoryBufferRef buffer({bytes, size}, name);
    if (size >= 4 && isBitcode(buffer.getBuffer().bytes_begin(), buffer.getBuffer().bytes_end())) {
        auto module = parseBitcodeFile(buffer, *unwrap(context), ParserCallbacks(choose));
        if (!module)
            log << name << ": error: " << toString(module.takeError()) << "\n";
        return module ? wrap(module->release()) : nullptr;
    }
    SourceMgr sources;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(buffer), SMLoc());
    SMDiagnostic error;
    auto module = std::make_unique<Module>(name, *unwrap(context));
    if (!LLParser(buffer.getBuffer(), sources, error, module.get(), nullptr, *unwrap(context))
             .Run(/*UpgradeDebugInfo=*/false, choose))
        return wrap(module.release());
    log << name << ":" << error.getLineNo() << ":" << error.getColumnNo() + 1
        << ": error: " << error.getMessage() << "\n";
    return nullptr;
}

namespace {

// Declares each global when it is first used, and queues it for its definition.
struct Extractor final : ValueMaterializer {
    Module &into;
    std::vector<std::pair<GlobalObject *, GlobalObject *>> queue;

    explicit Extractor(Module &module) : into(module) {
    }

    Value *materialize(Value *value) override {
        if (auto *function = dyn_cast<Function>(value)) {
            Function *copy = Function::Create(function->getFunctionType(), function->getLinkage(),
                                              function->getAddressSpace(), value->getName(), &into);
            copy->copyAttributesFrom(function);
            return queue.emplace_back(function, copy).second;
        }
        if (auto *variable = dyn_cast<GlobalVariable>(value)) {
            auto *copy = new GlobalVariable(into, variable->getValueType(), variable->isConstant(),
                                            variable->getLinkage(), nullptr, value->getName(),
                                            nullptr, {}, variable->getAddressSpace());
            copy->copyAttributesFrom(variable);
            return queue.emplace_back(variable, copy).second;
        }
        return nullptr;
    }
};

} // namespace

LLVMModuleRef bridge_extract_functions(LLVMModuleRef library, LLVMValueRef *roots, size_t count) {
    auto module = std::make_unique<Module>("", unwrap(library)->getContext());
    module->setDataLayout(unwrap(library)->getDataLayout());
    Extractor extractor(*module);
    ValueToValueMapTy map;
    for (size_t i = 0; i < count; i++)
        MapValue(unwrap(roots[i]), map, RF_None, nullptr, &extractor);
    for (size_t i = 0; i < extractor.queue.size(); i++) {
        const auto [from, to] = extractor.queue[i];
        if (errorToBool(from->materialize()))
            return nullptr;
        if (from->isDeclaration())
            continue;
        if (auto *variable = dyn_cast<GlobalVariable>(from)) {
            cast<GlobalVariable>(to)->setInitializer(
                MapValue(variable->getInitializer(), map, RF_None, nullptr, &extractor));
            continue;
        }
        for (Argument &argument : cast<Function>(from)->args())
            map[&argument] = cast<Function>(to)->getArg(argument.getArgNo());
        SmallVector<ReturnInst *> returns;
        CloneFunctionInto(cast<Function>(to), cast<Function>(from), map,
                          CloneFunctionChangeType::ClonedModule, returns, "", nullptr, nullptr,
                          &extractor);
    }
    return wrap(module.release());
}

LLVMModuleRef bridge_isolate_function(LLVMValueRef function) {
    const Function *kept = unwrap<Function>(function);
    ValueToValueMapTy copies;
    std::unique_ptr<Module> module = CloneModule(
        *kept->getParent(), copies, [kept](const GlobalValue *at) { return at == kept; });
    for (GlobalObject &global : make_early_inc_range(module->global_objects()))
        if (global.isDeclaration() && global.use_empty())
            global.eraseFromParent();
    return wrap(module.release());
}

LLVMValueRef bridge_clone_function(LLVMValueRef function) {
    ValueToValueMapTy map;
    return wrap(CloneFunction(unwrap<Function>(function), map));
}

LLVMValueRef bridge_emit_amdgpu_printf(LLVMValueRef call, LLVMValueRef *arguments, size_t count) {
    IRBuilder<> builder(unwrap<Instruction>(call));
    return wrap(emitAMDGPUPrintfCall(builder, {unwrap(arguments), count}, /*IsBuffered=*/false));
}

void bridge_keep_line_tables(LLVMModuleRef module) {
    stripNonLineTableDebugInfo(*unwrap(module));
}

static DIFile *edited(DIFile *file, void (*edit)(void *, DebugFile *), void *data) {
    const std::string folder = file->getDirectory().str();
    const std::string name = file->getFilename().str();
    std::optional<DIFile::ChecksumInfo<StringRef>> checksum = file->getChecksum();
    const std::string digest = checksum ? checksum->Value.str() : "";
    const StringRef source = file->getSource().value_or(StringRef());
    DebugFile view = {folder.c_str(), name.c_str(), source.data(), source.size(),
                      checksum ? digest.c_str() : nullptr};
    edit(data, &view);
    if (view.md5 && view.md5 != digest.c_str())
        checksum.emplace(DIFile::CSK_MD5, view.md5);
    return DIFile::get(file->getContext(), name, folder, view.md5 ? checksum : std::nullopt,
                       view.source ? std::optional(StringRef(view.source, view.source_size))
                                   : std::nullopt);
}

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): a node's operands lie before it
void bridge_edit_debug_files(LLVMModuleRef module, void (*edit)(void *, DebugFile *), void *data) {
    DebugInfoFinder finder;
    finder.processModule(*unwrap(module));
    ValueToValueMapTy map;
    const auto note = [&](const auto &scopes) {
        for (const DIScope *scope : scopes)
            if (scope->getFile() && !map.MD().count(scope->getFile()))
                map.MD()[scope->getFile()].reset(edited(scope->getFile(), edit, data));
    };
    note(finder.compile_units());
    note(finder.subprograms());
    note(finder.scopes());
    note(finder.types());
    ValueMapper mapper(map, RF_ReuseAndMutateDistinctMDs | RF_IgnoreMissingLocals);
    for (const DICompileUnit *unit : finder.compile_units())
        mapper.mapMDNode(*unit);
    for (Function &function : *unwrap(module))
        mapper.remapFunction(function);
}
// NOLINTEND(clang-analyzer-security.ArrayBound)
