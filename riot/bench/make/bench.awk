# Answers make's questions about a bench.toml, so that make needs no Python. Run it with LC_ALL=C,
# after words.awk. One assignment among the arguments is the question, and the END rule lists them.
# A mistake prints one line, which starts with "error:".
#
# A key's path is like needs/sha256/stack, or standalone/1/package within an array. The `value` of
# a table or an array is the list of its keys.

function fail(at, problem) {
    print "error: " FILENAME (at ? ", line " at : "") ": " problem
    exit has_failed = 2
}

function malformed(problem) { fail(line, "not valid TOML: " problem) }

# Moves what match() has found from the start of `text` into `token`.
function take(is_found) {
    if (!is_found) return 0
    token = substr(text, 1, RLENGTH)
    text = substr(text, RLENGTH + 1)
    line += gsub(/\n/, "\n", token)
    return 1
}

function accept(sign) { return take(match(text, "^[ \t]*" sign "[ \t]*")) }

function skip_lines() { take(match(text, /^([ \t\n]|#[^\n]*)+/)) }

function number(digits, base,    total, i) {
    for (i = 1; i <= length(digits); i++)
        total = total * base + index("0123456789abcdef", tolower(substr(digits, i, 1))) - 1
    return total + 0
}

# Only prose may go beyond ASCII, and make reads none.
function unescaped(rest,    done, letter, size, code) {
    while (match(rest, /\\([ \t]*\n[ \t\n]*|.)/)) {
        letter = substr(rest, RSTART + 1, 1)
        done = done substr(rest, 1, RSTART - 1)
        size = letter == "u" ? 4 : letter == "U" ? 8 : 0
        code = number(substr(rest, RSTART + 2, size), 16)
        rest = substr(rest, RSTART + RLENGTH + size)
        if (size) done = done (code > 0 && code < 128 ? sprintf("%c", code) : "\377")
        else if (code = index("btnfr\"\\", letter)) done = done substr("\b\t\n\f\r\"\\", code, 1)
        else if (letter !~ /[ \t\n]/) malformed("unknown escape \\" letter)
    }
    return done rest
}

# Leaves its content in `token`.
function string(    is_long, is_literal) {
    is_literal = text ~ /^'/
    is_long = take(match(text, /^('''('?'?[^'])*'''+|"""("?"?([^"\\]|\\.|\\\n))*"""+)/))
    if (!is_long && !take(match(text, /^('[^'\n]*'|"([^"\\\n]|\\.)*")/))) return 0
    token = is_long ? substr(token, 4, length(token) - 6) : substr(token, 2, length(token) - 2)
    sub(/^\n/, "", token)
    if (!is_literal) token = unescaped(token)
    return 1
}

function child(table, key,    path) {
    if ((path = table == "" ? key : table "/" key) in line_of) return path
    paths[++count] = path
    line_of[path] = line
    value[table] = value[table] (size_of[table]++ ? " " : "") key
    return path
}

# It may have dots. Within an array of tables, it goes on in the last one.
function key_in(path) {
    do {
        if (kind[path] == "array") path = path "/" size_of[path]
        if (!string() && !take(match(text, /^[A-Za-z0-9_-]+/))) malformed("expected a key")
        path = child(path, token)
    } while (accept("[.]"))
    return path
}

function define(path, what) {
    if (kind[path]) malformed(path " is given twice")
    kind[path] = what
}

function scalar(path,    digits, base) {
    if (!take(match(text, /^[A-Za-z0-9_.:+-]+/))) malformed("expected a value. Text needs quotes")
    value[path] = digits = token
    gsub(/^0[xob]|[_+-]/, "", digits)
    if (token ~ /^[+-]?(0|[1-9](_?[0-9])*)$/) base = 10
    else if (token ~ /^0(x[0-9A-Fa-f](_?[0-9A-Fa-f])*|o[0-7](_?[0-7])*|b[01](_?[01])*)$/)
        base = token ~ /^0x/ ? 16 : token ~ /^0o/ ? 8 : 2
    else if (token !~ /^(true|false|[+-]?[0-9][0-9_]*[.eE:-].*[0-9Z])$/)
        malformed(token " is no number. Text needs quotes")
    if (base) value[path] = (token ~ /^-/ ? -1 : 1) * number(digits, base)
    define(path, base ? "a whole number" : token ~ /^[tf]/ ? "true or false" : "other")
}

function any_value(path) {
    if (string()) {
        define(path, "a string")
        value[path] = token
    }
    else if (accept("[[]")) {
        define(path, "array")
        for (skip_lines(); !accept("]"); skip_lines()) {
            any_value(child(path, size_of[path] + 1))
            skip_lines()
            if (!accept(",") && text !~ /^]/) malformed("expected , or ]")
        }
    }
    else if (accept("[{]")) {
        define(path, "a table")
        if (text !~ /^}/) do pair(path); while (accept(","))
        if (!accept("}")) malformed("expected , or }")
    }
    else scalar(path)
}

function pair(table,    path) {
    path = key_in(table)
    if (!accept("=")) malformed("expected =")
    any_value(path)
}

# Returns the table that the pairs after it belong to.
function header(is_array,    path) {
    path = key_in("")
    if (!accept(is_array ? "]]" : "]")) malformed("expected ]")
    if (is_array && kind[path] != "array") define(path, "array")
    if (is_array) path = child(path, size_of[path] + 1)
    define(path, "a table")
    return path
}

function demand(path, holds, what,    key) {
    key = path
    sub(/.*\//, "", key)
    if (!holds) fail(line_of[path], what ~ /^Known/ ? "unknown key '" key "'. " what : "'" key "' must be " what)
}

function demand_kind(path, what) { demand(path, (kind[path] ? kind[path] : "a table") == what, what) }

function allow(path, key, known) { demand(path, index(" " known " ", " " key " "), "Known: " known) }

function option_keys(    keys) {
    keys = value["variants"]
    gsub(/[^ ]+/, "& &_keygen_stack &_verify_stack", keys)
    return keys
}

# What `catalogue/applications.py` refuses in the part of the file that make reads.
function check(path,    part, depth, words, least) {
    depth = split(path, part, "/")
    if (depth == 1)
        allow(path, path, "library licence version stack_bytes algorithms not_built quick " \
            "build_seconds heap long_calls needs known_to_fail survey variants facts riot standalone parts " \
            "public varies upkeep remark")
    if (path ~ /^riot\//) allow(path, part[2], "package if_missing lacks versions")
    if (path ~ /^(needs|needs\/[^\/]*|variants|riot)$/) demand_kind(path, "a table")
    if (path == "heap") demand_kind(path, "true or false")
    if (path ~ /^(library|version|riot\/versions\/.*)$/) {
        demand_kind(path, "a string")
        demand(path, value[path] ~ /^[A-Za-z0-9_.,:=+\/@~-]*$/, "one word of letters, digits and _.,:=+/@~-")
    }
    if (path ~ /^variants\//) {
        demand(path, path ~ /^variants\/[A-Za-z0-9_.-]+$/ && part[2] !~ /^(O[23s]|all)$/,
            "a variant's name: letters, digits and _.-, but no level such as O2")
        demand_kind(path, "a string")
        demand(path, value[path] !~ /[^\t\n -~]|[$`]/ && split_words(value[path], words) >= 0,
            "flags in ASCII, with closed quotes and no $ or `")
    }
    if ((least = path == "stack_bytes") || (part[1] == "needs" && depth == 3)) {
        if (!least) allow(path, part[3], "stack keygen_stack verify_stack mcycles runs sign_mcycles " option_keys())
        demand_kind(path, "a whole number")
        demand(path, value[path] >= least && value[path] <= 2 ^ 30, "from " least " to 2^30")
    }
}

# As `Application.part_for`: the flags of the part that has the algorithm, or else of all parts.
function part_flags(algorithm,    parts, n, total, path, all) {
    total = split(value["parts"], parts, " ")
    for (n = 1; n <= total; n++) {
        path = "parts/" parts[n]
        if (size_of[path "/algorithms"] ? lists(path "/algorithms", algorithm) : parts[n] == algorithm)
            return value[path "/cflags"]
        all = all " " value[path "/cflags"]
    }
    return all
}

# As `Application.stack_bytes_of`. `suite` is such as bench_all or bench_verify_ml_dsa_44.
function stack_of(suite,    bytes, names, n, id, path, words, own, usual) {
    bytes = value["stack_bytes"]
    split(suite, words, "_")
    for (n = split(value["needs"], names, " "); n; n--) {
        path = "needs/" (id = names[n]) "/"
        gsub(/-/, "_", id)
        if (suite == "bench_all" && value[path "stack"] + 0 > bytes) bytes = value[path "stack"]
        if (suite !~ "^bench_(only|keygen|verify)_" id "$") continue
        if (own = value[path option "_" words[2] "_stack"] + 0) return own
        if (value[path "stack"] + 0) bytes = value[path "stack"]
        usual = value[path words[2] "_stack"] + 0 ? value[path words[2] "_stack"] : bytes
        own = value[path option] + 0
        return own && (own > bytes || own < usual) ? own : usual
    }
    return bytes
}

function lists(array, word,    i) {
    for (i = 1; i <= size_of[array]; i++) if (value[array "/" i] == word) return 1
}

# As `Application.usual_variant`
function usual_variant(    options, total, n, i, fails) {
    total = split(value["variants"], options, " ")
    for (n = 1; n <= total; n++) {
        fails = 0
        for (i = 1; i <= size_of["known_to_fail"]; i++)
            fails += lists("known_to_fail/" i "/cores", core) && lists("known_to_fail/" i "/variants", options[n])
        if (!fails) return options[n]
    }
    return options[1]
}

# The algorithms that have a `stack`, and then `all` if any stack depends on the suite.
function apart(    n, part, names, varies) {
    for (n = 1; n <= count; n++) {
        if (split(paths[n], part, "/") != 3 || part[1] != "needs" || !value[paths[n]]) continue
        if (part[3] == "stack") names = names part[2] " "
        if (part[3] !~ /^(mcycles|runs|sign_mcycles)$/) varies = "all"
    }
    return names varies
}

{
    text = text $0 "\n"
    gsub(/[\302-\337][\200-\277]|[\340-\364][\200-\277][\200-\277][\200-\277]?/, "")
    if (/[^\t\r -~]/) fail(NR, "not valid TOML: save the file as UTF-8")
}

END {
    if (has_failed) exit 2
    gsub(/\r\n?/, "\n", text)
    sub(/^\357\273\277/, "", text)
    line = 1
    for (skip_lines(); text != ""; skip_lines()) {
        if (accept("[[]")) table = header(accept("[[]"))
        else pair(table)
        if (text !~ /^[ \t]*[\n#]/) malformed("expected the end of the line")
    }
    for (n = 1; n <= count; n++) check(paths[n])
    for (n = split("library licence stack_bytes", required); n; n--)
        if (!kind[required[n]]) fail(0, "'" required[n] "' is missing")

    if (setting ~ /^variants\//) {  # quoted for the shell
        total = split_words(value[setting], flags)
        for (n = 1; n <= total; n++) print quoted(flags[n])
    }
    else if (setting != "") print value[setting]
    else if (bench_selected != "") print stack_of(bench_selected)  # with `option`
    else if (question == "part") print part_flags(algorithm)
    else if (question == "apart") print apart()
    else if (question == "usual") print usual_variant()  # with `core`
}
