//! Lua: modules, globals and metatables.

use crate::check;

#[test]
fn members_come_from_returned_tables_and_metatables() {
    check(
        r#"
=== src/shop/prices.lua
local M = { rate = 2 }
local round -- => round=src/shop/prices.lua:round
local function tax(n) return round(n) * M.rate end -- => round=src/shop/prices.lua:round
function round(n) return n end
function M.total(n) return tax(n) end -- => tax=src/shop/prices.lua:tax
M.half = function(n) return M.total(n) / 2 end -- => total=src/shop/prices.lua:M.total
M.text = {}
function M.text.show(n) end
function announce() end
return M
=== src/shop/other/init.lua
local function total() end
local function hidden() end
return { total = total, fresh = function() end }
=== src/shop/animal.lua
local Animal = {}
Animal.__index = Animal
function Animal.new(name)
  local self = setmetatable({}, Animal)
  self.name = name -- => name=src/shop/animal.lua:Animal.name
  return self
end
function Animal:speak() return self:sound() .. self.name end -- => sound=src/shop/animal.lua:Animal.sound
function Animal:sound() end
return Animal
=== src/shop/dog.lua
local Animal = require "shop.animal" -- => shop.animal=src/shop/animal.lua:
local Dog = setmetatable({}, { __index = Animal })
Dog.__index = Dog
function Dog.new(name)
  return setmetatable(Animal.new(name), Dog) -- => new=src/shop/animal.lua:Animal.new
end
function Dog:sound() return Animal.sound(self) end -- => sound=src/shop/animal.lua:Animal.sound
function Dog:fetch() self:speak() end -- => speak=src/shop/animal.lua:Animal.speak
return Dog
=== src/account.lua
Account = {}
function Account:new(o)
  o = o or {}
  setmetatable(o, self)
  self.__index = self
  return o
end
function Account:withdraw() end
function Account:deposit() end
Special = Account:new() -- => new=src/account.lua:Account.new
function Special:withdraw() self:deposit() end -- => deposit=src/account.lua:Account.deposit
local s = Special:new() -- => new=src/account.lua:Account.new
s:withdraw() -- => withdraw=src/account.lua:Special.withdraw
Account:new():withdraw() -- => new=src/account.lua:Account.new withdraw=src/account.lua:Account.withdraw
=== src/main.lua
local prices = require("shop.prices") -- => shop.prices=src/shop/prices.lua:
local other = require("shop.other") -- => shop.other=src/shop/other/init.lua:
local half = require("shop.prices").half -- => shop.prices=src/shop/prices.lua:
local ok, Dog = pcall(require, "shop.dog") -- => shop.dog=src/shop/dog.lua:
local json = require("cjson")
prices.total(1) -- => total=src/shop/prices.lua:M.total
other.total(other.fresh()) -- => total=src/shop/other/init.lua:total fresh=src/shop/other/init.lua:fresh
half(prices.text.show(1)) -- => half=src/shop/prices.lua:M.half show=src/shop/prices.lua:text.show
local dog = Dog.new("Rex") -- => new=src/shop/dog.lua:Dog.new
dog:speak() -- => speak=src/shop/animal.lua:Animal.speak
dog:sound() -- => sound=src/shop/dog.lua:Dog.sound
dog:fetch() -- => fetch=src/shop/dog.lua:Dog.fetch
announce() -- => announce=src/shop/prices.lua:announce
hidden() -- => hidden:External
json.total() -- => total:External
local function anything(thing, announce)
  thing:speak() -- => speak:UnknownReceiver
  announce() -- => announce:Local
  prices.total = function() end -- => total=src/shop/prices.lua:M.total
end
"#,
    );
}

#[test]
fn a_local_holds_from_its_line_to_the_end_of_its_block() {
    check(
        r#"
=== lua/kit/util.lua
local util = {}
function util.trim(text) end
function util.pad(text) end
return util
=== lua/kit/class.lua
local Class = {}
function Class:extend() return setmetatable({}, { __index = self }) end
function Class:describe() end
return Class
=== lua/kit/stack.lua
local Stack = require("kit.class"):extend() -- => kit.class=lua/kit/class.lua: extend=lua/kit/class.lua:Class.extend
local methods = {}
local meta = { __index = methods }
function methods.peek(self) return self:size() end -- => size=lua/kit/stack.lua:methods.size
function methods:size() end
function Stack:push() self:describe() end -- => describe=lua/kit/class.lua:Class.describe
function Stack.plain() return setmetatable({}, meta) end
return Stack
=== lua/kit/run.lua
local function run() end
return run
=== lua/kit/init.lua
local util, Stack = require "kit.util", require "kit.stack" -- => kit.util=lua/kit/util.lua: kit.stack=lua/kit/stack.lua:
local trim = util.trim
local run = require "kit.run" -- => kit.run=lua/kit/run.lua:
local print = print
local function early() late() end -- => late:External
local function late() trim(run()) end -- => trim=lua/kit/util.lua:util.trim run=lua/kit/run.lua:run
Stack:push() -- => push=lua/kit/stack.lua:Stack.push
Stack.plain():peek() -- => plain=lua/kit/stack.lua:Stack.plain peek=lua/kit/stack.lua:methods.peek
string.pad("a") -- => pad:External
do
  local util = other()
  util.trim() -- => trim:UnknownReceiver
end
util["pad"]() -- => pad=lua/kit/util.lua:util.pad
=== lua/kit/helpers.lua
local library = require "busted.helpers"
local M = library
function M.edit() end
return M
=== lua/kit/more.lua
local util = require "kit.util" -- => kit.util=lua/kit/util.lua:
function util.wrap() end
return util
=== lua/kit/user.lua
local edit = require("kit.helpers").edit -- => kit.helpers=lua/kit/helpers.lua:
local more = require "kit.more" -- => kit.more=lua/kit/more.lua:
edit(more.wrap(), more.trim()) -- => edit=lua/kit/helpers.lua:M.edit wrap=lua/kit/more.lua:util.wrap trim=lua/kit/util.lua:util.trim
"#,
    );
}
