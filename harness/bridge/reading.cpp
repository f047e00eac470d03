#include "bridge/reading.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/CrashRecoveryContext.h>

using namespace llvm;

bool bridge_survive(void (*work)(void *data), void *data) {
    CrashRecoveryContext::Enable();
    const bool survived = CrashRecoveryContext().RunSafely([&] { work(data); });
    CrashRecoveryContext::Disable();
    return survived;
}

bool bridge_keep_faulty_debug_info(bool keep) {
    auto *option = static_cast<cl::opt<bool> *>(
        cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"));
    const bool kept = *option;
    *option = keep;
    return kept;
}

char *bridge_demangle(const char *symbol, bool qualified) {
    ItaniumPartialDemangler demangler;
    if (demangler.partialDemangle(symbol))
        return nullptr;
    return qualified ? demangler.getFunctionName(nullptr, nullptr)
                     : demangler.getFunctionBaseName(nullptr, nullptr);
}
