#include "bridge/object.h"

#include <llvm/BinaryFormat/MsgPackReader.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

const char *bridge_object_processor(const void *object, size_t size) {
    const auto file = expectedToOptional(object::ObjectFile::createELFObjectFile(
        MemoryBufferRef(StringRef(static_cast<const char *>(object), size), "object")));
    return file ? (*file)->tryGetCPUName().value_or(StringRef()).data() : nullptr;
}

const char *bridge_relocation_name(uint32_t machine, uint32_t type) {
    return object::getELFRelocationTypeName(machine, type).data();
}

const char *bridge_section_type_name(uint32_t machine, uint32_t type) {
    return object::getELFSectionTypeName(machine, type).data();
}

bool bridge_read_crel(const uint8_t *bytes, size_t size,
                      void (*visit)(void *, uint64_t, uint64_t, int64_t), void *data) {
    return !errorToBool(object::decodeCrel<true>(
        {bytes, size}, [](uint64_t, bool) {},
        [&](object::Elf_Crel_Impl<true> one) {
            visit(data, one.r_offset, uint64_t(one.r_symidx) << 32 | one.r_type, one.r_addend);
        }));
}

static bool next(msgpack::Reader &reader, msgpack::Object &value) {
    return expectedToOptional(reader.read(value)).value_or(false);
}

static std::optional<json::Value> unpack(msgpack::Reader &reader, int depth) {
    msgpack::Object value;
    if (depth > 16 || !next(reader, value))
        return std::nullopt;
    json::Array array;
    json::Object map;
    switch (value.Kind) {
    case msgpack::Type::Int:
        return value.Int;
    case msgpack::Type::UInt:
        return value.UInt <= INT64_MAX ? json::Value(value.UInt) : utostr(value.UInt);
    case msgpack::Type::Nil:
        return nullptr;
    case msgpack::Type::Boolean:
        return value.Bool;
    case msgpack::Type::Float:
        return value.Float;
    case msgpack::Type::String:
    case msgpack::Type::Binary:
        return json::isUTF8(value.Raw) ? value.Raw.str() : toHex(value.Raw);
    case msgpack::Type::Array:
    case msgpack::Type::Map:
        break;
    default:
        return std::nullopt;
    }
    for (size_t i = 0; i < value.Length; i++) {
        std::optional<json::Value> first = unpack(reader, depth + 1);
        if (first && value.Kind == msgpack::Type::Array) {
            array.push_back(std::move(*first));
            continue;
        }
        std::optional<json::Value> second = first ? unpack(reader, depth + 1) : std::nullopt;
        if (!second)
            return std::nullopt;
        const std::optional<StringRef> key = first->getAsString();
        map[key ? key->str() : formatv("{0}", *first).str()] = std::move(*second);
    }
    return value.Kind == msgpack::Type::Map ? json::Value(std::move(map)) : std::move(array);
}

bool bridge_unpack(const uint8_t *bytes, size_t size, Sink json) {
    msgpack::Reader reader(toStringRef(ArrayRef(bytes, size)));
    const std::optional<json::Value> value = unpack(reader, 0);
    msgpack::Object rest;
    if (value)
        SinkStream(json) << *value;
    return value && !next(reader, rest);
}
