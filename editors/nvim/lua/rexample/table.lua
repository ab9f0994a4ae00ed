-- Names for pieces of the examples, and the table of what the groups hold, whose rows lead back to their lines.
local documents = require("rexample.documents")
local message = require("rexample.message")
local position = require("rexample.position")
local selection = require("rexample.selection")
local server = require("rexample.server")
local task = require("rexample.task")

local M = {}

local TALLEST = 15

---@class rexample.View
---@field buffer integer
---@field rows lsp.Position[]
---@field missed rexample.MissedLine[]

---The table of each buffer that has one.
---@type table<integer, rexample.View>
local views = {}

---@param call rexample.Call
function M.field(call)
  local ranges = call.selection and selection.examples(call) or {}
  if #ranges ~= 1 then
    task.refuse("select the part of one line to name as a field")
  end
  local name = #call.arguments > 0 and table.concat(call.arguments, " ")
    or task.await(function(done)
      vim.ui.input({ prompt = "Name: " }, done)
    end)
  if name and name ~= "" then
    local params = { uri = documents.attach(call.buffer), range = ranges[1], name = name }
    ---@type rexample.Session
    local session = server.request("rexample/field", params)
    message.info(("Named %s: %s"):format(name, session.candidates[1].summary))
  end
end

---@param view rexample.View
---@param found rexample.Table
local function fill(view, found)
  view.rows, view.missed = found.rows, found.missed
  vim.bo[view.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(view.buffer, 0, -1, false, vim.split(found.text, "\n"))
  vim.bo[view.buffer].modifiable = false
  vim.api.nvim_buf_set_extmark(view.buffer, vim.api.nvim_create_namespace("rexample.table"), 0, 0, {
    id = 1,
    line_hl_group = "Title",
  })
end

---Shows above the header why the table is out of date, or with no `reason` removes that notice.
---@param view rexample.View
---@param reason string?
local function set_stale_notice(view, reason)
  for _, window in ipairs(vim.fn.win_findbuf(view.buffer)) do
    vim.wo[window][0].winbar = reason and "Out of date: " .. reason:gsub("%%", "%%%%") or ""
  end
end

---@param source integer
---@param view rexample.View
local function go_to_row(source, view)
  local row = view.rows[vim.fn.line(".") - 1]
  if not row then
    return message.info("Enter on a row goes to its line")
  elseif not vim.api.nvim_buf_is_loaded(source) then
    return message.info("The buffer of this table is closed")
  elseif vim.fn.win_gotoid(vim.fn.bufwinid(source)) == 0 then
    vim.cmd.sbuffer(source)
  end
  vim.cmd.normal({ "m'", bang = true })
  vim.api.nvim_win_set_cursor(0, { math.min(row.line + 1, vim.fn.line("$")), (position.walker(source)(row)) })
  vim.cmd.normal({ "zv", bang = true })
end

---@param source integer
---@param range lsp.Range
local function add_example(source, range)
  ---@type rexample.Session
  local session = server.request("rexample/refine", { uri = documents.attach(source), ranges = { range } })
  message.info(("Added line %d: %s"):format(range.start.line + 1, session.candidates[1].summary))
end

---Adds the missed line under the cursor as an example, or else goes to the source line of the row.
---@param source integer
---@param view rexample.View
local function activate_line(source, view)
  for _, missed in ipairs(view.missed) do
    if missed.textLine == vim.fn.line(".") - 1 and vim.api.nvim_buf_is_loaded(source) then
      task.run(add_example, source, missed.range)
      return
    end
  end
  go_to_row(source, view)
end

---@param source integer
---@return rexample.View
local function new_view(source)
  local view = { buffer = vim.api.nvim_create_buf(false, true), rows = {}, missed = {} }
  vim.bo[view.buffer].bufhidden = "wipe"
  vim.bo[view.buffer].undolevels = -1
  vim.bo[view.buffer].filetype = "rexample-table"
  vim.keymap.set("n", "<CR>", function()
    activate_line(source, view)
  end, { buffer = view.buffer, desc = "Go to the row's line, or add a missed line as an example" })
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = view.buffer, nowait = true })
  return view
end

---@param source integer
---@return rexample.View?
local function view_of(source)
  return views[source] and vim.api.nvim_buf_is_valid(views[source].buffer) and views[source] or nil
end

---@param call rexample.Call
function M.show(call)
  local is_csv = call.arguments[1] == "csv"
  ---@type rexample.Table
  local found = server.request("rexample/table", { uri = documents.open(call.buffer), csv = is_csv })
  if is_csv then
    vim.cmd.new()
    vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(found.text, "\n", { trimempty = true }))
    vim.bo.filetype = "csv"
    if found.missedCount > 0 then
      message.warn(("similar lines with no row: %d; :Rexample table lists them"):format(found.missedCount))
    end
    return
  end
  local view = view_of(call.buffer) or new_view(call.buffer)
  views[call.buffer] = view
  fill(view, found)
  set_stale_notice(view, nil)
  if vim.fn.win_gotoid(vim.fn.bufwinid(view.buffer)) == 0 then
    local height = math.min(vim.api.nvim_buf_line_count(view.buffer), TALLEST, math.floor(vim.o.lines / 2))
    local window = vim.api.nvim_open_win(view.buffer, true, { split = "below", height = height, style = "minimal" })
    vim.wo[window][0].wrap = false
    vim.wo[window][0].cursorline = true
  end
  if found.truncated then
    message.warn(("the table shows only the first %d rows: :Rexample table csv has all"):format(#found.rows))
  end
end

---The buffers whose tables are being read again, and whether each must then be read once more.
---@type table<integer, boolean>
local is_due = {}

---@param source integer
local function refresh(source)
  local is_running = is_due[source] ~= nil
  is_due[source] = true
  if is_running then
    return
  end
  while is_due[source] do
    is_due[source] = false
    local document = documents.get(source)
    ---@type rexample.Table?, string?
    local found, problem = nil, "its buffer is closed, or the server has stopped"
    if document then
      found, problem = server.try("rexample/table", { uri = document.uri, refresh = true })
    end
    local view = view_of(source)
    if view then
      set_stale_notice(view, problem)
    end
    if found and view then
      fill(view, found)
    end
  end
  is_due[source] = nil
end

vim.api.nvim_create_autocmd("User", {
  group = vim.api.nvim_create_augroup("rexample.table", {}),
  pattern = { "RexampleCount", "RexampleChange", "RexampleTrial", "RexampleClose" },
  callback = function(event)
    if view_of(event.data.buffer) then
      task.run(refresh, event.data.buffer)
    end
  end,
})

return M
