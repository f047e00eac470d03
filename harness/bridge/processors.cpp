#include "bridge/processors.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/TargetParser/TargetParser.h>
#include <llvm/TargetParser/X86TargetParser.h>

using namespace llvm;

void bridge_each_processor(const char *triple, void (*visit)(void *, const char *), void *data) {
    Triple parsed(triple);
    std::string error;
    const Target *target = TargetRegistry::lookupTarget("", parsed, error);
    if (!target)
        return;
#if LLVM_VERSION_MAJOR >= 22
    const std::unique_ptr<MCSubtargetInfo> info(target->createMCSubtargetInfo(parsed, "", ""));
#else
    const std::unique_ptr<MCSubtargetInfo> info(target->createMCSubtargetInfo(triple, "", ""));
#endif
    for (const SubtargetSubTypeKV &processor : info->getAllProcessorDescriptions())
        if (!parsed.isX86() || X86::parseArchX86(processor.Key, true) != X86::CK_None)
            visit(data, processor.Key);
}

bool bridge_is_same_amdgpu(const char *left, const char *right) {
    return AMDGPU::parseArchAMDGCN(left) == AMDGPU::parseArchAMDGCN(right);
}
