-- A rewind is never silently wrong. Each history goes the real way: into the record, to a plan, and through its steps.
--
-- A step sees three texts: before Pi's turn, after it, and now. Many histories lead to any three, since a line can be
-- deleted and typed again, and so no merge can suit them all. The result may differ from the model's in two cases only:
--
-- 1. It is right for another history with the same three texts, which the model finds by trying them all. That one must
--    be shorter: it changes no more lines between any two of the texts, touches no more unique lines, and in one of
--    those four counts fewer, or lacks a line that was put back and deleted again. Of two as short, neither may win.
-- 2. The file is already as it was before the turn, and stays so.
local histories = require("support.histories")
local rewinds = require("support.rewinds")
local spec = require("support.spec")

local function batch_of(generate, size)
  return function()
    local batch = {}
    for position = 1, size do
      batch[position] = generate()
    end
    return batch
  end
end

---@return fun(verdict: string): number # its share of all
local function judge_all(generate, size)
  local counts = {}
  local total = 0
  spec.for_all(batch_of(generate, size), function(batch)
    for _, history in ipairs(batch) do
      local verdict, texts = rewinds.judge(history)
      spec.equal(verdict == "wrong" and texts or nil, nil, "a wrong result")
      counts[verdict] = (counts[verdict] or 0) + 1
      total = total + 1
    end
  end)
  return function(verdict)
    return (counts[verdict] or 0) / total
  end
end

spec.it("gives the model's result or a conflict, whatever the user has typed and taken back", function()
  local share = judge_all(histories.any, 3)
  -- These files are so short that most changes meet.
  spec.truthy(share("right") > 0.2, share("right") .. " are right")
  spec.truthy(share("indistinguishable") < 0.06, share("indistinguishable") .. " are excused")
end)

spec.it("seldom finds a conflict where the user has typed apart from Pi's lines", function()
  local share = judge_all(histories.apart, 1)
  spec.truthy(share("right") > 0.94, share("right") .. " are right")
  spec.equal(share("indistinguishable"), 0)
end)

spec.it("changes nothing in a file that the user has restored and added to", function()
  spec.for_all(histories.restored_and_typed, function(history)
    local present = histories.text(history.present)
    spec.equal(rewinds.recorded(history.turns)(1, present) or present, present)
  end)
end)

local function func(name, comment)
  return ("func %s() error {\n%s\treturn nil\n}\n\n"):format(name, comment and "\t// mine\n" or "")
end

---@return string # the file, or the problem
local function rewound(turns, present)
  local result, problem = rewinds.recorded(vim.tbl_map(function(texts)
    return { texts = texts }
  end, turns))(1, present)
  return result or problem
end

spec.it("does not save a function twice that Pi deleted and the user restored, with a comment in the next", function()
  for what, make in
    vim.spairs({
      ["like bodies"] = func,
      ["like to the last letter"] = function(name, comment)
        return func((name:gsub("[bc]", "same")), comment)
      end,
      ["the comment is the last line"] = function(name, comment)
        return (func(name):gsub("}", comment and "\t// mine\n}" or "}"))
      end,
    })
  do
    local present = make("a") .. make("b") .. make("c", true) .. make("d")
    local turn = { make("a") .. make("b") .. make("c") .. make("d"), make("a") .. make("c") .. make("d") }
    local result = rewound({ turn }, present)
    spec.truthy(result == present or result:find("^:%d+ has changed since Pi's edit$"), what .. ":\n" .. result)
  end
end)

spec.it("does not carry a comment into a like function", function()
  local before = func("a") .. func("b")
  spec.contains(rewound({ { before, func("b") .. func("a") } }, func("b", true) .. func("a")), "has changed", "swapped")
  spec.contains(rewound({ { before, func("b") .. func("c") } }, func("b", true) .. func("c")), "has changed", "shifted")
end)

spec.it("does not add a line again that came back with an older version of the file", function()
  local turns = { { "a\nb\nc\n", "A\nb\nc\n" }, { "A\nb\nc\ntyped\n", "A\nb\nc\n" } }
  spec.equal(rewound(turns, "a\nb\nnew\nc\n"), ":4 has changed since Pi's edit")
  spec.equal(rewound(turns, "A\nb\nnew\nc\n"), "a\nb\nnew\nc\ntyped\n", "it does while Pi's change is there")
end)

spec.it("takes 2,000 hunks back among as many of the user's, in 20,000 lines", function()
  for what, line_at in
    vim.spairs({
      ["like functions"] = function(number)
        return ({ "func " .. number, "if err {", "return nil", "}", "" })[number % 5 + 1] .. "\n"
      end,
      ["all alike"] = function()
        return "same\n"
      end,
    })
  do
    local function file(by_pi, by_user)
      local lines = {}
      for number = 1, 20000 do
        local added = by_pi and number % 10 == 2 and "pi\n" or by_user and number % 10 == 7 and "user\n" or ""
        lines[number] = line_at(number) .. added
      end
      return table.concat(lines)
    end
    spec.truthy(rewound({ { file(), file(true) } }, file(true, true)) == file(false, true), what)
  end
end)
