local align = require("pivi.workspace.checkpoints.align")
local random = require("support.random")
local shortest = require("pivi.workspace.checkpoints.shortest")
local spec = require("support.spec")

---@return integer[][][] # every way to keep lines, as pairs of their numbers
local function all_ways(old, new, first_old, first_new)
  local ways = { {} }
  for i = first_old, #old do
    for j = first_new, #new do
      for _, rest in ipairs(old[i] == new[j] and all_ways(old, new, i + 1, j + 1) or {}) do
        table.insert(ways, vim.list_extend({ { i, j } }, rest))
      end
    end
  end
  return ways
end

spec.it("keeps just the lines that every shortest way keeps in one place", function()
  spec.for_all(function()
    return { old = random.list({ "a", "b", "c", "old" }, 0, 7), new = random.list({ "a", "b", "c", "new" }, 0, 7) }
  end, function(lists)
    local ways = all_ways(lists.old, lists.new, 1, 1)
    table.sort(ways, function(a, b)
      return #a > #b
    end)
    local kept = {}
    for rank, pair in ipairs(ways[1]) do
      local is_sure = vim.iter(ways):all(function(way)
        return #way < #ways[1] or vim.deep_equal(way[rank], pair)
      end)
      kept[pair[1]] = is_sure and pair[2] or nil
    end
    spec.equal({ shortest.compare(lists.old, lists.new) }, { kept, #lists.old + #lists.new - 2 * #ways[1] })
  end)
end)

local function spans(old, new)
  return vim.tbl_map(function(span)
    return { span.start, span.stop, table.concat(span.lines) }
  end, align.spans(old, new, align.repeated_in({ old, new })))
end

spec.it("makes a change as wide as any way to read it", function()
  for what, case in
    vim.spairs({
      ["one way"] = { "a}b}", "a}x}", { { 2, 3, "x" } } },
      ["one of three goes"] = { "a}}}b", "a}}b", { { 1, 4, "}}" } } },
      ["two change places"] = { "xa}}b}}y", "xb}}a}}y", { { 1, 7, "b}}a}}" } } },
      ["the shorter of two need not be what moved"] = { "a}}b", "ba}}", { { 0, 4, "ba}}" } } },
      ["one moves past two"] = { "abc", "bca", { { 0, 1, "" }, { 3, 3, "a" } } },
    })
  do
    spec.equal(spans(vim.split(case[1], ""), vim.split(case[2], "")), case[3], what)
  end
end)

spec.it("goes by the unique lines alone where too many others differ, and gives up only between two of them", function()
  local old = vim.split("x" .. ("a"):rep(600) .. ("b"):rep(600) .. "y}{z", "")
  local new = vim.split("x" .. ("b"):rep(601) .. ("a"):rep(600) .. "y}z", "")
  spec.equal(spans(old, new), { { 1, 1201, ("b"):rep(601) .. ("a"):rep(600) }, { 1203, 1204, "" } })
end)
