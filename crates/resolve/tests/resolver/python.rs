//! The faults of Python code, beside what only looks like one.

use crate::check;

#[test]
fn a_missing_module_is_proven_unless_a_build_may_make_it() {
    check(
        r#"
=== shop/__init__.py
=== shop/fast.pyx
=== shop/stock.py
import sys
def count(name): return sys.modules[name]
def load():
    exec("x = 1", {})
=== shop/lazy.py
def load():
    global cache
    cache = 1
=== shop/main.py
from ._helpers import a  # => ._helpers!MissingModule
from shop.gone.deeper import b  # => shop.gone.deeper!MissingModule
from ._version import c  # => ._version?MissingModule
from .fast import d  # => .fast?MissingModule
from . import _tools  # => _tools!MissingMember
from .stock import counts  # => counts!MissingMember(count)
from .lazy import cache
import builtins
try:
    from .extra import e  # => .extra?MissingModule
except ImportError:
    pass
try:
    from .extra import g  # => .extra?MissingModule
except builtins.ImportError as error:
    pass
try:
    from .extra import h  # => .extra?MissingModule
except (OSError, builtins.Exception):
    pass
try:
    from .extra import i  # => .extra!MissingModule
except builtins.OSError:
    pass
from .other import f  # type: ignore  # => .other?MissingModule
"#,
    );
}

#[test]
fn a_name_must_be_bound() {
    check(
        r#"
=== a.py
from typing import Annotated, NamedTuple
class Row(NamedTuple("Named", [])): ...
class Till:
    LIMIT = 1
    def ring(self, amount=LIMIT) -> "Recipt":  # => Recipt!Unbound
        print(amont, __file__, later)  # => amont!Unbound(amount)
        json.dumps(LIMIT)  # => json!Unbound LIMIT!Unbound
        return [y for x in amount if (y := x)], unicode  # => unicode?Unbound
later: Annotated[int, "Some words"] = 1
=== starred.py
from os.path import *
join("a")
=== made.py
globals().update(a=1)
print(a)
"#,
    );
}

#[test]
fn a_class_lacks_a_member_only_if_nothing_can_give_it() {
    check(
        r#"
=== a.py
import enum, outside
from typing import TYPE_CHECKING
class Till:
    def __init__(self): self.total = 0
    def ring(self): return self.totl, self.drawer, self.label  # => totl!MissingMember(total)
class Shop(Till):
    drawer = 1
class Proxy:
    def __getattr__(self, name): ...
class Strict:
    if not TYPE_CHECKING:
        def __getattr__(self, name): ...
class Bag:
    def fill(self, name): setattr(self, name, 1)
class Form(outside.Form): ...
class Failure(ValueError): ...
class Colour(str, enum.Enum):
    RED = "red"
codes = Till()
def fill(name): setattr(codes, name, 1)
codes.moved
def run(till: Till, other, failure: Failure):
    other.label = 1
    till.rang()  # => rang!MissingMember(ring)
    Proxy().a, Bag().a, Form().a, failure.args, till.__dict__, Till.__name__
    Strict().a  # => a!MissingMember
    failure.cause  # => cause!MissingMember
    Colour.REED, Colour.RED.value  # => REED!MissingMember(RED)
    if hasattr(till, "extra"):
        till.extra
    if isinstance(till, outside.Thing):
        till.thing
"#,
    );
}

#[test]
fn arguments_go_by_place_and_keyword() {
    check(
        r#"
=== a.py
import functools, outside
from typing import Callable, ParamSpec, Self, overload
P = ParamSpec("P")
def timed(work: Callable[P, int]) -> Callable[P, int]: ...
@timed
def bake(loaf): ...
def run(work: Callable[..., int]): work(1, a=2)
def pay(amount, /, payee, *, memo=""): ...
def log(*parts, **fields): ...
@functools.cache
def rate(day): ...
@outside.task
def send(to): ...
@overload
def pick(a): ...
@overload
def pick(a, b, c): ...
def pick(*args): ...
class Till:
    def __init__(self, drawer): ...
    def ring(self, amount): ...
    def any(*args): ...
    @classmethod
    def make(cls) -> Self: ...
    def same(self, other): return isinstance(other, self.__class__) and other.ring(1)
Till.make().ring(1)
bake()  # => bake!Misfit(0/1)
pay(1, "a", "b")  # => pay!Misfit(3/2)
pay(1)  # => pay!Misfit(1/2)
pay(amount=1, payee="a")  # => pay!Misfit(placed:amount)
pay(1, "a", payee="b")  # => pay!Misfit(twice:payee)
pay(1, "a",
    note="",  # => pay!Misfit(no:note)
    when=1)  # => pay!Misfit(no:when)
pay(*outside.args, memo=""), log(1, 2, a=3), pick(1), Till(1).any(1, 2), Till.ring(Till(1), 1)
rate()  # => rate!Misfit(0/1)
send()  # => send?Misfit(0/1)
pick(1, 2)  # => pick!Misfit(2/1)
Till()  # => Till!Misfit(0/1)
class Jammed(Till, ValueError): ...
class Stuck(ValueError, Till): ...
Jammed()  # => Jammed!Misfit(0/1)
Stuck()  # => Stuck?Misfit(0/1)
Till(1).ring()  # => ring!Misfit(0/1)
"#,
    );
}

#[test]
fn constructors_are_made_from_fields() {
    check(
        r#"
=== a.py
import attrs
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, NamedTuple, NotRequired, TypedDict
from pydantic import BaseModel, Field
@dataclass
class Boat:
    count: ClassVar[int]
    beam: int
    log: list = field(init=False)
    masts: int = field(default=1)
@dataclass
class Yacht(Boat):
    _: KW_ONLY
    cabins: int = field(repr=False)
class Point(NamedTuple):
    x: int
class Film(TypedDict):
    title: str
    year: NotRequired[int]
@attrs.define
class Safe:
    _code: int
class User(BaseModel):
    name: str = Field(..., min_length=1)
    age: int = 0
class Renamed(BaseModel):
    name: str = Field(alias="Name")
Yacht(beam=1, cabins=2)  # => beam=a.py:Boat.beam cabins=a.py:Yacht.cabins
Yacht(1, 2, 3, cabins=2)  # => Yacht!Misfit(4/2)
Boat()  # => Boat!Misfit(0/1)
Boat(1, log=[])  # => Boat!Misfit(no:log)
Point(1, 2)  # => Point!Misfit(2/1)
Film(title="a"), Safe(code=1), User(name="a").model_dump()
Film(titel="a")  # => Film!Misfit(no:titel)
User(age=1)  # => User!Misfit(1/1)
User(name="a").nam  # => nam!MissingMember(name)
Renamed(Name="a")  # => Renamed?Misfit(no:Name)
def show(film: Film):
    film["title"]  # => title=a.py:Film.title
    film["yaer"]  # => yaer!MissingMember
"#,
    );
}

#[test]
fn an_abstract_class_has_no_instances() {
    check(
        r#"
=== a.py
from abc import ABC, abstractmethod
from typing import override
class Shape(ABC):
    @abstractmethod
    def area(self): ...
    @classmethod
    def make(cls): return cls()
class Blob(Shape): ...
class Square(Shape):
    def area(self): ...
class Circle(Square):
    @override
    def area(self): ...
    @override
    def aera(self): ...  # => aera!OverridesNothing
class Loose:
    @abstractmethod
    def area(self): ...
Square(), Loose()
Blob()  # => Blob!Abstract
"#,
    );
}

#[test]
fn a_value_must_be_able_to_fit_its_annotation() {
    check(
        r#"
=== a.py
from dataclasses import dataclass
from typing import Literal, Optional, Protocol
from pydantic import BaseModel
Mode = Literal["read", "write"]
class Sized(Protocol): ...
class Till: ...
class Shop(Till): ...
class Safe: ...
@dataclass
class Boat:
    beam: int
class User(BaseModel):
    age: int
def fetch(mode: Optional[Mode], size: float = 1, tags: list[str] = None): ...
def ring(till: Till, any: Sized = None): ...
def sell(shop: Shop): ...
def label() -> str:
    return 1  # => !WrongType
def run(till: Till, safe: Safe, name: str | None, either: Safe | Till):
    fetch("read", True, None), fetch(None), fetch(name), fetch("re" + "ad"), User(age="1")
    fetch("reed")  # => mode_of_fetch!WrongType
    fetch("read", size=name)  # => size_of_fetch!WrongType
    fetch("read", tags=label())  # => tags_of_fetch!WrongType
    ring(Shop(), safe), ring(either), sell(till)
    ring(safe)  # => till_of_ring!WrongType
    ring(None)  # => till_of_ring?WrongType
    sell(Till())  # => shop_of_sell!WrongType
    Boat("wide")  # => beam_of_Boat!WrongType
    count: int = []  # => !WrongType
"#,
    );
}

#[test]
fn a_tuple_has_one_length() {
    check(
        r#"
=== a.py
def pair() -> tuple[int, str]:
    return 1, "a", 2  # => pair!Miscount
def many() -> tuple[int, ...]: ...
def triple(x):
    if x: return None
    return 1, 2, 3
def either(x):
    if x: return 1, 2
    return 1, 2, 3
a, b = pair()
a, b, c = pair()  # => !Miscount
a, b, c = many()
a, b = triple(1)  # => !Miscount
a, *rest = triple(1)
a, b = either(1)
"#,
    );
}

#[test]
fn a_coroutine_is_not_its_result() {
    check(
        r#"
=== a.py
import asyncio, outside
async def find(name) -> str: ...
async def save(): ...
async def rows(): yield 1
@outside.sync_compatible
async def either(): ...
def show(text: str): ...
async def run():
    save()  # => save!NotAwaited
    if not find("a"): ...  # => find!NotAwaited
    user = find("a")  # => find!NotAwaited
    user.upper()
    show(find("a"))  # => text_of_show!WrongType
    later = find("a")
    if later: show(await later)
    asyncio.run(save()), save().close(), (await find("a")).upper()
    either()
    async for row in rows(): ...
    return save()
"#,
    );
}

#[test]
fn an_annotation_that_is_evaluated_at_once_cannot_name_a_later_class() {
    check(
        r#"
=== a.py
from typing import TYPE_CHECKING
class Box:
    lids: list[Lid]  # => Lid!DefinedLater
    def __init__(self):
        self.inner: list[Box] = []
    spare: "Lid"
    def copy(self) -> Box | None:  # => Box!DefinedLater
        lid: Lid = Lid()
        def inner(lid: Lid): ...
def close(lid: Lid = None): ...  # => Lid!DefinedLater
type Lids = list[Lid]
if TYPE_CHECKING:
    def hint(lid: Lid): ...
class Lid: ...
def lift(lid: Lid) -> Box: ...
=== postponed.py
from __future__ import annotations
def close(lid: Lid): ...
class Lid: ...
=== stub.pyi
def close(lid: Lid): ...
class Lid: ...
=== new/pyproject.toml
[project]
requires-python = ">=3.14,<4"
=== new/b.py
def close(lid: Lid): ...
class Lid: ...
"#,
    );
}

#[test]
fn type_parameters_of_every_kind_are_bound() {
    check(
        r#"
=== a.py
from typing import Callable
type Pair[T] = tuple[T, T]
type Hook[**P, *Ts] = Callable[P, tuple[*Ts]]
def timed[**P, *Ts](work: Callable[P, int], *rest: *Ts): ...
def stray(one: T, rest: Ts): ...  # => T!Unbound Ts!Unbound
=== defaults.py
class Box[T: int = int, U = dict[str, int], **P = ...]:
    def swap(self, one: T, other: U): ...  # => T:Local U:Local
Box().swap()  # => swap!Misfit(0/2)
"#,
    );
}

#[test]
fn an_import_under_a_catch_of_everything_may_be_optional() {
    check(
        r#"
=== shop/__init__.py
=== shop/main.py
try:
    from .fast import a  # => .fast?MissingModule
    totl()  # => totl!Unbound
except Exception as error:
    pass
try:
    from .faster import b  # => .faster?MissingModule
except:
    pass
try:
    from .fastest import c  # => .fastest!MissingModule
except ValueError:
    pass
"#,
    );
}

#[test]
fn the_options_of_a_field_may_be_spaced() {
    check(
        r#"
=== a.py
from dataclasses import dataclass, field
@dataclass
class Boat:
    log: list = field(init = False)
    masts: int = field(kw_only = True)
    beam: int
Boat(1, masts=2)
Boat(1, masts=2, log=[])  # => Boat!Misfit(no:log)
"#,
    );
}
