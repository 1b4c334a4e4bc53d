-- Evaluates an expression. Returns its value as text, and whether that value is exactly true.

---@type string
local expression = ...

local chunk, syntax_error = loadstring("return " .. expression, "=expression")
if not chunk then
  return { syntax_error = syntax_error }
end
local value = chunk()
return {
  is_true = value == true,
  inspected = vim.inspect(value, { newline = " ", indent = "" }),
  text = type(value) == "string" and value or nil,
}
