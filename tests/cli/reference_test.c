/* The help, the completion, the man page, the manual and the screen's help agree with the tables of
 * commands, options and keys. The lists in the man page and in commands.md are written from those
 * tables: after a change to one, run this suite with UPDATE_DOCS=1. */
#include "cli/options.h"
#include "ui/canvas/keycodes.h"
#include "ui/driver.h"
#include "ui/screen/bindings.h"

static const struct {
    const char *name, *help;
} COMMAND_ROWS[] = {
#define X(name, operands, least, most, help) {#name, help},
    COMMANDS(X)
#undef X
};

static const struct {
    const char *name, *help;
    int commands;
} OPTION_ROWS[] = {
#define X(id, name, letter, value, commands, help) {"--" name, help, commands},
    OPTIONS(X)
#undef X
};

static void add(const char **text, const char *more) {
    *text = text_of("%s%s", *text, more);
}

/* The page must have `text` between `heading` and the next `ending`. */
static void assert_section(const char *page, const char *heading, const char *ending,
                           const char *text) {
    const char *whole = read_text(source_path(page)), *start = strstr(whole, heading);
    REQUIRE(start, "%s has no '%s'", page, heading);
    start += strlen(heading);
    const char *end = strstr(start, ending);
    REQUIRE(end, "%s ends after '%s'", page, heading);
    if (strcmp(text_of("%.*s", (int)(end - start), start), text) == 0)
        return;
    REQUIRE(getenv("UPDATE_DOCS"),
            "%s is out of date after '%s'. Run the suite 'reference' with UPDATE_DOCS=1.", page,
            heading + 1);
    write_text(source_path(page), text_of("%.*s%s%s", (int)(start - whole), whole, text, end));
}

static const char *in_roff(const char *text) {
    static const char *const escapes[][2] = {{"\\", "\\e"},  {"-", "\\-"},   {"'", "\\(aq"},
                                             {"←", "\\(<-"}, {"→", "\\(->"}, {"↑", "\\(ua"},
                                             {"↓", "\\(da"}, {"…", "..."}};
    const char *roff = "";
    while (*text) {
        size_t i = 0;
        while (i < COUNT(escapes) && strncmp(text, escapes[i][0], strlen(escapes[i][0])) != 0)
            i++;
        add(&roff, i < COUNT(escapes) ? escapes[i][1] : text_of("%c", *text));
        text += i < COUNT(escapes) ? strlen(escapes[i][0]) : 1;
    }
    return roff;
}

static const char *man_entry(const char *term, const char *help) {
    return text_of("\n.TP\n\\fB%s\\fR\n\\&%s", in_roff(term), in_roff(help));
}

START_TEST(the_man_page_lists_the_tables) {
    const char *synopsis = "\n.nf", *commands = "", *options = "", *keys = "";
    for (int i = 0; i < COMMAND_COUNT; i++) {
        add(&synopsis, text_of("\n%s", in_roff(command_usage((Command)i).text)));
        add(&commands, man_entry(i == COMMAND_watch ? "(no command)" : COMMAND_ROWS[i].name,
                                 COMMAND_ROWS[i].help));
    }
    add(&synopsis, "\n.fi");
    for (int i = 0; i < OPTION_COUNT; i++) {
        Phrase users = option_commands((Option)i);
        add(&options,
            man_entry(option_usage((Option)i).text,
                      text_of("%s%s%s", users.text, *users.text ? ": " : "", OPTION_ROWS[i].help)));
    }
    for (int i = 0; i < BINDING_COUNT; i++)
        if (BINDINGS[i].label)
            add(&keys, man_entry(BINDINGS[i].label, BINDINGS[i].help));
    assert_section("docs/warploom.1", "\n.SH SYNOPSIS", "\n.SH", synopsis);
    assert_section("docs/warploom.1", "\n.SH COMMANDS", "\n.SH", commands);
    assert_section("docs/warploom.1", "\n.SH OPTIONS", "\n.SH", options);
    assert_section("docs/warploom.1", "\n.SH KEYS", "\n.SH", keys);
}
END_TEST

START_TEST(the_manual_lists_the_commands_and_options) {
    const char *commands = "warploom\n", *options = "\n| --- | --- | --- |";
    for (int i = COMMAND_watch + 1; i < COMMAND_COUNT; i++)
        add(&commands, text_of("%s\n", COMMAND_ROWS[i].name));
    ck_assert_str_eq(shell("sed -n '/^| command |/,/^$/s/^| `\\([a-z-]*\\).*/\\1/p' "
                           "\"$SOURCE\"/docs/commands.md")
                         .out,
                     commands);
    for (int i = 0; i < OPTION_COUNT; i++) {
        Phrase users = option_commands((Option)i);
        add(&options, text_of("\n| `%s` | %s | %s |", option_usage((Option)i).text,
                              *users.text ? users.text : "all", OPTION_ROWS[i].help));
    }
    assert_section("docs/commands.md", "\n| option | commands | does |", "\n\n", options);
}
END_TEST

/* This also reads the prose around the lists. */
START_TEST(no_page_names_an_option_that_does_not_exist) {
    const char *known = "";
    for (int i = 0; i < OPTION_COUNT; i++)
        add(&known, text_of("%s\n", OPTION_ROWS[i].name));
    write_text("known", known);
    Output output =
        shell("{ warploom --help; cd \"$SOURCE\"; cat completion/warploom docs/commands.md "
              "docs/recording.md docs/warploom.1; } | sed 's/\\\\-/-/g' | "
              "grep -oE -e '--[a-z][a-z-]*' | sort -u | tee named | grep -vxFf known");
    ck_assert_str_eq(output.out, "");
    ck_assert_str_eq(read_text("named"), shell("sort known").out);
}
END_TEST

/* What bash offers for the last of the words, with a space after each offer. The only file is
 * pony.ini. */
static const char *offers(const char *words) {
    write_text("try", text_of(". \"$SOURCE/completion/warploom\"; COMP_WORDS=(warploom %s)\n"
                              "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                              "_warploom warploom \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                              "printf '%%s ' \"${COMPREPLY[@]}\"\n",
                              words));
    return shell("mkdir -p files && cd files && touch pony.ini && bash ../try").out;
}

/* The words of a command line, of which the last is being typed. */
static const struct {
    const char *words, *offers;
} COMPLETIONS[] = {{"sw", "sweep"},
                   {"two-f", "two-fetch-units"},
                   {"run po", "policy pony.ini"},
                   {"run policy --gpu rtx30", "rtx3060 rtx3080 rtx3090"},
                   {"gpu v1", "v100"},
                   {"frame policy --theme pr", "projector"},
                   {"frame policy --view la", "lanes"},
                   {"run policy --v", "--variant --values-only --version"},
                   {"exec --ex", "--exact"},
                   {"run policy --ex", ""},
                   {"run policy --trace po", "pony.ini"},
                   {"exec po", "pony.ini"}};

START_TEST(bash_completes) {
    ck_assert_str_eq(offers(COMPLETIONS[_i].words), text_of("%s ", COMPLETIONS[_i].offers));
}
END_TEST

START_TEST(bash_offers_each_command_its_options) {
    const char *commands = "";
    for (int command = 0; command < COMMAND_COUNT; command++) {
        const char *options = "",
                   *word = command == COMMAND_watch ? "policy" : COMMAND_ROWS[command].name;
        for (int i = 0; i < OPTION_COUNT; i++)
            if (has_bit(OPTION_ROWS[i].commands, command))
                add(&options, text_of("%s ", OPTION_ROWS[i].name));
        ck_assert_str_eq(offers(text_of("%s --", word)), options);
        if (command != COMMAND_watch)
            add(&commands, text_of("%s ", word));
    }
    const char *lessons =
        shell("warploom list | awk 'NR > 1 { if (!NF) exit; printf \"%%s \", $1 }'").out;
    ck_assert_str_eq(offers("''"), text_of("%s%spony.ini ", lessons, commands));
    const char *views = text_of(" %s", offers("frame --view ''"));
    size_t length = 1;
    for (int view = 0; view < VIEW_COUNT; view++) {
        ASSERT_CONTAINS(views, text_of(" %s ", VIEW_NAMES[view]));
        length += strlen(VIEW_NAMES[view]) + 1;
    }
    ck_assert_uint_eq(strlen(views), length);
}
END_TEST

/* A set of keys: the characters of ASCII, and then the codes from PRESS_LEFT on. */
enum { ASCII_KEYS = 128, KEY_PLACES = ASCII_KEYS + PRESS_OTHER - PRESS_LEFT };
typedef struct {
    bool has[KEY_PLACES];
} KeySet;

static int key_at(int place) {
    return place < ASCII_KEYS ? place : PRESS_LEFT + place - ASCII_KEYS;
}

static bool *key_in(KeySet *set, int key) {
    return &set->has[key < ASCII_KEYS ? key : ASCII_KEYS + key - PRESS_LEFT];
}

/* What the screen's help and the manual call the keys that are no visible character. */
static const struct {
    int key;
    const char *names[3];
} KEY_NAMES[] = {{' ', {"space", "Space"}},
                 {PRESS_ENTER, {"Enter"}},
                 {PRESS_ESCAPE, {"Esc"}},
                 {PRESS_BACKSPACE, {"Backspace"}},
                 {PRESS_TAB, {"Tab"}},
                 {PRESS_BACK_TAB, {"S-Tab", "Shift-Tab"}},
                 {PRESS_LEFT, {"←", "Left"}},
                 {PRESS_RIGHT, {"→", "Right"}},
                 {PRESS_UP, {"↑", "Up"}},
                 {PRESS_DOWN, {"↓", "Down"}},
                 {PRESS_HOME, {"Home"}},
                 {PRESS_END, {"End"}},
                 {PRESS_PAGE_UP, {"PgUp", "PageUp"}},
                 {PRESS_PAGE_DOWN, {"PgDn", "PageDown"}},
                 {PRESS_WHEEL_UP, {"wheel"}},
                 {PRESS_WHEEL_DOWN, {"wheel"}}};

static const char *key_name(int key) {
    for (size_t i = 0; i < COUNT(KEY_NAMES); i++)
        if (KEY_NAMES[i].key == key)
            return KEY_NAMES[i].names[0];
    return key < ASCII_KEYS ? text_of("%c", key) : "a key that KEY_NAMES lacks";
}

/* `word` is a character, a range such as 0-8, or a name. */
static void add_named_keys(KeySet *set, Span word) {
    bool is_known = word.length == 1 || (word.length == 3 && word.at[1] == '-');
    for (int key = (unsigned char)word.at[0]; is_known && key <= word.at[word.length - 1]; key++)
        *key_in(set, key) = true;
    for (size_t i = 0; i < COUNT(KEY_NAMES); i++)
        for (const char *const *name = KEY_NAMES[i].names; *name; name++)
            if (span_equals(word, *name))
                is_known = *key_in(set, KEY_NAMES[i].key) = true;
    REQUIRE(is_known, "there is no key called '%.*s'", word.length, word.at);
}

static KeySet keys_named(const char *words) {
    KeySet set = {0};
    for (Span rest = span_literal(words); rest.length;) {
        Span word = span_cut(&rest, " ");
        if (word.length)
            add_named_keys(&set, word);
    }
    return set;
}

/* Enter and Esc have no binding, because each view and panel has its own use for them. */
static void assert_bound_keys(KeySet named, const char *where) {
    for (int place = 1; place < KEY_PLACES; place++) {
        int key = key_at(place);
        bool is_bound = bindings_command(key).kind != CMD_NONE;
        REQUIRE(named.has[place] || !is_bound, "%s lacks the key '%s'", where, key_name(key));
        REQUIRE(is_bound || !named.has[place] || key == PRESS_ENTER || key == PRESS_ESCAPE,
                "%s names the key '%s', which does nothing", where, key_name(key));
    }
}

START_TEST(the_screens_help_has_the_keys_that_work) {
    App app;
    driver_open(&app, "policy", "");
    app.screen.height = 60;
    type(&app, "?");
    const char *screen = screen_of(&app), *labels = "";
    for (const KeyBinding *binding = BINDINGS; binding < BINDINGS + BINDING_COUNT; binding++) {
        if (!binding->label)
            continue;
        ASSERT_CONTAINS(screen, text_of("%s%*s%s", binding->label, 10 - text_width(binding->label),
                                        "", binding->help));
        KeySet own = keys_named(binding->label);
        for (size_t i = 0; i < COUNT(binding->back); i++)
            REQUIRE((!binding->back[i] || *key_in(&own, binding->back[i])) &&
                        (!binding->forward[i] || *key_in(&own, binding->forward[i])),
                    "the label '%s' lacks one of its keys", binding->label);
        add(&labels, text_of("%s ", binding->label));
    }
    assert_bound_keys(keys_named(labels), "the screen's help");
    app_free(&app);
}
END_TEST

/* Reads the first column of every table that is headed "key". */
START_TEST(the_manual_has_the_keys_that_work) {
    const char *words =
        shell("sed -n '/^| key |/,/^$/s/^| \\([^|]*\\)|.*/ \\1/p' \"$SOURCE\"/docs/visualizer.md | "
              "sed -E 's/[,;] / /g; s/ (key|---|or|and) / /g' | tr -d '`\\n'")
            .out;
    assert_bound_keys(keys_named(words), "a table of keys in docs/visualizer.md");
}
END_TEST

SUITE("reference") {
    TEST(the_man_page_lists_the_tables);
    TEST(the_manual_lists_the_commands_and_options);
    TEST(no_page_names_an_option_that_does_not_exist);
    TEST_EACH(bash_completes, COMPLETIONS);
    TEST(bash_offers_each_command_its_options);
    TEST(the_screens_help_has_the_keys_that_work);
    TEST(the_manual_has_the_keys_that_work);
}
