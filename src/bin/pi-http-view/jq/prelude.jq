# The builtins that jaq lacks or defines differently from jq. Each hides jaq's of the same name and arity.
# A definition sees only the native builtins and the definitions before it, of which jaq's come first.

# For rewritten folds
def _last_or_null(outputs): last(null, outputs);
def _last_item: .[-1];
def _items: .[];

# Types and numbers
def isnan: type == "number" and . != .;
def booleans: select(type == "boolean");
def numbers: select(type == "number");
def strings: select(type == "string");
def arrays: select(type == "array");
def objects: select(type == "object");
def iterables: select(type == "array" or type == "object");
def scalars: select(type != "array" and type != "object");
def isnormal: isfinite and fabs >= 2.2250738585072014e-308;
def normals: select(isnormal);
def logb: fabs | log2 | floor;
def significand: if . == 0 then 0 else . / pow(2; logb) end;
def toboolean:
  if . == true or . == "true" then true
  elif . == false or . == "false" then false
  else error("\(tojson) cannot be parsed as a boolean") end;

# Paths
def setpath($path; $value): getpath($path) = $value;
def del(target): delpaths([path(target)]);
def pick(target): . as $whole | reduce path(target) as $path (null; setpath($path; $whole | getpath($path)));
def leaf_paths: paths(scalars);
def from_entries:
  def field: {(.key // .Key // .name // .Name): (if has("value") then .value else .Value end)};
  reduce (.[] | field) as $field ({}; . + $field);
def with_entries(update): to_entries | map(update) | from_entries;

# Arrays and searching
def nth($index; items): if $index < 0 then error("nth takes no negative index") else first(skip($index; items)) end;
def flatten($depth):
  def leaves($depth): .[] | if type == "array" and $depth != 0 then leaves($depth - 1) end;
  if $depth < 0 then error("flatten depth must not be negative") else [leaves($depth)] end;
def flatten: flatten(infinite);
def transpose: . as $rows | [range(map(length) | max // 0) as $column | $rows | map(.[$column])];
def in(parent): . as $step | parent | has($step);
def inside(whole): . as $part | whole | contains($part);
def index($part): indices($part)[0];
def rindex($part): indices($part)[-1];

# SQL-style
def IN(candidates): . as $value | any(candidates; . == $value);
def IN(values; candidates): any(values; IN(candidates));
def INDEX(rows; key): reduce rows as $row ({}; . + {($row | key | tostring): $row});
def INDEX(key): INDEX(.[]; key);
def JOIN($index; rows; key): rows | [., $index[key]];
def JOIN($index; rows; key; combine): JOIN($index; rows; key) | combine;
def JOIN($index; key): [JOIN($index; .[]; key)];

# Streams
def tostream:
  def events($path):
    if (type == "array" or type == "object") and length > 0 then
      keys_unsorted as $steps | ($steps[] as $step | .[$step] | events($path + [$step])), [$path + $steps[-1:]]
    else [$path, .] end;
  events([]);
def fromstream(events):
  foreach events as $event ({};
    if .done then {} end
    | ($event[0] | length) as $depth
    | if $event | has(1) then setpath(["value"] + $event[0]; $event[1]) + {done: ($depth == 0)}
      else . + {done: ($depth == 1)} end;
    select(.done) | .value);
def truncate_stream(events): . as $depth | null | events | select(.[0] | length > $depth) | [.[0][$depth:]] + .[1:];

# Strings
def ltrimstr($prefix): if type == "string" and startswith($prefix) then .[($prefix | length):] end;
def rtrimstr($suffix): if type == "string" and endswith($suffix) then .[:length - ($suffix | length)] end;
def trimstr($edge): ltrimstr($edge) | rtrimstr($edge);
def @json: tojson;
# Also unpadded and URL-safe, as in a JSON Web Token.
def @base64d:
  tostring | rtrim | split("=") | join("") | split("-") | join("+") | split("_") | join("/")
  | . + "=" * ((4 - length % 4) % 4) | decode_base64;

# Regular expressions
def match($regex; $flags): _matches($regex; $flags)[];
def _named_groups: reduce (.captures[] | select(.name)) as $group ({}; . + {($group.name): $group.string});
def capture($regex; $flags): match($regex; $flags) | _named_groups;
def test($regex): if $regex | type == "array" then test($regex[0]; $regex[1]) else test($regex; null) end;
def match($regex): if $regex | type == "array" then match($regex[0]; $regex[1]) else match($regex; null) end;
def capture($regex): match($regex) | _named_groups;
def scan($regex; $flags): match($regex; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def scan($regex): scan($regex; null);
def split($regex; $flags): _between_matches($regex; "g" + $flags);
def splits($regex; $flags): split($regex; $flags)[];
def splits($regex): splits($regex; null);
def sub($regex; replacement; $flags):
  _between_matches($regex; $flags) as $kept
  | [match($regex; $flags) | [_named_groups | replacement]] as $replacements
  | ( range($replacements | map(length) | max // 0) as $variant
      | [range($kept | length) as $at | $kept[$at], $replacements[$at][$variant]] | add
    ) // .;
def sub($regex; replacement): sub($regex; replacement; null);
def gsub($regex; replacement; $flags): sub($regex; replacement; "g" + $flags);
def gsub($regex; replacement): sub($regex; replacement; "g");

# Dates, inputs and errors
# jaq takes no zone name for %Z, and only one spelling of an offset for %z.
def strptime($format):
  def spellings: split("%Z") | join("GMT", "UTC") | split("%z") | join("%z", "%:z", "Z");
  first(($format | spellings) as $spelling | _strptime($spelling)?) // _strptime($format);
def todate: strftime("%Y-%m-%dT%H:%M:%SZ");
def todateiso8601: todate;
def input: first(inputs, error("No more inputs"));
def halt_error: error;
def halt_error($code): error;
