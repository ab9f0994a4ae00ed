-- Converts between a buffer's bytes and the server's text.
--
-- The protocol cannot carry a carriage return inside a line or a byte that is not valid UTF-8. The server gets a
-- placeholder for each: ␍ for the first, and the private-use character U+F700 + byte for the second. A placeholder is
-- one UTF-16 unit, so columns agree.
local M = {}

local PLACEHOLDER_BASE = 0xF700
local PLACEHOLDER_PATTERNS = { "␍", "\239[\158\159][\128-\191]" }

---The well-formed multi-byte sequences of UTF-8. Neovim's own functions also accept surrogates and overlong forms.
local SEQUENCE_PATTERNS = {
  "^[\194-\223][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

---@param text string
---@param get_replacement fun(byte: string): string
---@return string
local function replace_invalid_bytes(text, get_replacement)
  -- Each match is one lead byte with its continuation bytes, or a run of continuation bytes.
  return (
    text:gsub("[\128-\255][\128-\191]*", function(bytes)
      local valid_prefix = ""
      for _, pattern in ipairs(SEQUENCE_PATTERNS) do
        valid_prefix = bytes:match(pattern) or valid_prefix
        if valid_prefix == bytes then
          return nil
        end
      end
      return valid_prefix .. bytes:sub(#valid_prefix + 1):gsub(".", get_replacement)
    end)
  )
end

---@param byte string
---@return string
local function get_placeholder(byte)
  local code_point = PLACEHOLDER_BASE + byte:byte()
  return byte == "\r" and "␍" or string.char(0xEF, 0x80 + math.floor(code_point / 64) % 64, 0x80 + code_point % 64)
end

---Returns the server's text for a line of a buffer. A trailing carriage return is part of the line ending.
---@param line string
---@return string
function M.encode_line(line)
  if not line:find("[\r\128-\255]") then
    return line
  end
  return (replace_invalid_bytes(line, get_placeholder):gsub("\r$", ""):gsub("\r", get_placeholder))
end

---Replaces each invalid byte with "?", so that Neovim counts the same columns in `line` as the server does.
---@param line string
---@return string
function M.mask_invalid_bytes(line)
  return replace_invalid_bytes(line, function()
    return "?"
  end)
end

---Returns a function that restores the bytes in a text that the server composed from parts of `source_lines`.
---That function returns nil if a placeholder in the text also occurs literally in `source_lines`.
---@param source_lines string[]
---@return fun(text: string): string?
function M.create_decoder(source_lines)
  local bytes_by_placeholder, source = {}, ""
  local function record_byte(byte)
    bytes_by_placeholder[get_placeholder(byte)] = byte
    return byte
  end
  for _, line in ipairs(source_lines) do
    source = source .. line:gsub("\r$", "") .. "\n"
  end
  replace_invalid_bytes(source, record_byte)
  if source:find("\r", 1, true) then
    record_byte("\r")
  end
  local ambiguous_placeholders = vim.tbl_filter(function(placeholder)
    return source:find(placeholder, 1, true) ~= nil
  end, vim.tbl_keys(bytes_by_placeholder))

  return function(text)
    for _, placeholder in ipairs(ambiguous_placeholders) do
      if text:find(placeholder, 1, true) then
        return nil
      end
    end
    for _, pattern in ipairs(PLACEHOLDER_PATTERNS) do
      text = text:gsub(pattern, bytes_by_placeholder)
    end
    return text
  end
end

return M
