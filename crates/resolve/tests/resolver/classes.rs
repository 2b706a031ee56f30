//! What can be proven in Kotlin, C# and Swift, beside the tempting lines that their compilers accept.

use crate::check;

#[test]
fn kotlin() {
    check(
        r#"
=== shop/Price.kt
package shop
data class Price(val cents: Int, val label: String = "") {
    fun round(step: Int): Int = step
    suspend fun load(): Int = 1
    private fun audit() {}
}
enum class Coin { EURO }
open class Item {
    open fun show() {}
    fun lock() {}
}
class Book : Item() {
    fun read() {}
}
abstract class Shelf
interface Store {
    val size: Int
    fun save()
}
fun Price.double(): Int = 2
=== till/Till.kt
package till
import shop.Book
import shop.Coin
import shop.Item
import shop.Price
import shop.Prize // => Prize!MissingMember
import shop.Shelf
import shop.Store
import shop.double
import org.library.shouldBe
fun sell(price: Price, item: Item) {
    price.rounds(1) // => rounds!MissingMember(round)
    price.round() // => round!Misfit(0/1)
    price.round("a") // => round!WrongArgument
    price.audit() // => audit!Inaccessible
    price.load() // => load!NeedsAsyncCaller
    price.copy(cents = 1).let { it }
    price.double()
    price.shouldBe(1)
    Price(cent = 1) // => Price!Misfit(no:cent)
    Shelf() // => Shelf!Abstract
    Coin.entries
    Coin.YEN // => YEN!MissingMember
    val name: String = price.round(1) // => !WrongType
    val wide: Long = 1
    require(item is Book)
    item.read()
    val book: Book = item
}
@Fragile // => Fragile!Unbound
class Crate(val sizes: IntArray, val all: List<Item & Any>) {
    val made = Carton() // => Carton!Unbound
    val text = StringBuilder()
}
@SubclassOptInRequired(ExperimentalSubclassOptIn::class)
open class Sealed
class Tag {
    var price: Item? = null
    fun price(price: Price) = apply { price.round(1) } // => round=shop/Price.kt:Price.round
    fun later(price: Price) {
        val load: suspend () -> Int = { price.load() }
    }
}
class Disk : Store { // => size!Unimplemented
    override fun save() {}
    override fun open() {} // => open!OverridesNothing
}
class Cache(inner: Store) : Store by inner
enum class Size(val inches: Int) {
    SMALL(1),
    LARGE, // => LARGE!Misfit(0/1)
}
fun visit(item: Item, block: Item.(Int) -> Unit) = block(item, 1)
class Comic : Book() // => Book!FinalBase
class Pen : Item() {
    override fun show() {}
    override fun lock() {} // => lock!BadOverride
}
"#,
    );
}

#[test]
fn csharp() {
    check(
        r#"
=== Price.cs
using System.Threading.Tasks;
namespace Shop;
public class Price {
  public int Cents { get; set; }
  public int Round(int step) { return step; }
  public static Price Zero() { return new Price(); }
  public async Task<Price> Load() { return this; }
  private void Audit() {}
  public override bool Equals(object other) { return Equals(this, other); }
}
public class Euro { public static implicit operator Euro(int cents) { return null; } }
public partial class Form {}
public enum Coin { Penny }
public interface IStore { int Size { get; } void Save(); }
public class Pen { static Pen() {} public void Write() {} }
class Quill : Pen { Pen inner; void Run() { inner.Write(); } } // => Write=Price.cs:Pen.Write
public abstract class Shelf { public Shelf(int size) {} public void Lock() {} }
=== Till.cs
using System;
namespace Shop;
class Till {
  void Sell(Price price, Form form) {
    price.Rounds(1); // => Rounds!MissingMember(Round)
    price.Round(); // => Round!Misfit(0/1)
    price.Round("a"); // => Round!WrongArgument
    price.Audit(); // => Audit!Inaccessible
    price.Zero(); // => Zero!NeedsType
    Price.Round(1); // => Round!NeedsInstance
    price.Round(
#if OLD
      1,
#endif
      2);
    price.GetType();
    form.InitializeComponent();
    var name = nameof(Price.Cents);
    Price loaded = price.Load(); // => !WrongType
    Euro euro = 1;
    Coin none = 0;
    Coin pound = Coin.Pound; // => Pound!MissingMember
    new Shelf(1); // => Shelf!Abstract
  }
}
class Disk : IStore { public void Save() {} } // => Size!Unimplemented
class Rack : Shelf { // => Shelf!BaseNeedsArguments
  public override void Lock() {} // => Lock!BadOverride
  public override void Open() {} // => Open!OverridesNothing
}
=== Test.cs
using FluentAssertions;
namespace Shop;
class Test { void Run(Price price) { price.Should(); } }
"#,
    );
}

#[test]
fn swift() {
    check(
        r#"
=== Price.swift
struct Price {
    var cents: Int
    func round(to step: Int) -> Int { return step }
    func load() async -> Int { return 1 }
    private func audit() {}
}
extension Price {
    var double: Int { 2 }
}
enum Coin { case euro }
protocol Store {
    func save()
    func open()
}
extension Store {
    func open() {}
}
@Observable class Model {}
class Item {
    init(name: String) {}
}
=== Till.swift
func sell(price: Price, maybe: Price?, model: Model) -> String {
    price.rounds(to: 1) // => rounds!MissingMember(round)
    price.round(by: 1) // => round!Misfit(1/1)
    price.round(to: "a") // => round!WrongArgument
    price.audit() // => audit!Inaccessible
    price.load() // => load!NeedsAsyncCaller
    price.double
    let rounding = price.round(to:)
    maybe.map { $0 }
    model.access()
    Price(cents: 1)
    Item() // => Item!Misfit(0/1)
    Coin.yen // => yen!MissingMember
    return price // => !WrongType
}
struct Disk: Store {} // => save!Unimplemented
struct Tape: Store {}
extension Tape {
    func save() {}
}
class Book: Item {
    override func read() {} // => read!OverridesNothing
}
"#,
    );
}
