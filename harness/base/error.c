#include "base/error.h"

bool error_set(GError **error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HARNESS_ERROR, (int)kind, format, arguments));
    va_end(arguments);
    return false;
}

ErrorKind error_kind(const GError *error) {
    return error->domain == HARNESS_ERROR ? (ErrorKind)error->code : ERROR_INPUT;
}
