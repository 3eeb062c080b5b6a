// Everyday jq filters, one a line, and the document that they run on.

export const document = {
  total: 4,
  next: "https://api.test/issues?page=2&per_page=4",
  token: "eyJhIjoxfQ.eyJzdWIiOiJhbm4ifQ.c2ln",
  embedded: '{"a":[1,2.5,{"b":null}]}',
  text: "  Héllo, wörld! 😀 a1 b22 c333\n",
  "content-type": "application/json",
  empty: { list: [], map: {}, text: "", none: null },
  matrix: [[1, 2, 3], [4, [5, 6]], []],
  numbers: [3, -1.5, 10, 0, 2.25, 7, 3],
  versions: { "1.10.0": { size: 30 }, "1.2.0": { size: 20 }, "1.9.1": { size: 10 } },
  tree: { name: "a", children: [{ name: "b", children: [{ name: "c" }] }, { name: "d" }] },
  items: [
    issue(11, 'Crash on "save"', "open", "ann", ["bug", "p1"], 4.5, "2024-03-01T10:00:00Z"),
    issue(7, "Add tabs,\tplease", "closed", "Bob", ["feature"], 2, "2023-12-31T23:59:59Z"),
    issue(42, "Fix: v1.2.3 \\ docs\nlink", "open", "ann", [], null, "2024-02-29T00:00:00Z"),
    {
      ...issue(3, "Überprüfung 日本語", "closed", "zoë", ["bug"], 0.25, "2024-01-15T08:30:05Z"),
      pull: { merged: true },
    },
  ],
};

function issue(id, title, state, login, labels, score, created) {
  return {
    id,
    title,
    state,
    user: { login, admin: id > 10 },
    labels: labels.map((name) => ({ name })),
    score,
    created,
  };
}

const lines = (strings) => strings.raw[0].trim().split(/\n+/);

/** Filters on which every jq since 1.6 agrees. */
export const filters = {
  paths: lines`
.
.total, .missing, .missing.deeper, .empty.none[0]
."content-type", .["content-type"], .versions."1.2.0".size
.items[0].user.login, .items[-1].id, .items[9], .items[-9]
.items[].id
.items[1:3] | map(.id)
.numbers[:2], .numbers[-2:], .numbers[5:2], .numbers[2:100], .numbers[1.2:2.2]
.text[2:7], .text[-5:], .missing[1:2]
.items[0,2].id
.items[] | .pull.merged
.items[].labels[]?.name
[.[]?[]?] | length
.total[]?, .total.a?, (.total | .[0])?
[..] | length
[.. | .name? // empty]
[.. | objects | select(has("login")) | .login]
[.. | strings | select(startswith("http"))]
[.. | numbers] | add
[.tree | recurse(.children[]?) | .name]
[2 | recurse(. * .; . < 100)]
[.tree | paths]
[paths(type == "boolean") | join(".")]
.matrix | [paths(scalars)]
[path(.items[].user.login, .numbers[1:3])]
getpath(["items", 0, "id"]), getpath(["no", "such"])
.numbers | .[length / 2 | floor]
.numbers | first, last, nth(2), .[[3]]
.versions | keys, keys_unsorted, length, map(.size)
.numbers | keys
has("total"), has("nope"), (.numbers | has(0), has(7)), ("total" | in({total: 1}))
`,
  construction: lines`
{total, first: .items[0].id, "a b": 1}
.items[] | {id, title, user: .user.login, labels: [.labels[].name]}
.items | map({(.user.login): .id}) | add
.items[] | {"\(.state)_\(.id)": true}
{a: (1, 2), b: (3, 4)}
[(1, 2) + (10, 20)], [(1, 5) < (2, 9, 0)], ["\(1, 2)-\(3, 4)"]
.total as $n | {$n, "content-type"}
{if: 1, then: 2, end: 3, and: 4} | .if + .end
{count: .items | length}
[.items[] | [.id, .state]]
[], {}, [empty], null, true, "", 1e2 + 0
.items[0] as {id: $id, user: {$login}, labels: [$first]} | [$id, $login, $first]
.numbers as [$a, $b] | $a + $b
. as $all | .items[] | select(.id > $all.total) | .id
def twice(f): f | f; def add($n): . + $n; .total | twice(add(3))
def fact: if . <= 1 then 1 else . * (. - 1 | fact) end; 10 | fact
`,
  selection: lines`
.items[] | select(.state == "open") | .title
.items | map(select(.state != "open" and .score >= 1)) | length
.items[] | select(.user.admin or .pull) | .id
.items[] | select(.pull | not) | .id
.items[] | select(.labels | any(.name == "bug")) | .id
.items[] | select(any(.labels[]; .name == "p1")) | .id
.items[] | select(all(.labels[]; .name == "bug")) | .id
.items[] | select(.labels | map(.name) | index("bug")) | .id
.items[] | select(.title | contains("tabs")) | .id
.items[] | select(.created > "2024-02") | .id
.items[] | select(.id | IN(7, 42)) | .id
.items[] | select(IN(.labels[].name; "p1", "feature")) | .id
.items[] | select([.id] | inside([3, 7])) | .id
.items | contains([{user: {login: "an"}}]), contains([{id: 99}])
.items[] | .score // "none"
.items[] | (.labels[].name // "unlabelled")
(false, null, 1) // 2
.items[] | if .score == null then "?" elif .score > 3 then "high" else "low" end
first(.items[] | select(.state == "closed")) | .id
[limit(3; .items[].id)], nth(1; .numbers[]), last(.numbers[])
[.[] | type], [.[] | scalars] , [.empty[] | iterables], [.empty[] | values], [.empty[] | nulls]
[.items[].user[] | booleans], [.matrix[][] | arrays]
isempty(.empty.list[]), isempty(.numbers[])
[true, false] | any, all, ([] | any, all)
[label $out | .numbers[] | if . > 5 then ., break $out else . end]
.items[] | try (.score | floor) catch "failed"
try error({code: 7}) catch .code
[.items[] | (.title | tonumber)?]
try (.total | .[]) catch .
`,
  aggregation: lines`
.items | length, (map(.id) | add, min, max, add / length)
.empty.list | add, min, max, unique, sort, first, min_by(.a), transpose, flatten, join(",")
.numbers | sort, unique, reverse, (sort | bsearch(7), bsearch(8))
[.[]] | sort | map(type)
[{b: 1}, {a: 2}, {a: 1, b: 0}, {a: 1}, [0], [], "b", "B", true, false, null] | sort
.items | sort_by(.score) | map(.id)
.items | sort_by(.state, -.id) | map(.id)
.items | sort_by(.created) | reverse | .[:2] | map(.id)
.items | group_by(.state) | map({state: .[0].state, count: length})
.items | unique_by(.user.login) | map(.id)
.items | min_by(.id).id, max_by(.score).id, max_by(.state).id, min_by(.state).id
[.items[].labels[].name] | group_by(.) | map({key: .[0], value: length}) | from_entries
reduce .items[] as $i ({}; .[$i.state] += 1)
reduce .items[] as $i ({}; .[$i.user.login] += [$i.id])
reduce .items[] as $i (null; .[$i.state][$i.user.login].ids += [$i.id])
reduce .items[] as {$id, $score} (0; . + $id * ($score // 1))
[foreach .numbers[] as $n (0; . + $n)], [foreach .numbers[] as $n (0; . + 1; [., $n])]
[foreach .items[] as $i (null; $i | select(.state == "closed"); .id)], [foreach (1, 2) as $n (0; . + $n, 10)]
reduce .items[] as $i (null; $i | select(.state == "closed") | .id), reduce (1, 2) as $n (0; 5, . + $n)
.items | INDEX(.id) | keys_unsorted, .["7"].state
INDEX(.items[]; .user.login) | map_values(.id)
INDEX(.items[]; .id) as $byId | ["7", "3"] | JOIN($byId; .) | map(.[1].state)
.versions | keys | sort_by(split(".") | map(tonumber)) | last
.versions | to_entries | max_by(.value.size) | .key
.versions | with_entries(select(.value.size > 10) | .key |= "v" + .)
[{name: "a", value: 1}, {Key: "b", Value: false}, {key: "c"}] | from_entries
.matrix | flatten, flatten(1), flatten(0), transpose
[[1, 2], ["a", "b"]] | [combinations], ([0, 1] | [combinations(2)])
.numbers - [3, 0], .numbers + [1], (.numbers | indices(3), index(3), rindex(3), index(99), indices([7, 3]))
[range(3)], [range(2; 5)], [range(10; 0; -3)], [range(0; 1; 0.25)]
.numbers as $all | [range(0; $all | length; 3) | $all[.:. + 3]]
[1 | while(. < 20; . * 2)], (1 | until(. > 20; . * 3))
.matrix | [tostream], fromstream(tostream)
.tree | [tostream], (. as $tree | fromstream(2 | truncate_stream($tree | tostream)))
.empty | [.[] | length], (-5 | length)
`,
  updates: lines`
.items[0] | .state = "done" | .extra.deep[1] = 1
.items | map(.id += 1 | .id *= 2 | .id -= 1 | .id %= 7 | .id /= 2 | .id)
.items | map(.score //= 0 | .score)
.items[].labels |= map(.name) | .items[].labels
.items | (.[] | select(.id == 7) | .state) = "reopened" | map(.state)
.items | (.[].pull.merged | select(.)) |= "yes" | map(.pull)
.items[0] | (.id, .score) |= tostring
.items[0] | .id = .score
.items[0].user | .admin = (1, 2)
.items | first(.[] | select(.state == "closed")).id = 0 | map(.id)
.tree | (.. | strings) |= ascii_upcase
.numbers | .[1:3] = ["x"], (.[2:4] |= map(. * 2)), (.[9] = 1), (.[-1] = 0)
.items[0] | del(.title, .user.admin, .missing.deeper, .labels[0])
.numbers | del(.[0, 2]), del(.[1:3]), del(.[-1]), del(.[] | select(. > 2)), del(.[99])
.tree | del(.. | .children?)
.items | del(.[] | select(.state == "open")) | map(.id)
.matrix | delpaths([[0, 0], [0, 1], [1, 1, 0]]), setpath([2, 1]; "x")
null | setpath(["a", 0, "b"]; 1)
.items[0].user + {admin: null, age: 3}, ({a: {b: 1, c: 2}} * {a: {b: 9}, d: 1})
.versions | map_values(.size), map_values(select(.size > 99) // 0)
.empty | with_entries(select(.value != null))
.tree | walk(if type == "string" then . + "!" else . end) | [.. | strings]
.matrix | walk(if type == "array" then reverse else . end)
.items[0] | . += {a: 1} | to_entries | map(.key)
`,
  numbers: lines`
4 / 2, 10 / 4, 1 / 3, 0.1 + 0.2, 2 * 1.5, 7 % 3, -7 % 3, 7.9 % 3.9, 1 - 1.0
1000000 * 1000000, 0.001 * 0.01, 1.5e300 * 10, 1e-7 * 3
.numbers | map(floor), map(ceil), map(round), map(fabs), map(-. + 0), map(trunc)
(2 | sqrt), (16 | sqrt), pow(2; 10), (1024 | log2), (1000 | log10), (1 | exp | log)
.items | map(.score // 0) | add / length * 100 | round / 100
["1", "-2.5", "007", "1e3"] | map(tonumber + 0)
.numbers | map(tostring), map(tojson), map(. > 2), map(. == 3.0)
[nan, infinite, 1] | map(isnan), map(isinfinite), map(isnormal), .
null + 1, 1 + null, null < false, "a" < "b", [1, 2] < [1, 3], {a: 1, b: 2} == {b: 2, a: 1}, nan == nan
`,
  strings: lines`
.items[] | "#\(.id) \(.title) by \(.user.login) \(.labels | map(.name)) \(.score)"
"nested \("in \(.total + 1)") \u00e9 \t \" \\ \/"
.items[].title | tojson
.items[] | [.id, .title, .score, .user.admin] | @csv
.items[] | [.id, .title, .score, .user.admin] | @tsv
.items | (.[0] | keys_unsorted[:3]) as $columns | $columns, (.[] | [.[$columns[]]]) | @csv
.items[].title | @json, @text, @base64, @html, @sh, (@base64 | @base64d)
@uri "https://x.test/?q=\(.items[3].title)&a=\("a&b=c/d")"
@sh "echo \(["it's", 1])", @json "v=\(.empty)"
.token | split(".")[1] | @base64d | fromjson
.embedded | fromjson | .a, tojson, tostring
.items | map(.id) | join(", ")
["a", null, 1.5, true] | join("-")
.text | length, utf8bytelength, ascii_downcase, ascii_upcase, (explode | .[2:5] | ., implode)
.next | split("?"), split(""), . / "/", ("" | split(","))
.next | ltrimstr("https://"), rtrimstr("=4"), ltrimstr("x"), rtrimstr(""), startswith("http"), endswith("5")
.next | index("page"), rindex("page"), indices("e"), index("zzz"), .[index("?") + 1:]
"-" * 5, "a" + "b", ("abc" | explode | reverse | implode)
"\u0001\u001f" | tojson
`,
  "regular expressions": lines`
.items[].title | test("crash"; "i"), test("^Fix"), test("v\\d+\\.\\d+"), test("bug|docs")
.items[].title | test("über"; "i"), test("^\\w+ \\p{Han}+$"), test("[[:upper:]]")
.items[2].title | test("docs.link"), test("docs.link"; "p"), test("^link"), test("d o c s"; "x"), test(["FIX", "i"])
.text | test("333$"), test("\\bb22\\b")
.text | match("[a-c](\\d+)"), [match("[a-c]\\d+"; "g") | .offset, .length, .string]
"xb" | match("(a)?(?<second>b)")
.next | capture("^(?<scheme>\\w+)://(?<host>[^/]+)(?<port>:\\d+)?")
.next | [capture("(?<key>\\w+)=(?<value>\\d+)"; "g")] | from_entries
.next | capture("nothing(?<here>.)")
.text | [scan("\\d+")], [scan("([a-c])(\\d+)")]
.text | sub("\\d"; "#"), gsub("\\d"; "#"), gsub("\\s+"; " "), sub("zzz"; "y")
.text | sub("^\\s+"; "") | sub("\\s+$"; "")
.next | gsub("(?<key>\\w+)=(?<value>\\d+)"; "\(.value):\(.key | ascii_upcase)")
.next | sub("API"; "www"; "i"), gsub("[^a-z]"; "")
.next | match("(?<=page=)\\d+").string, test("^(?!ftp)"), match("\\w+(?=\\?)").string, match("(\\w)\\1").string
.text | split("[, ]+"; null), [splits("\\d+")]
"<p>a <b>b</b></p>" | gsub("<[^>]*>"; ""), [scan("<(.+?)>")], test("(?i)<P>")
`,
  dates: lines`
.items[].created | fromdate, fromdateiso8601
.items[].created | fromdate + 86400 | todate
1700000000.75 | todate, todateiso8601
1700000000123 / 1000 | floor | strftime("%Y-%m-%d %H:%M:%S %A %b %e %j")
1700000000 | gmtime | ., mktime, todate, strftime("%F %T")
.items[0].created | strptime("%Y-%m-%dT%H:%M:%SZ") | ., mktime
"29/02/2024" | strptime("%d/%m/%Y") | mktime
"Tue, 14 Nov 2023 22:13:20 GMT" | strptime("%a, %d %b %Y %H:%M:%S %Z") | mktime
"2024-01-01T10:00:00" + ("+0000", "+00:00", "Z") | strptime("%Y-%m-%dT%H:%M:%S%z") | mktime
.items | map(select(.created | fromdate < now)) | length
`,
};

/** Filters that jq 1.6 lacks or gets wrong, each with what jq 1.8 prints. */
export const newerFilters = [
  [
    ".items[0] | pick(.id, .user.login, .labels[1].name)",
    '{"id":11,"user":{"login":"ann"},"labels":[null,{"name":"p1"}]}',
  ],
  [".numbers | map(abs), add(.[] | floor)", "[3,1.5,10,0,2.25,7,3]\n23"],
  [".total | if . > 9 then 0 end", "4"],
  [".items.[0].user.[]", "ann\ntrue"],
  ['" a " | [trim, ltrim, rtrim], ("xax" | trimstr("x"))', '["a","a "," a"]\na'],
  [".numbers | (.[] | select(. > 2)) |= empty", "[-1.5,0]"],
  [".versions | map_values(select(.size > 10) | .size)", '{"1.10.0":30,"1.2.0":20}'],
  ["[limit(0; 1, 2)], [skip(5; .numbers[])], [limit(3; 1 | repeat(2))]", "[]\n[7,3]\n[2,2,2]"],
  ['.text | [scan("H|W"; "i")], index("w")', '["H","w"]\n9'],
  ['"abc" | gsub(""; "-"), gsub("^"; ">"), [sub("b"; "1", "2")]', '-a-b-c-\n>abc\n["a1c","a2c"]'],
  ['"1a2" | gsub("[a-z]*"; "-"), [nth(0, 2; explode[])]', "-1--2-\n[49,50]"],
  ['("true" | toboolean), ("a%20b" | @urid), ("(!)" | @uri)', "true\na b\n%28%21%29"],
  [
    "100000000000000000001 | ., . == 100000000000000000000, tojson",
    "100000000000000000001\nfalse\n100000000000000000001",
  ],
  ['[1.00, 1.10] | ., map(. + 0), @csv, ("2.50" | tonumber)', "[1.00,1.10]\n[1,1.1]\n1.00,1.10\n2.50"],
  ['.total | debug | debug("x") | ., halt, 5', "4"],
];

/** Filters that fail in jq, so that no result here may pass for an answer. */
export const failingFilters = lines`
.items.id
.total.a
.total[]
.missing[]
.versions[0]
.total + "a"
.total / 0
.total % 0
.items | join(",")
.items | @csv
.text | @tsv
{(.total): 1}
.text | tonumber
.text | fromjson
.items[0].user.admin | length
.total | keys
.versions | sort
.total | test("a")
.missing | test("a")
.text | test("(")
.missing | contains("a")
.missing | startswith("a")
.missing | ascii_downcase
.numbers | has("a")
.numbers | .[-99] = 1
.total.a = 1
.text | fromdate
error("mine")
`;
