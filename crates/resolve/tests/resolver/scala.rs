//! Scala: packages, companions, extensions and patterns.

use crate::check;

#[test]
fn names_come_through_packages_companions_and_java() {
    check(
        r#"
=== shop/Cart.scala
package shop.model
trait Priced { def price: Int; def label(): String = "a" }
case class Item(name: String, cost: Int) extends Priced {
  def price: Int = cost
}
class Cart(val items: List[Item]) {
  def add(item: Item): Cart = new Cart(item :: items) // => Cart=shop/Cart.scala:Cart
  def add(name: String): Cart = add(Item(name, 1)) // => add=shop/Cart.scala:Cart.add Item=shop/Cart.scala:Item
  def total = items.map(_.price).sum // => price=shop/Cart.scala:Item.price
  def each(start: Int)(visit: Item => Unit): Cart = this
  def +(other: Cart): Cart = this
}
object Cart {
  def apply(): Cart = new Cart(Nil) // => Cart=shop/Cart.scala:Cart
  def empty: Cart = Cart() // => Cart=shop/Cart.scala:Cart.apply
}
object Syntax {
  implicit class Loud(text: String) { def shout: String = text }
  def round(n: Int) = n
}
enum Size { case Small, Large }
extension (item: Item) def twice: Int = item.price * 2 // => price=shop/Cart.scala:Item.price
=== shop/package.scala
package object shop { def log(text: String) = () }
=== shop/Till.java
package shop;
public class Till { public static int ring(int n) { return shop.model.Syntax.round(n); } } // => round=shop/Cart.scala:Syntax.round
=== shop/Main.scala
package shop
package app
import model.{Cart => Basket, _} // => Cart=shop/Cart.scala:Cart#2
import Syntax._ // => Syntax=shop/Cart.scala:Syntax
object Main extends Priced {
  override def label(): String = super.label() // => label=shop/Cart.scala:Priced.label
  def price = Till.ring(round(1)) // => ring=shop/Till.java:Till.ring round=shop/Cart.scala:Syntax.round
  def run(any: Other, size: Size): Unit = {
    val cart = Basket().add("a") // => Basket=shop/Cart.scala:Cart.apply add=shop/Cart.scala:Cart.add#2
    cart.add(Item(name = "a", cost = 1)).total // => add=shop/Cart.scala:Cart.add Item=shop/Cart.scala:Item total=shop/Cart.scala:Cart.total name=shop/Cart.scala:Item.name cost=shop/Cart.scala:Item.cost
    for (item <- cart.items) item.label() // => label=shop/Cart.scala:Priced.label
    cart.each(1) { item => item.twice }.total // => each=shop/Cart.scala:Cart.each twice=shop/Cart.scala:twice total=shop/Cart.scala:Cart.total
    (cart + Basket.empty).items.head.copy(cost = 2).price // => +=shop/Cart.scala:Cart.+ empty=shop/Cart.scala:Cart.empty price=shop/Cart.scala:Item.price
    any match {
      case item: Item => item.price // => price=shop/Cart.scala:Item.price
      case Item(name, _) => name.shout // => shout=shop/Cart.scala:Syntax.Loud.shout
      case Size.Small => log("a") // => log=shop/package.scala:log
    }
    any.total
    cart.items.foreach { case item => item.price } // => price=shop/Cart.scala:Item.price
  }
}
"#,
    );
}

#[test]
fn an_import_holds_in_its_block_and_an_extension_needs_one() {
    check(
        r#"
=== kit/Shapes.scala
package kit
trait Shape:
  def area(): Double
  def show: String = area().toString // => area=kit/Shapes.scala:Shape.area
trait Named { self: Shape => def name = show } // => show=kit/Shapes.scala:Shape.show
final case class Box[A](content: A)
object Box { private def secret = 1; def of[A](content: A): Box[A] = Box(content) } // => Box=kit/Shapes.scala:Box
class Square(side: Int) extends Shape with Named:
  def this() = this(1) // => this=kit/Shapes.scala:Square
  def area(): Double = side
object Maker { def make[A]: Box[A] = ???; def find(): Option[Square] = None; given plain: Square = Square(1) } // => Square=kit/Shapes.scala:Square
object Rival { def find(): Int = 1; extension (square: Square) def grown: Square = square }
=== app/App.scala
package app
import kit.*
import kit.Maker.find as lookUp // => Maker=kit/Shapes.scala:Maker find=kit/Shapes.scala:Maker.find
class App(square: Square) extends Library {
  private lazy val boxed = Box.of(new Square()) // => of=kit/Shapes.scala:Box.of Square=kit/Shapes.scala:Square.this
  def run(): Unit = {
    boxed.content.area() // => area=kit/Shapes.scala:Square.area
    lookUp().map(found => found.name) // => lookUp=kit/Shapes.scala:Maker.find name=kit/Shapes.scala:Named.name
    Maker.make[Square].content.show // => make=kit/Shapes.scala:Maker.make show=kit/Shapes.scala:Shape.show
    square.grown // => grown:UnknownReceiver
    inherited.area() // => area:UnknownReceiver
    val shape = new Shape { def area(): Double = 1 }
    shape.show // => show=kit/Shapes.scala:Shape.show
  }
  def other() = {
    import Rival.find // => Rival=kit/Shapes.scala:Rival find=kit/Shapes.scala:Rival.find
    find() // => find=kit/Shapes.scala:Rival.find
  }
}
"#,
    );
}
