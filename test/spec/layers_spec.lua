-- Holds the rules of docs/architecture.md against the plugin's source.
local files = require("support.files")
local spec = require("support.spec")

local LAYERS = { base = 1, pi = 2, workspace = 3, session = 4, ui = 5, features = 6, app = 7, health = 8, init = 8 }

local function read_modules()
  local root = spec.repository .. "/lua/"
  local modules = {}
  for path, kind in vim.fs.dir(root, { depth = math.huge }) do
    if kind == "file" then
      local name = path:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
      modules[name] = files.read(root .. path)
    end
  end
  return modules
end

local function layer_of(name)
  return assert(LAYERS[name:match("^pivi%.([^.]+)") or "init"], name .. " is in no layer")
end

local function feature_of(name)
  return name:match("^pivi%.features%.([^.]+)")
end

---Any string that names a module counts: in a function, in `package.loaded`, or handed to a helper that requires it.
local function dependencies(modules, name)
  local found = {}
  for other in modules[name]:gmatch("[\"'](pivi%.[%w_.]+)[\"']") do
    found[other] = modules[other] and other ~= name or nil
  end
  found.pivi = modules[name]:find("require%(?[\"']pivi[\"']") and true
  return vim.tbl_keys(found)
end

local function edges(modules, is_wrong)
  local wrong = {}
  for name in vim.spairs(modules) do
    for _, other in ipairs(dependencies(modules, name)) do
      if is_wrong(name, other) then
        table.insert(wrong, name .. " -> " .. other)
      end
    end
  end
  return wrong
end

local function upward(modules)
  return edges(modules, function(name, other)
    return layer_of(other) > layer_of(name)
  end)
end

local function between_features(modules)
  return edges(modules, function(name, other)
    return feature_of(name) and feature_of(other) and feature_of(name) ~= feature_of(other)
  end)
end

local function first_cycle(modules)
  local cleared = {}
  local function visit(name, trail)
    local longer = vim.list_extend(vim.list_slice(trail), { name })
    if vim.list_contains(trail, name) then
      return table.concat(longer, " -> ")
    end
    for _, other in ipairs(cleared[name] and {} or dependencies(modules, name)) do
      local cycle = visit(other, longer)
      if cycle then
        return cycle
      end
    end
    cleared[name] = true
  end
  for name in vim.spairs(modules) do
    local cycle = visit(name, {})
    if cycle then
      return cycle
    end
  end
end

---A session is always called `session` where it is reached through a name.
local function writes_to_sessions(modules)
  local targets = vim.treesitter.query.parse("lua", "(assignment_statement (variable_list (_) @target))")
  local writes = {}
  for name, source in vim.spairs(modules) do
    local root = vim.treesitter.get_string_parser(source, "lua"):parse()[1]:root()
    for _, node in targets:iter_captures(root, source) do
      local target = vim.treesitter.get_node_text(node, source)
      if name ~= "pivi.session" and target:find("%f[%w_]session[.[]") then
        table.insert(writes, name .. ": " .. target)
      end
    end
  end
  return writes
end

spec.describe("the plugin", function()
  spec.it("has no module that requires a higher layer", function()
    spec.equal(upward(read_modules()), {})
  end)

  spec.it("has no feature that requires another", function()
    spec.equal(between_features(read_modules()), {})
  end)

  spec.it("has no cycle of requires", function()
    spec.equal(first_cycle(read_modules()), nil)
  end)

  spec.it("assigns to a session only in the session's own module", function()
    spec.equal(writes_to_sessions(read_modules()), {})
  end)

  spec.it("names no session in the layers below it", function()
    for name, source in pairs(read_modules()) do
      spec.equal(layer_of(name) < LAYERS.session and source:match("pivi%.Session%f[%W]") or nil, nil, name)
    end
  end)

  spec.it("requires only modules that exist", function()
    local modules = read_modules()
    for name, source in pairs(modules) do
      for other in source:gmatch("[\"'](pivi%.%a+%.[%w_.]+)[\"']") do
        local is_module_name = LAYERS[other:match("^pivi%.(%a+)")]
        spec.truthy(not is_module_name or modules[other], name .. " names " .. other)
      end
    end
  end)
end)

spec.describe("the rules find", function()
  local hidden = 'local function later() return require("%s") end'

  spec.it("a require that points upwards, inside a function", function()
    local modules = { ["pivi.session"] = hidden:format("pivi.ui.panel"), ["pivi.ui.panel"] = "" }
    spec.equal(upward(modules), { "pivi.session -> pivi.ui.panel" })
  end)

  spec.it("a feature that reaches another through package.loaded", function()
    local modules = { ["pivi.features.a.b"] = 'x = package.loaded["pivi.features.c"]', ["pivi.features.c"] = "" }
    spec.equal(between_features(modules), { "pivi.features.a.b -> pivi.features.c" })
  end)

  spec.it("a cycle within a layer", function()
    local modules = { ["pivi.ui.a"] = hidden:format("pivi.ui.b"), ["pivi.ui.b"] = hidden:format("pivi.ui.a") }
    spec.equal(first_cycle(modules), "pivi.ui.a -> pivi.ui.b -> pivi.ui.a")
  end)

  spec.it("a write to a session or a part of it", function()
    local modules = { ["pivi.ui"] = "x, self.session.state = 1, 2; session.info.name = session.label" }
    spec.equal(writes_to_sessions(modules), { "pivi.ui: self.session.state", "pivi.ui: session.info.name" })
  end)
end)
