-- What the plugin says to the user.
local M = {}

---Says one line, cut to fit so that it never waits for Enter.
---@param text string
function M.info(text)
  local room = math.max(vim.v.echospace, 40)
  if vim.fn.strdisplaywidth(text) > room then
    text = vim.fn.matchstr(text, ("^.*\\%%<%dv"):format(room)) .. "…"
  end
  vim.notify(text, vim.log.levels.INFO, { title = "rexample" })
end

---@param text string
function M.warn(text)
  vim.notify(vim.startswith(text, "rexample") and text or "rexample: " .. text, vim.log.levels.WARN)
end

return M
