//! Dart: libraries, constructors, mixins and extensions.

use crate::check;

#[test]
fn a_name_comes_through_exports_parts_and_prefixes() {
    check(
        r#"
=== pubspec.yaml
name: shop
dependencies:
  http: ^1.0.0
=== lib/shop.dart
export 'src/cart.dart' hide round; // => src/cart.dart=lib/src/cart.dart: round=lib/src/cart.dart:round
=== lib/src/cart.dart
part 'line.dart'; // => line.dart=lib/src/line.dart:
int round(int n) => _floor(n); // => _floor=lib/src/line.dart:_floor
abstract class Priced { int get price; String label() => ''; }
mixin Loud { String label() => ''; }
class Cart extends Priced with Loud {
  final List<Line> lines;
  final int? empty;
  Cart({required this.lines, this.empty});
  Cart.empty() : lines = [], empty = 1; // => lines=lib/src/cart.dart:Cart.lines empty=lib/src/cart.dart:Cart.empty
  factory Cart.of(Line line) => Cart(lines: [line]); // => Cart=lib/src/cart.dart:Cart.Cart lines=lib/src/cart.dart:Cart.lines
  @override
  int get price => lines.map((line) => line.cost()).first; // => cost=lib/src/line.dart:Line.cost
  Future<Line> first() async => lines[0];
  void add(Line line, [Cart? from]) { add(line, this); } // => add=lib/src/cart.dart:Cart.add
}
extension Doubled on Line { int twice() => cost() * 2; } // => cost=lib/src/line.dart:Line.cost
enum Size { small, large; bool fits() => this == small; }
=== lib/src/line.dart
part of 'cart.dart'; // => cart.dart=lib/src/cart.dart:
int _floor(int n) => n;
class Line { int cost() => round(1); } // => round=lib/src/cart.dart:round
=== lib/src/other.dart
int round(int n) => n;
class Line { int cost() => 1; }
=== bin/main.dart
import 'package:http/http.dart' as http;
import 'package:shop/shop.dart'; // => package:shop/shop.dart=lib/shop.dart:
import '../lib/src/other.dart' show round; // => ../lib/src/other.dart=lib/src/other.dart: round=lib/src/other.dart:round
import '../lib/src/other.dart' as other; // => ../lib/src/other.dart=lib/src/other.dart:
class Gift extends Cart {
  Gift({required super.lines}) : super(); // => super=lib/src/cart.dart:Cart.Cart
  Gift.none() : super.empty(); // => empty=lib/src/cart.dart:Cart.empty#2
  @override
  String label() => super.label(); // => label=lib/src/cart.dart:Loud.label
}
void main(dynamic any, Object thing) async {
  final cart = Cart.empty()..add(Line())..label(); // => empty=lib/src/cart.dart:Cart.empty#2 add=lib/src/cart.dart:Cart.add Line=lib/src/line.dart:Line label=lib/src/cart.dart:Loud.label
  round(cart.price + cart.empty!); // => round=lib/src/other.dart:round
  other.Line().cost(); // => Line=lib/src/other.dart:Line cost=lib/src/other.dart:Line.cost
  (await Cart.of(const Line()).first()).twice(); // => of=lib/src/cart.dart:Cart.of Line=lib/src/line.dart:Line first=lib/src/cart.dart:Cart.first twice=lib/src/cart.dart:Doubled.twice
  for (final line in Gift(lines: []).lines) line.cost(); // => Gift=bin/main.dart:Gift.Gift cost=lib/src/line.dart:Line.cost lines=lib/src/cart.dart:Cart.lines
  if (thing is Line) thing.cost(); // => cost=lib/src/line.dart:Line.cost
  switch (thing) { case Cart(:final lines): lines.first.cost(); case Size.small: break; } // => cost=lib/src/line.dart:Line.cost
  any.cost(); // => cost:UnknownReceiver
  http.round(Size.large.fits()); // => round:External fits=lib/src/cart.dart:Size.fits
  other.Line line = new other.Line(); // => Line=lib/src/other.dart:Line
}
"#,
    );
}

#[test]
fn an_extension_needs_its_import_and_an_inherited_name_may_hold_anything() {
    check(
        r#"
=== pubspec.yaml
name: kit
=== lib/base.dart
typedef Visit = void Function(Shape shape, {bool deep});
abstract class Shape {
  double area();
  static Shape unit() => Square(size: 1); // => Square=lib/base.dart:Square.Square size=lib/base.dart:Square._size
  set label(String text) {}
  String get label => '';
}
class Square implements Shape {
  Square({required this._size});
  final int _size;
  double area() => 1;
}
class Box<T extends Shape> { late T content; double measure() => content.area(); } // => area=lib/base.dart:Shape.area
mixin Shown on Shape { void show() => area(); } // => area=lib/base.dart:Shape.area
extension Grown on Square { void grow() {} }
void walk(Visit visit) => visit(Shape.unit(), deep: true); // => unit=lib/base.dart:Shape.unit
=== lib/rival.dart
import 'base.dart'; // => base.dart=lib/base.dart:
extension Shrunk on Square { void grow() {} }
=== lib/io.dart
void save() {}
=== lib/web.dart
void save() {}
=== lib/page.dart
import 'package:flutter/widgets.dart';
import 'base.dart'; // => base.dart=lib/base.dart:
import 'io.dart' if (dart.library.html) 'web.dart'; // => io.dart=lib/io.dart: web.dart=lib/web.dart:
class Page extends StatefulWidget { final Box<Square> box; const Page(this.box); }
class _PageState extends State<Page> {
  void build(Shape shape, Function walk) {
    widget.box.content.grow(); // => grow=lib/base.dart:Grown.grow
    shape.label = shape.label; // => label=lib/base.dart:Shape.label
    inherited.area(); // => area:UnknownReceiver
    walk(); // => walk:Local
    save(); // => save~lib/io.dart:save
    [Shape.unit].map(Page.new); // => Page=lib/page.dart:Page.Page
  }
}
void main() => walk((shape, {deep = false}) => shape.area()); // => walk=lib/base.dart:walk area=lib/base.dart:Shape.area
"#,
    );
}

#[test]
fn a_part_that_two_libraries_claim_goes_by_their_paths() {
    check(
        r#"
=== b.dart
part 'shared.dart';
void help() {}
=== a.dart
part 'shared.dart';
void help() {}
=== shared.dart
part of 'a.dart';
void run() => help(); // => help=a.dart:help
"#,
    );
}
