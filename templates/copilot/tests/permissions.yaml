files:
  .hostwright/config.yaml: |
    version: 1
    hosts: [copilot]
    workflow: false
    permissions:
      deny: [{read: .env}, {shell: git push --force}]
    ignore: [dist/]
expect:
  files:
    ".github/hooks/hostwright.json": |
      {
        "version": 1,
        "hooks": {
          "PreToolUse": [
            {
              "hooks": [
                {
                  "type": "command",
                  "command": "hostwright hook permissions --host copilot; exit 0"
                }
              ]
            }
          ],
          "SessionStart": [
            {
              "hooks": [
                {
                  "type": "command",
                  "command": "hostwright hook session-start --host copilot || exit ${COPILOT_PROJECT_DIR:+2}",
                  "powershell": "try { hostwright hook session-start --host copilot; if ($LASTEXITCODE -eq 127) { throw 'A hook did not run.' } } catch { Write-Error $_; exit (1 + [bool]$env:COPILOT_PROJECT_DIR) }"
                }
              ]
            }
          ]
        }
      }
  findings:
    - "in copilot, a hook enforces the permissions `deny read .env`, `deny shell git push --force`"
    - "copilot cannot take the ignore pattern `dist/`"
