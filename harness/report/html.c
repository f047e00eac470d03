// The HTML report: the files of page/ round the run's data. Users' text is only ever in JSON, which
// the script puts on the page as text.
#include "report/html.h"

#include "base/embed.h"
#include "build/listing.h"
#include "report/changes.h"
#include "report/formats.h"

#define PAGE_FILE(name) EMBEDDED_FILE("harness/report/page/" name)

EMBED(page_head, PAGE_FILE("head.html"));
EMBED(page_body, PAGE_FILE("body.html"));
EMBED(page_style, PAGE_FILE("page.css") PAGE_FILE("grid.css") PAGE_FILE("case.css"));
EMBED(page_script,
      PAGE_FILE("dom.js") PAGE_FILE("address.js") PAGE_FILE("diff.js") PAGE_FILE("listing.js")
          PAGE_FILE("case.js") PAGE_FILE("overview.js") PAGE_FILE("grid.js") PAGE_FILE("main.js"));

// Each piece is an element of its own, so that the page parses a listing only to show it.
static void write_data(FILE *out, const char *kind, size_t index, const json_t *value) {
    g_autoptr(GString) text = g_string_new(NULL);
    json_append(text, value, JSON_COMPACT);
    fprintf(out, "<script type=\"application/json\" id=\"%s-%zu\">", kind, index);
    for (const char *at = text->str; *at;) {
        const size_t plain = strcspn(at, "<");
        fwrite(at, 1, plain, out);
        at += plain;
        if (*at == '<') { // "</script" and "<!--" would end the element or swallow the next
            fputs("\\u003c", out);
            at++;
        }
    }
    fputs("</script>\n", out);
}

// A file's text goes in once, however many cases show it. `sources` maps checksums to numbers.
static void share_source(FILE *out, json_t *file, json_t *sources) {
    const char *text = json_text_at(file, "text");
    if (!text)
        return;
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    if (!json_object_get(sources, checksum)) {
        const size_t number = json_object_size(sources);
        write_data(out, "source", number, json_object_get(file, "text"));
        json_object_set_new(sources, checksum, json_integer((json_int_t)number));
    }
    json_object_set(file, "source", json_object_get(sources, checksum));
    json_object_del(file, "text");
}

static void write_case(FILE *out, const CaseResult *result, size_t index, json_t *sources) {
    CaseResult shown = *result;
    shown.listing = NULL;
    shown.pass_times = NULL;
    g_autoptr(json_t) object = case_result_to_json(&shown, false);
    if (case_change(result) != CHANGE_NONE)
        json_object_set_new(object, "change", json_string(change_names[case_change(result)]));
    g_autoptr(json_t) listing = result->listing ? json_loads(result->listing, 0, NULL) : NULL;
    const json_t *files = json_object_get(listing, "files");
    json_t *paths = json_array(); // for the search, which reads no listing
    for (size_t i = 0; i < json_array_size(files); i++) {
        json_array_append(paths, json_object_get(json_array_get(files, i), "path"));
        share_source(out, json_array_get(files, i), sources);
    }
    json_object_set_new(object, "sources", paths);
    write_data(out, "case", index, object);
    if (listing)
        write_data(out, "listing", index, listing);
}

static bool has_listings(const RunResult *run) {
    for (guint i = 0; i < run->cases->len; i++)
        if (((const CaseResult *)run->cases->pdata[i])->listing)
            return true;
    return false;
}

static void write_page(const Report *report, const char *view) {
    const RunResult *run = report->run;
    fprintf(report->out, "%s<style>\n%s</style>\n%s", page_head, page_style, page_body);
    g_autoptr(json_t) head = report_json_head(run, true);
    json_object_set_new(head, "view", json_string(view));
    json_object_set_new(head, "cases", json_integer(run->cases->len));
    json_object_set_new(head, "has_listings", json_boolean(has_listings(run)));
    write_data(report->out, "run", 0, head);
    g_autoptr(json_t) sources = json_object();
    for (guint i = 0; i < run->cases->len; i++)
        write_case(report->out, run->cases->pdata[i], i, sources);
    fprintf(report->out, "<script type=\"module\">\n%s</script>\n</body>\n</html>\n", page_script);
}

void report_html(const Report *report) {
    write_page(report, "run");
}

static void report_artifact(const Report *report) {
    write_page(report, "artifact");
}

bool html_write_program(const char *path, const char *title, const Program *program,
                        Locator *locator, const GPtrArray *findings, GError **error) {
    g_autoptr(RunResult) run = run_result_new();
    g_autofree char *root = g_get_current_dir();
    CaseResult *result = case_result_new(title, title);
    result->listing = listing_new(&(ListingInput){program, locator, root, .findings = findings});
    g_autoptr(json_t) copies = findings ? findings_to_json(findings) : json_array();
    findings_from_json(result->findings, copies);
    run_result_add(run, result);
    return report_to_file(report_artifact, (Report){.run = run}, path, "we", error);
}
