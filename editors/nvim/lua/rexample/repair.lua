-- Labels lines of the buffer on which a regex is tried, and offers repairs of that regex.
local documents = require("rexample.documents")
local highlights = require("rexample.highlights")
local message = require("rexample.message")
local server = require("rexample.server")
local task = require("rexample.task")

local M = {}

---@class rexample.Repair
---@field regex string
---@field summary string
---@field gained { line: integer, text: string }[]
---@field lost { line: integer, text: string }[]
---@field edits lsp.TextEdit[]

---@param repair rexample.Repair
---@return string
local function format_repair(repair)
  local parts = { repair.regex, repair.summary }
  for _, change in ipairs({ { "-", repair.lost[1] }, { "+", repair.gained[1] } }) do
    if change[2] then
      table.insert(parts, ("%s%d: %s"):format(change[1], change[2].line + 1, change[2].text))
    end
  end
  return table.concat(parts, " · ")
end

---Applies `labels` to the trial's target, and edits the regex literal if the user picks a repair.
---@param buffer integer
---@param labels { ranges?: lsp.Range[], rejectRanges?: lsp.Range[], unmarkRanges?: lsp.Range[] }
function M.offer_repairs(buffer, labels)
  local result = server.request("rexample/repair", vim.tbl_extend("force", labels, { uri = documents.open(buffer) }))
  highlights.refresh(buffer)
  if #result.repairs == 0 then
    return message.info("The regex already satisfies every mark")
  end
  local options = { prompt = "Repair the regex:", format_item = format_repair, kind = "rexample.repair" }
  local repair = task.select(result.repairs, options)
  if not repair then
    return
  end
  local source = documents.find(result.uri)
  if not source or documents.get(source).version ~= result.version then
    return task.refuse("the source buffer has changed, so the regex was not repaired")
  elseif not vim.bo[source].modifiable then
    return task.refuse("the source buffer is not modifiable")
  end
  vim.api.nvim_buf_call(source, function()
    -- Setting 'undolevels' starts a new undo block.
    vim.go.undolevels = vim.go.undolevels
  end)
  vim.lsp.util.apply_text_edits(repair.edits, source, "utf-16")
  message.info(("Repaired, %s: %s"):format(repair.summary, repair.regex))
end

return M
