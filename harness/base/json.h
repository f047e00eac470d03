// What karat adds to jansson.
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// A JSON string from any bytes, which jansson would refuse if they were not UTF-8. NULL gives null.
json_t *json_text(const char *text);

// The string under `key`, or NULL.
const char *json_text_at(const json_t *object, const char *key);

// Appends any JSON value, with jansson's `flags`.
void json_append(GString *out, const json_t *value, size_t flags);
