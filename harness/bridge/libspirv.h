// SPIRV-Tools' C API. In old releases its header defines a constant that is not static, which every
// C file would export: the macro turns that line into an inline function and a static constant.
#pragma once
#pragma GCC system_header

#ifndef __cplusplus
#define kDefaultMaxIdBound                                                                         \
    inline spirv_never_called(void) {                                                              \
        return 0;                                                                                  \
    }                                                                                              \
    static const uint32_t spirv_max_id_bound
#endif

#include <spirv-tools/libspirv.h>
