-- Repeats the edit of the cursor's line: shows every change in place, lets the user skip some, and makes the others.
local documents = require("rexample.documents")
local earlier = require("rexample.earlier")
local edits = require("rexample.edits")
local message = require("rexample.message")
local position = require("rexample.position")
local server = require("rexample.server")
local task = require("rexample.task")
local workspace = require("rexample.workspace")

local M = {}

local namespace = vim.api.nvim_create_namespace("rexample.repeat")

---How many changes are drawn on each side of the current one.
local DRAWN = 500
local KEYS = "Enter all, n/N move, s skip, u unskip, r rule, w workspace, : command"

---@class rexample.Repeated
---@field version integer
---@field summary string
---@field label string
---@field edits lsp.TextEdit[]
---@field steps { find: string, replace: string, command: string }[]
---@field candidates { label: string, summary: string, isLiteral: boolean }[]
---@field notes string[]

---@class rexample.Repeating
---@field buffer integer
---@field params { uri: string, line: integer, candidate: integer, skip: lsp.Range[] }
---@field found rexample.Repeated
---@field notice? string Why the last key had no effect.
---@field index integer The change that the cursor is on.

---Returns a text such as "rule 1 of 2", or nothing if there is no alternative.
---@param state rexample.Repeating
---@return string
local function format_rule_number(state)
  local candidates, number = state.found.candidates, state.params.candidate + 1
  local tag = candidates[number].isLiteral and ", literal" or ""
  return #candidates > 1 and (", rule %d of %d%s"):format(number, #candidates, tag) or ""
end

---Draws each change as `[-old-]{+new+}`, which is readable without color.
---@param state rexample.Repeating
local function draw(state)
  local buffer, text_edits = state.buffer, state.found.edits
  local column = position.walker(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for index = math.max(state.index - DRAWN, 1), math.min(state.index + DRAWN, #text_edits) do
    local range, is_current = text_edits[index].range, index == state.index
    local row, first, last = range.start.line, column(range.start), column(range["end"])
    local new_text, chunks = text_edits[index].newText, {}
    if first < last then
      vim.api.nvim_buf_set_extmark(buffer, namespace, row, first, {
        end_col = last,
        hl_group = "RexampleOld",
        virt_text = { { "[-", "RexampleOld" } },
        virt_text_pos = "inline",
      })
      chunks[1] = { "-]", "RexampleOld" }
    end
    if new_text ~= "" then
      chunks[#chunks + 1] = { "{+" .. new_text .. "+}", is_current and "RexampleCurrent" or "RexampleNew" }
    end
    vim.api.nvim_buf_set_extmark(buffer, namespace, row, last, { virt_text = chunks, virt_text_pos = "inline" })
    if is_current then
      vim.api.nvim_win_set_cursor(0, { row + 1, first })
      vim.cmd("normal! zv")
    end
  end
  vim.cmd.redraw()
  local text = ("%s%s (%s): %s"):format(state.found.summary, format_rule_number(state), KEYS, state.found.label)
  text, state.notice = state.notice and state.notice .. ". " .. text or text, nil
  vim.api.nvim_echo({ { vim.fn.strcharpart(text, 0, math.max(vim.v.echospace, 40)), "Question" } }, false, {})
end

---@param state rexample.Repeating
local function ask_again(state)
  local from = (state.found.edits[state.index] or { range = { start = { line = 0 } } }).range.start.line
  state.found = server.request("rexample/repeat", state.params)
  state.index = vim.iter(ipairs(state.found.edits)):find(function(_, edit)
    return edit.range.start.line >= from
  end) or 1
end

---@param state rexample.Repeating
---@return string
local function get_edited_line(state)
  return vim.api.nvim_buf_get_lines(state.buffer, state.params.line, state.params.line + 1, false)[1] or ""
end

---@param state rexample.Repeating
local function apply(state)
  local buffer, found = state.buffer, state.found
  if #found.edits == 0 then
    task.refuse("there is no other occurrence to apply this edit to")
  elseif (documents.get(buffer) or {}).version ~= found.version then
    task.refuse("the text changed meanwhile, so nothing was replaced")
  elseif not vim.bo[buffer].modifiable then
    task.refuse("the buffer cannot be changed")
  end
  edits.apply(buffer, edits.resolve(buffer, found.edits, get_edited_line(state)))
  message.info(table.concat({ "Changed " .. found.summary, unpack(found.notes) }, "; "))
end

---@param state rexample.Repeating
local function repeat_in_workspace(state)
  workspace.review(state.params, get_edited_line(state))
end

---Leaves the rule on the command line for the user to run.
---@param state rexample.Repeating
local function offer_substitute(state)
  local steps = server.request("rexample/repeat", vim.tbl_extend("force", state.params, { flavor = "vim" })).steps
  local commands = vim.tbl_map(function(step)
    return step.command:sub(2)
  end, steps)
  vim.api.nvim_feedkeys(":" .. table.concat(commands, " | "):gsub("%c", "\22%0"), "nti", true)
end

---@type table<string, fun(state: rexample.Repeating)>
local ACTIONS = {
  n = function(state)
    state.index = state.index % math.max(#state.found.edits, 1) + 1
  end,
  N = function(state)
    state.index = (state.index - 2) % math.max(#state.found.edits, 1) + 1
  end,
  r = function(state)
    state.notice = #state.found.candidates == 1 and "There is no other rule" or nil
    state.params.candidate = (state.params.candidate + 1) % #state.found.candidates
    ask_again(state)
  end,
  s = function(state)
    state.params.skip[#state.params.skip + 1] = (state.found.edits[state.index] or {}).range
    ask_again(state)
  end,
  u = function(state)
    state.notice = not table.remove(state.params.skip) and "Nothing is skipped" or nil
    ask_again(state)
  end,
}

---@type table<string, fun(state: rexample.Repeating)>
local ENDINGS = { ["\r"] = apply, w = repeat_in_workspace, [":"] = offer_substitute, q = function() end }
ENDINGS["\27"], ENDINGS["\3"] = ENDINGS.q, ENDINGS.q

---@param state rexample.Repeating
---@return fun(state: rexample.Repeating) ending
local function review(state)
  while true do
    draw(state)
    local is_read, key = pcall(vim.fn.getcharstr)
    if not is_read or ENDINGS[key] then
      return is_read and ENDINGS[key] or ENDINGS.q
    elseif ACTIONS[key] then
      ACTIONS[key](state)
    else
      state.notice = vim.fn.keytrans(key) .. " does nothing here; q leaves"
    end
  end
end

---@param call rexample.Call
function M.start(call)
  local buffer, row = call.buffer, position.cursor().line
  local candidate = (tonumber(call.arguments[1]) or 1) - 1
  local params = { uri = documents.open(buffer), line = row, candidate = candidate, skip = {} }
  -- The server has not seen an edit from before the first command in this buffer.
  local found = server.try("rexample/repeat", params)
    or server.request("rexample/repeat", vim.tbl_extend("force", params, { earlier = earlier.lines(buffer, row) }))
  if vim.api.nvim_get_current_buf() ~= buffer then
    return
  end
  local state, view = { buffer = buffer, params = params, found = found, index = 1 }, vim.fn.winsaveview()
  local is_done, ending = true, apply
  if not call.bang then
    is_done, ending = pcall(review, state)
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  vim.fn.winrestview(view)
  vim.api.nvim_echo({}, false, {})
  if not is_done then
    error(ending, 0)
  end
  ending(state)
end

for name, link in pairs({ RexampleOld = "DiffDelete", RexampleNew = "DiffAdd", RexampleCurrent = "IncSearch" }) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

return M
