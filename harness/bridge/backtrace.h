// LLVM's report of a crash.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// From now on a crash prints what LLVM was running, and goes on to the earlier handlers.
void bridge_report_crashes(void);

#ifdef __cplusplus
}
#endif
