-- What a session waits for the user to do.
local question_text = require("pivi.session.question_text")
local questions = require("pivi.session.questions")

local M = {}

---@alias pivi.WaitReason "question"|"review"|"finished"|"failed" the last two until the user has looked

---@type table<pivi.WaitReason, string>
M.WORDS = {
  question = "waits for an answer",
  review = "waits for a review",
  finished = "finished, waits for a look",
  failed = "failed, waits for a look",
}

---@return {name?: string}
local function no_review()
  return {}
end

---@param session pivi.Session
---@param name? string of the first file that waits for a review
function M.set_review(session, name)
  session:slot(no_review).name = name
end

---@param session pivi.Session
---@return pivi.WaitReason? # the most pressing
function M.of(session)
  if session:is("stopped") then
    return nil
  end
  local unseen = session.runs.unseen
  return questions.first_of(session) and "question"
    or session:slot(no_review).name and "review"
    or unseen and (unseen.outcome == "failed" and "failed" or "finished")
end

---@param session pivi.Session
---@return string? # the question, the file or the failure
function M.subject(session)
  local question = questions.first_of(session)
  return question and question_text.summary(question.request)
    or session:slot(no_review).name
    or (session.runs.unseen or {}).cause
end

return M
