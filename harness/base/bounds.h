// The sizes past which karat refuses its input. A refusal names the limit.
#pragma once

enum {
    MEBIBYTE = 1024 * 1024,
    MAX_SOURCE_BYTES = 16 * MEBIBYTE,
    MAX_ARTIFACT_BYTES = 256 * MEBIBYTE,
    MAX_INCLUDE_DEPTH = 64,
    MAX_CASES_PER_FIXTURE = 16384,
    MAX_AXIS_VALUES = 1024,
    DEFAULT_TIMEOUT_SECONDS = 60,
    DEFAULT_MEMORY_MEBIBYTES = 4096,
};
