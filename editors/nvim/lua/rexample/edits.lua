-- Converts the server's edits of single lines to byte columns and buffer bytes, and applies them.
local encoding = require("rexample.encoding")
local position = require("rexample.position")
local task = require("rexample.task")

local M = {}

---@class rexample.LineChange
---@field row integer
---@field old_line string
---@field replacements { start_column: integer, end_column: integer, text: string }[] From left to right.

---@param source integer|table<integer, string> The buffer that `text_edits` refer to, or its lines by their row.
---@param text_edits lsp.TextEdit[] In document order, each within one line.
---@param edited_line string The line that the user edited. New text is copied from it or from the changed line.
---@return rexample.LineChange[]
function M.resolve(source, text_edits, edited_line)
  local get_column, changes, decode = position.walker(source), {}, nil
  for _, edit in ipairs(text_edits) do
    local row, start_column, line = edit.range.start.line, get_column(edit.range.start)
    if #changes == 0 or changes[#changes].row ~= row then
      table.insert(changes, { row = row, old_line = line, replacements = {} })
      decode = encoding.create_decoder({ line, edited_line })
    end
    local text = assert(decode)(edit.newText)
    if not text then
      task.refuse(
        ("line %d has both a CR or invalid byte and its placeholder, so nothing was replaced"):format(row + 1)
      )
    end
    local replacement = { start_column = start_column, end_column = (get_column(edit.range["end"])), text = text }
    table.insert(changes[#changes].replacements, replacement)
  end
  return changes
end

---@param change rexample.LineChange
---@return string
function M.build_new_line(change)
  local parts, column = {}, 0
  for _, replacement in ipairs(change.replacements) do
    vim.list_extend(parts, { change.old_line:sub(column + 1, replacement.start_column), replacement.text })
    column = replacement.end_column
  end
  return table.concat(parts) .. change.old_line:sub(column + 1)
end

---Applies `changes` as one undo block.
---@param buffer integer
---@param changes rexample.LineChange[]
function M.apply(buffer, changes)
  vim.api.nvim_buf_call(buffer, function()
    -- Setting this ends the undo block of the user's own edit.
    vim.go.undolevels = vim.go.undolevels
  end)
  for change_index = #changes, 1, -1 do
    local row, replacements = changes[change_index].row, changes[change_index].replacements
    for index = #replacements, 1, -1 do
      local replacement = replacements[index]
      vim.api.nvim_buf_set_text(
        buffer,
        row,
        replacement.start_column,
        row,
        replacement.end_column,
        { replacement.text }
      )
    end
  end
end

return M
