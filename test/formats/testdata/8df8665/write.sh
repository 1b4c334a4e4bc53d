#!/bin/sh
# With this commit's programs on PATH, and a copy of this folder at /tmp/project.
set -x
cd /tmp/project/reports
pivi-e2e --timeout 15s --repeat 2 --keep --shard 1/2 --out shard-1 features/[123]*
pivi-e2e --timeout 15s --repeat 2 --keep --shard 2/2 --out shard-2 features/[123]*
pivi-e2e matrix shard-1 shard-2 --out merged
pivi-e2e --jobs 1 --out interrupted features/2-files.feature:5 features/4-later.feature &
until test -e /tmp/written/interrupt; do sleep 1; done
kill $!; wait

cd /tmp/project/steps
pivi-e2e --steps steps.lua --steps patterns.lua --tags 'not @fails' --update-snapshots --out /tmp/written/steps-out

cd /tmp/project/replay
export PI_TUI_REPLAY_STATE_DIR=journals
pi-tui-replay start --module echo.mjs --columns 40 --rows 60 --root saved
for key in enter escape tab space backspace delete insert up down left right home end page-up pageDown \
	f1 f4 f5 f12 ctrl+c alt+x alt+enter shift+tab shift+enter shift+a ctrl+up ctrl+alt+a super+é ctrl+space A; do
	pi-tui-replay key $key
done
pi-tui-replay send größe 日本
pi-tui-replay input '"\u001b[200~a\nb\u001b[201~"'
pi-tui-replay resize 30
pi-tui-replay wait 20
pi-tui-replay wait
pi-tui-replay resize 24 8
pi-tui-replay save
pi-tui-replay --session 'chat é' send hello
pi-tui-replay --session 'chat é' key enter
pi-tui-replay --session 'chat é' save
pi-tui-replay --session ended key down
pi-tui-replay --session ended reset
pi-tui-replay --command 'cat styled.ans' --root snapshots
pi-tui-replay --command 'cat styled.ans' --root snapshots --format ans --columns 20 --rows 2
