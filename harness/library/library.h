// What the parts of libkarat share.
#pragma once

#include "base/error.h"
#include "karat/karat.h"
#include "offline_device/device.h"

struct KaratDevice {
    Device device;
};

// Sets `*error`, if it is wanted, and returns false.
bool library_fail(char **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
