// The parts of the standard library through which a program's own types travel.

class Object {
  int get hashCode;
  String toString();
}

class bool {}
class num {}
class int extends num {}
class double extends num {}
class String {}

class Iterable<E> {
  E get __item;
  E get first;
  E get last;
  E get single;
  E get firstOrNull;
  E get lastOrNull;
  int get length;
  bool get isEmpty;
  bool get isNotEmpty;
  E elementAt(int index);
  E firstWhere(bool Function(E) test, {E Function() orElse});
  E lastWhere(bool Function(E) test, {E Function() orElse});
  E singleWhere(bool Function(E) test, {E Function() orElse});
  E reduce(E Function(E, E) combine);
  T fold<T>(T start, T Function(T, E) combine);
  bool any(bool Function(E) test);
  bool every(bool Function(E) test);
  void forEach(void Function(E) visit);
  Iterable<E> where(bool Function(E) test);
  Iterable<E> take(int count);
  Iterable<E> skip(int count);
  Iterable<T> whereType<T>();
  Iterable<T> cast<T>();
  Iterable<T> map<T>(T Function(E) change);
  Iterable<T> expand<T>(Iterable<T> Function(E) change);
  List<E> toList({bool growable});
  Set<E> toSet();
}

class List<E> extends Iterable<E> {
  Iterable<E> get reversed;
  E operator [](int index);
  E removeAt(int index);
  E removeLast();
  int indexWhere(bool Function(E) test, [int start]);
  void removeWhere(bool Function(E) test);
  void sort([int Function(E, E) compare]);
  List<E> sublist(int start, [int end]);
}

class Set<E> extends Iterable<E> {}

class MapEntry<K, V> {
  K get key;
  V get value;
}

class Map<K, V> {
  Iterable<K> get keys;
  Iterable<V> get values;
  Iterable<MapEntry<K, V>> get entries;
  V operator [](K key);
  V remove(K key);
  V putIfAbsent(K key, V Function() make);
  void forEach(void Function(K, V) visit);
}

class Future<T> {
  T get __awaited;
  Future<R> then<R>(R Function(T) next, {Function onError});
}

typedef FutureOr<T> = Future<T>;

class Stream<T> {
  T get __item;
  Future<T> get first;
  Future<T> get last;
  Stream<T> where(bool Function(T) test);
  Stream<R> map<R>(R Function(T) change);
  listen(void Function(T) visit, {Function onError, Function onDone, bool cancelOnError});
}

// Flutter's.
class State<T> {
  T get widget;
}
