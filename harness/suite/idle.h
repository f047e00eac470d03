// Directives that would never take effect, and checks that could never fail.
#pragma once

#include "suite/fixture.h"

// Whether the directive does something in a case of the fixture.
bool directive_takes_effect(const Fixture *fixture, const Directive *directive);

// Adds a CHECK_DIRECTIVE error for each such directive and CHECK line of a fixture that has cases.
void idle_check_fixture(Fixture *fixture);
