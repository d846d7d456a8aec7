version: "2"
run:
  build-tags: [soak] # `make lint` adds those of the window, which needs GTK's headers
  allow-parallel-runners: true
formatters:
  enable: [gofumpt]
  settings:
    gofumpt: { module-path: sidenote }
linters:
  enable: [depguard, errorlint, misspell, modernize, nilerr, unconvert, unparam, usetesting]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      # One rule for each row of the table in docs/architecture.md. An entry also matches the packages below it.
      rules:
        wails:
          files: ["**/backend/**", "!**/backend/desktop/*"]
          deny: [{ pkg: github.com/wailsapp, desc: only desktop and the root package import Wails }]
        utilities:
          files:
            - "**/backend/errcode/*"
            - "**/backend/notify/*"
            - "**/backend/fsretry/*"
            - "**/backend/moment/*"
            - "**/backend/pattern/*"
            - "**/backend/process/*"
            - "**/backend/remoteimage/*"
            - "**/backend/demo/*"
            - "!$test"
          deny: &layers [{ pkg: sidenote/, desc: imports run one way; see docs/architecture.md }]
        formats:
          files:
            - "**/backend/events/*"
            - "**/backend/history/*"
            - "**/backend/note/*"
            - "**/backend/settings/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/errcode
            - sidenote/backend/fsretry
            - sidenote/backend/notify
          deny: *layers
        diagnostics:
          files:
            - "**/backend/diagnostics/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/errcode
            - sidenote/backend/fsretry
            - sidenote/backend/settings
          deny: *layers
        access-index:
          files:
            - "**/backend/access/*"
            - "**/backend/authorship/*"
            - "**/backend/hunk/*"
            - "**/backend/index/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/errcode
            - sidenote/backend/note
            - sidenote/backend/pattern
          deny: *layers
        conventions:
          files: ["**/backend/conventions/*", "!$test"]
          list-mode: lax
          allow:
            - sidenote/backend/moment
            - sidenote/backend/note
            - sidenote/backend/settings
          deny: *layers
        view:
          files: ["**/backend/view/**", "!$test"]
          list-mode: lax
          allow:
            - sidenote/backend/errcode
            - sidenote/backend/index
            - sidenote/backend/moment
            - sidenote/backend/note
            - sidenote/backend/pattern
            - sidenote/backend/view
          deny: *layers
        agent:
          files:
            - "**/backend/agent/*"
            - "**/backend/agent/watchdog/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/agent
            - sidenote/backend/errcode
            - sidenote/backend/events
            - sidenote/backend/process
          deny: *layers
        vault-components:
          files:
            - "**/backend/vault/*/*"
            - "!**/backend/vault/private/*"
            - "!**/backend/vault/guard/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/authorship
            - sidenote/backend/errcode
            - sidenote/backend/fsretry
            - sidenote/backend/history
            - sidenote/backend/hunk
            - sidenote/backend/index
            - sidenote/backend/note
            - sidenote/backend/notify
            - sidenote/backend/vault/
          deny: *layers
        vault-guard:
          files: ["**/backend/vault/guard/*", "!$test"]
          list-mode: lax
          allow:
            - sidenote/backend/access
            - sidenote/backend/history
            - sidenote/backend/vault/
          deny: *layers
        sandbox:
          files: ["**/backend/sandbox/*", "!$test"]
          list-mode: lax
          allow:
            - sidenote/backend/process
          deny: *layers
        vault-private:
          files: ["**/backend/vault/private/*", "!$test"]
          list-mode: lax
          allow:
            - sidenote/backend/access
            - sidenote/backend/note
            - sidenote/backend/settings
            - sidenote/backend/vault/
          deny: *layers
        vault:
          files:
            - "**/backend/vault/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/access
            - sidenote/backend/conventions
            - sidenote/backend/authorship
            - sidenote/backend/errcode
            - sidenote/backend/history
            - sidenote/backend/index
            - sidenote/backend/note
            - sidenote/backend/notify
            - sidenote/backend/vault/
            - sidenote/backend/view
          deny: *layers
        tools:
          files:
            - "**/backend/tools/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/access
            - sidenote/backend/agent
            - sidenote/backend/conventions
            - sidenote/backend/errcode
            - sidenote/backend/events
            - sidenote/backend/index
            - sidenote/backend/note
            - sidenote/backend/vault
            - sidenote/backend/view
          deny: *layers
        permission:
          files:
            - "**/backend/permission/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/access
            - sidenote/backend/agent
            - sidenote/backend/errcode
            - sidenote/backend/events
          deny: *layers
        claudecli:
          files:
            - "**/backend/claudecli/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/access
            - sidenote/backend/agent
            - sidenote/backend/errcode
            - sidenote/backend/events
            - sidenote/backend/note
            - sidenote/backend/process
            - sidenote/backend/sandbox
            - sidenote/backend/settings
            - sidenote/backend/tools
            - sidenote/backend/vault
          deny: *layers
        chat:
          files:
            - "**/backend/chat/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/agent
            - sidenote/backend/claudecli
            - sidenote/backend/errcode
            - sidenote/backend/events
          deny: *layers
        terminal:
          files:
            - "**/backend/terminal/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/errcode
            - sidenote/backend/process
          deny: *layers
        doctor:
          files:
            - "**/backend/doctor/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/agent
            - sidenote/backend/chat
            - sidenote/backend/claudecli
            - sidenote/backend/diagnostics
            - sidenote/backend/errcode
            - sidenote/backend/events
            - sidenote/backend/sandbox
            - sidenote/backend/settings
            - sidenote/backend/vault
          deny: *layers
        conversation:
          files:
            - "**/backend/conversation/*"
            - "!$test"
          list-mode: lax
          allow:
            - sidenote/backend/access
            - sidenote/backend/agent
            - sidenote/backend/authorship
            - sidenote/backend/errcode
            - sidenote/backend/events
            - sidenote/backend/history
            - sidenote/backend/note
            - sidenote/backend/notify
            - sidenote/backend/permission
            - sidenote/backend/process
            - sidenote/backend/settings
            - sidenote/backend/tools
            - sidenote/backend/vault
          deny: *layers
        workspace:
          files: ["**/backend/workspace/*", "!$test"]
          deny:
            - { pkg: sidenote/backend/cli$, desc: the commands import workspace }
            - { pkg: sidenote/backend/desktop, desc: the window imports workspace }
        interfaces:
          files: ["**/backend/cli/*", "**/backend/desktop/*", "!$test"]
          deny:
            - { pkg: sidenote/backend/claudecli, desc: reach providers through workspace }
            - { pkg: sidenote/backend/chat, desc: reach providers through workspace }
            - { pkg: sidenote/backend/desktop, desc: the commands build without the window }
