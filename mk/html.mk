# The HTML report's page is assembled into html.c, where the compiler's dependency lists miss it.
$(call objects,harness/report/html.c): $(wildcard harness/report/page/*)

.PHONY: browser-test
browser-test: ## test the HTML report in headless Chromium; SCREENSHOTS=DIR keeps pictures of it
	@ci/install-packages build browser
	+@$(SUBMAKE) all
	KARAT=$(abspath $(BUILD)/karat) node --test tests/browser/report.test.js
