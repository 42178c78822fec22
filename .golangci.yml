# Beyond the standard linters, this enforces the package layout: which way imports
# point, and that the simulation's packages are pure.
version: "2"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable: [depguard, forbidigo]

  settings:
    depguard:
      rules:
        pure:
          files:
            - "${config-path}/event/**"
            - "${config-path}/internal/exact/**"
            - "${config-path}/internal/warm/**"
            - "${config-path}/internal/reuse/**"
            - "${config-path}/city/**"
            - "${config-path}/learner/**"
            - "${config-path}/market/**"
            - "${config-path}/drivers/**"
            - "!$test"
          deny:
            - { pkg: os, desc: pure packages touch no files }
            - { pkg: io/ioutil, desc: pure packages touch no files }
            - { pkg: syscall, desc: pure packages touch no files }
            - { pkg: net, desc: pure packages touch no network }
            - { pkg: golang.org/x/sync, desc: pure packages start no goroutines }
            - { pkg: log, desc: pure packages do not log }
            - { pkg: github.com/rs/zerolog, desc: pure packages do not log }
            - { pkg: math/rand, desc: draw from internal/exact }
            - { pkg: crypto/rand, desc: draw from internal/exact }

        # In lax mode a rule allows whatever it does not deny.
        leaves:
          list-mode: lax
          files: ["${config-path}/event/**", "${config-path}/internal/exact/**", "${config-path}/internal/warm/**", "${config-path}/internal/reuse/**", "!$test"]
          allow: [ridesim/internal/reuse]
          deny: &layout [{ pkg: ridesim, desc: it points up or across the package layout }]
        city:
          list-mode: lax
          files: ["${config-path}/city/**", "!$test"]
          allow: [ridesim/event, ridesim/internal/exact, ridesim/internal/reuse]
          deny: *layout
        learner:
          list-mode: lax
          files: ["${config-path}/learner/**", "!$test"]
          allow: [ridesim/internal/exact, ridesim/internal/warm, ridesim/internal/reuse]
          deny: *layout
        market:
          list-mode: lax
          files: ["${config-path}/market/**", "!$test"]
          allow: [ridesim/city, ridesim/event, ridesim/internal/exact, ridesim/internal/warm, ridesim/internal/reuse]
          deny: *layout
        drivers:
          list-mode: lax
          files: ["${config-path}/drivers/**", "!$test"]
          allow: [ridesim/learner, ridesim/city, ridesim/event, ridesim/internal/exact, ridesim/internal/warm, ridesim/internal/reuse]
          deny: *layout
        journal:
          list-mode: lax
          files: ["${config-path}/internal/journal/**", "!$test"]
          allow: [ridesim/event, ridesim/internal/atomicfile, ridesim/internal/reuse]
          deny: *layout
        bus:
          list-mode: lax
          files: ["${config-path}/internal/bus/**", "!$test"]
          allow: [ridesim/event]
          deny: *layout
        engine:
          list-mode: lax
          files: ["${config-path}/internal/engine/**", "!$test"]
          allow: [ridesim/event, ridesim/internal/exact, ridesim/internal/warm, ridesim/internal/reuse, ridesim/city, ridesim/learner, ridesim/market, ridesim/drivers]
          deny: *layout
        replay:
          list-mode: lax
          files: ["${config-path}/replay/**", "!$test"]
          allow: [ridesim/internal/journal, ridesim/internal/settings, ridesim/event, ridesim/internal/exact, ridesim/internal/reuse, ridesim/city, ridesim/learner, ridesim/market, ridesim/drivers]
          deny: *layout

        bbolt:
          files: [$all, "!${config-path}/internal/journal/**", "!$test"]
          deny: [{ pkg: go.etcd.io/bbolt, desc: only internal/journal knows the store }]
        nats:
          files: [$all, "!${config-path}/internal/bus/**", "!$test"]
          deny: [{ pkg: github.com/nats-io, desc: only internal/bus knows the transport }]

    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Local)$
          msg: pure packages have no clock
        - pattern: ^math\.(Exp|Exp2|Expm1|Log|Log2|Log10|Log1p|Pow|Cbrt|Hypot|A?([Ss]in|[Cc]os|[Tt]an)h?|Sincos|Atan2|Erfc?(inv)?|Gamma|Lgamma)$
          msg: its bits differ between machines; use internal/exact
        - pattern: ^sync\.(WaitGroup|NewCond)$
          msg: pure packages start no goroutines
        - pattern: ^(fmt\.Print(f|ln)?|print|println)$
          msg: pure packages do not print

  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: ^(event|internal/exact|internal/warm|internal/reuse|city|learner|market|drivers)/
      - linters: [forbidigo]
        path: _test\.go$
      - linters: [errcheck]
        text: fmt\.Fprint
      - linters: [errcheck]
        source: ^\s*defer .*\.Close\(\)
      - linters: [errcheck]
        path: _test\.go$
        text: Close
