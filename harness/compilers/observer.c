#include "compilers/observer.h"

bool observer_wants_passes(const Observer *observer) {
    return observer && observer->pass;
}

void observer_pass(const Observer *observer, const PassEvent *event) {
    if (observer_wants_passes(observer))
        observer->pass(observer->data, event);
}

void observer_file(const Observer *observer, const char *name, Contents contents, void *data) {
    if (!observer || !observer->file)
        return;
    g_autoptr(GBytes) bytes = contents(data);
    if (bytes)
        observer->file(observer->data, name, bytes);
}

void observer_bytes(const Observer *observer, const char *name, GBytes *contents) {
    if (observer && observer->file)
        observer->file(observer->data, name, contents);
}
