-- Shows a buffer's session or trial: examples, counter-examples, the question, and the matches that are on screen.
local documents = require("rexample.documents")
local position = require("rexample.position")
local server = require("rexample.server")
local task = require("rexample.task")

local M = {}

local MARKS_IN_A_WINDOW = 2000
---Above the match that holds the group, which has the default of 4096.
local GROUP_PRIORITY = 4097

local marks = vim.api.nvim_create_namespace("rexample")
local question = vim.api.nvim_create_namespace("rexample.question")
local group = vim.api.nvim_create_augroup("rexample.highlights", {})

---The buffers that have a session or a trial, each with the number of its latest refresh.
---@type table<integer, integer>
local refreshes = {}

---@type table<integer, boolean>
local has_session = {}

---The buffer that a regex is being tried on.
---@type integer?
local tried

---@type { list: string, highlight: string, sign: string? }[]
local KINDS = {
  { list = "examples", highlight = "RexampleExample", sign = "+" },
  { list = "counterExamples", highlight = "RexampleCounterExample", sign = "-" },
  { list = "matches", highlight = "RexampleMatch" },
}

for name, link in pairs({
  RexampleMatch = "DiffText",
  RexampleExample = "DiffAdd",
  RexampleCounterExample = "DiffDelete",
  RexampleNote = "Comment",
  RexampleQuestion = "DiagnosticVirtualTextWarn",
}) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

local GROUP_COLOURS = { "Blue", "Yellow", "Magenta", "Cyan", "Red", "Green" }

local function define_group_colours()
  for index, colour in ipairs(GROUP_COLOURS) do
    local background = "NvimLight" .. colour
    local look = { bg = background, fg = "NvimDarkGrey1", ctermbg = "Light" .. colour, ctermfg = 0, default = true }
    vim.api.nvim_set_hl(0, "RexampleGroup" .. index, look)
  end
end

define_group_colours()
vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = define_group_colours })

---@param buffer integer
---@param groups lsp.Range[][]
local function draw_groups(buffer, groups)
  local column = position.walker(buffer)
  for index, ranges in ipairs(groups) do
    for _, range in ipairs(ranges) do
      vim.api.nvim_buf_set_extmark(buffer, marks, range.start.line, column(range.start), {
        end_col = column(range["end"]),
        hl_group = "RexampleGroup" .. (index - 1) % #GROUP_COLOURS + 1,
        priority = GROUP_PRIORITY,
        strict = false,
      })
    end
  end
end

---@param buffer integer
---@param view lsp.Range
---@param found rexample.Matches
---@param drawn table<string, boolean> The places that have a mark, so that an example is not also drawn as a match.
local function draw(buffer, view, found, drawn)
  local column = position.walker(buffer)
  for _, kind in ipairs(KINDS) do
    for _, range in ipairs(found[kind.list]) do
      -- Neighbouring lines arrive as one range.
      for row = math.max(range.start.line, view.start.line), math.min(range["end"].line, view["end"].line) do
        local first = row == range.start.line and column(range.start) or 0
        local last = column(row == range["end"].line and range["end"] or { line = row, character = vim.v.maxcol })
        local place = row .. ":" .. first
        if not drawn[place] then
          drawn[place] = true
          vim.api.nvim_buf_set_extmark(buffer, marks, row, first, {
            end_col = last,
            hl_group = kind.highlight,
            sign_text = kind.sign,
            sign_hl_group = kind.sign and kind.highlight,
            strict = false,
          })
        end
      end
    end
  end
end

---Redraws the buffer's marks in every window that shows it. A later refresh overtakes an earlier one.
---@param buffer integer
function M.refresh(buffer)
  local document = documents.get(buffer)
  if not (document and refreshes[buffer]) then
    return
  end
  local turn = refreshes[buffer] + 1
  refreshes[buffer] = turn
  local views = vim.tbl_map(function(window)
    return position.rows(buffer, vim.fn.line("w0", window) - 1, vim.fn.line("w$", window))
  end, vim.fn.win_findbuf(buffer))

  local answers = {}
  for index, view in ipairs(views) do
    answers[index] = server.try("rexample/matches", { uri = document.uri, range = view, limit = MARKS_IN_A_WINDOW })
    if refreshes[buffer] ~= turn or not answers[index] or answers[index].version ~= document.version then
      return
    end
  end
  vim.api.nvim_buf_clear_namespace(buffer, marks, 0, -1)
  local drawn = {}
  for index, view in ipairs(views) do
    draw(buffer, view, answers[index], drawn)
    draw_groups(buffer, answers[index].groups or {})
  end
end

---@param buffer integer
local function start_or_stop(buffer)
  refreshes[buffer] = (has_session[buffer] or tried == buffer) and (refreshes[buffer] or 0) or nil
  if refreshes[buffer] then
    task.run(M.refresh, buffer)
  elseif vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_buf_clear_namespace(buffer, marks, 0, -1)
  end
end

---@param buffer integer
---@param is_on boolean
function M.show_trial(buffer, is_on)
  tried = is_on and buffer or nil
  start_or_stop(buffer)
end

---@param buffer integer
---@param session rexample.Session?
local function show(buffer, session)
  has_session[buffer] = session and true
  start_or_stop(buffer)
  if not vim.api.nvim_buf_is_valid(buffer) then
    return
  end
  vim.api.nvim_buf_clear_namespace(buffer, question, 0, -1)
  if session and session.question then
    vim.api.nvim_buf_set_extmark(buffer, question, session.question.range.start.line, 0, {
      sign_text = "?",
      sign_hl_group = "RexampleQuestion",
      virt_text = { { "should this match? :Rexample ask", "RexampleQuestion" } },
      strict = false,
    })
  end
end

vim.api.nvim_create_autocmd("User", {
  group = group,
  pattern = "RexampleCount",
  callback = function(event)
    show(event.data.buffer, event.data.session)
  end,
})

vim.api.nvim_create_autocmd("BufWinEnter", {
  group = group,
  callback = function(event)
    task.run(M.refresh, event.buf)
  end,
})

vim.api.nvim_create_autocmd("WinScrolled", {
  group = group,
  callback = function()
    -- The event names only the first of the windows that moved.
    for buffer in pairs(refreshes) do
      task.run(M.refresh, buffer)
    end
  end,
})

return M
