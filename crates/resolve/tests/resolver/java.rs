//! What javac rejects, beside the tempting lines that it accepts.

use crate::check;

#[test]
fn names_that_do_not_exist() {
    check(
        r#"
=== shop/Price.java
package shop;
public class Price implements Cloneable, Comparable<Price> {
  public static final int MOST = 9;
  public enum Unit { EURO, POUND }
  public int cents;
  public int round() { return cents; }
  public int compareTo(Price other) { return 0; }
  private void audit() {}
  public class Tag {}
}
=== till/Till.java
package till;
import java.util.List;
import org.library.Widget;
import shop.Price;
import shop.Prize; // => Prize!MissingMember
import shop.plugin.Extra;
import static shop.Price.MOST;
import static shop.Price.LEAST; // => LEAST!MissingMember
class Till {
  Map<String, Price> byName; // => Map!Unbound
  Receipt receipt; // => Receipt!Unbound
  Prize prize; // => Prize!MissingMember
  java.util.Set<Price> all;
  void run(Price price, List<Price> prices, Price.Unit unit, Widget widget) {
    price.rounds(); // => rounds!MissingMember(round)
    price.cents(); // => cents!MissingMember
    int a = price.round; // => round!MissingMember
    price.audit(); // => audit!Inaccessible
    price.getClass();
    price.new Tag();
    prices.get(0).sum(); // => sum!MissingMember
    prices.forEach(each -> each.sum()); // => sum!MissingMember
    prices.sum(); // => sum!MissingMember
    prices.reversed();
    widget.anything();
    Price.Unit.valueOf("EURO").ordinal();
    Object b = Price.Unit.YEN; // => YEN!MissingMember
    switch (unit) {
      case EURO: break; // => EURO=shop/Price.java:Price.Unit.EURO
      case YEN: break; // => YEN!MissingMember
    }
    switch (a) { case MOST: break; } // => MOST=shop/Price.java:Price.MOST
    switch (widget.kind()) { case ROUND: break; }
    System.out.println(prise); // => prise!Unbound(price)
    java.util.Objects.hash(a);
    Runnable task = () -> {};
    task.run();
    Object c = b instanceof Price other ? other : null;
    total(); // => total!Unbound
    new Widget() { void draw() { repaint(width); } };
  }
}
=== till/Starred.java
package till;
import java.io.*;
import static org.junit.Assert.*;
class Starred { File file; void run() { assertTrue(true); } }
"#,
    );
}

#[test]
fn a_build_may_add_classes() {
    let sources = |build: &str, plain: &str, derived: &str| {
        check(&format!(
            "
=== pom.xml
{build}
=== com/shop/Order.java
package com.shop;
class Order {{
  Message message; {plain}
  QOrder query; {derived}
  Order_ model;
  Script script;
}}
=== com/shop/Script.groovy
"
        ));
    };
    sources("<project/>", "// => Message!Unbound", "// => QOrder!Unbound(Order)");
    sources("<artifactId>querydsl-apt</artifactId>", "// => Message!Unbound", "");
    sources("<artifactId>protobuf-maven-plugin</artifactId>", "", "");
    sources("<dependency><groupId>com.shop</groupId><artifactId>core</artifactId></dependency>", "", "");
}

#[test]
fn lombok_and_records_make_members() {
    check(
        r#"
=== Keeper.java
import lombok.*;
@Data @Builder @Slf4j
class Keeper { private String badge; void run() { log.info(getBadge()); } }
record Point(int x, Keeper keeper) { int twice() { return x() * 2; } }
class Gate {
  void run(Keeper keeper, Point point) {
    keeper.setBadge("green");
    keeper.getPass(); // => getPass!MissingMember
    Keeper.builder().badge("red").build();
    new Keeper("red");
    point.x();
    point.y(); // => y!MissingMember
    point.keeper().run(); // => run=Keeper.java:Keeper.run
    new Point(1); // => Point!Misfit(1/2)
  }
}
"#,
    );
}

#[test]
fn calls_that_nothing_takes() {
    check(
        r#"
=== Kiln.java
import java.io.File;
import java.util.List;
abstract class Oven { Oven(int heat) {} }
class Plain {}
enum Cone {
  LOW(1),
  HIGH("hot") {}, // => HIGH!WrongArgument
  NONE; // => NONE!Misfit(0/1)
  Cone(int heat) {}
}
class Box<T> { void put(T item) {} }
class Silent extends Oven {} // => Oven!BaseNeedsArguments
class Kiln extends Oven implements Runnable {
  int load;
  Kiln() {} // => Oven!BaseNeedsArguments
  Kiln(int heat) { super(heat); } // => super=Kiln.java:Oven.Oven
  Kiln(long heat) { super(); } // => super!Misfit(0/1)
  public void run() {}
  void fire(long hours) {}
  void fire(String name, Plain... pots) {}
  void store(File file) {}
  static void start(Kiln kiln, Box<Plain> box, List<Plain> pots, Plain[] row) {
    kiln.fire(1);
    kiln.fire("a", row);
    kiln.fire(); // => fire!Misfit(0/1)
    kiln.fire(1.5); // => fire!WrongArgument
    kiln.fire("a", kiln); // => fire!WrongArgument
    kiln.store("a.txt"); // => store!WrongArgument
    java.nio.file.Path path = null;
    kiln.store(path); // => store!WrongArgument
    box.put(kiln); // => put!WrongArgument
    fire(1); // => fire!NeedsInstance
    Kiln.fire(1); // => fire!NeedsInstance
    int weight = load; // => load!NeedsInstance
    Runnable task = kiln::run;
    java.util.function.Consumer<Kiln> each = Kiln::run;
    new Oven(1); // => Oven!Abstract
    new Oven(1) {};
    new Plain(1); // => Plain!Misfit(1/0)
    Box<Plain, Plain> pair; // => Box!Miscount
  }
}
"#,
    );
}

#[test]
fn values_of_the_wrong_type() {
    check(
        r#"
=== Zoo.java
import java.util.*;
class Animal {}
class Cat extends Animal {}
class Rock {}
class Zoo {
  Animal find() { return new Rock(); } // => !WrongType
  List<Cat> cats() { return new ArrayList<>(); }
  void feed() {}
  int ages()[] { return new int[ages().length]; }
  int run(float a, long b, boolean c, List<? super Cat> sink) {
    Cat cat = find(); // => !WrongType
    Animal animal = c ? new Cat() : null;
    List<? extends Animal> animals = cats();
    List<Rock> rocks = cats(); // => !WrongType
    String name = 1; // => !WrongType
    name += 1;
    name = feed(); // => !WrongType
    byte small = 1;
    float area = a * a;
    int shifted = 1 << b;
    Integer boxed = 1;
    Object any = 1;
    boolean gone = cats().remove(cat);
    int none = null; // => !WrongType
    return b; // => !WrongType
  }
}
"#,
    );
}

#[test]
fn nothing_is_declared_twice() {
    check(
        r#"
=== shop/Cart.java
package shop;
public class Cart {
  int size;
  int size() { return size; }
  long size; // => size!Redeclared
  void add(int count) {}
  void add(long count) {}
  void add(int other) {} // => add!Redeclared
  void at(java.util.Date day) {}
  void at(java.sql.Date day) {}
  void read(java.lang.reflect.Type type, Cart cart) { read(Cart.class, org.mockito.Matchers.any()); }
}
=== shop/Old.java
package shop;
class Cart {} // => Cart!Redeclared
"#,
    );
}

#[test]
fn overrides_keep_to_their_base() {
    check(
        r#"
=== Shape.java
interface Shape { int area(int scale); }
final class Sealed {}
class Opened extends Sealed {} // => Sealed!FinalBase
class Base<T> {
  final void lock() {}
  public void show() {}
  Base<T> copy() { return this; }
  int size() { return 0; }
  void take(T item) {}
  static void make() {}
}
class Derived extends Base<String> {
  void lock() {} // => lock!BadOverride
  void show() {} // => show!BadOverride
  @Override Derived copy() { return this; }
  long size() { return 0; } // => size!BadOverride
  @Override void take(String item) {}
  @Override void take(Shape item) {} // => take!OverridesNothing
  void make() {} // => make!BadOverride
  Shape shape = new Shape() {}; // => area!Unimplemented
}
class Square implements Shape, Cloneable { // => area!Unimplemented
  public int area(long scale) { return 1; }
  @Override protected Object clone() { return this; }
}
class Adapted extends org.library.Figure implements Shape {} // => area?Unimplemented
enum Unit implements Shape { ONE { public int area(int scale) { return 1; } } }
"#,
    );
}
