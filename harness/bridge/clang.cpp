#include "bridge/clang.h"

#include <clang/Basic/Stack.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/PrecompiledPreamble.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>
#if LLVM_VERSION_MAJOR >= 22
#include <clang/Driver/CreateInvocationFromArgs.h>
#endif

using namespace clang;

namespace {

// clang measures its depth from where it first ran, which must not be the stack of a turn.
__attribute__((constructor)) void note_main_stack() {
    noteBottomOfStack();
}

struct IncludeWatcher final : PPCallbacks {
    const ClangInput &input;
    Preprocessor &preprocessor;

    IncludeWatcher(const ClangInput &given, Preprocessor &of) : input(given), preprocessor(of) {
    }

    void InclusionDirective(SourceLocation hash, const Token &, StringRef, bool, CharSourceRange,
                            OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                            SrcMgr::CharacteristicKind kind) override {
        if (!file || SrcMgr::isSystem(kind))
            return;
        SourceManager &sources = preprocessor.getSourceManager();
        unsigned depth = 0;
        for (SourceLocation at = hash; at.isValid(); depth++)
            at = sources.getIncludeLoc(sources.getFileID(at));
        const char *refusal = input.include(input.data, file->getName().str().c_str(), depth);
        if (!refusal)
            return;
        DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
        diagnostics.Report(hash, diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal, "%0"))
            << refusal;
        if (sources.translateFile(*file).isInvalid()) // clang would still read it
            sources.overrideFileContents(*file, llvm::MemoryBuffer::getMemBuffer(""));
    }

    void MacroExpands(const Token &name, const MacroDefinition &macro, SourceRange,
                      const MacroArgs *) override {
        const StringRef text = name.getIdentifierInfo()->getName();
        if (macro.getMacroInfo()->isBuiltinMacro() &&
            (text == "__DATE__" || text.starts_with("__TIME")))
            input.look(input.data, nullptr);
    }
};

struct WatchedFiles final : llvm::vfs::ProxyFileSystem {
    const ClangInput &input;

    explicit WatchedFiles(const ClangInput &given)
        : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()), input(given) {
    }
    const Twine &watch(const Twine &path) const {
        input.look(input.data, path.str().c_str());
        return path; // NOLINT(bugprone-return-const-ref-from-parameter): it is passed straight on
    }
    llvm::ErrorOr<llvm::vfs::Status> status(const Twine &path) override {
        return ProxyFileSystem::status(watch(path));
    }
    bool exists(const Twine &path) override {
        return ProxyFileSystem::exists(watch(path));
    }
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &path) override {
        return ProxyFileSystem::openFileForRead(watch(path));
    }
    llvm::vfs::directory_iterator dir_begin(const Twine &path, std::error_code &error) override {
        input.look(input.data, nullptr);
        return ProxyFileSystem::dir_begin(path, error);
    }
};

// Unlike clang's own actions, this builds no target machine and no pass pipeline.
struct GenerateAction final : ASTFrontendAction {
    const ClangInput &input;
    llvm::LLVMContext &context;
    CodeGenerator *generator = nullptr;
    std::unique_ptr<llvm::Module> module;

    GenerateAction(const ClangInput &given, llvm::LLVMContext &in) : input(given), context(in) {
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &clang,
                                                   StringRef name) override {
        Preprocessor &preprocessor = clang.getPreprocessor();
        preprocessor.addPPCallbacks(std::make_unique<IncludeWatcher>(input, preprocessor));
        std::unique_ptr<CodeGenerator> consumer(
            CreateLLVMCodeGen(clang.getDiagnostics(), name, &clang.getVirtualFileSystem(),
                              clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(),
                              clang.getCodeGenOpts(), context));
        generator = consumer.get();
        return consumer;
    }

    void EndSourceFileAction() override {
        module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());
    }
};

// The driver sees an empty file system, so nothing on the host can change its answer.
std::shared_ptr<CompilerInvocation> run_driver(const char *const *arguments, raw_ostream &log,
                                               std::vector<std::string> *given = nullptr) {
    CreateInvocationOptions options;
    options.CC1Args = given;
    options.VFS = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
#if LLVM_VERSION_MAJOR >= 22
    DiagnosticOptions style;
    TextDiagnosticPrinter printer(log, style);
    options.Diags = CompilerInstance::createDiagnostics(*options.VFS, style, &printer, false);
#else
    auto *style = new DiagnosticOptions;
    TextDiagnosticPrinter printer(log, style);
    options.Diags = CompilerInstance::createDiagnostics(style, &printer, false);
#endif
    const char *const *end = arguments;
    while (*end)
        end++;
    std::shared_ptr<CompilerInvocation> invocation = createInvocation({arguments, end}, options);
    return options.Diags->hasErrorOccurred() ? nullptr : invocation;
}

IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_for(const ClangInput &input) {
    const IntrusiveRefCntPtr<llvm::vfs::FileSystem> files(new WatchedFiles(input));
    return files->setCurrentWorkingDirectory(input.folder) ? nullptr : files;
}

void set_file(CompilerInvocation &invocation, StringRef path) {
    FrontendInputFile &source = invocation.getFrontendOpts().Inputs[0];
    source = FrontendInputFile(path, source.getKind());
    invocation.getCodeGenOpts().MainFileName = llvm::sys::path::filename(path).str();
}

struct PreludeWatcher final : PreambleCallbacks {
    const ClangInput &input;
    CompilerInstance *clang = nullptr;

    explicit PreludeWatcher(const ClangInput &given) : input(given) {
    }
    void BeforeExecute(CompilerInstance &instance) override {
        clang = &instance;
    }
    std::unique_ptr<PPCallbacks> createPPCallbacks() override {
        return std::make_unique<IncludeWatcher>(input, clang->getPreprocessor());
    }
};

} // namespace

struct ClangPrelude {
    std::shared_ptr<CompilerInvocation> invocation;
    PrecompiledPreamble parsed;
};

ClangPrelude *bridge_clang_prelude(const ClangInput *input) {
    std::string messages;
    llvm::raw_string_ostream log(messages);
    const std::shared_ptr<CompilerInvocation> invocation = run_driver(input->arguments, log);
    const auto files = files_for(*input);
    if (!invocation || !files)
        return nullptr;
    set_file(*invocation, "/dev/null");
    PreludeWatcher watcher(*input);
#if LLVM_VERSION_MAJOR >= 22
    TextDiagnosticPrinter printer(log, invocation->getDiagnosticOpts());
    const auto diagnostics = CompilerInstance::createDiagnostics(
        *files, invocation->getDiagnosticOpts(), &printer, false);
#else
    TextDiagnosticPrinter printer(log, &invocation->getDiagnosticOpts());
    const auto owner =
        CompilerInstance::createDiagnostics(&invocation->getDiagnosticOpts(), &printer, false);
    DiagnosticsEngine &diagnostics = *owner;
#endif
    auto parsed = PrecompiledPreamble::Build(
        *invocation, llvm::MemoryBuffer::getMemBuffer("").get(), {0, true}, diagnostics, files,
        std::make_shared<PCHContainerOperations>(), /*StoreInMemory=*/true, "", watcher);
    if (!parsed || !messages.empty())
        return nullptr;
    // They are in the prelude now.
    invocation->getPreprocessorOpts().Macros.clear();
    invocation->getPreprocessorOpts().Includes.clear();
    return new ClangPrelude{invocation, std::move(*parsed)};
}

void bridge_clang_prelude_free(ClangPrelude *prelude) {
    delete prelude;
}

LLVMModuleRef bridge_clang_compile(const ClangInput *input, LLVMContextRef context, Tuning *tuning,
                                   Sink sink) {
    SinkStream log(sink);
    const ClangPrelude *prelude = input->prelude;
    const std::shared_ptr<CompilerInvocation> invocation =
        prelude ? std::make_shared<CompilerInvocation>(*prelude->invocation)
                : run_driver(input->arguments, log);
    auto files = files_for(*input);
    if (!invocation || !files)
        return nullptr;
    if (prelude)
        set_file(*invocation, input->file);
    CodeGenOptions &code = invocation->getCodeGenOpts();
    *tuning = {code.OptimizationLevel,
               code.OptimizeSize,
               code.UnrollLoops != 0,
               code.VectorizeLoop != 0,
               code.VectorizeSLP != 0,
               code.MergeFunctions != 0,
               invocation->getLangOpts().getDefaultFPContractMode() == LangOptions::FPM_Fast,
               code.FunctionSections != 0,
               code.DataSections != 0,
               SWITCH_UNSET};
    code.DisableFree = invocation->getFrontendOpts().DisableFree = false;
    auto *text = llvm::MemoryBuffer::getMemBufferCopy({input->text, input->size}).release();
    if (prelude)
        prelude->parsed.AddImplicitPreamble(*invocation, files, text);
    else
        invocation->getPreprocessorOpts().addRemappedFile(
            invocation->getFrontendOpts().Inputs[0].getFile(), text);
#if LLVM_VERSION_MAJOR >= 22
    CompilerInstance clang(invocation);
    clang.setVirtualFileSystem(files);
    clang.createDiagnostics(new TextDiagnosticPrinter(log, clang.getDiagnosticOpts()));
#else
    CompilerInstance clang;
    clang.setInvocation(invocation);
    clang.createDiagnostics(new TextDiagnosticPrinter(log, &clang.getDiagnosticOpts()));
    clang.createFileManager(files);
#endif
    GenerateAction action(*input, *llvm::unwrap(context));
    return clang.ExecuteAction(action) ? llvm::wrap(action.module.release()) : nullptr;
}

void bridge_clang_arguments(const char *const *arguments, Sink sink) {
    std::vector<std::string> given;
    if (run_driver(arguments, llvm::nulls(), &given))
        for (const std::string &argument : given)
            sink.write(sink.data, argument.c_str(), argument.size() + 1);
}
