// The parts of the standard library through which a program's own types travel, or which tell overloads apart.

class Any {
  def toString: String
  def hashCode: Int
  def equals(other: Any): Boolean
}
class Unit
class Boolean
class Char
class String
class Double
class Long
class Int

def implicitly[T]: T
def summon[T]: T

class Iterable[A] {
  val __item: A
  def size: Int
  def isEmpty: Boolean
  def nonEmpty: Boolean
  def head: A
  def last: A
  def headOption: Option[A]
  def lastOption: Option[A]
  def iterator: Iterator[A]
  def toList: List[A]
  def toSeq: Seq[A]
  def toVector: Vector[A]
  def toSet: Set[A]
  def zipWithIndex: Iterable[(A, Int)]
  def find(test: A => Boolean): Option[A]
  def exists(test: A => Boolean): Boolean
  def forall(test: A => Boolean): Boolean
  def count(test: A => Boolean): Int
  def filter(test: A => Boolean): Iterable[A]
  def filterNot(test: A => Boolean): Iterable[A]
  def foreach[B](visit: A => B): Unit
  def map[B](change: A => B): Iterable[B]
  def flatMap[B](change: A => Iterable[B]): Iterable[B]
  def collect[B](change: A => B): Iterable[B]
  def maxBy[B](key: A => B): A
  def minBy[B](key: A => B): A
  def groupBy[K](key: A => K): Map[K, Seq[A]]
  def foldLeft[B](start: B)(step: (B, A) => B): B
}
class Iterator[A] extends Iterable[A] {
  def next(): A
}
class Seq[A] extends Iterable[A] {
  def tail: Seq[A]
  def reverse: Seq[A]
  def distinct: Seq[A]
  def sorted: Seq[A]
  def take(count: Int): Seq[A]
  def drop(count: Int): Seq[A]
  def filter(test: A => Boolean): Seq[A]
  def filterNot(test: A => Boolean): Seq[A]
  def sortBy[B](key: A => B): Seq[A]
  def map[B](change: A => B): Seq[B]
  def flatMap[B](change: A => Iterable[B]): Seq[B]
  def apply(place: Int): A
  def length: Int
}
object Seq {
  def apply[A](items: A*): Seq[A]
  def empty[A]: Seq[A]
}
class List[A] extends Seq[A] {
  def tail: List[A]
  def reverse: List[A]
  def distinct: List[A]
  def sorted: List[A]
  def take(count: Int): List[A]
  def drop(count: Int): List[A]
  def filter(test: A => Boolean): List[A]
  def filterNot(test: A => Boolean): List[A]
  def sortBy[B](key: A => B): List[A]
  def map[B](change: A => B): List[B]
  def flatMap[B](change: A => Iterable[B]): List[B]
}
object List {
  def apply[A](items: A*): List[A]
  def empty[A]: List[A]
}
class IndexedSeq[A] extends Seq[A]
class Vector[A] extends IndexedSeq[A]
object Vector {
  def apply[A](items: A*): Vector[A]
}
class Array[A] extends Iterable[A] {
  def apply(place: Int): A
}
class ListBuffer[A] extends Seq[A]
class ArrayBuffer[A] extends Seq[A]
class Set[A] extends Iterable[A]
object Set {
  def apply[A](items: A*): Set[A]
}
class Map[K, V] extends Iterable[(K, V)] {
  def apply(key: K): V
  def get(key: K): Option[V]
  def getOrElse(key: K, other: V): V
  def keys: Iterable[K]
  def values: Iterable[V]
}

class Option[A] extends Iterable[A] {
  def get: A
  def getOrElse(other: A): A
  def orElse(other: Option[A]): Option[A]
  def filter(test: A => Boolean): Option[A]
  def map[B](change: A => B): Option[B]
  def flatMap[B](change: A => Option[B]): Option[B]
}
object Option {
  def apply[A](value: A): Option[A]
}
class Some[A](val value: A) extends Option[A]
class Either[L, R] {
  val __item: R
  def toOption: Option[R]
  def foreach[B](visit: R => B): Unit
  def map[B](change: R => B): Either[L, B]
  def flatMap[B](change: R => Either[L, B]): Either[L, B]
}
class Try[A] {
  val __item: A
  def get: A
  def toOption: Option[A]
  def map[B](change: A => B): Try[B]
  def flatMap[B](change: A => Try[B]): Try[B]
}
class Future[A] {
  val __item: A
  def foreach[B](visit: A => B): Unit
  def map[B](change: A => B): Future[B]
  def flatMap[B](change: A => Future[B]): Future[B]
}
