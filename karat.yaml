# The reference suite.
fixtures: fixtures
golden: golden
