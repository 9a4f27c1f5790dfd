version: "2"

run:
  tests: true

linters:
  default: none
  enable: [errcheck, errorlint, gocritic, govet, ineffassign, misspell, revive, staticcheck, unparam, unused]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
