-- What a session can be in, how it gets there, and what may start when. docs/architecture.md draws the states.
local M = {}

---@alias pivi.State
---| "launching" # Pi is on its way, with no history to read first
---| "loading" # the stored history is being read
---| "confirming" # Pi starts from that history, and is yet to confirm it
---| "ready"
---| "exited" # Pi ended by itself, or could not start
---| "stopped"

---@alias pivi.Transition "load"|"spawn"|"confirm"|"replace"|"exit"|"stop"

---@type table<pivi.State, table<pivi.Transition, pivi.State>>
M.TRANSITIONS = {
  launching = {
    load = "loading",
    spawn = "launching",
    confirm = "ready",
    replace = "launching",
    exit = "exited",
    stop = "stopped",
  },
  loading = { spawn = "confirming", replace = "launching", exit = "exited", stop = "stopped" },
  confirming = { confirm = "ready", replace = "launching", exit = "exited", stop = "stopped" },
  ready = { replace = "launching", exit = "exited", stop = "stopped" },
  exited = { spawn = "launching", replace = "launching", exit = "exited", stop = "stopped" },
  stopped = { spawn = "launching", replace = "launching", exit = "exited", stop = "stopped" },
}

---What is under way. Several can be at once.
---@alias pivi.Activity
---| "answering" # Pi has reported the start of a run, and not its end
---| "in_shell" # the user's own shell command runs
---| "compacting"
---| "moving" # to another place in the tree, or to a clone
---| "reading" # a stored history
---| "checking" # that the transcript shows Pi's branch
---| "searching" # the session's file for another Pi's entries
---| "requesting" # something that changes what a prompt would do, such as the model

---What the queue holds.
---@alias pivi.Backlog
---| "sending" # a message has gone to Pi, and its run is yet to be reported
---| "undelivered" # Pi has something of the user's in hand
---| "move_queued"
---| "move_behind_start" # that move waits for Pi, and not just for a check of the history
---| "queued_behind_restore" # a message waits for the history

---@alias pivi.Group "starting"|"restoring"|"ended"|"running"|"busy"
---@alias pivi.Condition pivi.State|pivi.Activity|pivi.Backlog|pivi.Group

---@type table<pivi.Group, pivi.Condition[]>
local GROUPS = {
  starting = { "launching", "loading", "confirming" },
  restoring = { "loading", "confirming" },
  ended = { "exited", "stopped" },
  running = { "answering", "sending" },
  busy = { "answering", "sending", "in_shell", "compacting" },
}

---@class pivi.Rule
---@field waits? pivi.Condition[] while any of these holds
---@field refused? [pivi.Condition, string][] else, with the message of the first that holds

---@alias pivi.Action
---| "message" # any message leaves the queue
---| "prompt" # it then goes to the model
---| "shell" # or to the shell
---| "command" # Pi is asked something, and no other rule fits
---| "compact"
---| "new_session"
---| "clone"
---| "move"
---| "notice" # something is added to the transcript, which a check might replace
---| "reread" # Pi is replaced, to read what another has added
---| "ask_for_new_session" # the user gives the command, which may then wait in the queue
---| "ask_for_move"

local FOR_PI = { "starting", "ended", "searching" }
local IN_SHELL = { "in_shell", "a shell command is running; :Pi abort-bash stops it" }
local MOVE_IN_RUN = { "busy", "no going back during a run; :Pi abort stops it" }
local SECOND_MOVE = { "moving", "the last move is still under way" }
local STILL_RESTORING = "the history is still being restored; try again after it"
local NOT_RUNNING = "this session's Pi is not running"

---@type table<pivi.Action, pivi.Rule>
M.RULES = {
  message = { waits = { "compacting", "moving", "checking", "requesting", unpack(FOR_PI) } },
  prompt = { refused = { IN_SHELL } },
  shell = { refused = { IN_SHELL, { "running", "no shell command during a run; :Pi abort stops it" } } },
  command = { waits = FOR_PI },
  compact = {
    waits = FOR_PI,
    refused = {
      { "busy", "no compaction during a run; :Pi abort stops it" },
      { "moving", "no compaction while a move is under way" },
    },
  },
  new_session = { waits = FOR_PI, refused = { { "busy", "no new session during a run; :Pi abort stops it" } } },
  clone = {
    waits = { "checking", "requesting", unpack(FOR_PI) },
    refused = { { "busy", "no clone during a run; :Pi abort stops it" }, SECOND_MOVE },
  },
  move = { waits = { "checking", unpack(FOR_PI) }, refused = { MOVE_IN_RUN, SECOND_MOVE } },
  notice = { waits = { "checking" } },
  reread = { waits = { "starting", "ended", "busy", "moving", "checking", "requesting", "undelivered" } },
  ask_for_new_session = { refused = { { "restoring", STILL_RESTORING }, { "reading", STILL_RESTORING } } },
  ask_for_move = {
    refused = {
      MOVE_IN_RUN,
      SECOND_MOVE,
      { "move_behind_start", "a move waits for Pi's start; :Pi abort drops it" },
      { "move_queued", SECOND_MOVE[2] },
      { "queued_behind_restore", "a prompt waits for Pi's start; :Pi abort takes it back" },
      { "launching", NOT_RUNNING },
      { "ended", NOT_RUNNING },
    },
  },
}

---@param state pivi.State
---@param transition pivi.Transition
---@return pivi.State
function M.after(state, transition)
  return M.TRANSITIONS[state][transition] or error(("a session that is %s cannot %s"):format(state, transition))
end

---@alias pivi.Facts fun(condition: pivi.Condition): any tells of any condition but a group

---@param facts pivi.Facts
---@param condition pivi.Condition
---@return boolean
function M.holds(facts, condition)
  return vim.iter(GROUPS[condition] or { condition }):any(facts)
end

---@param facts pivi.Facts
---@param action pivi.Action
---@return boolean now
---@return string? refusal none if it only has to wait
function M.may_start(facts, action)
  local rule = M.RULES[action]
  for _, condition in ipairs(rule.waits or {}) do
    if M.holds(facts, condition) then
      return false
    end
  end
  for _, refusal in ipairs(rule.refused or {}) do
    if M.holds(facts, refusal[1]) then
      return false, refusal[2]
    end
  end
  return true
end

return M
