// How C++ hands text or bytes to C.
#pragma once

#include <stddef.h>

typedef struct Sink {
    void (*write)(void *data, const char *bytes, size_t size);
    void *data;
} Sink;

#ifdef __cplusplus
#include <llvm/Support/raw_ostream.h>

class SinkStream final : public llvm::raw_ostream {
    Sink sink;
    uint64_t written = 0;

    void write_impl(const char *bytes, size_t size) override {
        sink.write(sink.data, bytes, size);
        written += size;
    }
    uint64_t current_pos() const override {
        return written;
    }

  public:
    explicit SinkStream(Sink to) : raw_ostream(/*unbuffered=*/true), sink(to) {
    }
};
#endif
