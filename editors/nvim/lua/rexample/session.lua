-- Starts and refines a buffer's session: its examples, counter-examples and candidates.
local documents = require("rexample.documents")
local highlights = require("rexample.highlights")
local message = require("rexample.message")
local position = require("rexample.position")
local repair = require("rexample.repair")
local selection = require("rexample.selection")
local server = require("rexample.server")
local task = require("rexample.task")
local trial = require("rexample.trial")

local M = {}

---With a lower confidence in the first candidate, the picker leads with the question.
local MIN_CONFIDENCE = 0.9

---@param buffer integer
---@return rexample.Session?
function M.get(buffer)
  return server.request("rexample/session", { uri = documents.open(buffer) })
end

---@param buffer integer
---@return rexample.Session
function M.require(buffer)
  return M.get(buffer) or task.refuse("this buffer has no examples yet: select some and run :Rexample") --[[@as any]]
end

---A new session from the selection. With no selection, the buffer's session, or else one from the cursor's line.
---@param call rexample.Call
---@return rexample.Session
function M.infer(call)
  local uri = documents.attach(call.buffer)
  local ranges = selection.examples(call)
  return not call.selection and M.get(call.buffer)
    or server.request("workspace/executeCommand", {
      command = "rexample.infer",
      arguments = { { uri = uri, ranges = ranges } },
    })
end

---@param session rexample.Session
---@param index integer From 1.
function M.choose(session, index)
  server.request("rexample/choose", { uri = session.uri, candidate = index - 1 })
end

---Spells the buffer's regex, or the last one if the buffer has none.
---@param buffer integer
---@param options rexample.Style
---@return rexample.Rendered
function M.render(buffer, options)
  local uri = documents.get(buffer) and documents.open(buffer)
  return server.request("rexample/render", vim.tbl_extend("force", options, { uri = uri, orLast = true }))
end

---A line for each candidate, with the counts in a column.
---@param session rexample.Session
---@param in_full? boolean Whether the whole regex follows what tells the candidate apart.
---@return string[]
function M.describe(session, in_full)
  local width = 0
  for _, candidate in ipairs(session.candidates) do
    width = math.max(width, #candidate.summary)
  end
  return vim.tbl_map(function(candidate)
    local description = candidate.difference or candidate.gist
    local regex = in_full and description ~= candidate.regex and " · " .. candidate.regex or ""
    return ("%" .. width .. "s  %s%s"):format(candidate.summary, description, regex)
  end, session.candidates)
end

---@param session rexample.Session
---@param ask_key string What the user types to answer the question.
---@return string
function M.title(session, ask_key)
  local is_uncertain = (session.candidates[1].confidence or 1) < MIN_CONFIDENCE
  if session.stop == "cancelled" then
    return "Best regexes so far"
  elseif is_uncertain and session.question then
    return ("Not sure: should %s match? (%s answers)"):format(session.question.subject, ask_key)
  end
  return is_uncertain and "Not sure: add another example" or "Regexes"
end

---@param session rexample.Session?
local function tell(session)
  message.info(session and vim.trim(M.describe(session)[session.chosen + 1]) or "No examples are left")
end

---@param buffer integer
---@param wanted boolean
---@param ranges lsp.Range[]
---@return rexample.Session
local function refine(buffer, wanted, ranges)
  local params = { uri = documents.attach(buffer), [wanted and "ranges" or "rejectRanges"] = ranges }
  local session = server.request("rexample/refine", params)
  tell(session)
  return session
end

---@param call rexample.Call
function M.add(call)
  if trial.is_target(call.buffer) then
    return repair.offer_repairs(call.buffer, { ranges = selection.ranges(call) })
  end
  refine(call.buffer, true, selection.examples(call))
end

---@param call rexample.Call
function M.reject(call)
  if trial.is_target(call.buffer) then
    return repair.offer_repairs(call.buffer, { rejectRanges = selection.ranges(call) })
  end
  refine(call.buffer, false, selection.examples(call))
end

---@param call rexample.Call
function M.unmark(call)
  if trial.is_target(call.buffer) then
    return repair.offer_repairs(call.buffer, { unmarkRanges = selection.ranges(call) })
  end
  tell(server.request("rexample/unmark", { uri = documents.open(call.buffer), ranges = selection.ranges(call) }))
end

---@param call rexample.Call
function M.undo(call)
  local session = server.request("rexample/undo", { uri = documents.open(call.buffer) })
  if not trial.is_target(call.buffer) then
    return tell(session)
  end
  highlights.refresh(call.buffer)
  message.info("Undid the last mark")
end

---Asks about the places where the candidates disagree, until they agree or the user stops answering.
---@param call rexample.Call
function M.ask(call)
  local question = M.require(call.buffer).question
  if not question then
    message.info("Nothing to ask: the candidates agree on this buffer")
  end
  while question do
    local start, tick = question.range.start, vim.b[call.buffer].changedtick
    if vim.api.nvim_get_current_buf() == call.buffer then
      vim.cmd.normal({ "m'", bang = true })
      vim.api.nvim_win_set_cursor(0, { start.line + 1, (position.walker(call.buffer)(start)) })
    end
    local prompt = ("Should %s match? %s"):format(question.subject, question.context)
    local answer = task.select({ "Yes", "No" }, { prompt = prompt, kind = "rexample.question" })
    if not answer then
      return
    elseif not vim.api.nvim_buf_is_loaded(call.buffer) or vim.b[call.buffer].changedtick ~= tick then
      task.refuse("the text changed under the question: ask again")
    end
    question = refine(call.buffer, answer == "Yes", { question.range }).question
  end
end

function M.stop()
  if not server.has_pending_request() then
    message.info("No search is running")
  end
  server.notify("rexample/stop", vim.empty_dict())
end

---@param call rexample.Call
function M.clear(call)
  server.request("rexample/clear", { uri = documents.open(call.buffer) })
end

return M
