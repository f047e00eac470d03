// Between the test programs' `main` and the helpers of test.h.
#pragma once

// Called in each test's process before the test. The folders must outlive it.
void test_begin(const char *project, const char *build);
