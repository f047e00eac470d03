// The element types that a kernel can use.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// In the order of the info block: floats, signed, unsigned, then bool, narrow before wide.
#define ELEMENTS(X)                                                                                \
    X(F16, "f16", 2)                                                                               \
    X(BF16, "bf16", 2)                                                                             \
    X(F32, "f32", 4)                                                                               \
    X(F64, "f64", 8)                                                                               \
    X(I8, "i8", 1)                                                                                 \
    X(I16, "i16", 2)                                                                               \
    X(I32, "i32", 4)                                                                               \
    X(I64, "i64", 8)                                                                               \
    X(U8, "u8", 1)                                                                                 \
    X(U16, "u16", 2)                                                                               \
    X(U32, "u32", 4)                                                                               \
    X(U64, "u64", 8)                                                                               \
    X(BOOL, "bool", 1)

typedef enum Element {
    ELEMENT_UNKNOWN, // the format cannot tell, or it is a struct of several types
#define X(id, name, bytes) ELEMENT_##id,
    ELEMENTS(X)
#undef X
        ELEMENT_TOTAL
} Element;

// A scalar has 1 lane.
typedef struct ValueType {
    Element element;
    uint32_t lanes;
} ValueType;

typedef enum TypeUse {
    USE_CONVERSION = 1 << 0,
    USE_ARITHMETIC = 1 << 1,
    USE_DOT_PRODUCT = 1 << 2,
    USE_BUFFER = 1 << 3,
} TypeUse;

typedef enum Access {
    ACCESS_UNKNOWN,
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_READ_WRITE,
} Access;

// What a binding is to Vulkan. Each kind has a limit of its own.
#define DESCRIPTORS(X)                                                                             \
    X(STORAGE_BUFFER, "storage buffer") /* and any buffer of a kernel that is no shader */         \
    X(UNIFORM_BUFFER, "uniform buffer")                                                            \
    X(SAMPLER, "sampler")                                                                          \
    X(SAMPLED_IMAGE, "sampled image")                                                              \
    X(COMBINED_SAMPLER, "combined image sampler")                                                  \
    X(STORAGE_IMAGE, "storage image")                                                              \
    X(UNIFORM_TEXELS, "uniform texel buffer")                                                      \
    X(STORAGE_TEXELS, "storage texel buffer")                                                      \
    X(INPUT_ATTACHMENT, "input attachment")                                                        \
    X(ACCELERATION_STRUCTURE, "acceleration structure")                                            \
    X(OPAQUE, "opaque")

typedef enum DescriptorKind {
#define X(id, name) DESCRIPTOR_##id,
    DESCRIPTORS(X)
#undef X
        DESCRIPTOR_TOTAL
} DescriptorKind;

// Whose words a refusal uses for a limit.
typedef enum Api {
    API_UNKNOWN,
    API_VULKAN,
    API_WEBGPU,
    API_CUDA,
    API_HIP,
    API_OPENCL,
    API_TOTAL,
} Api;

// A figure that nobody stated. It is shown as "unknown" or null, never as 0.
#define UNKNOWN ((int64_t)-1)
#define UNLIMITED INT64_MAX

// Indexed by Element, and NULL-terminated. The first is "unknown".
extern const char *const element_names[];
// Indexed by a TypeUse's bit number, and NULL-terminated.
extern const char *const type_use_names[];
// Indexed by Access, and NULL-terminated.
extern const char *const access_names[];
// Indexed by DescriptorKind, and NULL-terminated.
extern const char *const descriptor_kind_names[];
// Indexed by Api, and NULL-terminated.
extern const char *const api_names[];

// False if either is UNKNOWN.
bool figure_exceeds(int64_t figure, int64_t limit);

// These keep UNKNOWN, and stop at UNLIMITED.
int64_t figure_plus(int64_t left, int64_t right);
int64_t figure_times(int64_t figure, uint64_t count);
int64_t figure_round_up(int64_t figure, int64_t multiple);

// 0 for ELEMENT_UNKNOWN.
uint32_t element_bytes(Element element);
