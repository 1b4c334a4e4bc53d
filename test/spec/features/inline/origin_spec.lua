local origins = require("pivi.features.inline.origin")
local spec = require("support.spec")

vim.env.PI_CODING_AGENT_DIR = vim.fn.getcwd() .. "/agent"

local function write(path, content)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile({ content }, path)
end

---@return boolean
local function is_changed_by(path)
  local before = origins.now()
  write(path, "new")
  return not vim.deep_equal(before, origins.now())
end

spec.it("changes with the files that Pi reads only at its start", function()
  vim.g.pivi_command = "./bin/pi"
  write("bin/pi", "older")
  vim.fn.setfperm("bin/pi", "rwx------")
  for _, path in ipairs({
    "bin/pi",
    "agent/settings.json",
    "agent/trust.json",
    "agent/extensions/a.ts",
    ".pi/extensions/b/src/part.mjs",
  }) do
    spec.equal({ path, is_changed_by(path) }, { path, true })
  end
end)

spec.it("follows a link to an extension's folder", function()
  write("elsewhere/index.ts", "older")
  vim.fn.mkdir("agent/extensions", "p")
  assert(vim.uv.fs_symlink("../../elsewhere", "agent/extensions/linked"))
  spec.equal(is_changed_by("elsewhere/index.ts"), true)
end)

spec.it("stays for what changes in ordinary work", function()
  for _, path in ipairs({
    "a.ts",
    "AGENTS.md",
    "agent/auth.json",
    "agent/extensions/a/state.json",
    "agent/extensions/a/.cache/b.js",
    "agent/extensions/node_modules/c/index.js",
  }) do
    spec.equal({ path, is_changed_by(path) }, { path, false })
  end
end)

spec.it("expects an install only where a package is named", function()
  local function may_install(settings, arguments)
    write(".pi/settings.json", settings)
    vim.g.pivi_arguments = arguments
    return origins.may_install(origins.now())
  end
  spec.equal(may_install('{"packages": [ ]}', { "-e", "./own.ts" }), false)
  spec.equal(may_install('{"packages": [ "npm:tools" ]}'), true)
  spec.equal(may_install("{}", { "-e", "npm:tools" }), true)
  spec.equal(may_install("{}", { "-e", "git:example.com/a/b" }), true)
end)
