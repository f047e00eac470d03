// The expectations that a fixture states.
#pragma once

#include "build/build.h"
#include "directive/directive.h"

// The outputs that the expectations read, as output_bit.
uint32_t expectations_kinds(const Settings *settings);

// Adds a finding for each expectation that does not hold. Where the case expects an `error`, that
// takes the place of the refusal's own findings.
void expectations_check(Build *build);

// The same for one directive, and a build that has a program. False if it is no such expectation.
bool expectation_check(Build *build, const Directive *directive);

// The checks that EXPECTATIONS names.
typedef void Expectation(Build *build, const Directive *directive);
Expectation expect_maps, expect_unmapped, expect_variable, expect_contains, expect_absent,
    expect_count, expect_filecheck;

void expect_errors(Build *build);

// Adds an error of that check at the directive's line.
Finding *expectation_fail(Build *build, Check check, const Directive *directive, const char *format,
                          ...) G_GNUC_PRINTF(4, 5);

// The output to search; or NULL, with a finding.
const char *expectation_output(Build *build, Check check, const Directive *directive,
                               OutputKind kind);

// The line that a directive names. False, with a finding, if there is not exactly one.
bool expectation_line(Build *build, const Directive *directive, LineText line, Place *place);
