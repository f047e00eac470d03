// The names of OpenCL C types, as LLVM's and AMDGPU's kernel metadata give them.
#pragma once

#include "model/kernel.h"

// Sets the type of an argument from "float4*", "uint" or a vector attribute. Any other name
// becomes its `type_name`.
void argument_set_opencl_type(Argument *argument, const char *name);

// From "read_only", "write_only" or "read_write". Anything else, also NULL, is unknown.
Access access_from_opencl(const char *qualifier);
