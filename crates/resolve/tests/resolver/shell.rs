//! Shell scripts, and the files that they source.

use crate::check;

#[test]
fn a_function_comes_from_what_is_sourced_or_from_what_sources_the_script() {
    check(
        r#"
=== lib/log.sh
LEVEL=1
log() { local text=$1; echo "$LEVEL $text"; stamp; } # => stamp=bin/deploy:stamp
function net::wait-for { :; }
=== lib/other.sh
log() { :; }
alone() { :; }
=== bin/deploy
#!/usr/bin/env bash
HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" >/dev/null 2>&1 && pwd)"
ROOT=$(dirname "$HERE")
source "$ROOT/lib/log.sh" # => $ROOT/lib/log.sh=lib/log.sh:
stamp() { date; }
main() {
  LEVEL=2 # => LEVEL=lib/log.sh:LEVEL
  out=$(log a | grep b) # => log=lib/log.sh:log
  net::wait-for && alone # => net::wait-for=lib/log.sh:net::wait-for alone:Unbound
  retry stamp # => stamp:Unbound
  echo stamp
  inner() { :; }
}
trap stamp EXIT # => stamp=bin/deploy:stamp
main "$@"; inner # => main=bin/deploy:main inner=bin/deploy:inner
=== bin/far.sh
. "$SOMEWHERE/lib/other.sh" # => $SOMEWHERE/lib/other.sh~lib/other.sh:
log a # => log~lib/other.sh:log
=== bin/near.sh
. "$(dirname "$0")/../lib/other.sh"
log a # => log=lib/other.sh:log
=== test/helper.bash
prepare() { :; }
=== test/a.bats
load helper # => helper=test/helper.bash:
@test "works" {
  run prepare # => prepare=test/helper.bash:prepare
}
"#,
    );
}
