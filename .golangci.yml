version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  exclusions:
    presets:
      - std-error-handling
    rules:
      # These are not English.
      - path: stopwords\.go
        linters: [misspell]
formatters:
  enable:
    - gofmt
