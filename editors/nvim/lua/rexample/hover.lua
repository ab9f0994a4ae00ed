-- Shows this server's hover alone, so that K stays the user's.
local documents = require("rexample.documents")
local message = require("rexample.message")
local position = require("rexample.position")
local selection = require("rexample.selection")
local server = require("rexample.server")

local M = {}

---@param call rexample.Call
function M.show(call)
  local document = { uri = documents.open(call.buffer) }
  local place = position.cursor()
  if call.selection then
    local range = selection.examples(call)[1]
    place = range.start
    -- A request for code actions is how a selection is asked about.
    local context = { diagnostics = {}, triggerKind = vim.lsp.protocol.CodeActionTriggerKind.Invoked }
    server.request("textDocument/codeAction", { textDocument = document, range = range, context = context })
  end
  ---@type lsp.Hover?
  local hover = server.request("textDocument/hover", { textDocument = document, position = place })
  if not hover then
    message.info("No example or regex under the cursor")
  elseif vim.api.nvim_get_current_buf() == call.buffer then
    local lines = vim.lsp.util.convert_input_to_markdown_lines(hover.contents)
    vim.lsp.util.open_floating_preview(lines, "markdown", { focus_id = "rexample", border = "rounded" })
  end
end

return M
