#include "bridge/dwarf.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

using namespace llvm;
using namespace llvm::dwarf;

static void report(const DwarfVisitor &visitor, Error error) {
    visitor.fault(visitor.data, toString(std::move(error)).c_str());
}

static void visit_lines(const DwarfVisitor &visitor, DWARFUnit &unit) {
    const DWARFDebugLine::LineTable *table = unit.getContext().getLineTableForUnit(&unit);
    if (!table)
        return;
    uint64_t index = table->Prologue.getVersion() >= 5 ? 0 : 1;
    for (const DWARFDebugLine::FileNameEntry &file : table->Prologue.FileNames) {
        std::string path;
        const char *folder = unit.getCompilationDir();
        table->getFileNameByIndex(index, folder ? folder : "",
                                  DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
        visitor.file(visitor.data, index++, path.c_str(),
                     table->Prologue.ContentTypes.HasMD5 ? file.Checksum.digest().c_str() : nullptr,
                     dwarf::toString(file.Source, nullptr));
    }
    for (const DWARFDebugLine::Row &row : table->Rows) {
        const DwarfRow plain = {row.Address.SectionIndex,
                                row.Address.Address,
                                row.File,
                                row.Line,
                                row.Column,
                                row.EndSequence != 0,
                                row.PrologueEnd != 0,
                                row.EpilogueBegin != 0};
        visitor.row(visitor.data, &plain);
    }
}

static DwarfPlace place(DWARFDie die, dwarf::Attribute file, dwarf::Attribute line,
                        dwarf::Attribute column) {
    const std::optional<uint64_t> index = toUnsigned(die.find(file));
    return {index.has_value(), index.value_or(0), uint32_t(toUnsigned(die.find(line), 0)),
            uint32_t(toUnsigned(die.find(column), 0))};
}

static void visit_entry(const DwarfVisitor &visitor, DWARFDie die, uint32_t depth) {
    const DWARFDie origin = die.getAttributeValueAsReferencedDie(DW_AT_abstract_origin);
    const DwarfEntry entry = {die.getTag(),
                              depth,
                              (origin ? origin : die).getOffset(),
                              die.getShortName(),
                              die.isSubroutineDIE() ? die.getLinkageName() : nullptr,
                              !die.find({DW_AT_abstract_origin, DW_AT_specification,
                                         DW_AT_declaration, DW_AT_artificial}),
                              place(die, DW_AT_decl_file, DW_AT_decl_line, DW_AT_decl_column),
                              place(die, DW_AT_call_file, DW_AT_call_line, DW_AT_call_column)};
    visitor.entry(visitor.data, &entry);
    if (!visitor.range || !die.isSubroutineDIE())
        return;
    Expected<DWARFAddressRangesVector> ranges = die.getAddressRanges();
    if (!ranges)
        return report(visitor, ranges.takeError());
    for (const DWARFAddressRange &range : *ranges)
        visitor.range(visitor.data, range.SectionIndex, range.LowPC, range.HighPC);
}

static void visit_unit(const DwarfVisitor &visitor, DWARFUnit &unit) {
    visitor.unit(visitor.data, unit.getDWOId().has_value());
    if (visitor.row)
        visit_lines(visitor, unit);
    uint32_t depth = 0;
    for (const DWARFDebugInfoEntry &entry : unit.dies()) {
        const DWARFDie die(&unit, &entry);
        if (die.isNULL()) {
            depth -= depth > 0;
            continue;
        }
        visit_entry(visitor, die, depth);
        depth += die.hasChildren();
    }
}

static Expected<std::unique_ptr<object::ObjectFile>> open_object(const void *object, size_t size) {
    return object::ObjectFile::createELFObjectFile(
        MemoryBufferRef(StringRef(static_cast<const char *>(object), size), "object"));
}

const char *bridge_object_processor(const void *object, size_t size) {
    const auto file = expectedToOptional(open_object(object, size));
    return file ? (*file)->tryGetCPUName().value_or(StringRef()).data() : nullptr;
}

void bridge_visit_dwarf(const void *object, size_t size, bool verify, const DwarfVisitor *visitor) {
    const auto fault = [visitor](Error error) { report(*visitor, std::move(error)); };
    auto file = open_object(object, size);
    if (!file)
        return fault(file.takeError());
    const std::unique_ptr<DWARFContext> context = DWARFContext::create(
        **file, DWARFContext::ProcessDebugRelocations::Process, nullptr, "", fault, fault);
    for (const std::unique_ptr<DWARFUnit> &unit : context->compile_units())
        visit_unit(*visitor, *unit);
    std::string log;
    raw_string_ostream stream(log);
    DIDumpOptions options;
    options.RecoverableErrorHandler = options.WarningHandler = fault;
    options.Verbose = options.ShowAggregateErrors = true;
    if (verify && !context->verify(stream, options))
        visitor->fault(visitor->data, log.c_str());
}

void bridge_visit_dwarf_sections(const DwarfSection *sections, size_t count,
                                 const DwarfVisitor *visitor) {
    const auto fault = [visitor](Error error) { report(*visitor, std::move(error)); };
    StringMap<std::unique_ptr<MemoryBuffer>> buffers;
    for (const DwarfSection &section : ArrayRef(sections, count))
        buffers[section.name] = MemoryBuffer::getMemBufferCopy({section.bytes, section.size});
    const std::unique_ptr<DWARFContext> context =
        DWARFContext::create(buffers, sizeof(uint64_t), true, fault, fault);
    for (const std::unique_ptr<DWARFUnit> &unit : context->compile_units())
        visit_unit(*visitor, *unit);
}
