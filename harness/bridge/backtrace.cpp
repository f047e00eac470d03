#include "bridge/backtrace.h"

#include <llvm/Support/PrettyStackTrace.h>

void bridge_report_crashes(void) {
    llvm::setBugReportMsg("");
    llvm::EnablePrettyStackTrace();
}
