-- Lists a buffer's kinds of line in a window, and highlights the lines of the one under the cursor.
local documents = require("rexample.documents")
local hiding = require("rexample.hiding")
local message = require("rexample.message")
local picker = require("rexample.picker")
local position = require("rexample.position")
local server = require("rexample.server")
local task = require("rexample.task")

local M = {}

local ENTRY_BYTES = 300
local BAR_CELLS = 8
local SETTLE_MS = 200
local ORDERS = { "count", "level", "first", "last" }
local MIN_LEVELS = { "all", "warning", "error" }

local namespace = vim.api.nvim_create_namespace("rexample.kinds")

---@class rexample.KindList
---@field source integer The buffer whose kinds these are.
---@field source_window integer
---@field view table How that window was scrolled, as `winsaveview()` gives it.
---@field window integer
---@field buffer integer
---@field kinds rexample.Kind[]
---@field sort string One of `ORDERS`.
---@field level string One of `MIN_LEVELS`.
---@field hints string The keys, for the window bar.
---@field is_due? boolean Whether it is about to be counted again.
---@field turn integer Counts the moves, so that a late answer is not drawn.

---@param buffer integer
---@param sort string?
---@param level string? One of `MIN_LEVELS`.
---@param refresh boolean? Whether the IDs of the previous list must stay valid.
---@return rexample.Kind[]
local function survey(buffer, sort, level, refresh)
  local params =
    { uri = documents.open(buffer), sort = sort, level = level ~= "all" and level or nil, refresh = refresh }
  return server.request("rexample/kinds", params)
end

---Returns the width of the widest value of `field` in `kinds`.
---@param kinds rexample.Kind[]
---@param field string
---@return integer
local function measure_column(kinds, field)
  return vim.iter(kinds):fold(0, function(width, kind)
    return math.max(width, vim.fn.strchars(tostring(kind[field] or "")))
  end)
end

---Pads `text` to `width` and appends a space. Returns "" if `width` is 0.
---@param text string?
---@param width integer
---@return string
local function pad_cell(text, width)
  return width == 0 and "" or (text or "") .. (" "):rep(width + 1 - vim.fn.strchars(text or ""))
end

---@param list rexample.KindList
local function draw(list)
  local count_format = "%" .. measure_column(list.kinds, "count") .. "d "
  local level_width, time_width = measure_column(list.kinds, "level"), measure_column(list.kinds, "timeSpan")
  local rows = vim.tbl_map(function(kind)
    return table.concat({
      count_format:format(kind.count),
      pad_cell(kind.hidden and "hidden" or kind.bar, BAR_CELLS),
      pad_cell(kind.level, level_width),
      pad_cell(kind.timeSpan, time_width),
      kind.template,
    })
  end, list.kinds)
  vim.wo[list.window][0].winbar = ("%d kinds  %s"):format(#list.kinds, list.hints)
  vim.bo[list.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(list.buffer, 0, -1, false, rows)
  vim.bo[list.buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(list.buffer, namespace, 0, -1)
  for row, kind in ipairs(list.kinds) do
    if kind.hidden then
      vim.api.nvim_buf_set_extmark(list.buffer, namespace, row - 1, 0, { end_row = row, hl_group = "RexampleNote" })
    end
  end
end

---@param list rexample.KindList
---@return rexample.Kind
local function current(list)
  local kind = list.kinds[vim.api.nvim_win_get_cursor(list.window)[1]]
  return kind or task.refuse("no kind of line is listed") --[[@as any]]
end

---Highlights the current kind, and scrolls to its first line if none is on screen.
---@param list rexample.KindList
local function highlight(list)
  if
    not (list.kinds[1] and vim.api.nvim_win_is_valid(list.window) and vim.api.nvim_win_is_valid(list.source_window))
  then
    return
  end
  list.turn = list.turn + 1
  local turn, kind, window = list.turn, current(list), list.source_window
  ---@return integer[]?
  local function on_screen()
    local range = position.rows(list.source, vim.fn.line("w0", window) - 1, vim.fn.line("w$", window) - 1)
    local found = server.try("rexample/kindLines", { uri = documents.open(list.source), kind = kind.id, range = range })
    return list.turn == turn and found and found.lines or nil
  end
  local rows = kind.hidden and {} or on_screen()
  if rows and not rows[1] and not kind.hidden then
    vim.api.nvim_win_call(window, function()
      vim.cmd.normal({ kind.examples[1].start.line + 1 .. "Gzz", bang = true, mods = { keepjumps = true } })
    end)
    rows = on_screen()
  end
  if rows then
    vim.api.nvim_buf_clear_namespace(list.source, namespace, 0, -1)
    for _, row in ipairs(rows) do
      vim.api.nvim_buf_set_extmark(
        list.source,
        namespace,
        row,
        0,
        { end_row = row + 1, hl_group = "RexampleMatch", strict = false }
      )
    end
  end
end

---Takes the highlights away, and scrolls back to where the user was.
---@param list rexample.KindList
local function leave(list)
  list.turn = list.turn + 1
  if vim.api.nvim_buf_is_valid(list.source) then
    vim.api.nvim_buf_clear_namespace(list.source, namespace, 0, -1)
  end
  if vim.api.nvim_win_is_valid(list.source_window) and vim.api.nvim_win_get_buf(list.source_window) == list.source then
    vim.api.nvim_win_call(list.source_window, function()
      vim.fn.winrestview(list.view)
    end)
  end
end

---@param list rexample.KindList
local function close(list)
  vim.api.nvim_win_close(list.window, true)
  pcall(vim.api.nvim_set_current_win, list.source_window)
end

---Requests the kinds with `sort` and `level`, and draws them. Returns false, and changes nothing, if there are none.
---@param list rexample.KindList
---@param sort string
---@param level string
---@return boolean
local function reload_list(list, sort, level)
  local kinds = survey(list.source, sort, level)
  if not (vim.api.nvim_win_is_valid(list.window) and kinds[1]) then
    return false
  end
  list.kinds, list.sort, list.level = kinds, sort, level
  draw(list)
  highlight(list)
  return true
end

---Counts the kinds of a buffer that has changed, and keeps the cursor on its kind.
---@param list rexample.KindList
local function recount(list)
  task.sleep(SETTLE_MS)
  list.is_due = false
  local kinds = survey(list.source, list.sort, list.level, true)
  if not vim.api.nvim_win_is_valid(list.window) then
    return
  end
  local id = list.kinds[1] and current(list).id
  list.kinds = kinds
  draw(list)
  for row, kind in ipairs(kinds) do
    if kind.id == id then
      vim.api.nvim_win_set_cursor(list.window, { row, 0 })
    end
  end
end

---Keeps `list` up to date with its buffer, and closes it with that buffer.
---@param list rexample.KindList
local function follow_source(list)
  vim.api.nvim_create_autocmd("User", {
    pattern = { "RexampleChange", "RexampleClose" },
    callback = function(event)
      if not vim.api.nvim_win_is_valid(list.window) then
        return true
      elseif event.data.buffer == list.source and event.match == "RexampleClose" then
        pcall(vim.api.nvim_win_close, list.window, true)
        message.info("The list of kinds was closed with its buffer or the server")
      elseif event.data.buffer == list.source and not list.is_due then
        list.is_due = true
        task.run(recount, list)
      end
    end,
  })
end

---@param list rexample.KindList
---@param action string
local function change(list, action)
  local summary = hiding.change(list.source, { action = action, kind = list.kinds[1] and current(list).id }).summary
  reload_list(list, list.sort, list.level)
  message.info(summary)
end

---Returns the item after `value` in `values`, or the first after the last.
---@param values string[]
---@param value string
---@return string
local function get_next_value(values, value)
  return values[(vim.fn.index(values, value) + 1) % #values + 1]
end

---@param list rexample.KindList
local function cycle_order(list)
  reload_list(list, get_next_value(ORDERS, list.sort), list.level)
  message.info("Sorted by " .. list.sort)
end

---@param list rexample.KindList
local function cycle_level(list)
  local level = get_next_value(MIN_LEVELS, list.level)
  if reload_list(list, list.sort, level) then
    return message.info(level == "all" and "Listing all levels" or ("Listing %s and above"):format(level))
  end
  reload_list(list, list.sort, "all")
  message.info(("No kind reaches %s: listing all levels"):format(level))
end

---Closes the list, for a use of its current kind, whose lines are shown again if they were hidden.
---@param list rexample.KindList
---@return rexample.Kind
local function take(list)
  local kind = current(list)
  close(list)
  if kind.hidden then
    hiding.change(list.source, { action = "show", kind = kind.id })
  end
  return kind
end

---@param list rexample.KindList
local function go_to_lines(list)
  local kind = take(list)
  local found = server.request("rexample/kindLines", { uri = documents.open(list.source), kind = kind.id })
  local items = vim.tbl_map(function(row)
    local line = vim.api.nvim_buf_get_lines(list.source, row, row + 1, false)[1] or ""
    return { bufnr = list.source, lnum = row + 1, text = (line:sub(1, ENTRY_BYTES):gsub("%z", " ")) }
  end, found.lines)
  vim.fn.setqflist({}, " ", { title = "Rexample " .. kind.template, items = items })
  vim.cmd("silent cfirst | botright copen")
  if found.truncated then
    message.warn(("the list holds only the first %d lines"):format(#items))
  end
end

---@param list rexample.KindList
local function infer(list)
  local examples = take(list).examples
  vim.cmd.normal({ examples[1].start.line + 1 .. "G", bang = true })
  picker.default({ buffer = list.source, selection = examples, arguments = {} })
end

---@type { key: string, name: string, action: string|fun(list: rexample.KindList) }[]
local KEYS = {
  { key = "<CR>", name = "lines", action = go_to_lines },
  { key = "r", name = "regex", action = infer },
  {
    key = "x",
    name = "hide",
    action = function(list)
      change(list, current(list).hidden and "show" or "hide")
    end,
  },
  { key = "o", name = "only", action = "only" },
  { key = "u", name = "undo", action = "undo" },
  { key = "a", name = "all", action = "showAll" },
  { key = "s", name = "sort", action = cycle_order },
  { key = "L", name = "level", action = cycle_level },
  { key = "q", name = "close", action = close },
}

---@param call rexample.Call
function M.list(call)
  local kinds = survey(call.buffer)
  if not kinds[1] then
    task.refuse("this buffer has no lines to sort")
  elseif vim.api.nvim_get_current_buf() ~= call.buffer or vim.fn.mode():find("[iRt]") then
    return message.info(("The kinds of %s are ready: run :Rexample kinds there"):format(vim.fn.bufname(call.buffer)))
  end
  local source_window, view, buffer =
    vim.api.nvim_get_current_win(), vim.fn.winsaveview(), vim.api.nvim_create_buf(false, true)
  local height = math.min(#kinds + 1, math.ceil(vim.o.lines / 3))
  local window = vim.api.nvim_open_win(buffer, true, { split = "below", win = -1, height = height, style = "minimal" })
  ---@type rexample.KindList
  local list = {
    source = call.buffer,
    source_window = source_window,
    view = view,
    window = window,
    buffer = buffer,
    kinds = kinds,
    sort = ORDERS[1],
    level = MIN_LEVELS[1],
    hints = "",
    turn = 0,
  }
  local hints = {}
  for _, entry in ipairs(KEYS) do
    local action = entry.action
    table.insert(hints, entry.key .. " " .. entry.name)
    vim.keymap.set("n", entry.key, function()
      task.run(type(action) == "function" and action or change, list, action)
    end, { buffer = buffer, nowait = true, desc = entry.name })
  end
  vim.keymap.set("n", "<Esc>", "q", { buffer = buffer, remap = true })
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].filetype = "rexample-kinds"
  local options = vim.wo[window][0]
  options.wrap, options.cursorline, options.winfixbuf, list.hints = false, true, true, table.concat(hints, "  ")
  draw(list)
  follow_source(list)
  for event, listener in pairs({ CursorMoved = highlight, BufWipeout = leave }) do
    vim.api.nvim_create_autocmd(event, {
      buffer = buffer,
      callback = function()
        task.run(listener, list)
      end,
    })
  end
  highlight(list)
end

return M
