-- Describes an edit as narrowly as possible, so that examples beside it keep their place.
local M = {}

---@param text string
---@param index integer
---@return boolean
local function continues_character(text, index)
  local byte = text:byte(index) or 0
  return byte >= 0x80 and byte < 0xC0
end

---The position after `text`, which starts at the beginning of `row`.
---@param row integer
---@param text string
---@return lsp.Position
local function position_after(row, text)
  local _, breaks = text:gsub("\n", "")
  local last_line = text:sub(text:match("^.*\n()") or 1)
  return { line = row + breaks, character = vim.str_utfindex(last_line, "utf-16") }
end

---The change that turns `old` into `new`. Both start at the beginning of `row`.
---@param row integer
---@param old string
---@param new string
---@return lsp.TextDocumentContentChangeEvent
function M.between(row, old, new)
  local shorter = math.min(#old, #new)
  local head, tail = 0, 0
  while head < shorter and old:byte(head + 1) == new:byte(head + 1) do
    head = head + 1
  end
  while head > 0 and (continues_character(old, head + 1) or continues_character(new, head + 1)) do
    head = head - 1
  end
  while head + tail < shorter and old:byte(#old - tail) == new:byte(#new - tail) do
    tail = tail + 1
  end
  while tail > 0 and continues_character(old, #old - tail + 1) do
    tail = tail - 1
  end
  return {
    range = { start = position_after(row, old:sub(1, head)), ["end"] = position_after(row, old:sub(1, #old - tail)) },
    text = new:sub(head + 1, #new - tail),
  }
end

return M
