-- Reads what the user has selected in the current buffer.
local position = require("rexample.position")
local task = require("rexample.task")

local M = {}

local BLOCK = "\22"

---@return boolean
local function in_visual_mode()
  return vim.list_contains({ "v", "V", BLOCK }, vim.fn.mode())
end

---Whether the command's range is `'<,'>`. Neovim passes on line numbers only.
---@param command vim.api.keyset.create_user_command.command_args
---@return boolean
local function names_last_selection(command)
  local typed_as_numbers = vim.fn.histget(":"):find(("^%d,%d%%s*Rex"):format(command.line1, command.line2))
  return command.range == 2
    and command.line1 == vim.fn.line("'<")
    and command.line2 == vim.fn.line("'>")
    and not typed_as_numbers
end

---Reads the Visual selection and leaves Visual mode. A block gives one range for each of its rows.
---@return lsp.Range[]
local function take_visual()
  local mode, from, to = vim.fn.mode(), vim.fn.getpos("v"), vim.fn.getcurpos()
  local to_line_ends = mode == BLOCK and to[5] == vim.v.maxcol
  local rows = vim.fn.getregionpos(from, vim.list_slice(to, 1, 4), { type = mode })
  vim.cmd.normal({ "\27", bang = true })

  if mode ~= BLOCK then
    rows = { rows[1], rows[#rows] }
  end
  local ranges = {}
  for _, row in ipairs(rows) do
    local line, first, last = row[1][2] - 1, row[1][3], row[2][3]
    -- A column of 0 means that the row is too short to reach the selection.
    if first > 0 or mode ~= BLOCK then
      local finish = position.at(0, line, to_line_ends and vim.v.maxcol or last)
      table.insert(ranges, { start = position.at(0, line, math.max(first - 1, 0)), ["end"] = finish })
    end
  end
  if #ranges == 0 then
    task.refuse("the selection is empty")
  end
  return mode == BLOCK and ranges or { { start = ranges[1].start, ["end"] = ranges[#ranges]["end"] } }
end

---The Visual selection or else the command's range; nil if there is neither.
---@param command vim.api.keyset.create_user_command.command_args
---@return lsp.Range[]?
function M.read(command)
  if not in_visual_mode() and names_last_selection(command) then
    vim.cmd.normal({ "gv", bang = true })
  end
  if in_visual_mode() then
    return take_visual()
  elseif command.range > 0 then
    return { position.rows(0, math.max(command.line1, 1) - 1, math.max(command.line2, 1) - 1) }
  end
end

---The selection, or else the cursor.
---@param call rexample.Call
---@return lsp.Range[]
function M.ranges(call)
  return call.selection or { { start = position.cursor(), ["end"] = position.cursor() } }
end

---The ranges to learn from.
---@param call rexample.Call
---@return lsp.Range[]
function M.examples(call)
  local ranges = M.ranges(call)
  local column = position.walker(call.buffer)
  for _, range in ipairs(ranges) do
    local first, last = range.start, range["end"]
    local lines = vim.api.nvim_buf_get_lines(call.buffer, first.line, last.line + 1, false)
    if #lines == 1 and first.character < last.character then
      lines[1] = lines[1]:sub(column(first) + 1, (column(last)))
    end
    for index, line in ipairs(lines) do
      if line:find("\r.") then
        task.refuse(("line %d has a carriage return (^M) inside it: select a part without"):format(first.line + index))
      end
    end
  end
  return ranges
end

return M
