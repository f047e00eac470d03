#include "bridge/dwarf.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFDebugLoc.h>
#if LLVM_VERSION_MAJOR >= 21
#include <llvm/DebugInfo/DWARF/LowLevel/DWARFExpression.h>
#else
#include <llvm/DebugInfo/DWARF/DWARFExpression.h>
#endif

using namespace llvm;
using namespace llvm::dwarf;

struct Dwarf {
    std::function<void(const char *)> report;
    std::function<void(Error)> fault; // the same, for LLVM to call
    std::unique_ptr<object::ObjectFile> file;
    StringMap<std::unique_ptr<MemoryBuffer>> sections;
    std::unique_ptr<DWARFContext> context;

    Dwarf(DwarfFault to, void *data)
        : report([=](const char *text) { to(data, text); }),
          fault([=](Error error) { to(data, toString(std::move(error)).c_str()); }) {
    }
};

static Die wrap(DWARFDie die) {
    return die && !die.isNULL() ? Die{die.getDwarfUnit(), die.getDebugInfoEntry()} : Die{};
}

static DWARFDie unwrap(Die die) {
    return {static_cast<DWARFUnit *>(die.unit),
            static_cast<const DWARFDebugInfoEntry *>(die.entry)};
}

Dwarf *bridge_dwarf_open(const void *object, size_t size, const char *package, DwarfFault fault,
                         void *data) {
    auto dwarf = std::make_unique<Dwarf>(fault, data);
    const MemoryBufferRef bytes(StringRef(static_cast<const char *>(object), size), "object");
    if (Error error = object::ObjectFile::createELFObjectFile(bytes).moveInto(dwarf->file)) {
        fault(data, toString(std::move(error)).c_str());
        return nullptr;
    }
    dwarf->context =
        DWARFContext::create(*dwarf->file, DWARFContext::ProcessDebugRelocations::Process, nullptr,
                             package, dwarf->fault, dwarf->fault);
    return dwarf.release();
}

Dwarf *bridge_dwarf_open_sections(const DwarfSection *sections, size_t count, DwarfFault fault,
                                  void *data) {
    auto *dwarf = new Dwarf(fault, data);
    for (const DwarfSection &section : ArrayRef(sections, count))
        dwarf->sections[section.name] =
            MemoryBuffer::getMemBufferCopy({section.bytes, section.size});
    dwarf->context =
        DWARFContext::create(dwarf->sections, sizeof(uint64_t), true, dwarf->fault, dwarf->fault);
    return dwarf;
}

// LLVM's verifier lets this pass, and a debugger then finds no line.
static void verify_unit(Dwarf *dwarf, DWARFUnit *unit) {
    const DWARFDebugLine::LineTable *table = dwarf->context->getLineTableForUnit(unit);
    if (table && table->Prologue.SegSelectorSize != 0)
        dwarf->report("a line table has segments");
}

// GCC puts a call site in its block or inlined call, as DWARF allows. LLVM's verifier loops for
// ever on the one and refuses the other, so each is read again as a child of its function.
static void lift_call_sites(DWARFUnit *unit) {
    for (DWARFDebugInfoEntry &entry : unit->dies()) {
        if (entry.getTag() != DW_TAG_call_site && entry.getTag() != DW_TAG_GNU_call_site)
            continue;
        DWARFDie function(unit, &entry);
        while (function && !function.isSubprogramDIE())
            function = function.getParent();
        uint64_t offset = entry.getOffset();
        entry.extractFast(*unit, &offset, unit->getDebugInfoExtractor(), unit->getNextUnitOffset(),
                          function ? unit->getDIEIndex(function) : UINT32_MAX);
    }
}

void bridge_dwarf_verify(Dwarf *dwarf) {
    for (const auto &units : {dwarf->context->normal_units(), dwarf->context->dwo_units()})
        for (const auto &unit : units)
            lift_call_sites(unit.get());
    std::string log;
    raw_string_ostream stream(log);
    DIDumpOptions options;
    options.RecoverableErrorHandler = options.WarningHandler = dwarf->fault;
    options.Verbose = options.ShowAggregateErrors = true;
    if (!dwarf->context->verify(stream, options))
        dwarf->report(log.c_str());
    else
        for (const auto &unit : dwarf->context->compile_units())
            verify_unit(dwarf, unit.get());
}

void bridge_dwarf_close(Dwarf *dwarf) {
    delete dwarf;
}

Die bridge_dwarf_unit(Dwarf *dwarf, size_t index) {
    DWARFContext &context = *dwarf->context;
    return index < context.getNumCompileUnits()
               ? wrap(context.getUnitAtIndex(index)->getUnitDIE(false))
               : Die{};
}

Die bridge_dwarf_split_unit(Dwarf *dwarf, Die skeleton, const char *other_path) {
    DWARFUnit &outer = *unwrap(skeleton).getDwarfUnit();
    DWARFUnit *inner = dwarf->context->getDWOCompileUnitForHash(outer.getDWOId().value_or(0));
    if (!inner) {
        const Die found = wrap(outer.getNonSkeletonUnitDIE(false, other_path));
        return found.unit == skeleton.unit ? Die{} : found;
    }
    const DWARFObject &object = dwarf->context->getDWARFObj();
    inner->setSkeletonUnit(&outer);
    inner->setAddrOffsetSection(&object.getAddrSection(),
                                outer.getAddrOffsetSectionBase().value_or(0));
    if (outer.getVersion() < 5)
        inner->setRangesSection(&object.getRangesSection(),
                                unwrap(skeleton).getRangesBaseAttribute().value_or(0));
    return wrap(inner->getUnitDIE(false));
}

uint32_t bridge_die_version(Die die) {
    return unwrap(die).getDwarfUnit()->getVersion();
}

uint32_t bridge_die_tag(Die die) {
    return unwrap(die).getTag();
}

Die bridge_die_child(Die die) {
    return wrap(unwrap(die).getFirstChild());
}

Die bridge_die_sibling(Die die) {
    return wrap(unwrap(die).getSibling());
}

uint32_t bridge_die_attribute(Die die, uint32_t index) {
    const DWARFAbbreviationDeclaration *layout = unwrap(die).getAbbreviationDeclarationPtr();
    return index < layout->getNumAttributes() ? uint32_t(layout->getAttrByIndex(index)) : 0;
}

DwarfValue bridge_die_value(Die die, uint32_t attribute) {
    const std::optional<DWARFFormValue> form = unwrap(die).find(dwarf::Attribute(attribute));
    DwarfValue value = {};
    if (!form)
        return value;
    value.is_present = true;
    value.owner = die;
    if (const std::optional<ArrayRef<uint8_t>> block = form->getAsBlock()) {
        value.block = block->data();
        value.size = block->size();
    } else if (form->isFormClass(DWARFFormValue::FC_Reference)) {
        const DWARFDie target = unwrap(die).getAttributeValueAsReferencedDie(*form);
        value.die = wrap(target ? target.resolveTypeUnitReference() : target);
    } else if (form->isFormClass(DWARFFormValue::FC_Constant) ||
               form->isFormClass(DWARFFormValue::FC_Flag)) {
        value.is_number = true;
        value.number = form->getRawUValue();
    } else {
        value.text = dwarf::toString(form, nullptr);
    }
    return value;
}

bool bridge_die_start_is_lost(Die die) {
    const std::optional<DWARFFormValue> start = unwrap(die).find(DW_AT_low_pc);
    return start && !start->getAsSectionedAddress();
}

void bridge_die_ranges(Dwarf *dwarf, Die die, void (*visit)(void *, DwarfRange), void *data) {
    Expected<DWARFAddressRangesVector> ranges = unwrap(die).getAddressRanges();
    if (!ranges)
        return dwarf->report(toString(ranges.takeError()).c_str());
    for (const DWARFAddressRange &range : *ranges)
        visit(data, {range.SectionIndex, range.LowPC, range.HighPC});
}

static DwarfOperation plain_operation(DWARFUnit &unit, ArrayRef<uint8_t> bytes,
                                      const DWARFExpression::Operation &from) {
    DwarfOperation to = {};
    to.code = from.isError() ? 0 : from.getCode();
    for (size_t i = 0; to.code && i < std::min<size_t>(from.getNumOperands(), 3); i++) {
        const uint64_t operand = from.getRawOperand(i);
        if (from.getDescription().Op[i] == DWARFExpression::Operation::BaseTypeRef)
            to.type = wrap(unit.getDIEForOffset(unit.getOffset() + operand));
        else if (from.getDescription().Op[i] != DWARFExpression::Operation::SizeBlock)
            to.operands[to.operand_count++] = operand;
        else if (operand <= from.getEndOffset() && from.getEndOffset() <= bytes.size())
            to.block = bytes.data() + operand;
    }
    const DWARFDataExtractor info = unit.getDebugInfoExtractor();
    if (to.code == DW_OP_addrx || to.code == DW_OP_GNU_addr_index) {
        const auto address = unit.getAddrOffsetSectionItem(to.operands[0]);
        to.operands[0] = address ? address->Address : 0;
        to.section = address ? address->SectionIndex : 0;
    } else if (uint64_t offset = bytes.data() - info.getData().bytes_begin();
               to.code == DW_OP_addr && offset < info.size()) {
        offset += from.getEndOffset() - unit.getAddressByteSize();
        to.operands[0] = info.getRelocatedAddress(&offset, &to.section);
    }
    return to;
}

void bridge_die_expressions(Dwarf *dwarf, Die die, uint32_t attribute,
                            void (*visit)(void *, const DwarfRange *, const DwarfOperation *,
                                          size_t),
                            void *data) {
    DWARFUnit &unit = *unwrap(die).getDwarfUnit();
    const auto give = [&](const DwarfRange *range, ArrayRef<uint8_t> bytes) {
        SmallVector<DwarfOperation> operations;
        const uint8_t width = unit.getAddressByteSize();
        for (const auto &operation : DWARFExpression({bytes, true, width}, width, unit.getFormat()))
            operations.push_back(plain_operation(unit, bytes, operation));
        visit(data, range, operations.data(), operations.size());
    };
    if (const DwarfValue value = bridge_die_value(die, attribute); value.block)
        return give(nullptr, {value.block, value.size});
    const auto give_entry = [&](Expected<DWARFLocationExpression> entry) {
        if (!entry)
            return dwarf->report(toString(entry.takeError()).c_str()), false;
        const DWARFAddressRange from = entry->Range.value_or(DWARFAddressRange(0, 0));
        const DwarfRange range = {from.SectionIndex, from.LowPC, from.HighPC};
        return give(entry->Range ? &range : nullptr, entry->Expr), true;
    };
    // LLVM's PTX gives its unit no base address, and its lists have whole ones.
    if (unit.getVersion() < 5 && !unit.isDWOUnit() && !unit.getBaseAddress()) {
        if (Error error = unit.getLocationTable().visitAbsoluteLocationList(
                dwarf::toSectionOffset(unwrap(die).find(dwarf::Attribute(attribute)), UINT32_MAX),
                object::SectionedAddress{0}, [](uint32_t) { return std::nullopt; }, give_entry))
            dwarf->report(toString(std::move(error)).c_str());
        return;
    }
    Expected<DWARFLocationExpressionsVector> list =
        unwrap(die).getLocations(dwarf::Attribute(attribute));
    if (!list)
        return dwarf->report(toString(list.takeError()).c_str());
    for (const DWARFLocationExpression &entry : *list)
        give_entry(entry);
}

static void visit_table(const DWARFDebugLine::LineTable &table, const char *folder,
                        const DwarfLineVisitor &visitor) {
    uint64_t index = table.Prologue.getVersion() >= 5 ? 0 : 1;
    for (const DWARFDebugLine::FileNameEntry &file : table.Prologue.FileNames) {
        std::string path;
        table.getFileNameByIndex(index, folder ? folder : "",
                                 DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
        visitor.file(visitor.data, index++, path.c_str(),
                     table.Prologue.ContentTypes.HasMD5 ? file.Checksum.digest().c_str() : nullptr,
                     dwarf::toString(file.Source, nullptr));
    }
    for (const DWARFDebugLine::Row &row : table.Rows) {
        const DwarfRow plain = {row.Address.SectionIndex,
                                row.Address.Address,
                                row.File,
                                row.Line,
                                row.Column,
                                row.IsStmt != 0,
                                row.EndSequence != 0,
                                row.PrologueEnd != 0,
                                row.EpilogueBegin != 0};
        visitor.row(visitor.data, &plain);
    }
}

void bridge_dwarf_lines(Dwarf *dwarf, Die unit, const DwarfLineVisitor *visitor) {
    DWARFContext &context = *dwarf->context;
    if (DWARFUnit *owner = unwrap(unit).getDwarfUnit()) {
        if (const DWARFDebugLine::LineTable *table = context.getLineTableForUnit(owner))
            visit_table(*table, owner->getCompilationDir(), *visitor);
        return;
    }
    DWARFDataExtractor bytes(context.getDWARFObj(), context.getDWARFObj().getLineSection(), true,
                             0);
    for (DWARFDebugLine::SectionParser parser(bytes, context, context.normal_units());
         !parser.done();)
        visit_table(parser.parseNext(dwarf->fault, dwarf->fault), nullptr, *visitor);
}
